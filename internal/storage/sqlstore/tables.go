package sqlstore

import (
	"slices"
	"strings"

	"github.com/orderd/orderd/domain"
)

// A Type says which Go values a column takes. Nil stands for the column's default.
type Type int

// The types of columns.
const (
	Integer Type = iota // an int64, or a uint64 that fits in one
	Stamp               // any uint64
	Text                // a string
	JSON                // a string
	Bytes               // a []byte
	Time                // a time.Time
)

// A Column is one column of a table.
type Column struct {
	Name string
	Type Type
}

// Names lists the columns as SQL does.
func Names(columns []Column) string { return Each(columns, "#") }

// Each lists a phrase for each column, with its name in the place of #.
func Each(columns []Column, phrase string) string {
	phrases := make([]string, len(columns))
	for i, c := range columns {
		phrases[i] = strings.ReplaceAll(phrase, "#", c.Name)
	}
	return strings.Join(phrases, ", ")
}

// A Table describes a table whose first column is the tenant.
type Table struct {
	Name    string
	Columns []Column
	Key     []Column // the first columns, which are the primary key
	State   []Column // the last columns, which can change

	selected string // what a query reads: all but the tenant
}

func newTable(name string, key, fixed, state []Column) *Table {
	key = slices.Concat([]Column{{"tenant", Text}}, key)
	columns := slices.Concat(key, fixed, state)
	return &Table{Name: name, Columns: columns, Key: key, State: state, selected: Names(columns[1:])}
}

// A mapping turns one kind of record into rows and back, without the reflection that a GORM model costs for each.
type mapping[T any] struct {
	*Table
	values func(into []any, record *T) []any
	scan   func(Row) (T, error) // returns a [*domain.Damage] for a row that makes no sense
}

// Tables are those of one namespace.
type Tables struct {
	// Heads has a row for each tenant, with its version and its feed.
	Heads *Table

	orders    mapping[domain.Order]
	stock     mapping[domain.Item]
	tallies   mapping[domain.Tally]
	receipts  mapping[domain.Receipt]
	events    mapping[domain.Event]
	documents mapping[domain.Document]

	marks, migrations string
	format            int
}

// NewTables describes the tables whose names begin with the prefix.
func NewTables(prefix string) *Tables {
	return &Tables{
		Heads: newTable(prefix+"_tenants", nil, nil, headState),
		orders: mapping[domain.Order]{
			newTable(prefix+"_orders", bySeq, orderFixed, orderState), orderValues, scanOrder},
		stock: mapping[domain.Item]{
			newTable(prefix+"_stock", bySKU, nil, itemState), itemValues, scanItem},
		tallies: mapping[domain.Tally]{
			newTable(prefix+"_tallies", byTallyKey, nil, tallyState), tallyValues, scanTally},
		receipts: mapping[domain.Receipt]{
			newTable(prefix+"_receipts", byReceiptKey, nil, receiptState), receiptValues, scanReceipt},
		events: mapping[domain.Event]{
			newTable(prefix+"_events", bySeq, nil, eventState), eventValues, scanEvent},
		documents: mapping[domain.Document]{
			newTable(prefix+"_documents", byDocumentKey, nil, documentState), documentValues, scanDocument},

		marks: prefix + "_marks", migrations: prefix + "_migrations", format: domain.Format,
	}
}

// PerTenant names the tables that commits write, with that of the tenants last.
func (t *Tables) PerTenant() []string {
	return []string{
		t.events.Name, t.orders.Name, t.stock.Name, t.tallies.Name, t.receipts.Name, t.documents.Name, t.Heads.Name,
	}
}
