package redlock

import (
	"context"
	"sync/atomic"
	"time"

	"github.com/orderd/orderd/internal/pause"
)

// RedLock has no queue. Waiters poll, and a busy holder asks again at once, so it
// would always win. So after a run of holds, an instance stands back for longer
// than a poll takes.
const (
	poll     = 2 * time.Millisecond // on average; a wait is at most half as long again
	leastGap = 2 * poll

	// An instance that knows of no rival stands back seldom, which costs it about 4% of its time.
	runAlone     = 100 * time.Millisecond
	runContended = 10 * time.Millisecond
	rivalMemory  = time.Second
)

// A seat is what an instance remembers of one tenant's lock. Only the
// tenant's one Hold at a time uses its plain fields.
type seat struct {
	key      string
	backlogs []atomic.Int32 // for each node, the calls that it has yet to answer

	runStart  time.Time     // since when rivals have had no gap
	released  time.Time     // the end of the latest hold
	lost      time.Time     // the latest attempt that a rival won
	roundTrip time.Duration // how long the latest winning attempt took
}

func newSeat(key string, nodes int) *seat {
	return &seat{key: key, backlogs: make([]atomic.Int32, nodes)}
}

// gap is long enough for a waiter to finish a failed attempt, sleep, and try again.
func (s *seat) gap() time.Duration {
	return leastGap + 2*min(s.roundTrip, runContended)
}

func (s *seat) standBack(ctx context.Context) error {
	run := runAlone
	if time.Since(s.lost) < rivalMemory {
		run = runContended
	}
	if rest := s.gap() - time.Since(s.released); rest > 0 && time.Since(s.runStart) > run {
		return pause.For(ctx, rest)
	}
	return ctx.Err()
}

// won notes a winning attempt that began at start.
func (s *seat) won(start time.Time) {
	if start.Sub(s.released) >= s.gap() {
		s.runStart = start
	}
	s.roundTrip = time.Since(start)
}
