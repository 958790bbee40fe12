package domain

import "slices"

// A shipmentPlan works out which holds a shipment ends, and which levels its units leave.
type shipmentPlan struct {
	ledger *Ledger
	before []Allocation
	held   []Allocation     // what is still held
	bySKU  map[string][]int // the places of each SKU in held

	departures  []LocatedUnits
	losses      []Delta
	shortages   []Shortage
	backordered []Units          // those that would leave without a location
	outOfTurn   map[string]int64 // by SKU: the backordered units that leave from a named location, and that others may be owed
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
	ended, backordered := p.endHolds(u, named)
	switch {
	case named == "" && backordered > 0 && p.ledger.unlisted() == 0: // Until then, none is filled, so some may be on hand.
		p.backordered = append(p.backordered, Units{SKU: u.SKU, Quantity: backordered})
		p.shortages = append(p.shortages, Shortage{SKU: u.SKU, Requested: u.Quantity, Available: u.Quantity - backordered})
	case named != "" && item.Untracked:
		p.depart(u.SKU, named, u.Quantity)
	case named != "":
		onHand := min(u.Quantity, p.ledger.levels.of(item).at(named).OnHand)
		p.take(u.SKU, named, onHand, u.Quantity-onHand)
		if backordered > 0 {
			p.noteOutOfTurn(item, named, u.Quantity, ended)
		}
	case item.Untracked:
		for _, a := range ended {
			p.depart(u.SKU, a.Location, a.Quantity)
		}
	default:
		p.takeWhereHeld(item, u.Quantity, ended)
	}
}

// noteOutOfTurn excepts only free units where nothing sells. Any others are another order's, or go to the oldest backorder.
func (p *shipmentPlan) noteOutOfTurn(item *Item, location string, quantity int64, ended []Allocation) {
	if !p.ledger.directory.present().byID[location].Sells {
		quantity -= p.ledger.levels.of(item).withReleased(item.SKU, ended).at(location).Free()
	}
	if p.outOfTurn == nil {
		p.outOfTurn = make(map[string]int64)
	}
	p.outOfTurn[item.SKU] = quantity
}

// endHolds releases the units that the order has been given, and only then backordered ones, which it also counts.
func (p *shipmentPlan) endHolds(u Units, preferred string) (ended []Allocation, backordered int64) {
	places := p.preferring(u.SKU, preferred)
	for _, i := range places {
		a := &p.held[i]
		n := min(a.Quantity-a.Backordered, u.Quantity)
		u.Quantity -= n
		a.Quantity -= n
		ended = append(ended, Allocation{SKU: u.SKU, Location: a.Location, Quantity: n})
	}
	backordered = u.Quantity
	for _, i := range places {
		a := &p.held[i]
		n := min(a.Backordered, u.Quantity)
		u.Quantity -= n
		a.Quantity -= n
		a.Backordered -= n
		if n > 0 {
			ended = append(ended, Allocation{SKU: u.SKU, Location: a.Location, Quantity: n, Backordered: n})
		}
	}
	return sumAllocations(ended), backordered
}

// preferring returns the places of a SKU in held, with that of the preferred location first.
func (p *shipmentPlan) preferring(sku, preferred string) []int {
	places := p.bySKU[sku]
	if i := slices.IndexFunc(places, func(at int) bool { return p.held[at].Location == preferred }); i > 0 {
		return slices.Concat(places[i:i+1], places[:i], places[i+1:])
	}
	return places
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
