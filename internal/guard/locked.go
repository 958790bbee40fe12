package guard

import (
	"context"

	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/turn"
	"github.com/orderd/orderd/ports"
)

// Locked returns a locker that holds the lock around each of inner's updates.
func Locked(inner ports.StockLocker, lock ports.Lock) ports.StockLocker {
	return &locked{inner: inner, lock: lock}
}

type locked struct {
	inner ports.StockLocker
	lock  ports.Lock
	local turn.Turns
}

// Update queues this process's writers first, because a [ports.Lock] takes one request for a tenant at a time.
func (l *locked) Update(ctx context.Context, tenant domain.Tenant, decide ports.Decide) error {
	return l.local.Hold(ctx, tenant, func(ctx context.Context) error {
		return l.lock.Hold(ctx, tenant, func(ctx context.Context) error { return l.inner.Update(ctx, tenant, decide) })
	})
}
