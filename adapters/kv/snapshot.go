package kv

import (
	"context"
	"fmt"

	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/storage/archive"
	"github.com/orderd/orderd/internal/storage/index"
	"github.com/orderd/orderd/ports"
)

// A snapshot is a [ports.Snapshot] over a source that holds still.
type snapshot struct{ reader }

// EachIndexFault follows every entry of every index to its order. If as many
// entries are sound as there are orders to index, none can be missing, and only
// otherwise does it look each order up.
func (s snapshot) EachIndexFault(ctx context.Context, tenant domain.Tenant, visit func(string) error) error {
	expected := make(map[Table]int)
	err := archive.EachOrder(ctx, s, tenant, func(o domain.Order) error {
		for _, list := range indexes {
			if list.name(&o) != "" {
				expected[list.table]++
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	for _, list := range indexes {
		sound, err := s.findStrays(ctx, tenant, list, visit)
		if err == nil && sound != expected[list.table] {
			err = s.findMissing(ctx, tenant, list, visit)
		}
		if err != nil {
			return err
		}
	}
	return s.compareItems(ctx, tenant, visit)
}

func (s snapshot) findStrays(
	ctx context.Context, tenant domain.Tenant, list orderIndex, visit func(string) error,
) (sound int, err error) {
	check := func(page []Entry) error {
		// A damaged order has stopped the walk before this.
		return s.visitOrders(ctx, tenant, list, page, new(domain.Damage), func(id domain.OrderID, o *domain.Order) error {
			if o == nil {
				return visit(fmt.Sprintf("the %s has an entry for order %s that matches no stored order", list.title, id))
			}
			sound++
			return nil
		})
	}
	if err := scanAll(ctx, s.source, tenant, list.table, check); err != nil || list.table != bySeq.table {
		return sound, err
	}
	var page []Entry
	err = archive.EachDocument(ctx, s, tenant, index.All.Kind, func(d domain.Document) error {
		block, err := index.All.Decode(d)
		if err != nil {
			return err
		}
		if len(page) >= PageSize {
			if err := check(page); err != nil {
				return err
			}
			page = nil
		}
		page = append(page, indexEntries(block)...)
		return nil
	})
	if err != nil {
		return sound, err
	}
	err = check(page)
	return sound, err
}

func (s snapshot) findMissing(ctx context.Context, tenant domain.Tenant, list orderIndex, visit func(string) error) error {
	return archive.EachOrder(ctx, s, tenant, func(o domain.Order) (err error) {
		name := list.name(&o)
		var found []Entry
		switch {
		case name == "":
			return nil
		case list.table == bySeq.table:
			_, found, err = s.newest(ctx, tenant, ports.OrderQuery{Before: o.Seq + 1}, 1)
		default:
			found, err = scanOne(ctx, s.source, tenant, list.table, Range{From: name, To: successor(name), Limit: 1})
		}
		if err != nil || len(found) == 1 && found[0].Name == name {
			return err
		}
		return visit(fmt.Sprintf("the %s lacks order %s", list.title, o.ID))
	})
}

// compareItems checks an engine that keeps the order of SKUs apart from the items.
func (s snapshot) compareItems(ctx context.Context, tenant domain.Tenant, visit func(string) error) error {
	var stored, listed int
	countInto := func(n *int) func([]Entry) error {
		return func(page []Entry) error {
			*n += len(page)
			return nil
		}
	}
	if err := s.source.Walk(ctx, tenant, Items, countInto(&stored)); err != nil {
		return err
	}
	if err := scanAll(ctx, s.source, tenant, Items, countInto(&listed)); err != nil || stored == listed {
		return err
	}
	return visit(fmt.Sprintf("the index of SKUs lists %d items, and %d are stored", listed, stored))
}
