package bench

import (
	"context"
	"crypto/rand"
	"fmt"
	"strings"
	"time"
)

const maxWarmUp = time.Second

// A Result is what one step showed about one target.
type Result struct {
	Setup     string `json:"setup"`
	Instances int    `json:"instances"`
	Workload  string `json:"workload"`
	// Offered is an open-loop step's load in requests a second, or 0 for a closed-loop peak.
	Offered int `json:"offered"`
	Figures
	Counts
}

// Run takes the target through the plan, which must have passed [Plan.Check],
// and hands over each result as it comes. All that it writes to the service is
// named with a random prefix of its own.
func Run(ctx context.Context, target Target, plan Plan, emit func(Result)) (err error) {
	defer func() {
		// An interruption cuts the connections, and their errors would only mislead.
		if err != nil && ctx.Err() != nil {
			err = context.Cause(ctx)
		}
	}()
	r := run{
		id:     "bench-" + strings.ToLower(rand.Text()[:10]),
		target: target,
		clerk:  clerk{conn: target.conn(0), stocked: make(map[string]bool)},
	}
	defer r.clerk.conn.close()

	// Without a warm-up, the first step would pay for filling the service's pools.
	steps, warmUp := plan.steps(), plan
	warmUp.Duration = min(plan.Duration/4, maxWarmUp)
	if _, _, err := r.sell(ctx, warmUp, steps[0], newSale(r.id, 0, steps[0].workload)); err != nil {
		return err
	}
	for i, step := range steps {
		result, err := r.measure(ctx, plan, step, newSale(r.id, i+1, step.workload))
		if err != nil {
			return err
		}
		emit(result)
	}
	return nil
}

type run struct {
	id     string
	target Target
	clerk  clerk
}

func (r *run) sell(ctx context.Context, plan Plan, step step, sale sale) (_ Figures, accepted []int64, _ error) {
	if err := r.clerk.stock(ctx, sale); err != nil {
		return Figures{}, nil, fmt.Errorf("stocking SKUs: %w", err)
	}
	r.clerk.conn.close() // The service might hang up on it during a long step.
	return load(ctx, r.target, plan, step, sale)
}

func (r *run) measure(ctx context.Context, plan Plan, step step, sale sale) (Result, error) {
	figures, accepted, err := r.sell(ctx, plan, step, sale)
	if err != nil {
		return Result{}, err
	}
	counts, err := r.clerk.count(ctx, sale, accepted)
	if err != nil {
		return Result{}, fmt.Errorf("counting the orders of %s: %w", step.workload.name, err)
	}
	return Result{
		Setup:     r.target.Name,
		Instances: len(r.target.Instances),
		Workload:  step.workload.name,
		Offered:   step.rate,
		Figures:   figures,
		Counts:    counts,
	}, nil
}
