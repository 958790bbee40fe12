// Package fifo has locks for the goroutines of one process. They are granted in order of arrival, and a waiter can give up.
package fifo

import (
	"context"
	"fmt"

	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/process/syncmap"
)

// A TenantMutex is a mutex for each tenant. It keeps nothing for a tenant that nobody holds.
// The zero value is ready to use.
type TenantMutex struct {
	held syncmap.Leased[domain.Tenant, chan struct{}]
}

// Lock waits for the tenant's mutex.
func (m *TenantMutex) Lock(ctx context.Context, tenant domain.Tenant) (unlock func(), err error) {
	held := m.held.Acquire(tenant, func() chan struct{} { return make(chan struct{}, 1) })
	select {
	case held <- struct{}{}:
		return func() {
			<-held
			m.held.Release(tenant)
		}, nil
	case <-ctx.Done():
		m.held.Release(tenant)
		return nil, fmt.Errorf("wait for the previous commit: %w", ctx.Err())
	}
}

// IsAwaited tells the holder of the tenant's mutex whether anyone is waiting for it.
func (m *TenantMutex) IsAwaited(tenant domain.Tenant) bool { return m.held.Users(tenant) > 1 }
