package kv

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/orderd/orderd/domain"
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

func (r reader) Tenants(ctx context.Context) ([]domain.Tenant, error) {
	tenants, err := r.source.Tenants(ctx)
	return slices.DeleteFunc(tenants, reserved.Is), err
}
