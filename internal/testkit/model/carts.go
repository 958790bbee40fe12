package model

import "maps"

// cartOf returns an order that has only the contents that a move asks for.
func cartOf(c Move) *modelOrder {
	return &modelOrder{
		customer: c.Customer, lines: c.Lines, locations: c.Locations,
		charge: givenOr(c.Charge, 0), note: givenOr(c.Note, ""), seconds: c.Seconds, backorderedAt: map[string]int{},
	}
}

func (o *modelOrder) bill() string { return phrase(sorted(o.lines, compareModelLines), o.charge) }

// contents leaves the metadata out.
func (o *modelOrder) contents() string { return phrase(o.bill(), o.customer, o.locations, o.seconds) }

func (c Move) isStaleFor(o *modelOrder) bool { return c.Version != 0 && c.Version != o.version }

func (c Move) onlyNote() bool {
	return c.Kind == "amend" && c.Lines == nil && c.Locations == nil && c.Charge == nil && c.Customer == ""
}

// canTakeOver reports whether the order's next customer has room for all that it will count.
func (m *Model) canTakeOver(next modelOrder, added, dropped amounts) bool {
	next.counted = maps.Clone(next.counted)
	m.recount(&next, added, 1)
	m.recount(&next, dropped, -1)
	for sku, item := range m.items {
		if units := next.counted[item.limitID]; units > 0 && m.counted(next.customer, sku)+units > item.limit {
			return false
		}
	}
	return true
}

// ofCart returns the order that has the move's reference, or nil, once its hold has lapsed if it is due to.
func (m *Model) ofCart(c Move) *modelOrder {
	n := m.OrderOf(c)
	if n == 0 {
		return nil
	}
	m.lapse(m.orders[n-1])
	return m.orders[n-1]
}

func (m *Model) holdCart(c Move) string {
	cart := cartOf(c)
	if cart.total() < 0 || c.Wait > 0 {
		return "invalid_request"
	}
	o := m.ofCart(c)
	switch {
	case o == nil && c.Version != 0:
		return "order_changed"
	case o == nil:
		c.Kind = "place"
		return m.place(c)
	case o.is("cancelled", "waiting"):
		return "order_" + o.status
	case !o.is("created", "paying", "expired"):
		return "order_paid"
	case o.erased:
		return "order_expired"
	}
	next := *o
	next.customer, next.lines, next.locations = cart.customer, cart.lines, cart.locations
	next.charge, next.note, next.seconds = cart.charge, cart.note, cart.seconds
	next.expires = max(o.expires, m.Now+c.Seconds)
	same := next.contents() == o.contents() && next.note == o.note && !o.is("expired")
	switch {
	case same && next.expires == o.expires:
		return "accepted"
	case same:
		o.expires = next.expires
		return m.record(o, "extended")
	case c.isStaleFor(o):
		return "order_changed"
	case !o.is("expired"):
		return m.replace(o, next)
	}
	next.expires = m.Now + c.Seconds
	if refusal := m.acquire(&next, false); refusal != "" {
		return refusal
	}
	*o = next
	return m.reach(o, "created")
}

func (m *Model) releaseCart(c Move) string {
	o := m.ofCart(c)
	switch {
	case o == nil || o.is("expired", "cancelled"):
		return "accepted"
	case !o.is("waiting", "created", "paying"):
		return "order_paid"
	case c.isStaleFor(o) || o.is("paying") && c.Version == 0:
		return "order_changed"
	}
	return m.reach(o, "expired")
}
