package model

import "slices"

func isVoided(p *modelParcel) bool { return p.voided }
func stands(p *modelParcel) bool   { return !p.voided }

func backorderedIn(bySKU map[string][]modelHold) amounts {
	units := amounts{}
	for sku, holds := range bySKU {
		for _, hold := range holds {
			units[sku] += hold.backordered
		}
	}
	return units
}

func (m *Model) void(c Move, o *modelOrder) string {
	namesakes := only(o.shipments, func(p *modelParcel) bool { return p.ref == c.Ref })
	switch {
	case o.is("expired", "cancelled", "waiting"):
		return "order_" + o.status
	case len(namesakes) == 0:
		return "not_found"
	}
	p := namesakes[len(namesakes)-1]
	leftFromUnknown := func(sku string) bool {
		return m.unknown(each(p.sources[sku], func(source modelHold) string { return source.location })...)
	}
	switch {
	case p.voided:
		return "replayed"
	case c.Version != o.version:
		return "order_changed"
	case o.is("completed"):
		return "invalid_transition"
	case len(unitsIn(o.returns).beyond(unitsIn(o.shipments).beyond(p.units))) > 0:
		return "quantity_exceeded"
	case slices.ContainsFunc(namesIn(p.sources), m.unstocked):
		return "unknown_sku"
	case slices.ContainsFunc(namesIn(p.sources), leftFromUnknown):
		return "unknown_location"
	}
	for sku, sources := range p.sources {
		for _, source := range sources {
			m.takeBack(o, p, sku, source)
		}
	}
	p.voided, o.status = true, "paid"
	return m.record(o, "shipment_voided")
}

// takeBack has the order hold again what the parcel took from one level.
func (m *Model) takeBack(o *modelOrder, p *modelParcel, sku string, source modelHold) {
	level, taking := m.items[sku].level(source.location), p.takings[[2]string{sku, source.location}]
	hold := modelHold{location: source.location, quantity: source.quantity}
	if taking != nil {
		hold.backordered = p.backordered[sku] // Only a parcel with one source has any.
		taking.units = 0
		level.replay()
	}
	o.holds[sku] = withHolds(o.holds[sku], hold)
}

// outOfTurn returns how many backordered units a parcel takes without a right to them. The order's holds are released already.
func (m *Model) outOfTurn(p *modelParcel, sku string, backordered int64) int64 {
	if p.location == "" || m.locations[p.location].sells {
		return backordered
	}
	return min(backordered, max(0, p.sources[sku][0].quantity-m.balance(sku, p.location)))
}
