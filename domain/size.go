package domain

// MaxChangeSize bounds the estimated bytes of one commit. Stores whose requests are limited to 1.5 MiB can carry it.
const MaxChangeSize = 1 << 20

// MaxEventGroupSize bounds the [Event.Size] of several events that a store keeps together, and so writes again to revise one.
const MaxEventGroupSize = 128 << 10

const (
	// recordSize allows for a record's key, its numbers and a store's own framing.
	recordSize = 170

	// entrySize allows for the numbers of an entry in one of a record's lists.
	entrySize = 24

	// baseSize allows for an order's record, its receipt, two index entries and two events: an expiry and a step.
	baseSize = 6 * recordSize
)

// Size estimates the bytes that the command reads and writes, with what is
// loaded so far. The zero Ledger gives the estimate before anything is loaded.
func (l *Ledger) Size(c Command) int { return c.size(l) }

// orderSize allows for any one step of the order, which is nil if it is not loaded.
func (l *Ledger) orderSize(o *Order) int {
	if o == nil {
		return baseSize
	}
	size := o.Size()
	for _, u := range o.Draws() {
		// Its item, a delta, and either a tally and an index entry, or what a movement leaves.
		size += 3*recordSize + 5*len(u.SKU) + len(o.CustomerID)
		item := l.items.get(u.SKU)
		if item != nil {
			size += len(item.Name)
		}
		if item != nil && item.Located {
			size += spreadSize(u, l.levels.of(item))
		}
		if item.watched() || item != nil && item.BackorderLimit > 0 {
			size += watchSize(u.SKU)
		}
	}
	if o.Status == Waiting {
		size += l.waitSize(o)
	}
	return size
}

// watchSize allows for a claim or a review, and an alert.
func watchSize(sku string) int { return 2*recordSize + 3*len(sku) }

// spreadSize allows for units that are spread over as many levels as they can be.
func spreadSize(u Units, all levels) int {
	largest := levelSize(u.SKU, DefaultLocation)
	for i := range all {
		largest = max(largest, levelSize(u.SKU, all[i].Location))
	}
	return largest * int(min(u.Quantity, int64(len(all))+1))
}

// sizeToHold is orderSize with the components that [Ledger.bundlesFor] gives.
func (l *Ledger) sizeToHold(o Order, earlier *Order) int {
	o.Bundles = l.bundlesFor(o.Lines, earlier)
	return l.orderSize(&o)
}

// levelSize allows for a level, its checkpoint, its delta and its line in a shipment.
func levelSize(sku, location string) int {
	return 2*recordSize + 2*entrySize + 5*(len(sku)+len(location))
}

// itemSize allows for an item and an index entry.
func itemSize(sku string) int { return 2 * (recordSize + len(sku)) }

// checkpointSize allows for what a movement leaves at the default location.
func checkpointSize(sku string) int { return recordSize + len(sku) }

// componentsSize allows for the items of a bundle's present components.
func componentsSize(components []Units) int { return len(components) * (recordSize + MaxNameBytes) }

// newComponentsSize also allows for their entries in the bundle's document.
func newComponentsSize(components []Units) int {
	return componentsSize(components) + len(components)*MaxNameBytes
}

// stockSize allows for the item, its event, its receipt and an index entry.
func stockSize(sku string) int { return 4 * (recordSize + len(sku)) }

// Size allows for the event as it is stored.
func (e *Event) Size() int {
	size := recordSize + len(e.Reason) + len(e.CustomerID) + len(e.ExternalRef) + len(e.Ref) + len(e.Actor.Name) + e.Edit.size()
	for _, delta := range e.Stock {
		size += entrySize + len(delta.SKU) + len(delta.Location)
	}
	if e.Terms != nil {
		size += len(valueOr(e.Terms.Components, nil)) * (entrySize + MaxNameBytes)
	}
	return size
}

// eventSize allows for the records that each of an event's deltas leads to.
func eventSize(e *Event) int {
	size := recordSize
	for _, delta := range e.Stock {
		size += itemSize(delta.SKU) + levelSize(delta.SKU, delta.Location)
	}
	return size
}

// Size allows for what any change of the order writes, apart from its stock.
func (o *Order) Size() int {
	size := baseSize + o.contentsSize() + 3*len(o.CustomerID) + 3*len(o.ExternalRef) + 2*len(o.PaymentRef)
	if o.Wait != (Wait{}) {
		size += 2 * len(o.Wait.Token)
	}
	for _, bundle := range o.Bundles {
		size += entrySize + len(bundle.SKU)
		for _, component := range bundle.Components {
			size += entrySize + len(component.SKU)
		}
	}
	for _, a := range o.Held {
		size += entrySize + len(a.SKU) + len(a.Location)
	}
	for _, date := range o.BackorderDates {
		size += entrySize + len(date.SKU)
	}
	for _, c := range o.Counted {
		size += entrySize + len(c.SKU)
	}
	for _, s := range o.Shipments {
		size += 2*entrySize + len(s.Ref) + len(s.Tracking) + len(s.Location) + linesSize(s.Lines) + linesSize(s.Components)
		for _, t := range s.Takings {
			size += entrySize + len(t.SKU) + len(t.Location)
		}
	}
	for _, r := range o.Returns {
		size += 2*entrySize + len(r.Ref) + len(r.Reason) + len(r.Location) + linesSize(r.Lines)
	}
	return size
}

func linesSize(lines []LocatedUnits) (size int) {
	for _, line := range lines {
		size += entrySize + len(line.SKU) + len(line.Location)
	}
	return size
}

// checkSize refuses the next version of an order if its own commit, or the one that ends it, could be too large.
// It assumes of each item the worst that it can later become, so that cancelling, expiry
// and shipping from where the units are held always fit.
func (l *Ledger) checkSize(o *Order, deltas []Delta) error { return l.checkSizeWith(o, deltas, 0) }

// checkSizeWith allows for more bytes in the order's own commit.
func (l *Ledger) checkSizeWith(o *Order, deltas []Delta, more int) error {
	stored := o.Size()
	now := stored + more + l.items.deltasSize(deltas, o.CustomerID)
	atEnd := stored
	for _, a := range o.Allocations() {
		atEnd += itemSize(a.SKU) + levelSize(a.SKU, a.Location)
	}
	if max(now, atEnd) > MaxChangeSize {
		return Invalid("the order would be too large to store in one commit: use fewer lines, locations, shipments or returns, or split it")
	}
	return nil
}

func (t *itemTable) deltasSize(deltas []Delta, customerID string) (size int) {
	seen := make(map[string]bool)
	for _, delta := range deltas {
		item := t.get(delta.SKU)
		if !seen[delta.SKU] {
			size += itemSize(delta.SKU)
			if item.LimitPerCustomer > 0 {
				size += recordSize + len(delta.SKU) + len(customerID)
			}
		}
		seen[delta.SKU] = true
		size += deltaSize(delta, item)
	}
	return size
}

// deltaSize allows for the delta, its checkpoint and the documents of its level.
func deltaSize(delta Delta, item *Item) int {
	level := len(delta.SKU) + len(delta.Where())
	size := entrySize + len(delta.SKU) + len(delta.Location)
	if delta.OnHand != 0 || delta.Lacking != 0 {
		size += recordSize + level
	}
	if item.Located || delta.Location != "" {
		size += recordSize + 2*level
	}
	if !item.Located && delta.Location != "" {
		size += recordSize + 2*(len(delta.SKU)+len(DefaultLocation))
	}
	return size
}
