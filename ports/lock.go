package ports

import (
	"context"

	"github.com/orderd/orderd/domain"
)

// A Lock makes a tenant's writers take turns, across instances. It is there for
// speed: two may hold it at once on a bad day, and the store's guard then
// decides between them.
type Lock interface {
	// Hold waits for the tenant's lock, runs work, and returns work's error. It
	// cancels work's context if it learns that the lock is lost. Failing to
	// release the lock is not an error, since the lock lapses by itself. Callers
	// never ask one Lock for the same tenant twice at once.
	Hold(ctx context.Context, tenant domain.Tenant, work func(context.Context) error) error

	// Ping returns an error if the lock service cannot grant locks now.
	Ping(ctx context.Context) error

	// Close releases the connections to the lock service.
	Close() error
}
