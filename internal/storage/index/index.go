// Package index makes orders and events findable, on any store that keeps
// documents. It derives index entries from each commit, fills them in for what
// was stored without them, and reads them back.
package index

import (
	"github.com/orderd/orderd/domain"
)

// An Index lists orders or events under terms, by their numbers.
type Index struct {
	Title string
	Kind  domain.Kind

	ofOrders bool // whether an entry also holds an order's ID

	// packed lets the entries that one commit adds under a term share a document.
	// Taking one out then costs a read, so it suits entries that seldom go.
	packed bool
}

// The indexes. Their kinds are part of the storage format.
var (
	// ByStatus leaves out the statuses created and waiting, so that a new order pays nothing for it. The holds stand in.
	ByStatus  = &Index{Title: "index by status", Kind: "s", ofOrders: true}
	ByPayment = &Index{Title: "index by payment", Kind: "p", ofOrders: true}
	BySKU     = &Index{Title: "index by SKU", Kind: "k", ofOrders: true, packed: true}

	// History lists an order's events under its ID, except the first, whose number is the order's own.
	History = &Index{Title: "index of orders' events", Kind: "h"}
	// Movements lists under each SKU the events that changed its units on hand.
	Movements = &Index{Title: "index of movements", Kind: "m", packed: true}
	// Handovers lists under each customer the events that passed an order from them to another.
	Handovers = &Index{Title: "index of former customers", Kind: "f"}

	// All lists every order under the empty term, for a store that has no order of its own for them.
	All = &Index{Title: "index of orders", Kind: "a", ofOrders: true, packed: true}

	// Common are the indexes that every store has.
	Common = []*Index{ByStatus, ByPayment, BySKU, History, Movements, Handovers}
)

// An Entry lists one order or event under one term of an index.
type Entry struct {
	Index   *Index
	Term    string
	Seq     uint64
	OrderID domain.OrderID // zero in an index of events
}

// ListsStatus reports whether [ByStatus] lists the orders in a status.
func ListsStatus(s domain.Status) bool { return s != domain.Created && s != domain.Waiting }

// OfOrder appends the order's entries in the common indexes.
func OfOrder(entries []Entry, o *domain.Order) []Entry {
	if ListsStatus(o.Status) {
		entries = append(entries, Entry{ByStatus, string(o.Status), o.Seq, o.ID})
	}
	if o.PaymentRef != "" {
		entries = append(entries, Entry{ByPayment, o.PaymentRef, o.Seq, o.ID})
	}
	for _, u := range o.Draws() {
		entries = append(entries, Entry{BySKU, u.SKU, o.Seq, o.ID})
	}
	return entries
}

// OfEvent appends the event's entries.
func OfEvent(entries []Entry, e *domain.Event) []Entry {
	if e.OrderVersion > 1 {
		entries = append(entries, Entry{Index: History, Term: string(e.OrderID[:]), Seq: e.Seq})
	}
	if former := e.FormerCustomer(); former != "" {
		entries = append(entries, Entry{Index: Handovers, Term: former, Seq: e.Seq})
	}
	var listed map[string]bool
	for _, delta := range e.Stock {
		if delta.OnHand == 0 || listed[delta.SKU] {
			continue
		}
		if listed == nil {
			listed = make(map[string]bool)
		}
		listed[delta.SKU] = true
		entries = append(entries, Entry{Index: Movements, Term: delta.SKU, Seq: e.Seq})
	}
	return entries
}
