package dump

import (
	"context"
	"fmt"
	"io"

	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/storage/commit"
	"github.com/orderd/orderd/internal/storage/index"
	"github.com/orderd/orderd/internal/tools/progress"
)

// fillIndexes derives what a dump leaves out, so that a restored store answers every query from the start.
func fillIndexes(ctx context.Context, store *commit.Store, display io.Writer) error {
	tenants, err := store.Tenants(ctx)
	if err != nil {
		return fmt.Errorf("list the tenants: %w", err)
	}
	for _, tenant := range tenants {
		if err := fillTenant(ctx, store, tenant, display); err != nil {
			return fmt.Errorf("index tenant %s: %w", tenant, err)
		}
	}
	return nil
}

func fillTenant(ctx context.Context, store *commit.Store, tenant domain.Tenant, display io.Writer) error {
	found, err := store.Load(ctx, tenant, domain.Keys{})
	if err != nil {
		return err
	}
	meter := progress.Start(display, "index "+string(tenant), int64(found.Feed.Last), "events")
	defer meter.Stop()
	for unindexed := found.Feed.Last; unindexed > 0; {
		left, err := fillSome(ctx, store, tenant)
		if err != nil {
			return err
		}
		if left >= unindexed {
			return fmt.Errorf("the indexes got no further than event %d", left)
		}
		meter.Add(int(unindexed - left))
		unindexed = left
	}
	return nil
}

func fillSome(ctx context.Context, store *commit.Store, tenant domain.Tenant) (left uint64, err error) {
	ctx, cancel := context.WithTimeout(ctx, commitTimeout)
	defer cancel()
	now, err := store.Now(ctx)
	if err != nil {
		return 0, err
	}
	filler := index.Filler{Store: store, Tenant: tenant, Now: now}
	err = store.Maintain(ctx, tenant, filler.Decide)
	return filler.Left(), err
}
