// Package bench loads orderd over HTTP, measures it, and then checks what the
// store holds against what was stocked and what was asked for.
package bench

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
)

// These limits keep a slip of the finger from exhausting the machine.
const (
	maxConnections = 10_000
	maxRounds      = 100
	maxRate        = 1_000_000
	minDuration    = 10 * time.Millisecond
	maxDuration    = 10 * time.Minute
)

// A Plan says what load each target gets.
type Plan struct {
	// Workloads each run once in a closed loop, to find their peak.
	Workloads []string
	// Rates are the open-loop steps, in requests a second. They run on the first workload.
	Rates []int
	// PeakOnly leaves the open-loop steps out.
	PeakOnly bool
	// Duration is the length of each peak and step.
	Duration time.Duration
	// Connections is the most requests in flight, over all instances.
	Connections int
	// Timeout is how long a request may take, from when it was due.
	Timeout time.Duration
	// Rounds is how often [Compare] measures each side.
	Rounds int
}

// DefaultPlan returns a plan that takes about a quarter of a minute a target.
func DefaultPlan() Plan {
	return Plan{
		Workloads:   namesOf(usualWorkloads),
		Rounds:      5,
		Rates:       []int{2000, 4000, 6000, 8000, 10000},
		Duration:    time.Second,
		Connections: 256,
		Timeout:     10 * time.Second,
	}
}

// Check returns an error that names the flag at fault, if the plan cannot be run.
func (p Plan) Check() error {
	switch {
	case len(p.Workloads) == 0:
		return errors.New("--workloads is empty: name at least one")
	case p.Connections < 1 || p.Connections > maxConnections:
		return fmt.Errorf("--connections is %d: use 1 to %d", p.Connections, maxConnections)
	case p.Rounds < 1 || p.Rounds > maxRounds:
		return fmt.Errorf("--rounds is %d: use 1 to %d", p.Rounds, maxRounds)
	case p.Duration < minDuration || p.Duration > maxDuration:
		return fmt.Errorf("--duration is %v: use %v to %v", p.Duration, minDuration, maxDuration)
	case p.Timeout < minDuration || p.Timeout > maxDuration:
		return fmt.Errorf("--timeout is %v: use %v to %v", p.Timeout, minDuration, maxDuration)
	}
	for i, name := range p.Workloads {
		if !slices.Contains(WorkloadNames(), name) {
			return fmt.Errorf("--workloads has the unknown workload %q: choose from %s",
				name, strings.Join(WorkloadNames(), ", "))
		}
		if slices.Contains(p.Workloads[:i], name) {
			return fmt.Errorf("--workloads has %s twice: name it once", name)
		}
	}
	for _, rate := range p.Rates {
		if rate < 1 || rate > maxRate {
			return fmt.Errorf("--rates has %d: use 1 to %d requests a second", rate, maxRate)
		}
	}
	return nil
}

// CheckForRecipes is [Plan.Check] for what a recipe cannot serve.
func (p Plan) CheckForRecipes() error {
	for _, step := range p.steps() {
		if step.workload.needsOrderd {
			return fmt.Errorf("--workloads has %s, and a recipe only takes plain orders: leave it out", step.workload.name)
		}
	}
	return nil
}

// Tenants returns how many tenants a target needs keys for. With 0 it needs none.
func (p Plan) Tenants() (most int) {
	for _, step := range p.steps() {
		most = max(most, step.workload.tenants)
	}
	return most
}

// Steps returns the number of results that each target yields.
func (p Plan) Steps() int { return len(p.steps()) }

// A loadStep is one workload at one load. Its rate is 0 in a closed loop.
type loadStep struct {
	workload workload
	rate     int
}

func (p Plan) steps() []loadStep {
	var steps []loadStep
	for _, name := range p.Workloads {
		i := slices.Index(WorkloadNames(), name)
		steps = append(steps, loadStep{workload: workloads[i]})
	}
	if p.PeakOnly {
		return steps
	}
	for _, rate := range slices.Compact(slices.Sorted(slices.Values(p.Rates))) {
		steps = append(steps, loadStep{workload: steps[0].workload, rate: rate})
	}
	return steps
}
