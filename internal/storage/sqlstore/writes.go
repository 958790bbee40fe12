package sqlstore

import (
	"slices"

	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/ports"
)

// A Verb says what a [Write] does with its rows.
type Verb int

// The verbs of writes.
const (
	Insert  Verb = iota // and fail if a row's key is taken, which refuses a wrong guess
	Replace             // insert, or else replace the state
	Remove              // the rows hold only the key
)

// A Write is one statement's work on one table, for any number of tenants. A tenant's rows are adjacent.
type Write struct {
	*Table
	Verb Verb
	Rows [][]any
}

// Writes returns what stores the proposals' changes, but for the tenants' own rows.
func (t *Tables) Writes(proposals []ports.Proposal) []Write {
	var w writes
	for _, p := range proposals {
		w.tenant = string(p.Tenant)
		t.addRemovals(&w, p.Change)
	}
	for _, p := range proposals {
		w.tenant = string(p.Tenant)
		t.addRecords(&w, p.Change, p.Guessed)
	}
	return w.list
}

func (t *Tables) addRemovals(w *writes, c *domain.Change) {
	addEach(w, Remove, t.orders.Table, c.RemovedOrders, orderSeqKey)
	addEach(w, Remove, t.stock.Table, c.RemovedSKUs, skuKey)
	addEach(w, Remove, t.receipts.Table, c.RemovedReceipts, receiptKey)
	addEach(w, Remove, t.events.Table, c.RemovedEvents, seqKey)
	addEach(w, Remove, t.documents.Table, c.RemovedDocuments, documentKey)
	for i := range c.Tallies {
		if c.Tallies[i].Units == 0 {
			add(w, Remove, t.tallies.Table, &c.Tallies[i].TallyKey, tallyKey)
		}
	}
}

func (t *Tables) addRecords(w *writes, c *domain.Change, guessed bool) {
	addEach(w, Insert, t.orders.Table, c.NewOrders, t.orders.values)
	for i := range c.RevisedOrders {
		add(w, Replace, t.orders.Table, &c.RevisedOrders[i].After, t.orders.values)
	}
	addEach(w, Replace, t.stock.Table, c.Items, t.stock.values)
	for i := range c.Tallies {
		if c.Tallies[i].Units != 0 {
			add(w, Replace, t.tallies.Table, &c.Tallies[i], t.tallies.values)
		}
	}
	if guessed {
		addEach(w, Insert, t.receipts.Table, c.Receipts, t.receipts.values)
	} else {
		addEach(w, Replace, t.receipts.Table, c.Receipts, t.receipts.values)
	}
	addEach(w, Insert, t.events.Table, c.Events, t.events.values)
	for i := range c.RevisedEvents {
		add(w, Replace, t.events.Table, &c.RevisedEvents[i].After, t.events.values)
	}
	addEach(w, Replace, t.documents.Table, c.Documents, t.documents.values)
}

// writes gathers rows by table and verb.
type writes struct {
	tenant any // whose rows are being added
	list   []Write
}

func addEach[T any](w *writes, verb Verb, table *Table, records []T, values func([]any, *T) []any) {
	for i := range records {
		add(w, verb, table, &records[i], values)
	}
}

func add[T any](w *writes, verb Verb, table *Table, record *T, values func([]any, *T) []any) {
	i := slices.IndexFunc(w.list, func(w Write) bool { return w.Table == table && w.Verb == verb })
	if i < 0 {
		i = len(w.list)
		w.list = append(w.list, Write{Table: table, Verb: verb})
	}
	row := append(make([]any, 0, len(table.Columns)), w.tenant)
	w.list[i].Rows = append(w.list[i].Rows, values(row, record))
}
