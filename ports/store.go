package ports

import (
	"context"
	"time"

	"github.com/orderd/orderd/domain"
)

// A Store is one handle on a backend: all that the service needs of an adapter.
type Store interface {
	StockLocker
	IdempotencyStore
	Reader

	// Now returns the time that all handles on the store go by: the server's, if it has a clock to ask.
	// It is the time of day, and handles on one machine agree on it. Without a server's clock,
	// handles on different machines agree only as well as those machines do.
	Now(ctx context.Context) (time.Time, error)

	// Ping returns an error if, as far as can be told without writing, a commit would fail now.
	Ping(ctx context.Context) error

	// Sweep frees the room that the tenant's lapsed receipts take, in steps small
	// enough for commits to go on. A store that drops them by itself does nothing.
	Sweep(ctx context.Context, tenant domain.Tenant) error

	// Close releases the handle. The data stays.
	Close() error
}
