package domain

import "time"

func (l *Ledger) nextEvent() uint64 { return l.feed.Last + 1 }

var expiredEvent = Expired.Event()

// record applies the event's deltas and appends it.
func (l *Ledger) record(e Event) {
	for _, delta := range e.Stock {
		level := l.levelToChange(delta.SKU, delta.Where())
		level.OnHand += delta.OnHand
		level.Reserved += delta.Reserved
		if e.Type != OrderShipmentVoided {
			level.Overdrawn += delta.Lacking
		}
		l.checkpoints.move(&level, delta.moved(e.Type), l.now, l.nextEvent())
		l.putLevel(level)
	}
	l.feed.Last++
	e.Position = Position{Seq: l.feed.Last, Stamp: l.stamp}
	e.At = l.now
	if e.Type != expiredEvent && e.Was == "" { // An alert, and a hold that lapses on the way, are nobody's doing.
		e.Actor = l.actor
	}
	for _, delta := range e.Stock {
		l.voidNotes.note(&e, delta)
	}
	l.events = append(l.events, e)
	if e.Type == StockRemoved {
		return
	}
	for i := range e.Stock {
		l.watch(e.Stock[i].SKU, l.frees(e.Type, &e.Stock[i]))
	}
}

// recordOrder makes o, which the caller gives up, the order's next version, by way of the event.
func (l *Ledger) recordOrder(o *Order, e Event) {
	o.Version++
	o.UpdatedAt = l.now
	if !o.Status.Lapses() {
		o.ExpiresAt = time.Time{}
	}
	changes := l.keepClaims(l.orders.get(o.ID), o, e.Type)
	l.orders.put(o.ID, o)
	e.OrderID = o.ID
	e.OrderVersion = o.Version
	e.CustomerID = o.CustomerID
	e.ExternalRef = o.ExternalRef
	e.Reason = o.unlessErased(e.Reason)
	l.record(e)
	for _, change := range changes {
		l.watch(change.sku, false)
	}
}

// keepClaims brings the queues and the levels' parts into step with an order's next version, so that no verb can forget to.
func (l *Ledger) keepClaims(before, o *Order, kind EventType) []partsChange {
	if before != nil && before.Status == Waiting && o.Status != Waiting {
		l.leaveLine(before)
	}
	if o.Wait != (Wait{}) && o.Status.Open() {
		o.Wait.Admitted = true
	}
	if kind != OrderShipmentVoided { // What that backorders again keeps its date.
		o.dateBackorders(before, l.nextEvent())
	}
	if o.Seq <= l.unlisted() {
		return nil
	}
	l.claims.moveBackorders(before, o)
	changes := partsChanges(before, o)
	for _, change := range changes {
		l.addToParts(change)
	}
	return changes
}

func (l *Ledger) editItem(sku string, edit func(*Item)) {
	before := l.items.get(sku)
	item := *before
	edit(&item)
	l.items.put(sku, &item)
	l.reviewSaleTimes(before, &item)
}
