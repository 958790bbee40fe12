package model

import (
	"cmp"
	"slices"
)

// again is the answer to a move before which one claim was served, so that it must be decided anew.
const again = "again"

// A modelPlace is a time, an event, a rank, and the order's own first event.
type modelPlace [4]uint64

// A modelDraw has no place until it is closed.
type modelDraw struct {
	number int
	stands modelPlace
}

type modelWait struct {
	waited, admitted bool
	joined           int // the number of its first event
	draw             *modelDraw
	rank             uint64
	at               int64 // when it joined a running sale
}

func (m *Model) waitersFor(sku string) []*modelOrder {
	return only(m.orders, func(o *modelOrder) bool { return o.is("waiting") && o.lines[0].SKU == sku })
}

// waitersOn includes those who wait for a bundle that has one of the SKUs.
func (m *Model) waitersOn(skus amounts) []*modelOrder {
	return only(m.orders, func(o *modelOrder) bool {
		return o.is("waiting") && o.owed().some(func(sku string) bool { return skus[sku] > 0 })
	})
}

func (m *Model) waiting(sku string) (units int64) {
	for _, o := range m.waitersFor(sku) {
		units += amountsOf(o.lines)[sku]
	}
	return units
}

func (m *Model) saleStart(units amounts) (start int64) {
	for sku := range units {
		start = max(start, m.items[sku].starts)
	}
	return start
}

func (m *Model) saleEnded(units amounts) bool {
	return units.some(func(sku string) bool { return m.items[sku].ends != 0 && m.Now >= m.items[sku].ends })
}

func (m *Model) placeOf(o *modelOrder) modelPlace {
	place := modelPlace{uint64(o.at), uint64(o.joined)}
	switch start, latest := m.saleStart(o.owed()), m.latest[o.lines[0].SKU]; {
	case o.draw == nil:
	case o.draw.stands != modelPlace{}:
		place = o.draw.stands
	case start > latest:
		place = modelPlace{uint64(start)}
	default:
		place = modelPlace{uint64(latest), uint64(o.draw.number)}
	}
	return modelPlace{place[0], place[1], o.rank, uint64(o.joined)}
}

func (m *Model) inOrderOfPlace(orders []*modelOrder) []*modelOrder {
	return sorted(orders, func(a, b *modelOrder) int {
		first, second := m.placeOf(a), m.placeOf(b)
		return slices.Compare(first[:], second[:])
	})
}

func (o *modelOrder) inOpenDraw() bool { return o.draw != nil && o.draw.stands == modelPlace{} }

// Ahead returns how many wait before an order, counted from the oldest, or nil if it has no place.
func (m *Model) Ahead(n int) *int64 {
	o := m.orders[n-1]
	if !o.is("waiting") || o.inOpenDraw() && m.Now < m.saleStart(o.owed()) {
		return nil
	}
	return new(int64(slices.Index(m.inOrderOfPlace(m.waitersFor(o.lines[0].SKU)), o)))
}

// Admissions returns how many orders have waited and then held stock.
func (m *Model) Admissions() int {
	return len(only(m.orders, func(o *modelOrder) bool { return o.waited && o.admitted }))
}

// closeDraws fixes the place of those of the orders' draws whose sale has started.
func (m *Model) closeDraws(orders []*modelOrder, stands func(*modelOrder) modelPlace) {
	for _, o := range orders {
		if o.inOpenDraw() && m.Now >= m.saleStart(o.owed()) {
			o.draw.stands = stands(o)
			m.latest[o.lines[0].SKU] = int64(o.draw.stands[0])
		}
	}
}

// timeBehind returns the time of a place behind all of the orders, whatever the clock has done.
func (m *Model) timeBehind(orders []*modelOrder) int64 {
	at := m.Now
	for _, o := range orders {
		at = max(at, m.latest[o.lines[0].SKU])
	}
	return at
}

// join takes a new order that cannot be held for the given reason, and returns its refusal, or "".
func (m *Model) join(c Move, o *modelOrder, reason string) string {
	if c.Wait == 0 || reason != "insufficient_stock" && reason != "not_on_sale" {
		return reason
	}
	sku := o.lines[0].SKU
	o.components = m.componentsFor(o.lines, nil)
	units, others := o.owed(), m.waitersFor(sku)
	switch {
	case m.items[sku].waitingLimit == 0 || m.saleEnded(units):
		return reason
	case m.admit(o.customer, units, func(string) bool { return false }) != "":
		return "limit_exceeded"
	case m.waiting(sku)+units[sku] > m.items[sku].waitingLimit:
		return "line_full"
	}
	if len(others) == 0 {
		m.latest[sku] = 0
	}
	o.waited, o.joined, o.expires, o.counted = true, len(m.events)+1, m.Now+c.Wait, map[int]int64{}
	if m.Now >= m.saleStart(units) {
		m.closeDraws(others, m.placeOf)
		o.at = m.timeBehind(m.waitersOn(units))
		m.latest[sku] = o.at
	} else {
		o.draw, o.rank = &modelDraw{number: o.joined}, c.Rank
		for _, other := range only(others, (*modelOrder).inOpenDraw) {
			o.draw = other.draw
			if other.customer == o.customer {
				o.rank = other.rank
			}
		}
	}
	m.recount(o, units, 1)
	return ""
}

func (m *Model) fits(o *modelOrder) bool {
	_, routed := m.route(o.owed(), nil)
	return routed && m.Now >= m.saleStart(o.owed()) && !m.saleEnded(o.owed())
}

// serveOne serves the next claim that is due on the SKUs, or one that must come before that. It reports whether there was any.
func (m *Model) serveOne(skus amounts) bool {
	for _, sku := range namesIn(skus) {
		if m.fillOldest(sku) {
			return true
		}
	}
	fitting := m.inOrderOfPlace(only(m.waitersOn(skus), m.fits))
	if len(fitting) == 0 {
		return false
	}
	o := fitting[0]
	if o.owed().some(func(sku string) bool { return skus[sku] == 0 }) {
		return m.serveOne(o.owed())
	}
	if m.lapse(o); o.is("waiting") {
		m.closeDraws(m.waitersFor(o.lines[0].SKU), m.placeOf)
		holds, _ := m.route(o.owed(), nil)
		o.holds, o.expires = map[string][]modelHold{}, m.Now+o.seconds
		m.hold(o, holds)
		m.reach(o, "created")
	}
	return true
}

func (o *modelOrder) backordered(sku string) (units int64) {
	for _, hold := range o.holds[sku] {
		units += hold.backordered
	}
	return units
}

// fillOldest gives spare units, one at a time, to the order whose backorder is the oldest.
func (m *Model) fillOldest(sku string) bool {
	if m.unstocked(sku) {
		return false
	}
	owed := only(m.orders, func(o *modelOrder) bool { return o.backordered(sku) > 0 })
	untracked := m.items[sku].untracked
	if len(owed) == 0 || !untracked && m.spare(sku) <= 0 {
		return false
	}
	o := slices.MinFunc(owed, func(a, b *modelOrder) int { return cmp.Compare(a.backorderedAt[sku], b.backorderedAt[sku]) })
	if m.lapse(o); o.is("expired") {
		return true
	}
	for i := 0; i < len(o.holds[sku]); i++ {
		for o.holds[sku][i].backordered > 0 && (untracked || m.spare(sku) > 0) {
			source := o.holds[sku][i].location
			if !untracked && (!m.locations[source].sells || m.free(sku, source) == 0) {
				source = only(m.selling(), func(site string) bool { return m.free(sku, site) > 0 })[0]
			}
			o.holds[sku][i].backordered--
			o.holds[sku][i].quantity--
			o.holds[sku] = append(o.holds[sku], modelHold{location: source, quantity: 1})
		}
	}
	o.holds[sku] = summed(o.holds[sku])
	if slices.ContainsFunc(namesIn(o.holds), func(sku string) bool { return o.backordered(sku) > 0 }) {
		m.record(o, "partly_filled")
	} else {
		m.record(o, "backorder_filled")
	}
	return true
}

// summed is withHolds, but a location whose entry has emptied keeps its turn.
func summed(holds []modelHold) []modelHold {
	first := func(h modelHold) int {
		return slices.IndexFunc(holds, func(other modelHold) bool { return other.location == h.location })
	}
	return sorted(withHolds(holds), func(a, b modelHold) int { return cmp.Compare(first(a), first(b)) })
}

// review does all that no request asks for about the SKUs.
func (m *Model) review(skus amounts) {
	for m.serveOne(skus) {
	}
	for _, o := range m.waitersOn(skus) {
		if m.saleEnded(o.owed()) {
			m.reach(o, "expired")
		}
	}
	for _, sku := range only(namesIn(skus), m.Stocks) {
		m.announce(sku, true)
	}
}

func (m *Model) everySKU() amounts {
	all := amounts{}
	for sku := range m.items {
		all[sku] = 1
	}
	return all
}
