package kv

import (
	"context"
	"math"

	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/storage/index"
	"github.com/orderd/orderd/ports"
)

func (r reader) Orders(
	ctx context.Context, tenant domain.Tenant, query ports.OrderQuery, limit int,
) ([]domain.Order, error) {
	if query.Before == 0 {
		query.Before = math.MaxUint64
	}
	orders := make([]domain.Order, 0, min(limit, PageSize))
	// Retention can remove orders between the scan and the reads, and the page must still be full.
	var damage domain.Damage
	for wanted := limit; wanted > 0; wanted = limit - len(orders) - damage.Keys.Len() {
		list, entries, err := r.newest(ctx, tenant, query, wanted)
		if err != nil {
			return nil, err
		}
		err = r.visitOrders(ctx, tenant, list, entries, &damage, func(_ domain.OrderID, o *domain.Order) error {
			if o != nil {
				orders = append(orders, *o)
			}
			return nil
		})
		if err != nil {
			return nil, err
		}
		if len(entries) < wanted {
			break
		}
		query.Before, _, _ = splitIndexName(entries[len(entries)-1].Name) // visitOrders has checked the name.
	}
	return orders, damage.Err()
}

// newest returns the index that answers the query, and its entries by falling number.
func (r reader) newest(
	ctx context.Context, tenant domain.Tenant, query ports.OrderQuery, limit int,
) (orderIndex, []Entry, error) {
	if query.CustomerID != "" {
		prefix := customerPrefix(query.CustomerID)
		span := Range{From: prefix, To: prefix + seqName(query.Before), Reverse: true, Limit: limit}
		entries, err := scanOne(ctx, r.source, tenant, ByCustomer, span)
		return byCustomer, entries, err
	}
	found, err := r.Load(ctx, tenant, domain.Keys{Ranges: []domain.Range{index.All.Below("", query.Before, limit)}})
	if err != nil {
		return bySeq, nil, err
	}
	listed, err := index.All.Newest(found.Listings[0], query.Before)
	if err != nil || len(listed) == limit {
		return bySeq, indexEntries(listed), err
	}
	// The orders of format 1 are older than all others.
	span := Range{To: seqName(query.Before), Reverse: true, Limit: limit - len(listed)}
	old, err := scanOne(ctx, r.source, tenant, OldBySeq, span)
	return bySeq, append(indexEntries(listed), old...), err
}

func indexEntries(listed []index.Entry) []Entry {
	entries := make([]Entry, len(listed))
	for i, e := range listed {
		entries[i].Name = indexName("", e.Seq, e.OrderID)
	}
	return entries
}

// visitOrders visits the order behind each entry of an index, or nil if no stored order makes that entry.
// It adds an order that cannot be read to damage instead.
func (r reader) visitOrders(
	ctx context.Context, tenant domain.Tenant,
	list orderIndex, entries []Entry, damage *domain.Damage, visit func(domain.OrderID, *domain.Order) error,
) error {
	if len(entries) == 0 {
		return nil
	}
	keys := make([]Key, len(entries))
	for i, entry := range entries {
		_, id, err := splitIndexName(entry.Name)
		if err != nil {
			return err
		}
		keys[i] = Key{Orders, orderName(id)}
	}
	reply, err := r.source.Read(ctx, tenant, Query{Keys: keys})
	if err != nil {
		return err
	}
	for i, value := range reply.Values {
		var match *domain.Order
		if value != nil {
			sound := orderCodec.appendSound(nil, damage, Entry{Name: keys[i].Name, Value: value})
			if len(sound) == 0 {
				continue
			}
			if list.name(&sound[0]) == entries[i].Name {
				match = &sound[0]
			}
		}
		if err := visit(domain.OrderID([]byte(keys[i].Name)), match); err != nil {
			return err
		}
	}
	return nil
}
