package mysql

import (
	"cmp"
	"database/sql"
	"errors"
	"strings"

	"gorm.io/gorm"

	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/storage/sqldb"
	"github.com/orderd/orderd/ports"
)

// tables are those of one namespace.
type tables struct {
	tenants, marks string

	heads     table[ports.Proposal] // the table of tenants, as a commit writes it
	orders    table[domain.Order]
	stock     table[domain.Item]
	tallies   table[domain.Tally]
	receipts  table[domain.Receipt]
	events    table[domain.Event]
	documents table[domain.Document]

	laterFormats string // a query that gives a row once the tables are in a later format
	inFormat1    bool
}

func newTables(prefix string) *tables {
	return &tables{
		tenants: prefix + "_tenants",
		marks:   prefix + "_marks",

		heads:     newTable(prefix+"_tenants", "", headColumns, headValues, nil),
		orders:    newTable(prefix+"_orders", orderKey, orderState, orderValues, scanOrder),
		stock:     newTable(prefix+"_stock", "sku", itemState, itemValues, scanItem),
		tallies:   newTable(prefix+"_tallies", "sku, customer_id", "limit_since, units", tallyValues, scanTally),
		receipts:  newTable(prefix+"_receipts", "key_hash", receiptState, receiptValues, scanReceipt),
		events:    newTable(prefix+"_events", "seq", eventState, eventValues, scanEvent),
		documents: newTable(prefix+"_documents", "kind, name", "value", documentValues, scanDocument),

		laterFormats: sqldb.LaterVersions(prefix, domain.Format),
	}
}

// perTenant names the tables that commits write, with the table of tenants last.
func (t *tables) perTenant() []string {
	return []string{
		t.orders.name, t.events.name, t.stock.name, t.tallies.name, t.receipts.name, t.documents.name, t.tenants,
	}
}

// A table maps one kind of record to rows, without the reflection that a GORM model costs for each.
type table[T any] struct {
	name    string
	columns string // all but the tenant
	replace string // the clause that makes an INSERT replace a row's state

	// values gives nil for a column that is to take its default.
	values func(into []any, record *T) []any
	// scan returns a [*domain.Damage] for a row that makes no sense.
	scan func(*sql.Rows) (T, error)
}

// newTable takes the columns that never change and those that can. Values and scan follow that order.
func newTable[T any](name, fixed, state string, values func([]any, *T) []any, scan func(*sql.Rows) (T, error)) table[T] {
	var assignments []string
	for column := range strings.SplitSeq(state, ", ") {
		// MySQL prefers a row alias to VALUES(), but MariaDB has none.
		assignments = append(assignments, column+" = VALUES("+column+")")
	}
	columns := strings.TrimPrefix(fixed+", "+state, ", ")
	return table[T]{
		name: name, columns: columns, values: values, scan: scan,
		replace: " ON DUPLICATE KEY UPDATE " + strings.Join(assignments, ", "),
	}
}

// withIndex names the table and the index to use. The statistics of a table that
// grows by thousands of rows a second are too stale for the optimiser to choose.
func (t *table[T]) withIndex(index string) string { return t.name + " FORCE INDEX (" + index + ")" }

// A match adds the condition that picks some of a tenant's rows. It is nil if it would pick none.
type match func(*sqldb.Batch)

func oneOf[K any](column string, keys []K, value func(*K) any) match {
	if len(keys) == 0 {
		return nil
	}
	return func(b *sqldb.Batch) {
		b.Add(column + " IN (")
		sqldb.List(b, keys, func(key *K) { b.Add("?", value(key)) })
		b.Add(")")
	}
}

func byOrderID(ids []domain.OrderID) match {
	return oneOf("id", ids, func(id *domain.OrderID) any { return id[:] })
}

func bySKU(skus []string) match {
	return oneOf("sku", skus, func(sku *string) any { return *sku })
}

func bySeq(numbers []uint64) match {
	return oneOf("seq", numbers, func(seq *uint64) any { return *seq })
}

func byReceiptKey(keys []domain.ReceiptKey) match {
	return oneOf("key_hash", keys, func(key *domain.ReceiptKey) any { return key[:] })
}

func byTallyKey(keys []domain.TallyKey) match {
	if len(keys) == 0 {
		return nil
	}
	return func(b *sqldb.Batch) {
		b.Add("(sku, customer_id) IN (")
		sqldb.List(b, keys, func(key *domain.TallyKey) { b.Add("(?,?)", key.SKU, key.CustomerID) })
		b.Add(")")
	}
}

// fetch adds the query that appends the matching records to found.
func (t *table[T]) fetch(b *sqldb.Batch, tenant domain.Tenant, index string, where match, found *[]T, damage *domain.Damage) {
	if where == nil {
		return
	}
	b.Add("SELECT "+t.columns+" FROM "+t.withIndex(index)+" WHERE tenant = ? AND ", string(tenant))
	where(b)
	b.EndQuery(func(rows *sql.Rows) error { return t.scanInto(rows, found, damage) })
}

// scanInto adds a row to the sound records, or to the damage.
func (t *table[T]) scanInto(rows *sql.Rows, sound *[]T, damage *domain.Damage) error {
	record, err := t.scan(rows)
	if err == nil {
		*sound = append(*sound, record)
	} else if named, isDamage := errors.AsType[*domain.Damage](err); isDamage {
		damage.Add(named.Keys, named.Cause)
		return nil
	}
	return err
}

// remove uses the form of DELETE that accepts an index hint.
func (t *table[T]) remove(b *sqldb.Batch, tenant domain.Tenant, where match) {
	if where == nil {
		return
	}
	b.Add("DELETE "+t.name+" FROM "+t.withIndex("PRIMARY")+" WHERE tenant = ? AND ", string(tenant))
	where(b)
	b.End()
}

// list returns the tenant's records that the query picks, in its order.
func (t *table[T]) list(query *gorm.DB, tenant domain.Tenant, index string, limit int) (records []T, err error) {
	rows, err := query.Table(t.withIndex(index)).Select(t.columns).Where("tenant = ?", tenant).Limit(limit).Rows()
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	var damage domain.Damage
	for rows.Next() {
		if err := t.scanInto(rows, &records, &damage); err != nil {
			return nil, err
		}
	}
	return records, cmp.Or(rows.Err(), damage.Err())
}
