package domain

import "slices"

// A shipmentPlan works out which holds a shipment ends, and which levels its units leave.
type shipmentPlan struct {
	ledger *Ledger
	before []Allocation
	held   []Allocation     // what is still held
	bySKU  map[string][]int // the places of each SKU in held

	departures []LocatedUnits
	losses     []Delta
	shortages  []Shortage
}

func newShipmentPlan(l *Ledger, allocations []Allocation) *shipmentPlan {
	p := &shipmentPlan{ledger: l, before: allocations, held: slices.Clone(allocations), bySKU: make(map[string][]int)}
	for i, a := range allocations {
		p.bySKU[a.SKU] = append(p.bySKU[a.SKU], i)
	}
	return p
}

// send ships the units of one SKU from the named location, or else from where they are held.
func (p *shipmentPlan) send(u Units, named string) {
	item := p.ledger.items.get(u.SKU)
	ended := p.endHolds(u, named)
	switch {
	case named != "" && item.Untracked:
		p.depart(u.SKU, named, u.Quantity)
	case named != "":
		onHand := min(u.Quantity, p.ledger.levels.of(item).at(named).OnHand)
		p.take(u.SKU, named, onHand, u.Quantity-onHand)
	case item.Untracked:
		for _, a := range ended {
			p.depart(u.SKU, a.Location, a.Quantity)
		}
	default:
		p.takeWhereHeld(item, u.Quantity, ended)
	}
}

// endHolds releases units at the preferred location first, and then in the order of the allocations.
func (p *shipmentPlan) endHolds(u Units, preferred string) []Allocation {
	var ended []Allocation
	for _, atPreferred := range []bool{true, false} {
		for _, i := range p.bySKU[u.SKU] {
			a := &p.held[i]
			n := min(a.Quantity, u.Quantity)
			if n == 0 || (a.Location == preferred) != atPreferred {
				continue
			}
			u.Quantity -= n
			a.Quantity -= n
			a.Backordered = min(a.Backordered, a.Quantity)
			ended = append(ended, Allocation{SKU: u.SKU, Location: a.Location, Quantity: n})
		}
	}
	return ended
}

// takeWhereHeld makes up what a level lacks from the free units of the locations that sell.
func (p *shipmentPlan) takeWhereHeld(item *Item, quantity int64, ended []Allocation) {
	all := p.ledger.levels.of(item).withReleased(item.SKU, ended)
	takeOnHand := func(location string, most int64) int64 {
		i, found := all.find(location)
		if !found {
			return 0
		}
		n := min(most, all[i].OnHand)
		all[i].OnHand -= n
		p.take(item.SKU, location, n, 0)
		return n
	}
	for i := range ended {
		ended[i].Quantity -= takeOnHand(ended[i].Location, ended[i].Quantity)
	}
	var lacking int64
	for _, a := range ended {
		for _, site := range p.ledger.directory.present().selling {
			if a.Quantity == 0 {
				break
			}
			a.Quantity -= takeOnHand(site.ID, min(a.Quantity, all.at(site.ID).Free()))
		}
		p.take(item.SKU, a.Location, 0, a.Quantity)
		lacking += a.Quantity
	}
	if lacking > 0 && item.BackorderLimit > 0 {
		p.shortages = append(p.shortages, Shortage{SKU: item.SKU, Requested: quantity, Available: quantity - lacking})
	}
}

// take ships units that a level has on hand, and units that its count does not show.
func (p *shipmentPlan) take(sku, location string, onHand, lacking int64) {
	if onHand+lacking == 0 {
		return
	}
	loss := newDelta(sku, location, Counts{OnHand: -onHand})
	loss.Lacking = lacking
	p.losses = append(p.losses, loss)
	p.depart(sku, location, onHand+lacking)
}

// depart relies on a SKU's departures being added together.
func (p *shipmentPlan) depart(sku, location string, quantity int64) {
	for i := len(p.departures) - 1; i >= 0 && p.departures[i].SKU == sku; i-- {
		if p.departures[i].Location == location {
			p.departures[i].Quantity += quantity
			return
		}
	}
	p.departures = append(p.departures, LocatedUnits{SKU: sku, Quantity: quantity, Location: location})
}

// left returns what the order still holds.
func (p *shipmentPlan) left() []Allocation { return sumAllocations(slices.Clone(p.held)) }

func (p *shipmentPlan) deltas() []Delta {
	return sumDeltas(append(reservationDeltas(p.before, p.left()), p.losses...))
}
