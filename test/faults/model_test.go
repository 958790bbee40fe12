package faults_test

import "net/http"

// The model is the API's description of one shelf, written again from the
// outside. It imports nothing of orderd, so it cannot share a mistake with it.

// A model holds no pointers, so a copy is a new state and == compares two.
type model struct {
	stock   [skusPerShelf]modelItem
	orders  [slotsPerShelf]modelOrder
	applied [slotsPerShelf]bool // the adjustments and transfers

	backorders int           // how often an order has backordered more
	overdrawn  [bundle]int16 // the units that have shipped beyond those on hand
}

type modelOrder struct {
	orderState
	contents
	short              bool
	payment            int
	backorderedAt      int                     // by the model's count
	shipments, returns [noticesPerOrder]parcel // by ref
	takings            [noticesPerOrder]taking // of the shipments
	lastShippedFrom    [skusPerShelf]location
}

func newModel(l layout) (m model) {
	for sku := range m.stock {
		m.stock[sku].backorderLimit = l.backorderLimits[sku]
		for at, onHand := range l.onHand[sku] {
			m.stock[sku].levels[at].OnHand = onHand
		}
	}
	return m
}

// An outcome is how a request ended: as one of the following, or with the code of a refusal.
type outcome string

const (
	accepted outcome = ""
	repeated outcome = "repeated"

	// jumps fits no answer: the fills that are due come first, and join the history from their events.
	jumps outcome = "jumps a backorder"
)

// apply returns the state after a request, and the only answer that is right. A refusal changes nothing.
func (m model) apply(r request) (model, answer) {
	next, a := m, answer{Status: http.StatusOK}
	switch result := next.carryOut(r); result {
	case accepted, repeated:
		a.Replayed = result == repeated
		if r.Verb == place {
			a.Status = http.StatusCreated
		}
	case "not_found":
		next, a = m, answer{Status: http.StatusNotFound, Code: string(result)}
	case "external_ref_reused":
		next, a = m, answer{Status: http.StatusUnprocessableEntity, Code: string(result)}
	default:
		next, a = m, answer{Status: http.StatusConflict, Code: string(result)}
	}
	switch aboutStock := r.Verb == readStock || r.Verb == adjust || r.Verb == transfer; {
	case !aboutStock:
		a.Order, a.Contents = next.orders[r.Slot].orderState, next.orders[r.Slot].contents
	case a.succeeded():
		a.Item = next.item(r.SKU)
	}
	return next, a
}

// carryOut may leave the model half changed when it refuses.
func (m *model) carryOut(r request) outcome {
	o := &m.orders[r.Slot]
	switch {
	case r.Verb == readStock:
		return accepted
	case r.Verb == adjust, r.Verb == transfer:
		return m.moveStock(r)
	case o.Status == "" && r.Verb == place:
		*o = modelOrder{contents: contents{Ordered: r.Units, Locations: r.Locations}, short: r.Short}
		o.become("created")
		return m.holdInTurn(o, o.owed())
	case o.Status == "":
		return "not_found"
	case r.Verb == readOrder:
		return accepted
	case r.Verb == cancel:
		return m.cancel(o)
	case r.Verb == expire:
		return m.expire(o)
	case r.Verb == fill:
		return m.fill(o)
	case r.Verb == holdCart:
		return m.holdCart(o, r)
	case o.Status == "cancelled", o.Status == "expired" && !r.Reacquire:
		return outcome("order_" + o.Status)
	}
	switch r.Verb {
	case pay:
		return m.pay(o, r)
	case amend:
		return m.amend(o, r)
	case ship:
		return m.shipTheRest(o)
	case addShipment:
		return m.addShipment(o, r)
	case void:
		return m.void(o, r)
	case addReturn:
		return m.addReturn(o, r)
	}
	return repeated // The order was placed before.
}

func (m *model) pay(o *modelOrder, r request) outcome {
	switch paid := o.Status == "paid" || o.Status == "shipped"; {
	case paid && r.Payment == o.payment:
		return accepted
	case paid:
		return "order_paid"
	case r.Total != 0 && r.Total != o.Ordered.total():
		return "order_changed"
	}
	late := o.Status == "expired"
	o.payment = r.Payment
	o.become("paid")
	if late {
		return m.holdInTurn(o, o.owed())
	}
	return accepted
}

func (m *model) cancel(o *modelOrder) outcome {
	switch {
	case !o.Shipped.none():
		return "invalid_transition"
	case o.Status == "paid":
		return "order_paid"
	case o.Status != "cancelled":
		m.releaseAll(o)
		o.become("cancelled")
	}
	return accepted
}

func (m *model) expire(o *modelOrder) outcome {
	if o.Status != "created" || !o.short {
		return "invalid_transition"
	}
	m.releaseAll(o)
	o.become("expired")
	return accepted
}

func (m *model) amend(o *modelOrder, r request) outcome {
	switch {
	case r.Units == o.Ordered && r.Locations == o.Locations:
		return accepted
	case r.Version != o.Version:
		return "order_changed"
	case o.Status == "shipped", !o.Shipped.beyond(r.Units).none():
		return "invalid_transition"
	}
	return m.replace(o, r)
}

func (m *model) replace(o *modelOrder, r request) outcome {
	held, moves := o.owed(), r.Locations != o.Locations && r.Locations != (namedLocations{})
	if wanted := r.Units.beyond(o.Shipped)[preorder]; m.fillDue() && (wanted > held[preorder] || wanted > 0 && moves) {
		return jumps
	}
	if moves {
		m.releaseAll(o)
		held = units{}
	}
	o.Ordered, o.Locations = r.Units, r.Locations
	o.become(o.Status)
	if o.owed().none() {
		o.become("shipped")
	}
	m.giveUp(o, held.beyond(o.owed()))
	return m.hold(o, o.owed().beyond(held))
}

func (o *modelOrder) become(status string) { o.orderState = orderState{status, o.Version + 1} }

func (c contents) unshipped() units { return c.Ordered.beyond(c.Shipped) }

// owed returns what an open order must hold.
func (c contents) owed() units { return c.unshipped().withComponents() }
