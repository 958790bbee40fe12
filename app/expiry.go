package app

import (
	"context"
	"sync"
	"time"

	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/metrics"
	"github.com/orderd/orderd/ports"
)

// holdsPerStep is half of a default commit, so that orders go on while a backlog of holds is released.
const holdsPerStep = DefaultMaxBatch / 2

// ReleaseHolds expires the orders of all tenants whose holds have lapsed. It
// reads only the holds that are due. Every instance may do this at once: the
// commit decides which of them releases a hold. After about a second it returns,
// and leaves what remains of a backlog to the next call.
func (s *Service) ReleaseHolds(ctx context.Context) error {
	var (
		mu  sync.Mutex
		lag time.Duration
	)
	return s.eachTenant(ctx, func(tenant domain.Tenant) step {
		var after ports.Hold
		return func(ctx context.Context) (more bool, err error) {
			now := s.now()
			holds, err := read(ctx, s, tenant, func(ctx context.Context) ([]ports.Hold, error) {
				return s.store.Holds(ctx, tenant, after, now, holdsPerStep)
			})
			if err != nil {
				return false, err
			}
			mu.Lock()
			if len(holds) > 0 {
				lag, after = max(lag, now.Sub(holds[0].ExpiresAt)), holds[len(holds)-1]
			}
			metrics.ExpiryLag.Record(ctx, lag.Seconds())
			mu.Unlock()
			return len(holds) == holdsPerStep, s.expire(ctx, tenant, holds)
		}
	})
}

func (s *Service) expire(ctx context.Context, tenant domain.Tenant, holds []ports.Hold) error {
	answers, err := s.writeAll(ctx, tenant, len(holds), urgent, func(i int) (domain.Command, error) {
		return domain.Expire(holds[i].OrderID), nil
	})
	for i := 0; i < len(answers) && err == nil; i++ {
		err = answers[i].Err
	}
	return err
}
