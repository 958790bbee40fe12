package kv

import (
	"context"
	"math"
	"time"

	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/ports"
)

// A reader is a [ports.Reader] over a source.
type reader struct{ source Source }

func (r reader) Load(ctx context.Context, tenant domain.Tenant, keys domain.Keys) (domain.Records, error) {
	records, _, err := load(keys, func(keys []Key) ([][]byte, error) { return r.source.Get(ctx, tenant, keys) })
	return records, err
}

func (r reader) Items(ctx context.Context, tenant domain.Tenant, after string, limit int) ([]domain.Item, error) {
	return scan(ctx, r.source, tenant, Items, Range{From: successor(after), Limit: limit}, decodeItem)
}

func (r reader) Events(ctx context.Context, tenant domain.Tenant, after uint64, limit int) ([]domain.Event, error) {
	if after == math.MaxUint64 {
		return nil, nil
	}
	return scan(ctx, r.source, tenant, Events, Range{From: seqName(after + 1), Limit: limit}, decodeEvent)
}

func (r reader) Holds(ctx context.Context, tenant domain.Tenant, after ports.Hold, due time.Time, limit int) ([]ports.Hold, error) {
	span := Range{From: successor(holdName(after)), To: seqName(uint64(due.UnixMilli() + 1)), Limit: limit}
	return scan(ctx, r.source, tenant, ByExpiry, span, decodeHold)
}

func (r reader) Orders(ctx context.Context, tenant domain.Tenant, query ports.OrderQuery, limit int) ([]domain.Order, error) {
	index, prefix := bySeq, ""
	if query.CustomerID != "" {
		index, prefix = byCustomer, customerPrefix(query.CustomerID)
	}
	if query.Before == 0 {
		query.Before = math.MaxUint64
	}
	orders := make([]domain.Order, 0, min(limit, PageSize))
	span := Range{From: prefix, To: prefix + seqName(query.Before), Reverse: true}
	// Retention can remove orders between the scan and the reads, and the page must still be full.
	for len(orders) < limit {
		span.Limit = limit - len(orders)
		entries, err := r.source.Scan(ctx, tenant, index.table, span)
		if err != nil {
			return nil, err
		}
		if err := r.follow(ctx, tenant, index, entries, func(_ domain.OrderID, o *domain.Order) error {
			if o != nil {
				orders = append(orders, *o)
			}
			return nil
		}); err != nil {
			return nil, err
		}
		if len(entries) < span.Limit {
			break
		}
		span.To = entries[len(entries)-1].Name
	}
	return orders, nil
}

// follow visits the order behind each entry of an index, or nil if no stored order makes that entry.
func (r reader) follow(ctx context.Context, tenant domain.Tenant, index index, entries []Entry, visit func(domain.OrderID, *domain.Order) error) error {
	if len(entries) == 0 {
		return nil
	}
	keys := make([]Key, len(entries))
	for i, entry := range entries {
		_, id, err := splitIndexName(entry.Name)
		if err != nil {
			return err
		}
		keys[i] = Key{Orders, string(id[:])}
	}
	values, err := r.source.Get(ctx, tenant, keys)
	if err != nil {
		return err
	}
	for i, value := range values {
		var match *domain.Order
		if value != nil {
			o, err := decodeOrder(Entry{Name: keys[i].Name, Value: value})
			if err != nil {
				return err
			}
			if index.name(&o) == entries[i].Name {
				match = &o
			}
		}
		if err := visit(domain.OrderID([]byte(keys[i].Name)), match); err != nil {
			return err
		}
	}
	return nil
}

func (r reader) Tenants(ctx context.Context) ([]domain.Tenant, error) { return r.source.Tenants(ctx) }

func scan[T any](ctx context.Context, source Source, tenant domain.Tenant, table Table, span Range, decode func(Entry) (T, error)) ([]T, error) {
	entries, err := source.Scan(ctx, tenant, table, span)
	if err != nil {
		return nil, err
	}
	return appendDecoded(make([]T, 0, len(entries)), decode, entries...)
}

// scanAll visits all of an ordered table.
func scanAll(ctx context.Context, source Source, tenant domain.Tenant, table Table, visit func([]Entry) error) error {
	return eachPage(func(r Range) ([]Entry, error) { return source.Scan(ctx, tenant, table, r) }, visit)
}

func eachPage(scan func(Range) ([]Entry, error), visit func([]Entry) error) error {
	for span := (Range{Limit: PageSize}); ; {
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
