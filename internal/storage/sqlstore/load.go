package sqlstore

import (
	"context"
	"errors"

	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/ports"
)

func (r Reader) Load(ctx context.Context, tenant domain.Tenant, keys domain.Keys) (domain.Records, error) {
	found, _, err := r.LoadVersion(ctx, tenant, keys)
	return found, err
}

// LoadVersion is [ports.Session.Load].
func (r Reader) LoadVersion(
	ctx context.Context, tenant domain.Tenant, keys domain.Keys,
) (domain.Records, ports.Version, error) {
	return r.load(ctx, tenant, keys, "")
}

// LoadInTurn is LoadVersion inside a transaction, which then holds the tenant's row.
// Nobody can commit meanwhile, so what is read after that row is of its version.
func (r Reader) LoadInTurn(
	ctx context.Context, tenant domain.Tenant, keys domain.Keys,
) (domain.Records, ports.Version, error) {
	found, version, err := r.load(ctx, tenant, keys, " FOR UPDATE")
	if err == nil && version.Number == 0 {
		// There was no row to hold, and a first commit may have come between the queries.
		return domain.Records{Listings: emptyListings(keys.Ranges)}, version, nil
	}
	return found, version, err
}

// A load is the queries of one round trip, and what they find.
type load struct {
	Reader
	tenant  string
	queries []Query

	found   domain.Records
	version ports.Version
	damage  domain.Damage
}

func (r Reader) load(
	ctx context.Context, tenant domain.Tenant, keys domain.Keys, locking string,
) (domain.Records, ports.Version, error) {
	l := &load{Reader: r, tenant: string(tenant), found: domain.Records{Listings: emptyListings(keys.Ranges)}}
	if r.format == 1 {
		l.fetchFormat1Head()
	} else {
		l.fetchHead(locking)
		l.fetchDocuments(keys.Documents)
	}
	r.orders.fetch(l, "by_id", byOrderID, keysOf(keys.Orders, orderIDKey), &l.found.Orders)
	r.stock.fetch(l, primary, bySKU, keysOf(keys.SKUs, skuKey), &l.found.Items)
	r.tallies.fetch(l, primary, byTallyKey, keysOf(keys.Tallies, tallyKey), &l.found.Tallies)
	r.receipts.fetch(l, primary, byReceiptKey, keysOf(keys.Receipts, receiptKey), &l.found.Receipts)
	r.events.fetch(l, primary, bySeq, keysOf(keys.Events, seqKey), &l.found.Events)
	if err := r.source.Read(ctx, l.queries); err != nil {
		return domain.Records{}, ports.Version{}, err
	}
	return l.found, l.version, l.damage.Err()
}

func (l *load) add(scan func(Row) error, sql string, args ...any) {
	l.queries = append(l.queries, Query{SQL: sql, Args: args, Scan: scan})
}

// fetchHead also checks the format. That covers the commit that follows, which
// applies only if no release has committed to the tenant since this version.
func (l *load) fetchHead(locking string) {
	feed := &l.found.Feed
	scan := func(row Row) error {
		return row.Scan(&l.version.Number, (*Raw)(&l.version.Commits), &feed.Last, &feed.Trimmed.Seq, &feed.Trimmed.Stamp)
	}
	l.add(scan, "SELECT "+l.Heads.selected+" FROM "+l.Heads.Name+" WHERE tenant = ?"+locking, l.tenant)
	l.failInLaterFormats(ports.ErrNewerFormat)
}

func (l *load) failInLaterFormats(err error) {
	l.add(func(Row) error { return err }, "SELECT version_id FROM "+l.migrations+" WHERE version_id > ?", l.format)
}

func (l *load) fetchDocuments(keys []domain.DocumentKey) {
	l.documents.fetch(l, primary, byDocumentKey, keysOf(keys, documentKey), &l.found.Documents)
	for i := range l.found.Listings {
		l.fetchListing(&l.found.Listings[i])
	}
}

func (l *load) fetchListing(listing *domain.Listing) {
	r := listing.Range
	sql := l.selectFrom(l.documents.Table, primary) + " AND kind = ? AND name >= ?"
	args := []any{l.tenant, string(r.Kind), []byte(r.From)}
	if r.To != "" {
		sql += " AND name < ?"
		args = append(args, []byte(r.To))
	}
	sql += " ORDER BY name"
	if r.Reverse {
		sql += " DESC"
	}
	l.add(l.documents.scanInto(&listing.Documents, &l.damage), sql+" LIMIT ?", append(args, max(r.Limit, 0))...)
}

func (l *load) selectFrom(t *Table, index string) string {
	return "SELECT " + t.selected + " FROM " + l.source.From(t.Name, index) + " WHERE tenant = ?"
}

// fetch adds the query that appends the records with the keys to found.
func (m mapping[T]) fetch(l *load, index string, by []Column, keys [][]any, found *[]T) {
	if len(keys) > 0 {
		l.queries = append(l.queries, Query{
			SQL: l.selectFrom(m.Table, index), Args: []any{l.tenant}, By: by, Keys: keys, Scan: m.scanInto(found, &l.damage),
		})
	}
}

// scanInto adds each row to the sound records, or to the damage.
func (m mapping[T]) scanInto(sound *[]T, damage *domain.Damage) func(Row) error {
	return func(row Row) error {
		record, err := m.scan(row)
		if err == nil {
			*sound = append(*sound, record)
		} else if named, isDamage := errors.AsType[*domain.Damage](err); isDamage {
			damage.Add(named.Keys, named.Cause)
			return nil
		}
		return err
	}
}

func keysOf[K any](keys []K, values func([]any, *K) []any) [][]any {
	rows := make([][]any, len(keys))
	for i := range keys {
		rows[i] = values(nil, &keys[i])
	}
	return rows
}

func emptyListings(ranges []domain.Range) (listings []domain.Listing) {
	for _, r := range ranges {
		listings = append(listings, domain.Listing{Range: r})
	}
	return listings
}
