package archivetest

import (
	"context"
	"time"

	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/storage/chore"
	"github.com/orderd/orderd/ports"
)

// Sweep removes the tenant's lapsed receipts, if a sweep is due.
func Sweep(ctx context.Context, store ports.Store, tenant domain.Tenant) error {
	now, err := store.Now(ctx)
	if err != nil {
		return err
	}
	return chore.NewAgenda(store, func() time.Time { return now }, time.Minute).Sweep(ctx, tenant)
}
