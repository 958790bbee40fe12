package sqlstore

import (
	"context"
	"slices"
	"time"

	"gorm.io/gorm"

	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/storage/reserved"
	"github.com/orderd/orderd/ports"
)

// primary is the name of a table's primary key, as an index.
const primary = "PRIMARY"

// A Reader is a [ports.Reader], and over a transaction that holds still a [ports.Snapshot].
type Reader struct {
	*Tables
	source Source
}

// On returns the reader of the tables in a source.
func (t *Tables) On(source Source) Reader { return Reader{Tables: t, source: source} }

// rows begins a query for some of a tenant's rows.
func (r Reader) rows(ctx context.Context, t *Table, index string, tenant domain.Tenant, limit int) *gorm.DB {
	return r.source.ORM(ctx).Table(r.source.From(t.Name, index)).Where("tenant = ?", string(tenant)).Limit(limit)
}

func (m mapping[T]) list(source Source, query *gorm.DB) (records []T, err error) {
	var damage domain.Damage
	if err := source.List(query.Select(m.selected), m.scanInto(&records, &damage)); err != nil {
		return nil, err
	}
	return records, damage.Err()
}

func (r Reader) Items(ctx context.Context, tenant domain.Tenant, after string, limit int) ([]domain.Item, error) {
	return r.stock.list(r.source, r.rows(ctx, r.stock.Table, primary, tenant, limit).Where("sku > ?", after).Order("sku"))
}

func (r Reader) Orders(
	ctx context.Context, tenant domain.Tenant, query ports.OrderQuery, limit int,
) ([]domain.Order, error) {
	orders := r.rows(ctx, r.orders.Table, primary, tenant, limit)
	if query.CustomerID != "" {
		orders = r.rows(ctx, r.orders.Table, "by_customer", tenant, limit).Where("customer_id = ?", query.CustomerID)
	}
	if query.Before != 0 {
		orders = orders.Where("seq < ?", signed(query.Before))
	}
	return r.orders.list(r.source, orders.Order("seq DESC"))
}

var byExpiry = []Column{{"expires_at", Time}, {"id", Bytes}}

func (r Reader) Holds(
	ctx context.Context, tenant domain.Tenant, last ports.Hold, due time.Time, limit int,
) (holds []ports.Hold, err error) {
	query := r.rows(ctx, r.orders.Table, "by_expiry", tenant, limit).Where("expires_at <= ?", due.Truncate(time.Millisecond))
	if !last.ExpiresAt.IsZero() {
		query = after(query, byExpiry, []any{last.ExpiresAt, last.OrderID[:]})
	}
	err = r.source.List(query.Select(Names(byExpiry)).Order(Names(byExpiry)), func(row Row) error {
		var hold ports.Hold
		err := row.Scan(&hold.ExpiresAt, digest(hold.OrderID[:]))
		hold.ExpiresAt = hold.ExpiresAt.UTC()
		holds = append(holds, hold)
		return err
	})
	return holds, err
}

func (r Reader) Events(ctx context.Context, tenant domain.Tenant, after uint64, limit int) ([]domain.Event, error) {
	query := r.rows(ctx, r.events.Table, primary, tenant, limit).Where("seq > ?", signed(after))
	return r.events.list(r.source, query.Order("seq"))
}

func (r Reader) Tenants(ctx context.Context) (tenants []domain.Tenant, err error) {
	err = r.source.List(r.source.ORM(ctx).Table(r.Heads.Name).Select("tenant").Order("tenant"), func(row Row) error {
		var tenant string
		err := row.Scan(&tenant)
		tenants = append(tenants, domain.Tenant(tenant))
		return err
	})
	return slices.DeleteFunc(tenants, reserved.Is), err
}
