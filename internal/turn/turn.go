// Package turn makes the goroutines of one process take turns at a tenant.
package turn

import (
	"context"
	"fmt"
	"sync"

	"github.com/orderd/orderd/domain"
)

// Turns is a mutex for each tenant, granted in order of arrival, that a waiter
// can give up on. The zero value is ready to use.
type Turns struct {
	seats sync.Map // domain.Tenant to chan struct{}
}

// Hold waits for the tenant's turn, and keeps it while work runs.
func (t *Turns) Hold(ctx context.Context, tenant domain.Tenant, work func(context.Context) error) error {
	found, ok := t.seats.Load(tenant)
	if !ok {
		found, _ = t.seats.LoadOrStore(tenant, make(chan struct{}, 1))
	}
	seat := found.(chan struct{})
	select {
	case seat <- struct{}{}:
		defer func() { <-seat }()
		return work(ctx)
	case <-ctx.Done():
		return fmt.Errorf("wait for the previous commit: %w", ctx.Err())
	}
}
