package app

import (
	"context"
	"fmt"
	"sync/atomic"
	"time"

	"github.com/orderd/orderd/internal/process/metrics"
)

// maxRoundTrip bounds the error of a sample that replaces an earlier one to half of this.
const maxRoundTrip = 200 * time.Millisecond

// A clock follows the store's, so that all instances agree on when a hold
// lapses. Between samples it advances by this machine's monotonic clock alone.
type clock struct {
	ask    func(context.Context) (time.Time, error)
	local  func() time.Time
	latest atomic.Pointer[sample]
}

type sample struct{ store, local time.Time }

func (c *clock) now() time.Time {
	s := c.latest.Load()
	return s.store.Add(c.local().Sub(s.local))
}

// sync assumes that the store read its clock half way through the round trip.
func (c *clock) sync(ctx context.Context) error {
	sent := c.local()
	storeTime, err := c.ask(ctx)
	if err != nil {
		return fmt.Errorf("read the store's clock: %w", err)
	}
	trip := c.local().Sub(sent)
	if trip > maxRoundTrip && c.latest.Load() != nil {
		return nil
	}
	s := &sample{store: storeTime.Round(0), local: sent.Add(trip / 2)}
	c.latest.Store(s)
	metrics.ClockOffset.Record(ctx, s.store.Sub(s.local).Seconds())
	return nil
}

func (s *Service) syncClock(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, s.options.Timeout)
	defer cancel()
	return s.clock.sync(ctx)
}

// Now returns the time by which the service dates what it writes.
func (s *Service) Now() time.Time {
	if s.options.Now != nil {
		return s.options.Now()
	}
	return s.clock.now()
}
