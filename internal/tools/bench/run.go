package bench

import (
	"context"
	"crypto/rand"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/orderd/orderd/client"
	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/tools/remote"
)

const maxWarmUp = time.Second

// A Result is what one step showed about one target.
type Result struct {
	Setup     string `json:"setup"`
	Instances int    `json:"instances"`
	Workload  string `json:"workload"`
	// Offered is an open-loop step's load in requests a second, or 0 for a closed-loop peak.
	Offered int `json:"offered"`
	// Round counts from 1 in a comparison with a yardstick, and is otherwise 0.
	Round int `json:"round,omitzero"`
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
	service, err := remote.Connect(ctx, target.Instances[0].String(), target.APIKey)
	if err != nil {
		return err
	}
	r := run{
		id:      "bench-" + strings.ToLower(rand.Text()[:10]),
		target:  target,
		service: service,
		stocked: make(map[string]bool),
	}
	for _, apiKey := range target.TenantKeys {
		tenant, err := client.New(target.Instances[0].String(), client.Options{APIKey: apiKey})
		if err != nil {
			return err
		}
		r.tenants = append(r.tenants, tenant)
	}
	steps := plan.steps()
	for i := range steps {
		steps[i].workload = steps[i].workload.on(target)
	}
	if err := r.warmUp(ctx, plan, steps[0]); err != nil {
		return err
	}
	for i, step := range steps {
		result, err := r.measure(ctx, plan, step, newSale(r.id, i+1, step.workload, target))
		if err != nil {
			return err
		}
		emit(result)
	}
	return nil
}

type run struct {
	id      string
	target  Target
	service *client.Client   // for the unmeasured work around the steps
	tenants []*client.Client // likewise, for each of the target's TenantKeys
	stocked map[string]bool
}

func (r *run) sellers(sale *sale) []*client.Client {
	if sale.apiKeys == nil {
		return []*client.Client{r.service}
	}
	return r.tenants[:len(sale.apiKeys)]
}

// warmUp keeps the first step from paying for filling the service's pools.
func (r *run) warmUp(ctx context.Context, plan Plan, step loadStep) error {
	plan.Duration = min(plan.Duration/4, maxWarmUp)
	sale := newSale(r.id, 0, step.workload, r.target)
	_, _, err := r.sell(ctx, plan, step, &sale)
	return err
}

// stock creates those of the sale's SKUs that no earlier step did.
func (r *run) stock(ctx context.Context, sale *sale, layOut layout) (err error) {
	if layOut != nil {
		sale.draws, err = layOut(ctx, r.service, sale.skus[0])
		return err
	}
	var recounts []client.StockRequest
	for _, sku := range sale.skus {
		if !r.stocked[sku] {
			recounts = append(recounts, client.StockRequest{SKU: sku, OnHand: &sale.units, Keyless: true})
			r.stocked[sku] = true
		}
	}
	for _, seller := range r.sellers(sale) {
		if err := recount(ctx, seller, recounts); err != nil {
			return err
		}
	}
	return nil
}

func recount(ctx context.Context, seller *client.Client, recounts []client.StockRequest) error {
	for batch := range slices.Chunk(recounts, domain.MaxBatch) {
		results, err := seller.SetStocks(ctx, batch)
		if err != nil {
			return err
		}
		for _, result := range results {
			if result.Refusal != nil {
				return result.Refusal
			}
		}
	}
	return nil
}

func (r *run) sell(ctx context.Context, plan Plan, step loadStep, sale *sale) (Figures, []acceptance, error) {
	if err := r.stock(ctx, sale, step.workload.layout); err != nil {
		return Figures{}, nil, fmt.Errorf("stocking SKUs: %w", err)
	}
	return sendLoad(ctx, r.target, plan, step, *sale)
}

func (r *run) measure(ctx context.Context, plan Plan, step loadStep, sale sale) (Result, error) {
	figures, accepted, err := r.sell(ctx, plan, step, &sale)
	if err != nil {
		return Result{}, err
	}
	var counts Counts
	if !r.target.Recipe {
		counts, err = countStored(ctx, r.sellers(&sale), sale, accepted)
		if err != nil {
			return Result{}, fmt.Errorf("counting the orders of %s: %w", step.workload.name, err)
		}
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
