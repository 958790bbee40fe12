package mysql

import (
	"context"
	"database/sql"
	"slices"
	"time"

	"gorm.io/gorm"

	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/storage/reserved"
	"github.com/orderd/orderd/internal/storage/sqldb"
	"github.com/orderd/orderd/ports"
)

// A source is the database as it stands, or a transaction on it.
type source interface {
	ORM(ctx context.Context) *gorm.DB
	Query(ctx context.Context, b *sqldb.Batch) error
}

// A reader is a [ports.Reader] over a source.
type reader struct {
	source
	*tables
}

func (r reader) Load(ctx context.Context, tenant domain.Tenant, keys domain.Keys) (domain.Records, error) {
	found, _, err := r.load(ctx, tenant, keys, "")
	return found, err
}

// load reads the tenant's row, with the given locking clause, and then the records, in one round trip.
// Through GORM each query would take a round trip, and so would beginning and ending their snapshot.
func (r reader) load(
	ctx context.Context, tenant domain.Tenant, keys domain.Keys, locking string,
) (domain.Records, ports.Version, error) {
	var b sqldb.Batch
	var version ports.Version
	var damage domain.Damage
	found := domain.Records{Listings: emptyListings(keys.Ranges)}
	if r.inFormat1 {
		r.fetchFormat1Feed(&b, tenant, &found.Feed)
	} else {
		r.fetchGuard(&b, tenant, locking, &version, &found.Feed)
		r.fetchDocuments(&b, tenant, keys.Documents, &found)
	}
	r.orders.fetch(&b, tenant, "by_id", byOrderID(keys.Orders), &found.Orders, &damage)
	r.stock.fetch(&b, tenant, "PRIMARY", bySKU(keys.SKUs), &found.Items, &damage)
	r.tallies.fetch(&b, tenant, "PRIMARY", byTallyKey(keys.Tallies), &found.Tallies, &damage)
	r.receipts.fetch(&b, tenant, "PRIMARY", byReceiptKey(keys.Receipts), &found.Receipts, &damage)
	r.events.fetch(&b, tenant, "PRIMARY", bySeq(keys.Events), &found.Events, &damage)
	if err := r.Query(ctx, &b); err != nil {
		return domain.Records{}, ports.Version{}, err
	}
	return found, version, damage.Err()
}

// fetchGuard also checks the format. That covers the commit that follows, which
// applies only if no release has committed to the tenant since this version.
func (t *tables) fetchGuard(
	b *sqldb.Batch, tenant domain.Tenant, locking string, version *ports.Version, feed *domain.Feed,
) {
	b.Add("SELECT "+headColumns+" FROM "+t.tenants+" WHERE tenant = ?"+locking, string(tenant))
	b.EndQuery(func(rows *sql.Rows) error {
		return rows.Scan(&version.Number, &version.Commits, &feed.Last, &feed.Trimmed.Seq, &feed.Trimmed.Stamp)
	})
	b.Add(t.laterFormats)
	b.EndQuery(func(*sql.Rows) error { return ports.ErrNewerFormat })
}

func (r reader) Items(ctx context.Context, tenant domain.Tenant, after string, limit int) ([]domain.Item, error) {
	return r.stock.list(r.ORM(ctx).Where("sku > ?", []byte(after)).Order("sku"), tenant, "PRIMARY", limit)
}

func (r reader) Orders(
	ctx context.Context, tenant domain.Tenant, query ports.OrderQuery, limit int,
) ([]domain.Order, error) {
	orders := r.ORM(ctx).Order("seq DESC")
	index := "PRIMARY"
	if query.CustomerID != "" {
		orders = orders.Where("customer_id = ?", query.CustomerID)
		index = "by_customer"
	}
	if query.Before != 0 {
		orders = orders.Where("seq < ?", query.Before)
	}
	return r.orders.list(orders, tenant, index, limit)
}

func (r reader) Holds(
	ctx context.Context, tenant domain.Tenant, after ports.Hold, due time.Time, limit int,
) ([]ports.Hold, error) {
	query := r.ORM(ctx).
		Table(r.orders.withIndex("by_expiry")).
		Where("tenant = ? AND expires_at <= ?", tenant, due.Truncate(time.Millisecond))
	if !after.ExpiresAt.IsZero() {
		const later = "expires_at > ? OR (expires_at = ? AND id > ?)"
		query = query.Where(later, after.ExpiresAt, after.ExpiresAt, after.OrderID[:])
	}
	var rows []struct {
		ExpiresAt time.Time
		ID        []byte
	}
	err := query.Select("expires_at, id").Order("expires_at, id").Limit(limit).Find(&rows).Error
	var holds []ports.Hold
	for _, row := range rows {
		holds = append(holds, ports.Hold{ExpiresAt: row.ExpiresAt, OrderID: domain.OrderID(row.ID)})
	}
	return holds, err
}

func (r reader) Events(ctx context.Context, tenant domain.Tenant, after uint64, limit int) ([]domain.Event, error) {
	return r.events.list(r.ORM(ctx).Where("seq > ?", after).Order("seq"), tenant, "PRIMARY", limit)
}

func (r reader) Tenants(ctx context.Context) (tenants []domain.Tenant, err error) {
	err = r.ORM(ctx).Table(r.tenants).Order("tenant").Pluck("tenant", &tenants).Error
	return slices.DeleteFunc(tenants, reserved.Is), err
}
