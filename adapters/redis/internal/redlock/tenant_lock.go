package redlock

import (
	"context"
	"sync/atomic"
	"time"

	"github.com/orderd/orderd/internal/process/pause"
)

// RedLock has no queue. Waiters poll, and a busy holder asks again at once, so it
// would always win. So after a run of holds, an instance yields for longer
// than a poll takes.
const (
	pollInterval = 2 * time.Millisecond // on average; a wait is at most half as long again
	leastGap     = 2 * pollInterval

	// An instance that knows of no rival seldom yields, which costs it about 4% of its time.
	runAlone     = 100 * time.Millisecond
	runContended = 10 * time.Millisecond
	contendedFor = time.Second
)

// A tenantLock is what an instance remembers of one tenant's lock. Only the
// tenant's one holder at a time uses its plain fields.
type tenantLock struct {
	key      string
	backlogs []atomic.Int32 // for each node, the calls that it has yet to answer

	runStart  time.Time     // since when rivals have had no gap
	released  time.Time     // the end of the latest hold
	lost      time.Time     // the latest attempt that a rival won
	roundTrip time.Duration // how long the latest winning attempt took
}

func newTenantLock(key string, nodes int) *tenantLock {
	return &tenantLock{key: key, backlogs: make([]atomic.Int32, nodes)}
}

// gap is long enough for a waiter to finish a failed attempt, sleep, and try again.
func (t *tenantLock) gap() time.Duration {
	return leastGap + 2*min(t.roundTrip, runContended)
}

func (t *tenantLock) yieldToRivals(ctx context.Context) error {
	run := runAlone
	if time.Since(t.lost) < contendedFor {
		run = runContended
	}
	gapLeft := t.gap() - time.Since(t.released)
	if gapLeft > 0 && time.Since(t.runStart) > run {
		return pause.For(ctx, gapLeft)
	}
	return ctx.Err()
}

// won notes a winning attempt that began at start.
func (t *tenantLock) won(start time.Time) {
	if start.Sub(t.released) >= t.gap() {
		t.runStart = start
	}
	t.roundTrip = time.Since(start)
}
