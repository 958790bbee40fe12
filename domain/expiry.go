package domain

// release gives back all that an order holds and counts.
func (l *Ledger) release(before *Order, to Status, reason string) {
	o := before.release(to)
	l.updateTallies(o.CustomerID, before.CountedUnits(), nil)
	l.recordOrder(o, Event{Type: to.Event(), Reason: reason, Stock: reservationDeltas(before.Allocations(), nil)})
}

// hasLapsed is also true of a waiting order whose sale has ended.
func (l *Ledger) hasLapsed(o *Order) bool {
	return o.lapsed(l.now) || o.Status == Waiting && l.items.saleOf(o.Draws()).ended(l.now)
}

// expireIfLapsed returns the order, or nil, after expiring it if its hold or its wait has lapsed.
func (l *Ledger) expireIfLapsed(id OrderID) *Order {
	if o := l.orders.get(id); o != nil && l.hasLapsed(o) {
		l.release(o, Expired, "")
	}
	return l.orders.get(id)
}

// Expire returns the command that releases an order's hold if it has lapsed, and otherwise does nothing.
func Expire(id OrderID) Command { return expiry(id) }

type expiry OrderID

func (e expiry) need(l *Ledger, missing *Keys) {
	l.orders.want(OrderID(e), &missing.Orders)
	l.needDraws(l.orders.get(OrderID(e)), missing)
}

func (e expiry) size(l *Ledger) int { return l.orderSize(l.orders.get(OrderID(e))) }

func (e expiry) apply(l *Ledger) (Result, error) {
	l.expireIfLapsed(OrderID(e))
	return Result{}, nil
}
