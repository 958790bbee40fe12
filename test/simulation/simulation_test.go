// Package simulation runs three real instances over a simulated network and clock. A seeded driver
// decides all that happens, and the model and the audit judge it. See docs/guarantees.md.
package simulation

import (
	cryptorand "crypto/rand"
	"flag"
	"maps"
	"math/rand/v2"
	"runtime/debug"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/orderd/orderd/internal/testkit/model"
)

var (
	oneSeed        = flag.Int64("simulation.seed", -1, "run this seed alone, and print its trace")
	freshFor       = flag.Duration("simulation.for", 0, "run fresh seeds for this long")
	mostOperations = flag.Int("simulation.operations", 100_000_000, "end a run of fresh seeds after so many operations")
)

const fixedSeeds = 60

func TestMain(m *testing.M) {
	// A run keeps about a megabyte, so by default the collector would hardly rest.
	debug.SetGCPercent(800)
	cryptorand.Reader = model.NoChance{}
	m.Run()
}

// mustOccur is what the seeds must meet between them, or they prove too little.
var mustOccur = []string{
	string(refused), string(delayed), string(repeated), string(replyLost), string(silent), string(dropped), string(cutOff),
	"crash", "clock set", "clocks jump", "hang-up", "store stalls",
	"guessed commit", "wrong guess", "exchange that tenants shared", "exchange that only some tenants won", "retention among faults",
	"shared commit", "lost race", "commit that nobody waited for", "retry after a failure", "expire",
	"accepted", "replayed", "unavailable", "insufficient_stock", "limit_exceeded", "order_expired",
	"idempotency_key_reused",
	"review", "admission", "order.backorder_filled", "stock.sold_out", "order_waiting",
}

// TestSeeds runs the fixed seeds, unless a flag asks for others.
func TestSeeds(t *testing.T) {
	if *oneSeed >= 0 {
		v := simulate(t, scenario{seed: uint64(*oneSeed), traced: true})
		t.Log("\n" + strings.Join(v.trace, "\n"))
		if v.failure != "" {
			t.Fatal(v.failure)
		}
		return
	}
	start := time.Now()
	first, runs, operations, counts := uint64(0), uint64(0), 0, map[string]int{}
	more := func() bool { return runs < fixedSeeds }
	if *freshFor > 0 {
		first = rand.Uint64N(1e15)
		more = func() bool { return runs < fixedSeeds || time.Since(start) < *freshFor && operations < *mostOperations }
		t.Logf("starting at seed %d", first)
	}
	for ; more(); runs++ {
		v := simulate(t, scenario{seed: first + runs})
		if v.failure != "" {
			t.Fatalf("%s\nTo see it again: make simulate SEED=%d", v.failure, first+runs)
		}
		operations += v.operations
		for what, n := range v.counts {
			counts[what] += n
		}
	}
	took := time.Since(start)
	for _, what := range slices.Sorted(maps.Keys(counts)) {
		t.Logf("%12d %s", counts[what], what)
	}
	t.Logf("%d seeds and %d operations in %v: %.0f operations a second",
		runs, operations, took.Round(time.Millisecond), float64(operations)/took.Seconds())
	for _, what := range mustOccur {
		if counts[what] < 3 {
			t.Errorf("%q occurred only %d times", what, counts[what])
		}
	}
}

func TestASeedReplaysExactly(t *testing.T) {
	var previous []string
	for seed := range uint64(fixedSeeds / 10) {
		s := scenario{seed: fixedSeeds + seed, traced: true}
		first, second := simulate(t, s), simulate(t, s)
		if !slices.Equal(first.trace, second.trace) {
			t.Fatalf("seed %d (-first +second):\n%.3000s", s.seed, cmp.Diff(first.trace, second.trace))
		}
		if len(first.trace) < stepsPerRun/2 || slices.Equal(first.trace, previous) {
			t.Fatalf("the trace of seed %d, with %d lines, says too little. %s", s.seed, len(first.trace), first.failure)
		}
		previous = first.trace
	}
}
