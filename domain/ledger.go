package domain

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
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
	Order    Order   // as it now stands, for a command on an order
	Item     Item    // as it now stands, for a command on stock
	Outcome  Outcome // for a command that sets stock
	Replayed bool    // the request had been carried out before

	Stock    *Stock   // with Item
	Location Location // as it now stands, for a command that sets a location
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
	format2  bool // whether the store is in [Format]
	deciding bool // whether a command has been applied
	damage   error

	epoch       Epoch
	feed        Feed
	orders      table[OrderID, Order]
	items       table[string, Item]
	tallies     table[TallyKey, Tally]
	receipts    table[ReceiptKey, Receipt]
	directory   table[DocumentKey, directory]
	bundles     table[DocumentKey, Bundle]
	levels      table[string, levels] // by SKU
	checkpoints table[Range, checkpoint]
	pastEvents  table[uint64, Event]

	events           []Event
	removedEvents    []uint64
	newCheckpoints   map[string]*checkpoint // by level
	documents        []Document
	removedDocuments []DocumentKey
}

// NewLedger returns an empty ledger with room for the given number of commands.
// Its events bear the given random stamp.
func NewLedger(stamp uint64, policy Policy, commands int) *Ledger {
	return &Ledger{
		stamp: stamp, policy: policy,
		orders:         newTable[OrderID, Order](commands),
		items:          newTable[string, Item](0),
		tallies:        newTable[TallyKey, Tally](0),
		receipts:       newTable[ReceiptKey, Receipt](commands),
		directory:      newTable[DocumentKey, directory](0),
		bundles:        newTable[DocumentKey, Bundle](0),
		levels:         newTable[string, levels](0),
		checkpoints:    newTable[Range, checkpoint](0),
		pastEvents:     newTable[uint64, Event](0),
		events:         make([]Event, 0, commands),
		newCheckpoints: make(map[string]*checkpoint),
	}
}

// Missing returns the keys that the commands need and that no earlier call
// returned. Loaded records can lead to more: an order names its SKUs.
func (l *Ledger) Missing(commands ...Command) Keys {
	var missing Keys
	l.directory.want(locationsKey, &missing.Documents)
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
		l.format2 = found.Format >= Format
	}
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
	for i := range found.Events {
		l.pastEvents.fill(found.Events[i].Seq, &found.Events[i])
	}
	for _, document := range found.Documents {
		l.damage = cmp.Or(l.damage, l.fillDocument(document))
	}
	for _, listing := range found.Listings {
		l.damage = cmp.Or(l.damage, l.fillListing(listing))
	}
}

// Epoch returns the tenant's epoch at the version that was loaded.
func (l *Ledger) Epoch() Epoch { return l.epoch }

func wholeMillis(t time.Time) time.Time { return t.UTC().Truncate(time.Millisecond) }

func (l *Ledger) fillDocument(d Document) error {
	switch d.Kind {
	case LocationsKind:
		locations, err := decodeDocument[[]Location](d)
		if err != nil {
			return err
		}
		l.directory.fill(d.DocumentKey, newDirectory(*locations))
	case ComponentsKind:
		bundle, err := decodeDocument[Bundle](d)
		if err != nil {
			return err
		}
		if bundle.check(d.Name) != nil {
			return fmt.Errorf("the components of %q are not ones that can be set", d.Name)
		}
		l.bundles.fill(d.DocumentKey, bundle)
	}
	return nil
}

func (l *Ledger) fillListing(listing Listing) error {
	switch listing.Range.Kind {
	case LevelKind:
		return l.fillLevels(listing)
	case checkpointKind:
		return l.fillCheckpoint(listing)
	}
	return nil
}

// forget makes room for a newer version of the records that [Survey] loads.
func (l *Ledger) forget() {
	l.items.forget()
	l.directory.forget()
	l.bundles.forget()
	l.levels.forget()
}

// ErrDamaged marks a record that was read, and makes no sense.
var ErrDamaged = errors.New("a stored record is damaged")

// Err returns an error that wraps [ErrDamaged] if a document that the ledger was filled with makes no sense.
func (l *Ledger) Err() error {
	if l.damage == nil {
		return nil
	}
	return fmt.Errorf("%w: %w", ErrDamaged, l.damage)
}

// Apply decides one command, after all that were applied before it. Its error is a [*Refusal], or that of [Ledger.Err].
func (l *Ledger) Apply(c Command) (Result, error) {
	if err := l.Err(); err != nil {
		return Result{}, err
	}
	l.deciding = true
	return c.apply(l)
}

// Change returns what the applied commands did.
func (l *Ledger) Change() Change {
	c := Change{
		Items: l.items.writtenRecords(), Tallies: l.tallies.writtenRecords(), Receipts: l.receipts.writtenRecords(),
		Events: l.events, RemovedEvents: l.removedEvents,
		Documents: slices.Clip(l.documents), RemovedDocuments: slices.Clip(l.removedDocuments),
	}
	l.writeOrders(&c)
	for _, sku := range l.items.written {
		if row := l.items.rows[sku]; row.current == nil && row.stored != nil {
			c.RemovedSKUs = append(c.RemovedSKUs, sku)
		}
	}
	l.writeLevels(&c)
	writeDocuments(&c, &l.bundles, func(b *Bundle) *Bundle { return b })
	writeDocuments(&c, &l.directory, func(d *directory) *[]Location { return &d.all })
	if c.Empty() {
		return Change{}
	}
	c.Feed = l.feed
	return c
}

func (l *Ledger) writeOrders(c *Change) {
	for i, id := range l.orders.written {
		row := l.orders.rows[id]
		left := len(l.orders.written) - i // Orders are large, so each list grows only once.
		switch {
		case row.stored == nil:
			c.NewOrders = append(slices.Grow(c.NewOrders, left), *row.current)
		case row.current == nil:
			c.RemovedOrders = append(slices.Grow(c.RemovedOrders, left), *row.stored)
		default:
			c.RevisedOrders = append(slices.Grow(c.RevisedOrders, left), Revision{Before: *row.stored, After: *row.current})
		}
	}
}

func writeDocuments[V, Stored any](c *Change, t *table[DocumentKey, V], stored func(*V) *Stored) {
	for _, key := range t.written {
		if value := t.get(key); value != nil {
			c.Documents = append(c.Documents, encodeDocument(key, stored(value)))
		} else {
			c.RemovedDocuments = append(c.RemovedDocuments, key)
		}
	}
}

func (l *Ledger) nextEvent() uint64 { return l.feed.Last + 1 }

// record applies the event's deltas and appends it.
func (l *Ledger) record(e Event) {
	l.applyDeltas(e.Type, e.Stock)
	l.feed.Last++
	e.Position = Position{Seq: l.feed.Last, Stamp: l.stamp}
	e.At = l.now
	l.events = append(l.events, e)
}

// recordOrder makes o, which the caller gives up, the order's next version, by way of the event.
func (l *Ledger) recordOrder(o *Order, e Event) {
	o.Version++
	o.UpdatedAt = l.now
	if !o.Status.Unpaid() {
		o.ExpiresAt = time.Time{}
	}
	l.orders.put(o.ID, o)
	e.OrderID = o.ID
	e.OrderVersion = o.Version
	e.CustomerID = o.CustomerID
	e.ExternalRef = o.ExternalRef
	l.record(e)
}
