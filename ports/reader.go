package ports

import (
	"context"
	"time"

	"github.com/orderd/orderd/domain"
)

// A Reader answers queries. A list holds limit entries, damaged ones included, unless it has
// reached its end, and costs what it returns, not what is stored. Callers keep limit between
// 1 and about 1,000.
type Reader interface {
	// Load returns the tenant's feed and those of the named records that exist, all of one version of the tenant.
	// It may include receipts that have lapsed. A tenant without commits has the zero feed. The caller may keep
	// what it gets, but leaves the lists and maps inside a record unmodified. It may name several thousand records.
	Load(ctx context.Context, tenant domain.Tenant, keys domain.Keys) (domain.Records, error)

	// Items lists the items whose SKUs sort after the given one, in byte order.
	Items(ctx context.Context, tenant domain.Tenant, after string, limit int) ([]domain.Item, error)

	// Orders lists orders by falling Seq.
	Orders(ctx context.Context, tenant domain.Tenant, query OrderQuery, limit int) ([]domain.Order, error)

	// Holds lists the unpaid and waiting orders that come after the given hold and expire no
	// later than due, by expiry and then by ID. The zero Hold comes before all.
	Holds(ctx context.Context, tenant domain.Tenant, after Hold, due time.Time, limit int) ([]Hold, error)

	// Events lists the events whose numbers are above after, in order.
	Events(ctx context.Context, tenant domain.Tenant, after uint64, limit int) ([]domain.Event, error)

	// Walk visits all of one table, a page at a time and in any order, and returns visit's first error. It reads the
	// records themselves, not an index of them. Visit may call the reader's other methods.
	Walk(ctx context.Context, tenant domain.Tenant, table Table, visit func(page domain.Records) error) error

	// Tenants lists, in byte order, every tenant that has had a commit, except those
	// whose names begin with "@". It may add some whose first write failed.
	Tenants(ctx context.Context) ([]domain.Tenant, error)
}

// A Table is the records of one kind that a walk visits.
type Table int

// The tables that can be walked.
const (
	Orders Table = iota
	Tallies
	Receipts // some may have lapsed

	// UnsweptReceipts is Receipts, or nothing on a store that drops lapsed receipts by itself.
	UnsweptReceipts
)

// An OrderQuery narrows a list of orders. The zero query lists all.
type OrderQuery struct {
	CustomerID string // if not empty, only this customer's
	Before     uint64 // if not 0, only those whose Seq is lower
}

// A Hold is the deadline of an order whose status lapses.
type Hold struct {
	ExpiresAt time.Time
	OrderID   domain.OrderID
}
