package chore

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/process/background"
	"github.com/orderd/orderd/internal/process/pause"
)

// A Round is work for which the tenants take turns, so that it costs the same however many there are.
type Round struct {
	Name  string        // for the log
	Pause time.Duration // after each tenant
	Least time.Duration // that a whole round takes
	Visit func(context.Context, domain.Tenant) error

	// Tenants, if set, lists those who take turns, in place of all that the store has.
	Tenants func(context.Context) ([]domain.Tenant, error)
}

// GoRound visits one tenant after another until ctx ends. Each round begins at a random
// one, so that instances do not go in step, and one that often restarts still reaches all.
func (a *Agenda) GoRound(ctx context.Context, round Round) {
	if round.Tenants == nil {
		round.Tenants = a.tenants
	}
	failures := background.NewFailures(round.Name)
	background.Repeat(ctx, round.Least, func(ctx context.Context) error {
		tenants, err := round.Tenants(ctx)
		if err == nil {
			forgetDeleted(ctx, failures, tenants)
		}
		start := rand.IntN(max(len(tenants), 1))
		for _, tenant := range slices.Concat(tenants[start:], tenants[:start]) {
			visitErr := background.CatchPanic(func() error { return round.Visit(ctx, tenant) })
			if pause.For(ctx, round.Pause) != nil {
				break
			}
			failures.Note(ctx, tenant, visitErr)
		}
		return err
	}, "chore", round.Name, "step", "list the tenants")
}

// forgetDeleted lets the log say that a round works again when those for whom it failed are gone.
func forgetDeleted(ctx context.Context, failures *background.Failures, tenants []domain.Tenant) {
	deleted := failures.Failing()
	for _, tenant := range tenants {
		delete(deleted, tenant)
	}
	for tenant := range deleted {
		failures.Note(ctx, tenant, nil)
	}
}

// DoNow gives every tenant one go at the chore's work, whether it is due or not, and waits for them all.
func (a *Agenda) DoNow(ctx context.Context, chore Chore) error {
	tenants, err := a.tenants(ctx)
	if err == nil {
		_, err = visitAll(ctx, tenants, chore.Work)
	}
	return err
}

// visitAll returns the tenants that failed, and the first of their errors.
func visitAll(
	ctx context.Context, tenants []domain.Tenant, visit func(context.Context, domain.Tenant) error,
) ([]domain.Tenant, error) {
	var group errgroup.Group
	group.SetLimit(commitsAtOnce)
	failed := slices.Clone(tenants)
	for i, tenant := range tenants {
		group.Go(func() error {
			if err := background.CatchPanic(func() error { return visit(ctx, tenant) }); err != nil {
				return fmt.Errorf("tenant %s: %w", tenant, err)
			}
			failed[i] = ""
			return nil
		})
	}
	err := group.Wait()
	return slices.DeleteFunc(failed, func(tenant domain.Tenant) bool { return tenant == "" }), err
}

func (a *Agenda) tenants(ctx context.Context) ([]domain.Tenant, error) {
	ctx, cancel := context.WithTimeout(ctx, a.timeout)
	defer cancel()
	return a.store.Tenants(ctx)
}
