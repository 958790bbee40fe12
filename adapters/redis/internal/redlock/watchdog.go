package redlock

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/go-redsync/redsync/v4"

	"github.com/orderd/orderd/internal/process/metrics"
	"github.com/orderd/orderd/internal/process/pause"
)

const maxFailures = 3

var errLost = errors.New("the RedLock was lost")

// keepRenewing renews the lock until ctx ends, and gives up if the lock is lost.
func keepRenewing(ctx context.Context, mutex *redsync.Mutex, ttl time.Duration, giveUp context.CancelCauseFunc) {
	// The validity has a timer of its own, because it can run out while a renewal hangs.
	validity := time.AfterFunc(time.Until(mutex.Until()), func() {
		giveUp(fmt.Errorf("%w: its validity ran out", errLost))
	})
	defer validity.Stop()

	// A failed renewal is tried again early, so that all the tries fit into what is left of the validity.
	afterSuccess, afterFailure := ttl/3, ttl/10
	failures := 0
	wait := afterSuccess
	for pause.For(ctx, wait) == nil {
		start := time.Now()
		renewed, _ := mutex.Extend() // The nodes' breakers log why they fail.
		metrics.Since(ctx, metrics.RenewalDuration, start, label)
		if renewed {
			validity.Reset(time.Until(mutex.Until()))
			failures = 0
			wait = afterSuccess
			continue
		}
		metrics.RenewalFailures.Add(ctx, 1, label)
		failures++
		wait = afterFailure
		if failures == maxFailures {
			giveUp(fmt.Errorf("%w: %d renewals in a row failed", errLost, failures))
		}
	}
}
