package ports

import (
	"context"

	"github.com/orderd/orderd/domain"
)

// A Lock makes a tenant's writers take turns, across instances. It is there for
// speed: two may hold it at once on a bad day, and the store's guard then
// decides between them.
type Lock interface {
	// Acquire waits for the tenant's lock, for as long as ctx allows, and keeps it until release is called.
	// The context held ends, with a cause, if the lock is known to be lost. A lock that cannot be
	// released lapses by itself. Callers never ask one Lock for the same tenant twice at once.
	Acquire(ctx context.Context, tenant domain.Tenant) (held context.Context, release func(), err error)

	// Ping returns an error if the lock service cannot grant locks now.
	Ping(ctx context.Context) error

	// Close releases the connections to the lock service.
	Close() error
}
