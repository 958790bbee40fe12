package kv

import (
	"bytes"
	"context"
	"slices"
	"time"

	"github.com/orderd/orderd/domain"
)

// The layout of a flat space:
//
//	m/<name>                      a mark
//	t/<tenant>/<table><name>      an entry
//	v/<tenant>                    a tenant's version, kept apart so that tenants can be listed
const (
	markPrefix    = "m/"
	entryPrefix   = "t/"
	versionPrefix = "v/"
)

func flatKey(tenant domain.Tenant, key Key) string {
	if key.Table == Versions {
		return versionPrefix + string(tenant)
	}
	return entryPrefix + string(tenant) + "/" + string(rune(key.Table)) + key.Name
}

// IsOftenAbsent reports whether a key of a flat space is of a kind that is looked up in bulk only to find
// that it is new: an order, a receipt or a SKU.
func IsOftenAbsent(key []byte) bool {
	rest, isEntry := bytes.CutPrefix(key, []byte(entryPrefix))
	_, name, _ := bytes.Cut(rest, []byte("/"))
	return isEntry && len(name) > 0 && slices.Contains([]Table{Orders, Receipts, Items}, Table(name[0]))
}

// AfterTable returns the least key of a flat space that follows all of the key's table, or just the key if that is no entry.
func AfterTable(key []byte) []byte {
	rest, isEntry := bytes.CutPrefix(key, []byte(entryPrefix))
	if _, name, _ := bytes.Cut(rest, []byte("/")); isEntry && len(name) > 0 && name[0] < 0xff {
		return append(slices.Clone(key[:len(key)-len(name)]), name[0]+1)
	}
	return append(slices.Clone(key), 0)
}

// Flat lays the tables out in one ordered space of keys.
func Flat(store Space) Engine { return flatEngine{flatSource{store.View}, store} }

// A flatSource is a [Source] over whatever its view shows.
type flatSource struct {
	view func(context.Context, func(View) error) error
}

func (s flatSource) Read(ctx context.Context, tenant domain.Tenant, query Query) (reply Reply, err error) {
	keys := make([]string, len(query.Keys))
	for i, key := range query.Keys {
		keys[i] = flatKey(tenant, key)
	}
	reply.Pages = make([][]Entry, len(query.Scans))
	err = s.view(ctx, func(space View) (err error) {
		if len(keys) > 0 {
			reply.Values, err = space.Get(ctx, keys)
		}
		for i := 0; i < len(query.Scans) && err == nil; i++ {
			scan := query.Scans[i]
			reply.Pages[i], err = scanUnder(ctx, space, flatKey(tenant, Key{Table: scan.Table}), scan.Range)
		}
		return err
	})
	return reply, err
}

func scanUnder(ctx context.Context, space View, prefix string, r Range) ([]Entry, error) {
	r = r.under(prefix)
	if r.From >= r.To {
		return nil, nil
	}
	entries, err := space.Scan(ctx, r)
	for i := range entries {
		entries[i].Name = entries[i].Name[len(prefix):]
	}
	return entries, err
}

func (s flatSource) Walk(ctx context.Context, tenant domain.Tenant, table Table, visit func([]Entry) error) error {
	return scanAll(ctx, s, tenant, table, visit)
}

func (s flatSource) Tenants(ctx context.Context) ([]domain.Tenant, error) {
	var tenants []domain.Tenant
	scanVersions := func(r Range) (page []Entry, err error) {
		err = s.view(ctx, func(space View) error {
			page, err = scanUnder(ctx, space, versionPrefix, r)
			return err
		})
		return page, err
	}
	err := eachPage(scanVersions, func(page []Entry) error {
		for _, entry := range page {
			tenants = append(tenants, domain.Tenant(entry.Name))
		}
		return nil
	})
	return tenants, err
}

type flatEngine struct {
	flatSource
	store Space
}

// Begin has no turn to take: a space has one process, or a lock around every session.
func (e flatEngine) Begin(tenant domain.Tenant, _ bool) Txn { return flatTxn{e, tenant} }

func (e flatEngine) Mark(ctx context.Context, name string) (value string, err error) {
	err = e.view(ctx, func(space View) error {
		values, err := space.Get(ctx, []string{markPrefix + name})
		if err == nil {
			value = string(values[0])
		}
		return err
	})
	return value, err
}

func (e flatEngine) SetMark(ctx context.Context, name, value string) error {
	// Nothing is ever stored under the bare prefix, so this guard always holds.
	write := FlatWrite{Key: markPrefix + name, Value: []byte(value)}
	_, err := e.store.Swap(ctx, []Swap{{Guard: markPrefix, Writes: []FlatWrite{write}}})
	return err
}

func (e flatEngine) Snapshot(ctx context.Context, _ domain.Tenant, read func(Source) error) error {
	return e.store.Snapshot(ctx, func(space View) error {
		frozen := func(_ context.Context, read func(View) error) error { return read(space) }
		return read(flatSource{view: frozen})
	})
}

func (e flatEngine) Erase(ctx context.Context) error {
	return e.store.Clear(ctx, entryPrefix, prefixEnd(versionPrefix))
}

func (flatEngine) Now(context.Context) (time.Time, error) { return time.Now(), nil }
func (e flatEngine) Ping(ctx context.Context) error       { return e.store.Ping(ctx) }
func (e flatEngine) Close() error                         { return e.store.Close() }
