package domain

import (
	"cmp"
	"time"
)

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
	Order    Order    // as it now stands, for a command on an order
	Stock    *Stock   // likewise, for a command on stock
	Location Location // likewise, for a command that sets a location

	Outcome  Outcome // for a command that sets stock
	Placed   bool    // a hold placed its order
	Replayed bool    // the request had been carried out before
}

// A Ledger decides commands against one version of one tenant's records.
//
// Load what [Ledger.Missing] names and hand it to [Ledger.Fill], until nothing
// is missing. Then [Ledger.Apply] each command, and commit [Ledger.Change]. The
// results are true only once that commit is. A command that gives an item
// components, or amends an order, can make a later command miss more.
type Ledger struct {
	now      time.Time
	stamp    uint64
	policy   Policy
	deciding bool  // whether a command has been applied
	actor    Actor // who causes the events that are recorded now
	damage   error

	epoch      Epoch
	feed       Feed
	orders     orderTable
	items      itemTable
	tallies    table[TallyKey, Tally]
	receipts   receiptTable
	pastEvents table[uint64, Event]
	shelves

	events        []Event
	removedEvents []uint64
}

// NewLedger returns an empty ledger with room for the given number of commands.
// Its events bear the given random stamp.
func NewLedger(stamp uint64, policy Policy, commands int) *Ledger {
	return &Ledger{
		stamp: stamp, policy: policy,
		orders:   orderTable{newTable[OrderID, Order](commands)},
		receipts: receiptTable{newTable[ReceiptKey, Receipt](commands)},
		events:   make([]Event, 0, commands),
	}
}

// Missing returns the keys that the commands need and that no earlier call
// returned. Loaded records can lead to more: an order names its SKUs.
func (l *Ledger) Missing(commands ...Command) Keys {
	var missing Keys
	l.needShelves(&missing)
	for _, c := range commands {
		c.need(l, &missing)
	}
	return missing
}

// Fill takes the records that a store found under the missing keys. Commands are decided
// at the time of the last Fill before the first of them, so no wait for the store shortens a hold.
func (l *Ledger) Fill(found Records, now time.Time) {
	if !l.deciding {
		l.epoch = found.Epoch
		l.feed = found.Feed
		l.now = wholeMillis(now)
	}
	for i := range found.Orders {
		l.orders.store(found.Orders[i].ID, &found.Orders[i])
	}
	for i := range found.Items {
		l.items.store(found.Items[i].SKU, &found.Items[i])
	}
	for i := range found.Tallies {
		l.tallies.store(found.Tallies[i].TallyKey, &found.Tallies[i])
	}
	for i := range found.Receipts {
		l.receipts.store(found.Receipts[i].Key, &found.Receipts[i])
	}
	for i := range found.Events {
		l.pastEvents.store(found.Events[i].Seq, &found.Events[i])
	}
	for _, document := range found.Documents {
		if s := l.shelfOf(document.Kind); s != nil {
			l.damage = cmp.Or(l.damage, s.fill(document))
		}
	}
	for _, listing := range found.Listings {
		if s := l.shelfOf(listing.Range.Kind); s != nil {
			l.damage = cmp.Or(l.damage, s.fillRange(listing))
		}
	}
}

// Epoch returns the tenant's epoch at the version that was loaded.
func (l *Ledger) Epoch() Epoch { return l.epoch }

func wholeMillis(t time.Time) time.Time { return t.UTC().Truncate(time.Millisecond) }

// Err returns an error that wraps [ErrDamaged] if a document that the ledger was filled with makes no sense.
func (l *Ledger) Err() error { return asDamage(l.damage) }

// Apply decides one command, after all that were applied before it. Its error is a [*Refusal],
// a [*Postponement], or that of [Ledger.Err]. After the last, nothing may be committed.
func (l *Ledger) Apply(c Command) (Result, error) { return l.ApplyAs(Actor{}, c) }

// ApplyAs is [Ledger.Apply] for a command that an actor sent.
func (l *Ledger) ApplyAs(actor Actor, c Command) (Result, error) {
	if err := l.Err(); err != nil {
		return Result{}, err
	}
	l.deciding = true
	l.actor = actor
	return c.apply(l)
}

// Change returns what the applied commands did.
func (l *Ledger) Change() Change {
	c := Change{
		Tallies: l.tallies.writtenRecords(), Receipts: l.receipts.writtenRecords(),
		Events: l.events, RemovedEvents: l.removedEvents, RevisedEvents: l.revisedEvents(),
	}
	l.orders.write(&c)
	l.items.write(&c)
	for _, s := range l.allShelves() {
		s.write(&c)
	}
	if c.Empty() {
		return Change{}
	}
	c.Feed = l.feed
	return c
}
