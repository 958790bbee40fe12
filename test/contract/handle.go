package contract

import (
	"context"
	"time"

	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/storage/chore"
	"github.com/orderd/orderd/internal/storage/commit"
	"github.com/orderd/orderd/ports"
)

// A handle is a store with orderd's own ways of using it. They remember nothing
// from one call to the next, so that every load of a check reaches the adapter.
type handle struct{ ports.Store }

func (h handle) Update(ctx context.Context, tenant domain.Tenant, decide commit.Decide) error {
	return commit.On(h.Store).Maintain(ctx, tenant, decide)
}

func (h handle) Lookup(ctx context.Context, tenant domain.Tenant, keys ...domain.ReceiptKey) ([]domain.Receipt, error) {
	return commit.On(h.Store).Lookup(ctx, tenant, keys...)
}

func (h handle) Save(ctx context.Context, tenant domain.Tenant, receipts ...domain.Receipt) (int, error) {
	return commit.On(h.Store).Save(ctx, tenant, receipts...)
}

func (h handle) Sweep(ctx context.Context, tenant domain.Tenant) error {
	return chore.NewAgenda(h.Store, time.Now, timeout).Sweep(ctx, tenant)
}
