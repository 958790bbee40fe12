package kv

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/storage/index"
	"github.com/orderd/orderd/internal/storage/reserved"
	"github.com/orderd/orderd/ports"
)

// A reader is a [ports.Reader] over a source.
type reader struct{ source Source }

func (r reader) readerOf(tenant domain.Tenant) readFunc {
	return func(ctx context.Context, query Query) (Reply, error) { return r.source.Read(ctx, tenant, query) }
}

func (r reader) Load(ctx context.Context, tenant domain.Tenant, keys domain.Keys) (domain.Records, error) {
	found, _, err := loadBy(ctx, r.readerOf(tenant), keys)
	return found, err
}

func (r reader) Items(ctx context.Context, tenant domain.Tenant, after string, limit int) ([]domain.Item, error) {
	entries, err := scanOne(ctx, r.source, tenant, Items, Range{From: successor(after), Limit: limit})
	var damage domain.Damage
	items := itemCodec.appendSound(make([]domain.Item, 0, len(entries)), &damage, entries...)
	return items, cmp.Or(err, damage.Err())
}

func (r reader) Holds(
	ctx context.Context, tenant domain.Tenant, after ports.Hold, due time.Time, limit int,
) ([]ports.Hold, error) {
	span := Range{From: successor(holdName(after)), To: seqName(uint64(due.UnixMilli() + 1)), Limit: limit}
	entries, err := scanOne(ctx, r.source, tenant, ByExpiry, span)
	holds := make([]ports.Hold, len(entries))
	for i := 0; i < len(entries) && err == nil; i++ {
		holds[i], err = decodeHold(entries[i])
	}
	if err != nil {
		return nil, fmt.Errorf("read the %s: %w", byExpiry.title, err)
	}
	return holds, nil
}

func (r reader) Walk(ctx context.Context, tenant domain.Tenant, table ports.Table, visit func(domain.Records) error) error {
	var damage domain.Damage
	stored := Receipts
	switch table {
	case ports.Orders:
		stored = Orders
	case ports.Tallies:
		stored = Tallies
	}
	err := r.source.Walk(ctx, tenant, stored, func(entries []Entry) error {
		var page domain.Records
		switch stored {
		case Orders:
			page.Orders = orderCodec.appendSound(nil, &damage, entries...)
		case Tallies:
			page.Tallies = tallyCodec.appendSound(nil, &damage, entries...)
		default:
			page.Receipts = receiptCodec.appendSound(nil, &damage, entries...)
		}
		return visit(page)
	})
	return cmp.Or(err, damage.Err())
}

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

func (r reader) Tenants(ctx context.Context) ([]domain.Tenant, error) {
	tenants, err := r.source.Tenants(ctx)
	return slices.DeleteFunc(tenants, reserved.Is), err
}

func scanOne(ctx context.Context, source Source, tenant domain.Tenant, table Table, span Range) ([]Entry, error) {
	reply, err := source.Read(ctx, tenant, Query{Scans: []Scan{{table, span}}})
	if err != nil {
		return nil, err
	}
	return reply.Pages[0], nil
}

// scanAll visits all of an ordered table.
func scanAll(ctx context.Context, source Source, tenant domain.Tenant, table Table, visit func([]Entry) error) error {
	return eachPage(func(r Range) ([]Entry, error) { return scanOne(ctx, source, tenant, table, r) }, visit)
}

func eachPage(scan func(Range) ([]Entry, error), visit func([]Entry) error) error {
	span := Range{Limit: PageSize}
	for {
		page, err := scan(span)
		if err != nil {
			return err
		}
		if err := visit(page); err != nil || len(page) < PageSize {
			return err
		}
		span.From = successor(page[len(page)-1].Name)
	}
}
