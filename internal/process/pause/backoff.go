package pause

import (
	"context"
	"time"
)

// A Backoff is the waits between the tries of something that keeps failing. Each is Factor times the one before.
type Backoff struct {
	First, Most time.Duration
	Factor      int
}

// After returns the wait that follows so many failures, which are at least 1.
func (b Backoff) After(failures int) time.Duration {
	wait := b.First
	for ; failures > 1 && wait < b.Most; failures-- {
		wait *= time.Duration(b.Factor)
	}
	return min(wait, b.Most)
}

// Wait is [About] for the wait that follows so many failures.
func (b Backoff) Wait(ctx context.Context, failures int) error { return About(ctx, b.After(failures)) }
