package testbed

import (
	"context"
	"errors"

	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/ports"
)

// Holding runs work under the tenant's lock. If work fails after the lock was lost, the error also says why it was.
func Holding(ctx context.Context, l ports.Lock, tenant domain.Tenant, work func(held context.Context) error) error {
	held, release, err := l.Acquire(ctx, tenant)
	if err != nil {
		return err
	}
	defer release()
	if err := work(held); err != nil {
		return errors.Join(err, context.Cause(held))
	}
	return nil
}
