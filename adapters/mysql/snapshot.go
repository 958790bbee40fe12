package mysql

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"

	"gorm.io/gorm"

	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/ports"
)

// pageSize bounds a walk's memory, even if every order is as large as it can be.
const pageSize = 500

func (s *store) Snapshot(ctx context.Context, _ domain.Tenant, read func(ports.Snapshot) error) error {
	tx, err := s.db.Snapshot(ctx)
	if err != nil {
		return err
	}
	defer tx.Close(ctx)
	return read(snapshot{reader{tx, s.tables}})
}

// A snapshot is a [ports.Snapshot] over a read-only transaction.
type snapshot struct{ reader }

func (r reader) Walk(ctx context.Context, tenant domain.Tenant, table ports.Table, visit func(domain.Records) error) error {
	switch table {
	case ports.Orders:
		return r.orders.pages(r.ORM(ctx), tenant, "seq", afterOrder, func(page []domain.Order) error {
			return visit(domain.Records{Orders: page})
		})
	case ports.Tallies:
		return r.tallies.pages(r.ORM(ctx), tenant, "sku, customer_id", afterTally, func(page []domain.Tally) error {
			return visit(domain.Records{Tallies: page})
		})
	}
	return r.receipts.pages(r.ORM(ctx), tenant, "key_hash", afterReceipt, func(page []domain.Receipt) error {
		return visit(domain.Records{Receipts: page})
	})
}

// EachIndexFault checks what is derived from an order's other columns. InnoDB keeps the indexes themselves.
func (s snapshot) EachIndexFault(ctx context.Context, tenant domain.Tenant, visit func(string) error) error {
	type stored struct {
		domain.Order
		total int64
	}
	scan := func(rows *sql.Rows) (o stored, err error) {
		o.Order, o.total, err = scanOrderAndTotal(rows)
		return o, err
	}
	orders := table[stored]{name: s.orders.name, columns: s.orders.columns, scan: scan}
	after := func(query *gorm.DB, last *stored) *gorm.DB { return afterOrder(query, &last.Order) }
	return orders.pages(s.ORM(ctx), tenant, "seq", after, each(func(o stored) error {
		switch {
		case o.total != o.Total():
			const fault = "order %s is stored with a total of %d, and its lines add up to %d"
			return visit(fmt.Sprintf(fault, o.ID, o.total, o.Total()))
		case o.Status.Unpaid() && o.ExpiresAt.IsZero():
			return visit(fmt.Sprintf("the index of holds lacks order %s", o.ID))
		case !o.Status.Unpaid() && !o.ExpiresAt.IsZero():
			return visit(fmt.Sprintf("the index of holds lists order %s, which is %s", o.ID, o.Status))
		}
		return nil
	}))
}

func afterOrder(query *gorm.DB, last *domain.Order) *gorm.DB { return query.Where("seq > ?", last.Seq) }

func afterTally(query *gorm.DB, last *domain.Tally) *gorm.DB {
	return query.Where("sku > ? OR (sku = ? AND customer_id > ?)", last.SKU, last.SKU, last.CustomerID)
}

func afterReceipt(query *gorm.DB, last *domain.Receipt) *gorm.DB {
	return query.Where("key_hash > ?", last.Key[:])
}

// pages walks the tenant's records by primary key. Each page is read whole before it is visited, so visit may use the connection.
func (t *table[T]) pages(
	orm *gorm.DB, tenant domain.Tenant, key string, after func(*gorm.DB, *T) *gorm.DB, visit func([]T) error,
) error {
	// A damaged row gives its key too, so that a page can follow it.
	var last T
	var damage domain.Damage
	keeping := *t
	keeping.scan = func(rows *sql.Rows) (_ T, err error) {
		last, err = t.scan(rows)
		return last, err
	}
	for query := orm; ; query = after(orm, &last) {
		page, listErr := keeping.list(query.Order(key), tenant, "PRIMARY", pageSize)
		damaged, err := domain.DamageIn(listErr)
		if err != nil {
			return err
		}
		if damaged.Len() > 0 {
			damage.Add(damaged, errors.Unwrap(listErr))
		}
		if err := visit(page); err != nil || len(page)+damaged.Len() < pageSize {
			return cmp.Or(err, damage.Err())
		}
	}
}

func each[T any](visit func(T) error) func([]T) error {
	return func(page []T) error {
		for _, record := range page {
			if err := visit(record); err != nil {
				return err
			}
		}
		return nil
	}
}
