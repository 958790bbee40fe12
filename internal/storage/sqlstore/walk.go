package sqlstore

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"gorm.io/gorm"

	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/ports"
)

// pageSize bounds a walk's memory, even if every order is as large as it can be.
const pageSize = 500

func (r Reader) Walk(ctx context.Context, tenant domain.Tenant, table ports.Table, visit func(domain.Records) error) error {
	switch table {
	case ports.Orders:
		return r.orders.pages(ctx, r, tenant, orderSeqKey, func(page []domain.Order) error {
			return visit(domain.Records{Orders: page})
		})
	case ports.Tallies:
		key := func(row []any, t *domain.Tally) []any { return tallyKey(row, &t.TallyKey) }
		return r.tallies.pages(ctx, r, tenant, key, func(page []domain.Tally) error {
			return visit(domain.Records{Tallies: page})
		})
	}
	key := func(row []any, r *domain.Receipt) []any { return receiptKey(row, &r.Key) }
	return r.receipts.pages(ctx, r, tenant, key, func(page []domain.Receipt) error {
		return visit(domain.Records{Receipts: page})
	})
}

// EachIndexFault checks what is derived from an order's other columns. The server keeps the indexes themselves.
func (r Reader) EachIndexFault(ctx context.Context, tenant domain.Tenant, visit func(string) error) error {
	orders := mapping[storedOrder]{Table: r.orders.Table, scan: scanStoredOrder}
	key := func(row []any, o *storedOrder) []any { return orderSeqKey(row, &o.Order) }
	return orders.pages(ctx, r, tenant, key, func(page []storedOrder) error {
		for i := range page {
			if fault := page[i].fault(); fault != "" {
				if err := visit(fault); err != nil {
					return err
				}
			}
		}
		return nil
	})
}

func (o *storedOrder) fault() string {
	switch {
	case o.total != o.Total():
		return fmt.Sprintf("order %s is stored with a total of %d, and its lines add up to %d", o.ID, o.total, o.Total())
	case o.Status.Lapses() && o.ExpiresAt.IsZero():
		return fmt.Sprintf("the index of holds lacks order %s", o.ID)
	case !o.Status.Lapses() && !o.ExpiresAt.IsZero():
		return fmt.Sprintf("the index of holds lists order %s, which is %s", o.ID, o.Status)
	}
	return ""
}

// pages walks the tenant's records by primary key. Each page is read whole before it is visited, so visit may use the connection.
func (m mapping[T]) pages(
	ctx context.Context, r Reader, tenant domain.Tenant, keyOf func([]any, *T) []any, visit func([]T) error,
) error {
	// A damaged row gives its key too, so that a page can follow it.
	var last T
	var damage domain.Damage
	keeping := m
	keeping.scan = func(row Row) (_ T, err error) {
		last, err = m.scan(row)
		return last, err
	}
	key := m.Key[1:]
	first := func() *gorm.DB { return r.rows(ctx, m.Table, primary, tenant, pageSize).Order(Names(key)) }
	for query := first(); ; query = after(first(), key, keyOf(nil, &last)) {
		page, listErr := keeping.list(r.source, query)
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
