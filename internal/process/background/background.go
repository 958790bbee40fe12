// Package background is what the loops that run beside requests share: they
// outlive a panic, and log the start and the end of an outage but nothing between.
package background

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"runtime/debug"
	"sync"
	"time"

	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/process/pause"
)

const (
	failedMessage    = "a chore failed, and will be tried again"
	recoveredMessage = "a chore works again"
)

// ErrPanic marks the error that [CatchPanic] makes.
var ErrPanic = errors.New("panic")

// CatchPanic turns a panic into an error that carries its stack, for whoever gets the error to log.
func CatchPanic(work func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("%w: %v\n%s", ErrPanic, cause, debug.Stack())
		}
	}()
	return work()
}

// Repeat starts the work every interval, or at once if it took longer, until ctx ends.
func Repeat(ctx context.Context, interval time.Duration, work func(context.Context) error, logAttrs ...any) {
	failing := false
	for {
		start := time.Now()
		err := CatchPanic(func() error { return work(ctx) })
		switch {
		case ctx.Err() != nil:
			return
		case err != nil && !failing:
			slog.With(logAttrs...).WarnContext(ctx, failedMessage, "error", err)
		case err == nil && failing:
			slog.With(logAttrs...).InfoContext(ctx, recoveredMessage)
		}
		failing = err != nil
		if pause.For(ctx, interval-time.Since(start)) != nil {
			return
		}
	}
}

// Failures logs for a chore that works on many tenants. An outage that hits thousands of them makes one line a minute.
type Failures struct {
	chore string

	mu       sync.Mutex
	failing  map[domain.Tenant]bool
	loggedAt time.Time
}

// NewFailures returns the log of the named chore.
func NewFailures(chore string) *Failures {
	return &Failures{chore: chore, failing: make(map[domain.Tenant]bool)}
}

// Note takes the outcome of the tenant's latest run of the chore.
func (f *Failures) Note(ctx context.Context, tenant domain.Tenant, err error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	switch {
	case err != nil && !f.failing[tenant]:
		f.failing[tenant] = true
		if len(f.failing) == 1 || time.Since(f.loggedAt) >= time.Minute {
			f.loggedAt = time.Now()
			slog.WarnContext(ctx, failedMessage,
				"chore", f.chore, "tenant", tenant, "tenants_failing", len(f.failing), "error", err)
		}
	case err == nil && f.failing[tenant]:
		delete(f.failing, tenant)
		if len(f.failing) == 0 {
			slog.InfoContext(ctx, recoveredMessage, "chore", f.chore)
		}
	}
}
