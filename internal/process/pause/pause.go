// Package pause waits in ways that a context can cut short.
package pause

import (
	"context"
	"math/rand/v2"
	"time"
)

// For waits for d, or returns the context's error as soon as it has one.
func For(ctx context.Context, d time.Duration) error {
	select {
	case <-time.After(d):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

// About waits for the [Jitter] of d.
func About(ctx context.Context, d time.Duration) error { return For(ctx, Jitter(d)) }

// Jitter returns between half of d and one and a half times d, so that rivals fall out of step.
// The clock's last digits seed the choice, so a run on a simulated clock repeats exactly.
func Jitter(d time.Duration) time.Duration {
	random := rand.New(rand.NewPCG(uint64(time.Now().UnixNano()), 0))
	return d/2 + time.Duration(random.Int64N(int64(d)))
}
