package faults_test

import (
	"cmp"
	"slices"
)

// This part of the model has shipments and returns.

// A parcel is the contents of a notice. It is zero until its ref is used.
type parcel struct {
	units   units
	at      location
	restock bool
}

// claim gives the parcel's ref to a notice, unless an earlier one has it.
func (p *parcel) claim(r request) outcome {
	switch sent := (parcel{r.Units, r.At, r.Restock}); *p {
	case parcel{}:
		*p = sent
		return accepted
	case sent:
		return repeated
	}
	return "external_ref_reused"
}

func (m *model) addShipment(o *modelOrder, r request) outcome {
	switch claimed := o.shipments[r.Ref].claim(r); {
	case claimed != accepted:
		return claimed
	case o.Status == "created":
		return "invalid_transition"
	case !r.Units.beyond(o.unshipped()).none():
		return "quantity_exceeded"
	}
	return m.ship(o, r.Units, r.At, &o.takings[r.Ref])
}

func (m *model) shipTheRest(o *modelOrder) outcome {
	switch o.Status {
	case "created":
		return "invalid_transition"
	case "shipped":
		return accepted
	}
	if slices.ContainsFunc(o.takings[:], func(t taking) bool { return t.voided }) {
		return "order_changed"
	}
	return m.ship(o, o.unshipped(), unnamed, new(taking))
}

func (m *model) ship(o *modelOrder, sent units, from location, t *taking) outcome {
	before := m.stock
	if given := o.owed()[preorder] - o.Held[preorder].backordered(); from == unnamed && sent[preorder] > given {
		if m.fillDue() {
			return jumps
		}
		return "insufficient_stock"
	}
	for sku, quantity := range sent.withComponents() {
		if quantity == 0 {
			continue
		}
		it := &m.stock[sku]
		ended := it.endHolds(&o.Held[sku], quantity, from)
		if from != unnamed {
			it.takeOnHand(from, quantity)
			o.lastShippedFrom[sku] = from
			continue
		}
		sources, lacking := it.takeWhereHeld(ended)
		if lacking > 0 && it.backorderLimit > 0 {
			return "insufficient_stock"
		}
		o.lastShippedFrom[sku] = sources[len(sources)-1]
	}
	m.noteTaking(t, sent, before)
	o.Shipped = o.Shipped.plus(sent)
	if o.unshipped().none() {
		o.become("shipped")
	} else {
		o.become("paid")
	}
	return accepted
}

// endHolds releases units at the named location first, and then in the order of the allocations. Backordered ones go last.
func (it *modelItem) endHolds(all *holds, quantity int64, named location) (ended []hold) {
	inTurn := all.list()
	if i := slices.IndexFunc(inTurn, func(h hold) bool { return h.At == named }); i > 0 {
		inTurn = slices.Concat(inTurn[i:i+1], inTurn[:i], inTurn[i+1:])
	}
	for _, h := range inTurn {
		n := min(quantity, h.Quantity-h.Backordered)
		it.reserve(all, hold{At: h.At, Quantity: -n})
		ended = append(ended, hold{At: h.At, Quantity: n})
		quantity -= n
	}
	it.reserve(all, hold{backorderedAt, -quantity, -quantity})
	return ended
}

// takeWhereHeld makes up what a level lacks from the free units of the locations that sell.
// It returns the locations that the shipment lists, and how many units none of them had.
func (it *modelItem) takeWhereHeld(ended []hold) (sources []location, lacking int64) {
	leave := func(at location, quantity int64) int64 {
		if quantity > 0 && !slices.Contains(sources, at) {
			sources = append(sources, at)
		}
		return quantity
	}
	for i, h := range ended {
		ended[i].Quantity -= leave(h.At, it.takeOnHand(h.At, h.Quantity))
	}
	for _, h := range ended {
		for _, at := range sellingLocations {
			h.Quantity -= leave(at, it.takeOnHand(at, min(h.Quantity, max(0, it.notGiven(at)))))
		}
		lacking += leave(h.At, h.Quantity)
	}
	return sources, lacking
}

// takeOnHand stops at 0, and returns how many units it took.
func (it *modelItem) takeOnHand(at location, most int64) int64 {
	taken := min(most, it.levels[at].OnHand)
	it.levels[at].OnHand -= taken
	return taken
}

func (m *model) addReturn(o *modelOrder, r request) outcome {
	if claimed := o.returns[r.Ref].claim(r); claimed != accepted {
		return claimed
	}
	o.Returned = o.Returned.plus(r.Units)
	if !o.Returned.beyond(o.Shipped).none() {
		return "quantity_exceeded"
	}
	if r.Restock {
		for sku, quantity := range r.Units.withComponents() {
			m.stock[sku].levels[cmp.Or(r.At, o.lastShippedFrom[sku])].OnHand += quantity
		}
	}
	o.become(o.Status)
	return accepted
}
