package ports

import (
	"context"
	"time"

	"github.com/orderd/orderd/domain"
)

// A Store is one handle on a backend: all that orderd needs of an adapter.
type Store interface {
	StockLocker
	Reader

	// Snapshot runs read against the store as it stood at one moment, and returns read's error. If only is not
	// empty, read asks about no other shop. A store that cannot hold still returns [ErrChanged] instead if
	// a commit came during read; what read saw then means nothing.
	Snapshot(ctx context.Context, only domain.Tenant, read func(Snapshot) error) error

	// Purge reads the tenant's version, asks allow, and removes all that the tenant has, damaged or not,
	// in steps small enough for other tenants to go on. Each applies only if the version still stands,
	// and otherwise the error is [ErrChanged]. The document last goes with the version, in the last step.
	Purge(ctx context.Context, tenant domain.Tenant, last domain.DocumentKey, allow func(context.Context) error) error

	// Erase removes every tenant, and leaves the mark of a restore as it is. Nobody may be writing meanwhile.
	Erase(ctx context.Context) error

	// Restoring reports whether the store bears the mark of an unfinished restore.
	Restoring(ctx context.Context) (bool, error)

	// SetRestoring durably sets or clears that mark.
	SetRestoring(ctx context.Context, restoring bool) error

	// ShardOf returns "" on a store with one server. Where servers can fail apart, it returns a name that
	// can be loaded, that no tenant has, and that is the same for all tenants of one server.
	ShardOf(ctx context.Context, tenant domain.Tenant) domain.Tenant

	// Now returns the time that all handles on the store go by: the server's, if it has a clock to ask.
	// Without one, handles on different machines agree only as well as those machines do.
	Now(ctx context.Context) (time.Time, error)

	// Ping returns an error if, as far as can be told without writing, a commit would fail now.
	Ping(ctx context.Context) error

	// Close releases the handle. The data stays.
	Close() error
}

// A Snapshot is a store at one moment, for use by one goroutine.
type Snapshot interface {
	Reader

	// EachIndexFault describes, in a sentence each, the places where the indexes that the adapter
	// keeps disagree with its records. It stops at visit's first error, and returns that.
	EachIndexFault(ctx context.Context, tenant domain.Tenant, visit func(fault string) error) error
}
