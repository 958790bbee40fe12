package model

import (
	"cmp"
	"maps"
	"slices"
)

// A modelParcel is a shipment or a return.
type modelParcel struct {
	ref, location, tracking string
	restock                 bool
	units                   amounts
	sources                 map[string][]modelHold // of a shipment: where each SKU left from, components included

	voided      bool
	backordered amounts                      // the units that a void backorders again, by SKU
	takings     map[[2]string]*modelMovement // by SKU and location, if the SKU was tracked
}

func unitsIn(parcels []*modelParcel) amounts {
	sums := amounts{}
	for _, parcel := range only(parcels, stands) {
		for sku, quantity := range parcel.units {
			sums[sku] += quantity
		}
	}
	return sums
}

func parcelOf(c Move) *modelParcel {
	return &modelParcel{ref: c.Ref, location: c.Location, tracking: c.Tracking, restock: c.Insist, units: amountsOf(c.Lines)}
}

func (p *modelParcel) namesakeIn(parcels []*modelParcel) *modelParcel {
	return append(only(parcels, func(other *modelParcel) bool { return other.ref == p.ref }), nil)[0]
}

func (p *modelParcel) repeats(earlier *modelParcel) bool {
	return maps.Equal(p.units, earlier.units) && p.location == earlier.location && p.restock == earlier.restock
}

func (m *Model) addShipment(c Move, o *modelOrder) string {
	p := parcelOf(c)
	if o.erased {
		p.tracking = ""
	}
	earlier := p.namesakeIn(o.shipments)
	switch {
	case o.is("expired", "cancelled", "waiting"):
		return "order_" + o.status
	case earlier != nil && !p.repeats(earlier):
		return "external_ref_reused"
	case earlier != nil && (p.tracking == "" || p.tracking == earlier.tracking || earlier.voided):
		return "replayed"
	case earlier != nil && c.isStaleFor(o):
		return "order_changed"
	case earlier != nil:
		earlier.tracking = p.tracking
		return m.record(o, "tracking_set")
	case o.is("created", "paying"):
		return "invalid_transition"
	case c.isStaleFor(o):
		return "order_changed"
	case m.unknown(p.location):
		return "unknown_location"
	case len(p.units.beyond(o.unshipped())) > 0:
		return "quantity_exceeded"
	}
	return m.ship(o, p)
}

func (m *Model) ship(o *modelOrder, p *modelParcel) string {
	if lacking := o.notGiven(o.drawnBy(p.units)); p.location == "" && len(lacking) > 0 {
		if m.serveOne(lacking) {
			return again
		}
		return "insufficient_stock"
	}
	before := o.holds
	o.holds, p.sources = maps.Clone(before), map[string][]modelHold{}
	for sku, quantity := range o.drawnBy(p.units) {
		released := o.release(sku, quantity, p.location)
		var lacking int64
		switch {
		case p.location != "":
			p.sources[sku] = []modelHold{{location: p.location, quantity: quantity}}
		case m.items[sku].untracked:
			p.sources[sku] = released
		default:
			p.sources[sku], lacking = m.sources(sku, released)
		}
		if lacking > 0 && m.items[sku].backorders > 0 {
			o.holds = before
			return "insufficient_stock"
		}
	}
	p.backordered, p.takings = backorderedIn(before).beyond(backorderedIn(o.holds)), map[[2]string]*modelMovement{}
	for sku, sources := range p.sources {
		p.backordered[sku] = m.outOfTurn(p, sku, p.backordered[sku])
		for _, source := range sources {
			if !m.items[sku].untracked {
				p.takings[[2]string{sku, source.location}] = m.shift(sku, source.location, -source.quantity)
			}
		}
	}
	o.shipments = append(o.shipments, p)
	if len(o.unshipped()) > 0 {
		return m.record(o, "partly_shipped")
	}
	return m.reach(o, "shipped")
}

// notGiven returns those of the units that the order has yet to be given.
func (o *modelOrder) notGiven(units amounts) amounts {
	given := o.owed()
	for sku := range given {
		given[sku] -= o.backordered(sku)
	}
	return units.beyond(given)
}

// release ends the holds of units that ship, one at a time and backordered ones last: at the preferred location if it can, and else at the first.
func (o *modelOrder) release(sku string, quantity int64, preferred string) (released []modelHold) {
	for range quantity {
		holds := slices.Clone(o.holds[sku])
		candidates := only(holds, func(h modelHold) bool { return h.quantity > h.backordered })
		if len(candidates) == 0 {
			candidates = holds
		}
		chosen := candidates[max(0, slices.IndexFunc(candidates, func(h modelHold) bool { return h.location == preferred }))]
		hold := &holds[slices.Index(holds, chosen)]
		hold.quantity--
		hold.backordered = min(hold.backordered, hold.quantity)
		released = withHolds(released, modelHold{location: hold.location, quantity: 1})
		o.holds[sku] = withHolds(holds)
	}
	return released
}

// sources says where units leave from, once their holds are released. Those that no level has leave from where they were held.
func (m *Model) sources(sku string, released []modelHold) (sources []modelHold, lacking int64) {
	gone := map[string]int64{}
	leave := func(location string, units int64) int64 {
		gone[location] += units
		sources = withHolds(sources, modelHold{location: location, quantity: units})
		return units
	}
	for i, hold := range released {
		released[i].quantity -= leave(hold.location, min(hold.quantity, m.onHand(sku, hold.location)))
	}
	for _, hold := range released {
		for _, site := range m.selling() {
			hold.quantity -= leave(site, min(hold.quantity, max(0, m.balance(sku, site)-gone[site])))
		}
		lacking += leave(hold.location, hold.quantity)
	}
	return sources, lacking
}

func (m *Model) addReturn(c Move, o *modelOrder) string {
	p := parcelOf(c)
	earlier, drawn := p.namesakeIn(o.returns), o.drawnBy(p.units)
	destination := func(sku string) string { return cmp.Or(p.location, o.lastSource(sku)) }
	switch {
	case o.is("expired", "cancelled", "waiting"):
		return "order_" + o.status
	case earlier != nil && p.repeats(earlier):
		return "replayed"
	case earlier != nil:
		return "external_ref_reused"
	case c.isStaleFor(o):
		return "order_changed"
	case m.unknown(p.location):
		return "unknown_location"
	case len(p.units.beyond(unitsIn(o.shipments).beyond(unitsIn(o.returns)))) > 0:
		return "quantity_exceeded"
	case p.restock && drawn.some(m.unstocked):
		return "unknown_sku"
	case p.restock && drawn.some(func(sku string) bool { return !m.items[sku].untracked && m.unknown(destination(sku)) }):
		return "unknown_location"
	}
	for sku, quantity := range drawn {
		if p.restock && !m.items[sku].untracked {
			m.shift(sku, destination(sku), quantity)
		}
	}
	o.returns = append(o.returns, p)
	m.recount(o, drawn, -1)
	return m.record(o, "returned")
}

func (o *modelOrder) lastSource(sku string) (location string) {
	for _, shipment := range only(o.shipments, stands) {
		for _, source := range shipment.sources[sku] {
			location = source.location
		}
	}
	return location
}
