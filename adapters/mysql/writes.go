package mysql

import (
	"slices"

	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/storage/sqldb"
	"github.com/orderd/orderd/ports"
)

// write adds the statements that store the changes: one for each table, however many tenants add rows to it.
// The unique keys refuse a wrong guess.
//
// They travel together with the COMMIT. Through GORM each would take a round trip of its own,
// all while the tenants' rows are locked and their next commits wait.
func (t *tables) write(b *sqldb.Batch, proposals []ports.Proposal) {
	var rows newRows
	for _, p := range proposals {
		t.removeRows(b, p.Tenant, p.Change)
		rows.add(p)
	}
	t.orders.insert(b, rows.newOrders)
	t.orders.upsert(b, rows.revisedOrders)
	t.stock.upsert(b, rows.items)
	t.tallies.upsert(b, rows.tallies)
	t.receipts.insert(b, rows.guessedReceipts)
	t.receipts.upsert(b, rows.receipts)
	t.events.insert(b, rows.events)
	t.documents.upsert(b, rows.documents)
}

func (t *tables) removeRows(b *sqldb.Batch, tenant domain.Tenant, c *domain.Change) {
	var emptied []domain.TallyKey
	for _, tally := range c.Tallies {
		if tally.Units == 0 {
			emptied = append(emptied, tally.TallyKey)
		}
	}
	t.orders.remove(b, tenant, oneOf("seq", c.RemovedOrders, func(o *domain.Order) any { return o.Seq }))
	t.stock.remove(b, tenant, bySKU(c.RemovedSKUs))
	t.tallies.remove(b, tenant, byTallyKey(emptied))
	t.receipts.remove(b, tenant, byReceiptKey(c.RemovedReceipts))
	t.events.remove(b, tenant, bySeq(c.RemovedEvents))
	for _, keys := range byDocumentKey(c.RemovedDocuments) {
		t.documents.remove(b, tenant, keys)
	}
}

// An owned record is one with its tenant.
type owned[T any] struct {
	tenant domain.Tenant
	record *T
}

func appendOwned[T any](rows []owned[T], tenant domain.Tenant, records []T) []owned[T] {
	rows = slices.Grow(rows, len(records))
	for i := range records {
		rows = append(rows, owned[T]{tenant, &records[i]})
	}
	return rows
}

// newRows are what some proposals create or replace.
type newRows struct {
	newOrders, revisedOrders  []owned[domain.Order]
	items                     []owned[domain.Item]
	tallies                   []owned[domain.Tally]
	receipts, guessedReceipts []owned[domain.Receipt]
	events                    []owned[domain.Event]
	documents                 []owned[domain.Document]
}

func (r *newRows) add(p ports.Proposal) {
	c := p.Change
	r.newOrders = appendOwned(r.newOrders, p.Tenant, c.NewOrders)
	for i := range c.RevisedOrders {
		r.revisedOrders = append(r.revisedOrders, owned[domain.Order]{p.Tenant, &c.RevisedOrders[i].After})
	}
	r.items = appendOwned(r.items, p.Tenant, c.Items)
	for i := range c.Tallies {
		if c.Tallies[i].Units != 0 {
			r.tallies = append(r.tallies, owned[domain.Tally]{p.Tenant, &c.Tallies[i]})
		}
	}
	if p.Guessed {
		r.guessedReceipts = appendOwned(r.guessedReceipts, p.Tenant, c.Receipts)
	} else {
		r.receipts = appendOwned(r.receipts, p.Tenant, c.Receipts)
	}
	r.events = appendOwned(r.events, p.Tenant, c.Events)
	r.documents = appendOwned(r.documents, p.Tenant, c.Documents)
}
