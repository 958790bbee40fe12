package ports

import (
	"context"

	"github.com/orderd/orderd/domain"
)

// An Archive is a [Store] that can be audited, dumped and restored. It is
// optional: a store serves orders without it.
type Archive interface {
	Store

	// Snapshot runs read against all tenants as they stood at one moment, and
	// returns read's error. A store that cannot hold still returns [ErrChanged]
	// instead if any commit came during read; what read saw then means nothing.
	Snapshot(ctx context.Context, read func(Snapshot) error) error

	// Restoring reports whether the store bears the mark of an unfinished restore.
	Restoring(ctx context.Context) (bool, error)

	// SetRestoring durably sets or clears that mark.
	SetRestoring(ctx context.Context, restoring bool) error

	// Erase removes every tenant, and leaves the mark as it is. Nobody may be writing meanwhile.
	Erase(ctx context.Context) error
}

// A Snapshot is a store at one moment, for use by one goroutine. Its Each
// methods take bounded memory, visit in any order, and stop at visit's first
// error, which they return. Visit may call the snapshot's other methods.
type Snapshot interface {
	Reader

	// EachOrder visits the stored orders themselves, not an index of them.
	EachOrder(ctx context.Context, tenant domain.Tenant, visit func(domain.Order) error) error

	// EachTally visits the stored tallies.
	EachTally(ctx context.Context, tenant domain.Tenant, visit func(domain.Tally) error) error

	// EachReceipt visits the stored receipts. It may include some that have lapsed.
	EachReceipt(ctx context.Context, tenant domain.Tenant, visit func(domain.Receipt) error) error

	// EachIndexFault describes, in a sentence each, the places where the indexes
	// that the adapter keeps disagree with its records.
	EachIndexFault(ctx context.Context, tenant domain.Tenant, visit func(fault string) error) error
}
