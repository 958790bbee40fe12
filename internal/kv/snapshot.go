package kv

import (
	"context"
	"fmt"

	"github.com/orderd/orderd/domain"
)

// A snapshot is a [ports.Snapshot] over a source that holds still.
type snapshot struct{ reader }

func (s snapshot) EachOrder(ctx context.Context, tenant domain.Tenant, visit func(domain.Order) error) error {
	return walk(ctx, s.source, tenant, Orders, decodeOrder, visit)
}

func (s snapshot) EachTally(ctx context.Context, tenant domain.Tenant, visit func(domain.Tally) error) error {
	return walk(ctx, s.source, tenant, Tallies, decodeTally, visit)
}

func (s snapshot) EachReceipt(ctx context.Context, tenant domain.Tenant, visit func(domain.Receipt) error) error {
	return walk(ctx, s.source, tenant, Receipts, DecodeReceipt, visit)
}

func walk[T any](ctx context.Context, source Source, tenant domain.Tenant, table Table, decode func(Entry) (T, error), visit func(T) error) error {
	return source.Walk(ctx, tenant, table, func(page []Entry) error {
		records, err := appendDecoded(nil, decode, page...)
		for i := 0; i < len(records) && err == nil; i++ {
			err = visit(records[i])
		}
		return err
	})
}

// EachIndexFault follows every entry of every index to its order. If as many
// entries are sound as there are orders to index, none can be missing, and only
// otherwise does it look each order up.
func (s snapshot) EachIndexFault(ctx context.Context, tenant domain.Tenant, visit func(string) error) error {
	expected := make(map[Table]int)
	if err := s.EachOrder(ctx, tenant, func(o domain.Order) error {
		for _, index := range indexes {
			if index.name(&o) != "" {
				expected[index.table]++
			}
		}
		return nil
	}); err != nil {
		return err
	}
	for _, index := range indexes {
		sound, err := s.findStrays(ctx, tenant, index, visit)
		if err == nil && sound != expected[index.table] {
			err = s.findMissing(ctx, tenant, index, visit)
		}
		if err != nil {
			return err
		}
	}
	return s.compareItems(ctx, tenant, visit)
}

func (s snapshot) findStrays(ctx context.Context, tenant domain.Tenant, index index, visit func(string) error) (sound int, err error) {
	err = scanAll(ctx, s.source, tenant, index.table, func(page []Entry) error {
		return s.follow(ctx, tenant, index, page, func(id domain.OrderID, o *domain.Order) error {
			if o == nil {
				return visit(fmt.Sprintf("the %s has an entry for order %s that matches no stored order", index.title, id))
			}
			sound++
			return nil
		})
	})
	return sound, err
}

func (s snapshot) findMissing(ctx context.Context, tenant domain.Tenant, index index, visit func(string) error) error {
	return s.EachOrder(ctx, tenant, func(o domain.Order) error {
		name := index.name(&o)
		if name == "" {
			return nil
		}
		found, err := s.source.Scan(ctx, tenant, index.table, Range{From: name, To: successor(name), Limit: 1})
		if err != nil || len(found) == 1 {
			return err
		}
		return visit(fmt.Sprintf("the %s lacks order %s", index.title, o.ID))
	})
}

// compareItems checks an engine that keeps the order of SKUs apart from the items.
func (s snapshot) compareItems(ctx context.Context, tenant domain.Tenant, visit func(string) error) error {
	var stored, listed int
	countInto := func(n *int) func([]Entry) error {
		return func(page []Entry) error { *n += len(page); return nil }
	}
	if err := s.source.Walk(ctx, tenant, Items, countInto(&stored)); err != nil {
		return err
	}
	if err := scanAll(ctx, s.source, tenant, Items, countInto(&listed)); err != nil || stored == listed {
		return err
	}
	return visit(fmt.Sprintf("the index of SKUs lists %d items, and %d are stored", listed, stored))
}
