package domain

// Keys name records of one tenant. No key is named twice.
type Keys struct {
	Orders   []OrderID
	SKUs     []string
	Tallies  []TallyKey
	Receipts []ReceiptKey
}

// Len returns the number of records named.
func (k *Keys) Len() int { return len(k.Orders) + len(k.SKUs) + len(k.Tallies) + len(k.Receipts) }

// Records are what a store holds under some [Keys], in any order. Records that
// do not exist are left out. Feed is always filled in.
type Records struct {
	Feed     Feed
	Orders   []Order
	Items    []Item
	Tallies  []Tally
	Receipts []Receipt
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

	Events        []Event  // appended, in order
	RemovedEvents []uint64 // by number; always the oldest that are kept
}

// A Revision replaces a stored order. Only the status, the version, the times
// after CreatedAt, the payment reference and the lines' LimitSince can differ.
type Revision struct {
	Before, After Order
}

// Empty reports whether there is nothing to commit. The zero Change is empty,
// and one that states a Feed is not.
func (c *Change) Empty() bool {
	return c.Feed == Feed{} &&
		len(c.NewOrders)+len(c.RevisedOrders)+len(c.RemovedOrders)+len(c.Items)+len(c.RemovedSKUs)+
			len(c.Tallies)+len(c.Receipts)+len(c.Events)+len(c.RemovedEvents) == 0
}
