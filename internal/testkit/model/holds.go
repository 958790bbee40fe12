package model

import (
	"cmp"
	"slices"
)

// A modelHold is units of one SKU at one location.
type modelHold struct {
	location              string
	quantity, backordered int64
}

// withHolds returns a new list with one entry for each location that has units, in order of first mention.
func withHolds(holds []modelHold, more ...modelHold) (sums []modelHold) {
	for _, hold := range slices.Concat(holds, more) {
		i := slices.IndexFunc(sums, func(sum modelHold) bool { return sum.location == hold.location })
		if i >= 0 {
			sums[i].quantity += hold.quantity
			sums[i].backordered += hold.backordered
		} else if hold.quantity > 0 {
			sums = append(sums, hold)
		}
	}
	return sums
}

// drawnBy returns the units together with the components that the order remembers for them.
func (o *modelOrder) drawnBy(units amounts) amounts {
	drawn := amounts{}
	for sku, quantity := range units {
		drawn[sku] += quantity
		for _, part := range o.components[sku] {
			drawn[part.SKU] += quantity * part.Quantity
		}
	}
	return drawn
}

func (o *modelOrder) unshipped() amounts { return amountsOf(o.lines).beyond(unitsIn(o.shipments)) }

func (o *modelOrder) owed() amounts { return o.drawnBy(o.unshipped()) }

// componentsFor gives each line's SKU the components that are remembered for it, or else its present ones.
func (m *Model) componentsFor(lines []Line, remembered map[string][]Line) map[string][]Line {
	components := map[string][]Line{}
	for _, line := range lines {
		parts, known := remembered[line.SKU]
		if !known && m.items[line.SKU] != nil {
			parts = m.items[line.SKU].components
		}
		components[line.SKU] = parts
	}
	return components
}

func (m *Model) offSale(sku string) bool {
	return m.Now < m.items[sku].starts || m.saleEnded(amounts{sku: 1})
}

// awaitedBeforeStart is all that keeps an order that had its units from taking them again outside the sale.
func (m *Model) awaitedBeforeStart(sku string) bool {
	return m.Now < m.items[sku].starts && len(m.waitersOn(amounts{sku: 1})) > 0
}

// admit returns the refusal of units that a customer adds, apart from their stock, or "".
func (m *Model) admit(customer string, added amounts, offSale func(sku string) bool) string {
	overLimit := func(sku string) bool {
		return m.items[sku].limit > 0 && m.counted(customer, sku)+added[sku] > m.items[sku].limit
	}
	switch {
	case added.some(m.unstocked):
		return "unknown_sku"
	case added.some(offSale):
		return "not_on_sale"
	case added.some(overLimit):
		return "limit_exceeded"
	}
	return ""
}

func (m *Model) counted(customer, sku string) (units int64) {
	for _, o := range m.orders {
		if o.customer == customer {
			units += o.counted[m.items[sku].limitID]
		}
	}
	return units
}

// recount adds units to what the order has counted under their SKUs' present limits, or with a sign of -1 gives them back.
func (m *Model) recount(o *modelOrder, units amounts, sign int64) {
	for sku, quantity := range units {
		if item := m.items[sku]; item != nil && item.limit > 0 {
			o.counted[item.limitID] = max(0, o.counted[item.limitID]+sign*quantity)
		}
	}
}

// acquire takes stock for an order that holds none. It returns the refusal, or "".
func (m *Model) acquire(o *modelOrder, anyTime bool) string {
	if m.unknown(o.locations...) {
		return "unknown_location"
	}
	next := *o
	next.components = m.componentsFor(o.lines, nil)
	units := next.owed()
	offSale := m.offSale
	if anyTime {
		offSale = m.awaitedBeforeStart
	}
	if refusal := m.admit(o.customer, units, offSale); refusal != "" {
		return refusal
	}
	if m.serveOne(units) {
		return again
	}
	holds, ok := m.route(units, o.locations)
	if !ok {
		return "insufficient_stock"
	}
	next.holds, next.counted = map[string][]modelHold{}, map[int]int64{}
	*o = next
	m.hold(o, holds)
	m.recount(o, units, 1)
	return ""
}

func (m *Model) hold(o *modelOrder, more map[string][]modelHold) {
	for sku, holds := range more {
		o.holds[sku] = withHolds(o.holds[sku], holds...)
		for _, hold := range holds {
			m.items[sku].level(hold.location)
			if hold.backordered > 0 {
				o.backorderedAt[sku] = len(m.events) + 1
			}
		}
	}
}

// giveUp releases one unit at a time: a backordered one if there is any, and else one of the last allocation.
func (o *modelOrder) giveUp(units amounts) {
	for sku, quantity := range units {
		for range quantity {
			holds := o.holds[sku]
			last := len(holds) - 1
			for i, hold := range holds {
				if hold.backordered > 0 {
					last = i
				}
			}
			holds[last].quantity--
			holds[last].backordered = max(0, holds[last].backordered-1)
			o.holds[sku] = withHolds(holds)
		}
	}
}

func (m *Model) amend(c Move, o *modelOrder) string {
	next := *o
	if c.Lines != nil {
		next.lines = c.Lines
	}
	if c.Locations != nil {
		next.locations = c.Locations
	}
	next.customer, next.charge, next.note = cmp.Or(c.Customer, o.customer), givenOr(c.Charge, o.charge), givenOr(c.Note, o.note)
	if o.erased {
		next.note = ""
	}
	switch {
	case o.is("expired", "cancelled", "waiting") && !c.onlyNote():
		return "order_" + o.status
	case next.contents() == o.contents() && next.note == o.note:
		return "accepted"
	case c.Version != o.version:
		return "order_changed"
	case next.contents() == o.contents():
		o.note = next.note
		return m.record(o, "amended")
	case o.is("shipped", "completed") || len(unitsIn(o.shipments).beyond(amountsOf(next.lines))) > 0:
		return "invalid_transition"
	case o.erased && next.customer != o.customer:
		return "invalid_transition"
	case next.total() < 0:
		return "invalid_request"
	}
	return m.replace(o, next)
}

// replace makes next the order. If that moves to other locations, all that it holds is routed afresh.
func (m *Model) replace(o *modelOrder, next modelOrder) string {
	next.components = m.componentsFor(next.lines, o.components)
	moves := !slices.Equal(next.locations, o.locations) && len(next.locations) > 0
	added, dropped := next.owed().beyond(o.owed()), o.owed().beyond(next.owed())
	if refusal := m.admit(next.customer, added, m.offSale); refusal != "" {
		return refusal
	}
	if next.customer != o.customer && !m.canTakeOver(next, added, dropped) {
		return "limit_exceeded"
	}
	if (moves || len(added) > 0) && m.unknown(next.locations...) {
		return "unknown_location"
	}
	kept, wanted := o.holds, added
	if moves {
		wanted = next.owed()
	}
	if m.serveOne(wanted) {
		return again
	}
	if moves {
		o.holds = map[string][]modelHold{}
	}
	holds, ok := m.route(wanted, next.locations)
	if !ok {
		o.holds = kept
		return "insufficient_stock"
	}
	next.holds = o.holds
	*o = next
	if !moves {
		o.giveUp(dropped)
	}
	m.hold(o, holds)
	m.recount(o, added, 1)
	m.recount(o, dropped, -1)
	m.record(o, "amended")
	if len(o.unshipped()) == 0 {
		m.reach(o, "shipped")
	}
	return "accepted"
}
