package app

import (
	"context"
	"sync"
	"time"

	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/metrics"
	"github.com/orderd/orderd/ports"
)

// holdsPerStep fills a commit or two. Orders go on meanwhile, because a batch
// enters its lane one commit's worth at a time.
const holdsPerStep = domain.MaxBatch

// ReleaseHolds expires the orders of all tenants whose holds have lapsed. It
// reads only the holds that are due. Every instance may do this at once: the
// commit decides which of them releases a hold. After about a second it returns,
// and leaves what remains of a backlog to the next call.
func (s *Service) ReleaseHolds(ctx context.Context) error {
	var mu sync.Mutex
	start := s.now()
	oldest := start
	err := s.eachTenant(ctx, func(tenant domain.Tenant) step {
		var after ports.Hold
		return func(ctx context.Context) (more bool, err error) {
			now := s.now()
			holds, err := read(ctx, s, tenant, func(ctx context.Context) ([]ports.Hold, error) {
				return s.store.Holds(ctx, tenant, after, now, holdsPerStep)
			})
			if err != nil {
				return false, err
			}
			if len(holds) > 0 {
				after = holds[len(holds)-1]
				mu.Lock()
				oldest = earlier(oldest, holds[0].ExpiresAt)
				mu.Unlock()
			}
			return len(holds) == holdsPerStep, s.expire(ctx, tenant, holds)
		}
	})
	// A pass that failed may not have seen every hold, so it assumes the worst:
	// the lag grows for as long as the store is down.
	if before := s.oldestHold.Load(); err != nil && before != nil {
		oldest = earlier(oldest, *before)
	}
	s.oldestHold.Store(&oldest)
	metrics.ExpiryLag.Record(ctx, start.Sub(oldest).Seconds())
	return err
}

func earlier(a, b time.Time) time.Time {
	if b.Before(a) {
		return b
	}
	return a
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
