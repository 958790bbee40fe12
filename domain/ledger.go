package domain

import "time"

// A Command is a request whose form has been checked, ready for a [Ledger].
type Command interface {
	// need asks for the records that the command can name from what is loaded so far.
	need(l *Ledger, missing *Keys)
	// size estimates the bytes that the command reads and writes.
	size(l *Ledger) int
	// apply checks everything before it changes anything, except that it expires a lapsed hold first.
	apply(l *Ledger) (Result, error)
}

// A Result is the answer to a command that was not refused.
type Result struct {
	Order    Order   // as it now stands, for a command on an order
	Item     Item    // as it now stands, for a command on stock
	Outcome  Outcome // for a command that sets stock
	Replayed bool    // the request had been carried out before
}

// A Ledger decides commands against one version of one tenant's records.
//
// Load what [Ledger.Missing] names and hand it to [Ledger.Fill], until nothing
// is missing. Then [Ledger.Apply] each command, and commit [Ledger.Change]. The
// results are true only once that commit is.
type Ledger struct {
	now    time.Time
	stamp  uint64
	policy Policy

	feed          Feed
	orders        table[OrderID, Order]
	items         table[string, Item]
	tallies       table[TallyKey, Tally]
	receipts      table[ReceiptKey, Receipt]
	events        []Event
	removedEvents []uint64
}

// NewLedger returns an empty ledger with room for the given number of commands.
// Its events bear the given random stamp.
func NewLedger(stamp uint64, policy Policy, commands int) *Ledger {
	return &Ledger{
		stamp: stamp, policy: policy,
		orders:   newTable[OrderID, Order](commands),
		items:    newTable[string, Item](0),
		tallies:  newTable[TallyKey, Tally](0),
		receipts: newTable[ReceiptKey, Receipt](commands),
		events:   make([]Event, 0, commands),
	}
}

// Missing returns the keys that the commands need and that no earlier call
// returned. Loaded records can lead to more: an order names its SKUs.
func (l *Ledger) Missing(commands ...Command) Keys {
	var missing Keys
	for _, c := range commands {
		c.need(l, &missing)
	}
	return missing
}

// Fill takes the records that a store found under the missing keys. Commands
// are decided at the time of the last Fill, so no wait for the store shortens a hold.
func (l *Ledger) Fill(found Records, now time.Time) {
	l.feed, l.now = found.Feed, now.UTC().Truncate(time.Millisecond)
	for i := range found.Orders {
		l.orders.fill(found.Orders[i].ID, &found.Orders[i])
	}
	for i := range found.Items {
		l.items.fill(found.Items[i].SKU, &found.Items[i])
	}
	for i := range found.Tallies {
		l.tallies.fill(found.Tallies[i].TallyKey, &found.Tallies[i])
	}
	for i := range found.Receipts {
		l.receipts.fill(found.Receipts[i].Key, &found.Receipts[i])
	}
}

// Apply decides one command, after all that were applied before it. Its error is a [*Refusal].
func (l *Ledger) Apply(c Command) (Result, error) { return c.apply(l) }

// Change returns what the applied commands did.
func (l *Ledger) Change() Change {
	c := Change{
		Items: l.items.kept(), Tallies: l.tallies.kept(), Receipts: l.receipts.kept(),
		Events: l.events, RemovedEvents: l.removedEvents,
		NewOrders: make([]Order, 0, len(l.orders.written)),
	}
	for _, id := range l.orders.written {
		switch row := l.orders.rows[id]; {
		case row.stored == nil:
			c.NewOrders = append(c.NewOrders, *row.current)
		case row.current == nil:
			c.RemovedOrders = append(c.RemovedOrders, *row.stored)
		default:
			c.RevisedOrders = append(c.RevisedOrders, Revision{Before: *row.stored, After: *row.current})
		}
	}
	for _, sku := range l.items.written {
		if row := l.items.rows[sku]; row.current == nil && row.stored != nil {
			c.RemovedSKUs = append(c.RemovedSKUs, sku)
		}
	}
	if c.Empty() {
		return Change{}
	}
	c.Feed = l.feed
	return c
}

func (l *Ledger) needClaim(c claim, missing *Keys) {
	if c.keyed {
		l.receipts.want(c.key, &missing.Receipts)
	}
}

// needStock asks for an order's items and, once they are known to have a limit,
// for its customer's tallies. A limit that an earlier command of the same
// ledger introduces needs none: every stored tally is older than that limit.
func (l *Ledger) needStock(o *Order, missing *Keys) {
	if o == nil {
		return
	}
	for _, line := range o.Lines {
		l.items.want(line.SKU, &missing.SKUs)
		if item := l.items.get(line.SKU); item != nil && item.LimitPerCustomer > 0 {
			l.tallies.want(TallyKey{SKU: line.SKU, CustomerID: o.CustomerID}, &missing.Tallies)
		}
	}
}

func (l *Ledger) nextEvent() uint64 { return l.feed.Last + 1 }

func (l *Ledger) record(e Event) {
	l.feed.Last++
	e.Position, e.At = Position{Seq: l.feed.Last, Stamp: l.stamp}, l.now
	l.events = append(l.events, e)
}

// recordOrder makes o, which the caller gives up, the order's next version.
func (l *Ledger) recordOrder(o *Order, kind EventType, reason string, stock []Delta) {
	o.Version++
	o.UpdatedAt = l.now
	if !o.Status.Unpaid() {
		o.ExpiresAt = time.Time{}
	}
	l.orders.put(o.ID, o)
	l.record(Event{
		Type: kind, Reason: reason, Stock: stock,
		OrderID: o.ID, OrderVersion: o.Version, CustomerID: o.CustomerID, ExternalRef: o.ExternalRef,
	})
}
