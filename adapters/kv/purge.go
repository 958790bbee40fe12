package kv

import (
	"bytes"
	"context"
	"slices"

	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/ports"
)

// Purge leaves the version as it is until its last step, so instances that purge at once do not defeat each other.
func (s *store) Purge(
	ctx context.Context, tenant domain.Tenant, last domain.DocumentKey, allow func(context.Context) error,
) error {
	version, err := storedVersion(ctx, s.engine, tenant)
	if err != nil {
		return err
	}
	p := purge{engine: s.engine, tenant: tenant, version: version, last: documentKey(last)}
	if err := allow(ctx); err != nil || p.version == nil {
		return err
	}
	// The holds and the feed go first, so that no chore finds work in what is left.
	if err := p.clearOrdered(ctx, ByExpiry); err != nil {
		return err
	}
	if err := p.remove(ctx, Feeds, []Entry{{}}); err != nil {
		return err
	}
	for _, table := range []Table{Documents, OldEvents, OldBySeq, ByCustomer} {
		if err := p.clearOrdered(ctx, table); err != nil {
			return err
		}
	}
	for _, table := range []Table{Items, Orders, Tallies, Receipts} {
		remove := func(page []Entry) error { return p.remove(ctx, table, page) }
		if err := s.engine.Walk(ctx, tenant, table, remove); err != nil {
			return err
		}
	}
	return p.commit(ctx, []Write{{Key: Key{Table: Versions}, Delete: true}, {Key: p.last, Delete: true}})
}

type purge struct {
	engine  Engine
	tenant  domain.Tenant
	version []byte
	last    Key
}

func (p purge) clearOrdered(ctx context.Context, table Table) error {
	return scanAll(ctx, p.engine, p.tenant, table, func(page []Entry) error { return p.remove(ctx, table, page) })
}

func (p purge) remove(ctx context.Context, table Table, entries []Entry) error {
	for some := range slices.Chunk(entries, PageSize) {
		writes := []Write{{Key: Key{Table: Versions}, Value: p.version}}
		for _, entry := range some {
			w := Write{Key: Key{table, entry.Name}, Delete: true}
			if w.Key != p.last {
				writes = append(writes, w)
			}
		}
		if err := p.commit(ctx, writes); err != nil {
			return err
		}
	}
	return nil
}

func (p purge) commit(ctx context.Context, writes []Write) error {
	txn := p.engine.Begin(p.tenant, false)
	defer txn.Close()
	current, err := txn.Commit(ctx, []Commit{{Tenant: p.tenant, Expected: p.version, Writes: writes}})
	if err == nil && !bytes.Equal(current[0], writes[0].Value) {
		return ports.ErrChanged
	}
	return err
}
