package domain

import (
	"slices"
	"time"
)

func (l *Ledger) nextEvent() uint64 { return l.feed.Last + 1 }

var expiredEvent = Expired.Event()

// record applies the event's deltas and appends it.
func (l *Ledger) record(e Event) {
	for _, delta := range e.Stock {
		l.changeLevel(delta.SKU, delta.Where(), func(level *Level) {
			level.OnHand += delta.OnHand
			level.Reserved += delta.Reserved
			if e.Type != OrderShipmentVoided {
				level.Overdrawn += delta.Lacking
			}
			l.checkpoints.move(level, delta.moved(e.Type), l.now, l.nextEvent())
		})
	}
	l.feed.Last++
	e.Position = Position{Seq: l.feed.Last, Stamp: l.stamp}
	e.At = l.now
	if e.Type != expiredEvent { // A hold that lapses on the way is nobody's doing.
		e.Actor = l.actor
	}
	for _, delta := range e.Stock {
		l.voidNotes.note(&e, delta)
	}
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
	e.Reason = o.unlessErased(e.Reason)
	l.record(e)
}

type orderTable struct{ table[OrderID, Order] }

func (t *orderTable) write(c *Change) {
	for i, id := range t.written {
		row := t.rows[id]
		left := len(t.written) - i // Orders are large, so each list grows only once.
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

type itemTable struct{ table[string, Item] }

func (t *itemTable) write(c *Change) {
	c.Items = t.writtenRecords()
	for _, sku := range t.written {
		if row := t.rows[sku]; row.current == nil && row.stored != nil {
			c.RemovedSKUs = append(c.RemovedSKUs, sku)
		}
	}
}
