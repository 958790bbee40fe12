// Package background is what the loops that run beside requests share: they
// outlive a panic, and log the start and the end of an outage but nothing between.
package background

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"runtime/debug"
	"time"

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
