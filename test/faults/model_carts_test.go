package faults_test

// This part of the model has holds by reference, and voids.

// holdCart always asks for a long hold, which is an edit of an order that had a short one.
func (m *model) holdCart(o *modelOrder, r request) outcome {
	same := r.Units == o.Ordered && r.Locations == o.Locations && !o.short
	o.short = false
	switch {
	case o.Status == "cancelled":
		return "order_cancelled"
	case o.Status == "expired":
		o.Ordered, o.Locations = r.Units, r.Locations
		o.become("created")
		return m.holdInTurn(o, o.owed())
	case o.Status != "created":
		return "order_paid"
	case !same:
		return m.replace(o, r)
	case r.extends:
		o.become("created")
	}
	return accepted
}

// seenWith tells a request what only its answer shows, since the model has no clock: whether a hold that matches
// was extended. To take an unanswered one for extended loses nothing, because it may also never take effect.
func (r request) seenWith(m *model, a answer) request {
	r.extends = a.unknown() || a.Order.Version > m.orders[r.Slot].Version
	return r
}

// A taking is what a shipment did to the default location, which is the only one of a shelf that has voids.
type taking struct {
	overdrawn [bundle]int16 // as it stood before
	voided    bool
}

func (m *model) noteTaking(t *taking, sent units, before [skusPerShelf]modelItem) {
	t.overdrawn = m.overdrawn
	for sku := range t.overdrawn {
		taken := before[sku].levels[home].OnHand - m.stock[sku].levels[home].OnHand
		m.overdrawn[sku] += int16(sent[sku] - taken)
	}
}

// unship rewrites history: the units cover what was lacking from the shipment on. It returns those that are left over.
func (m *model) unship(sku int, units, overdrawnBefore int16) (leftOver int16) {
	covered := func(overdrawn int16) int16 { return min(units, max(0, overdrawn-overdrawnBefore)) }
	for i := range m.orders {
		for ref := range m.orders[i].takings {
			later := &m.orders[i].takings[ref].overdrawn[sku]
			*later -= covered(*later)
		}
	}
	leftOver = units - covered(m.overdrawn[sku])
	m.overdrawn[sku] -= covered(m.overdrawn[sku])
	return leftOver
}

func (m *model) void(o *modelOrder, r request) outcome {
	sent, t := o.shipments[r.Ref].units, &o.takings[r.Ref]
	switch {
	case sent.none():
		return "not_found"
	case t.voided:
		return repeated
	case r.Version != o.Version:
		return "order_changed"
	case !o.Returned.beyond(o.Shipped.beyond(sent)).none():
		return "quantity_exceeded"
	}
	for sku, overdrawn := range t.overdrawn {
		m.stock[sku].levels[home].OnHand += int64(m.unship(sku, int16(sent[sku]), overdrawn))
		m.stock[sku].reserve(&o.Held[sku], hold{At: home, Quantity: sent[sku]})
	}
	t.voided = true
	o.Shipped = o.Shipped.beyond(sent)
	o.become("paid")
	return accepted
}
