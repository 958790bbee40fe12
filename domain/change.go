package domain

// Format is the number of the stored format that this release writes.
const Format = 3

// Keys name records of one tenant. No key is named twice.
type Keys struct {
	Orders   []OrderID
	SKUs     []string
	Tallies  []TallyKey
	Receipts []ReceiptKey

	Events    []uint64 // by number
	Documents []DocumentKey
	Ranges    []Range
}

// Len returns the number of records and ranges named.
func (k *Keys) Len() int {
	return len(k.Orders) + len(k.SKUs) + len(k.Tallies) + len(k.Receipts) +
		len(k.Events) + len(k.Documents) + len(k.Ranges)
}

func (k *Keys) add(more Keys) {
	k.Orders = append(k.Orders, more.Orders...)
	k.SKUs = append(k.SKUs, more.SKUs...)
	k.Tallies = append(k.Tallies, more.Tallies...)
	k.Receipts = append(k.Receipts, more.Receipts...)
	k.Events = append(k.Events, more.Events...)
	k.Documents = append(k.Documents, more.Documents...)
	k.Ranges = append(k.Ranges, more.Ranges...)
}

// Records are what a store holds under some [Keys], in any order. Records that
// do not exist are left out. Feed is always filled in.
type Records struct {
	Feed     Feed
	Orders   []Order
	Items    []Item
	Tallies  []Tally
	Receipts []Receipt

	Events    []Event
	Documents []Document
	Listings  []Listing // one for each range, in the order of the ranges

	Epoch Epoch // of the tenant; a store leaves it 0
}

// A Change is what one commit does to one tenant. It names no record twice.
// A store applies it as it stands: a restore writes orders, events and the feed
// in separate commits, so they need not agree within one.
type Change struct {
	Feed Feed // the feed's bounds after the commit

	NewOrders     []Order
	RevisedOrders []Revision
	RemovedOrders []Order // as they were stored

	Items       []Item // each is created or replaced
	RemovedSKUs []string

	Tallies  []Tally   // each is created or replaced; one of 0 units is removed
	Receipts []Receipt // each is created or replaced

	RemovedReceipts []ReceiptKey // some may not exist

	Events        []Event         // appended, in order
	RemovedEvents []uint64        // by number; always the oldest that are kept
	RevisedEvents []EventRevision // never together with RemovedEvents

	Documents        []Document    // each is created or replaced
	RemovedDocuments []DocumentKey // some may not exist
}

// A Revision replaces a stored order whole. Its ID, Seq and CreatedAt stay.
type Revision struct {
	Before, After Order
}

// An EventRevision replaces a stored event, to erase a person from it. Its position, time, type and deltas stay.
type EventRevision struct {
	Before, After Event
}

// Empty reports whether there is nothing to commit. The zero Change is empty,
// and one that states a Feed is not.
func (c *Change) Empty() bool {
	return c.Feed == Feed{} &&
		len(c.NewOrders)+len(c.RevisedOrders)+len(c.RemovedOrders)+len(c.Items)+len(c.RemovedSKUs)+
			len(c.Tallies)+len(c.Receipts)+len(c.RemovedReceipts)+len(c.Events)+len(c.RemovedEvents)+
			len(c.RevisedEvents)+len(c.Documents)+len(c.RemovedDocuments) == 0
}
