package app

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"
	"golang.org/x/sync/semaphore"

	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/pause"
)

const (
	clockInterval  = 2 * time.Second
	expiryInterval = 250 * time.Millisecond
	retireInterval = time.Second
	sweepInterval  = 5 * time.Minute

	// tenantsAtOnce bounds the load that a chore puts on the store.
	tenantsAtOnce = 8

	// passTime bounds how long one tenant's backlog keeps a chore from looking at the others again.
	passTime = time.Second
)

// Run does the service's chores until ctx ends: it follows the store's clock,
// releases lapsed holds, applies retention and sweeps lapsed receipts. A chore
// that fails is logged, and tried again.
func (s *Service) Run(ctx context.Context) {
	var chores sync.WaitGroup
	chores.Go(func() { repeat(ctx, "follow the store's clock", clockInterval, s.syncClock) })
	chores.Go(func() { repeat(ctx, "release lapsed holds", expiryInterval, s.ReleaseHolds) })
	chores.Go(func() { repeat(ctx, "apply retention", retireInterval, s.Retire) })
	chores.Go(func() { repeat(ctx, "sweep lapsed receipts", sweepInterval, s.sweepReceipts) })
	chores.Wait()
}

// repeat starts the chore every interval, or at once if it took longer. It logs
// the first failure and the recovery, not each failure of an outage.
func repeat(ctx context.Context, name string, interval time.Duration, chore func(context.Context) error) {
	for failing := false; ; {
		start := time.Now()
		err := chore(ctx)
		switch {
		case ctx.Err() != nil:
			return
		case err != nil && !failing:
			slog.WarnContext(ctx, "a chore failed, and will be tried again", "chore", name, "error", err)
		case err == nil && failing:
			slog.InfoContext(ctx, "a chore works again", "chore", name)
		}
		failing = err != nil
		if pause.For(ctx, interval-time.Since(start)) != nil {
			return
		}
	}
}

// A step does a bounded piece of one tenant's chore, and reports whether more is waiting.
type step func(context.Context) (more bool, err error)

// eachTenant runs every tenant's steps until it has no more, or the pass has had
// its time. Tenants queue for each step, so all of them move on together.
func (s *Service) eachTenant(ctx context.Context, begin func(domain.Tenant) step) error {
	tenants, listErr := s.listTenants(ctx)
	var group errgroup.Group
	seats, start := semaphore.NewWeighted(tenantsAtOnce), time.Now()
	for _, tenant := range tenants {
		group.Go(func() error {
			for next := begin(tenant); ; {
				if err := seats.Acquire(ctx, 1); err != nil {
					return err
				}
				more, err := next(ctx)
				seats.Release(1)
				if err != nil {
					return fmt.Errorf("tenant %s: %w", tenant, err)
				}
				if !more || time.Since(start) > passTime {
					return nil
				}
			}
		})
	}
	return cmp.Or(group.Wait(), listErr)
}

// listTenants returns the previous list with its error. On a cluster the list
// lives on one shard, and the tenants of the others need their chores done still.
func (s *Service) listTenants(ctx context.Context) ([]domain.Tenant, error) {
	ctx, cancel := context.WithTimeout(ctx, s.options.Timeout)
	defer cancel()
	tenants, err := s.store.Tenants(ctx)
	if err == nil {
		s.knownTenants.Store(&tenants)
		return tenants, nil
	}
	if known := s.knownTenants.Load(); known != nil {
		return *known, unavailable(err)
	}
	return nil, unavailable(err)
}
