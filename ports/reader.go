package ports

import (
	"context"
	"time"

	"github.com/orderd/orderd/domain"
)

// A Reader answers queries. A list holds limit entries unless it has reached its
// end, and costs what it returns, not what is stored. Callers keep limit between
// 1 and about 1,000.
type Reader interface {
	// Load is [Load] outside a commit. What it returns is of one version of the tenant.
	Load(ctx context.Context, tenant domain.Tenant, keys domain.Keys) (domain.Records, error)

	// Items lists the items whose SKUs sort after the given one, in byte order.
	Items(ctx context.Context, tenant domain.Tenant, after string, limit int) ([]domain.Item, error)

	// Orders lists orders by falling Seq.
	Orders(ctx context.Context, tenant domain.Tenant, query OrderQuery, limit int) ([]domain.Order, error)

	// Holds lists the unpaid orders that come after the given hold and expire no
	// later than due, by expiry and then by ID. The zero Hold comes before all.
	Holds(ctx context.Context, tenant domain.Tenant, after Hold, due time.Time, limit int) ([]Hold, error)

	// Events lists the events whose numbers are above after, in order.
	Events(ctx context.Context, tenant domain.Tenant, after uint64, limit int) ([]domain.Event, error)

	// Tenants lists, in byte order, every tenant that has had a commit or a saved
	// receipt. It may add some whose first write failed.
	Tenants(ctx context.Context) ([]domain.Tenant, error)
}

// An OrderQuery narrows a list of orders. The zero query lists all.
type OrderQuery struct {
	CustomerID string // if not empty, only this customer's
	Before     uint64 // if not 0, only those whose Seq is lower
}

// A Hold is an unpaid order's deadline.
type Hold struct {
	ExpiresAt time.Time
	OrderID   domain.OrderID
}
