package model

import (
	"maps"
	"slices"
)

// ifHoldsLapsed returns the shop as it would be without its unpaid orders.
func (m *Model) ifHoldsLapsed() *Model {
	lapsed := *m
	lapsed.orders = only(m.orders, func(o *modelOrder) bool { return !o.is("created", "paying") })
	return &lapsed
}

// unclaimed is the units that are spare once the backorders are filled.
func (m *Model) unclaimed(sku string) int64 { return m.spare(sku) - m.backordered(sku) }

func (m *Model) availability(sku string) string {
	one := amountsOf(append([]Line{{SKU: sku, Quantity: 1}}, m.items[sku].components...))
	lacks := func(count func(string) int64) bool {
		return one.some(func(part string) bool { return !m.items[part].untracked && count(part) < one[part] })
	}
	switch {
	case m.saleEnded(one):
		return "ended"
	case m.Now < m.saleStart(one):
		return "upcoming"
	case !lacks(m.available) && lacks(m.unclaimed):
		return "backorder"
	case !lacks(m.available) && m.sellable(sku) <= m.items[sku].lowAt:
		return "low"
	case !lacks(m.available):
		return "available"
	case !lacks(m.ifHoldsLapsed().available):
		return "held"
	}
	return "sold_out"
}

// sellable is what the SKU's count and those of its components allow.
func (m *Model) sellable(sku string) int64 {
	units := m.available(sku)
	for _, part := range m.items[sku].components {
		if !m.items[part.SKU].untracked {
			units = min(units, m.available(part.SKU)/part.Quantity)
		}
	}
	return units
}

func (m *Model) stockLevel(sku string, lowAt int64) string {
	if lowAt == 0 || m.items[sku].untracked {
		return ""
	}
	switch units := m.ifHoldsLapsed().unclaimed(sku); {
	case units <= 0:
		return "sold_out"
	case units <= lowAt:
		return "low"
	}
	return "in_stock"
}

// announce makes the alert that is due. An item on which orders wait leaves sold_out only when it is reviewed.
func (m *Model) announce(sku string, reviewed bool) {
	item := m.items[sku]
	was, level := item.stockLevel, m.stockLevel(sku, item.lowAt)
	if was == "sold_out" && level != "" && (m.unclaimed(sku) <= 0 || !reviewed && len(m.waitersOn(amounts{sku: 1})) > 0) {
		return
	}
	item.stockLevel = level
	if was != level && was != "" && level != "" {
		m.events = append(m.events, "stock."+level)
	}
}

// announceChanges looks at the items with alerts whose counts the latest event has changed.
func (m *Model) announceChanges() {
	for _, sku := range namesIn(m.items) {
		item := m.items[sku]
		if item.lowAt == 0 && item.stockLevel == "" {
			continue
		}
		counts := map[string][5]int64{}
		paid := m.ifHoldsLapsed()
		for at := range item.levels {
			counts[at] = [5]int64{m.onHand(sku, at), m.reserved(sku, at), m.given(sku, at), paid.reserved(sku, at), paid.given(sku, at)}
		}
		if item.counts == nil || !maps.Equal(counts, item.counts) {
			item.counts = counts
			m.announce(sku, false)
		}
	}
}

// servedEvents are those that a review makes. It takes items that share no order in any order.
var servedEvents = []string{
	"order.created", "order.expired", "order.partly_filled", "order.backorder_filled", "stock.sold_out", "stock.low", "stock.in_stock",
}

// Comparable returns the state with each run of such events sorted.
func (s State) Comparable() State {
	events := append([]string{}, s.Events...)
	start := 0
	for i := range events {
		if !slices.Contains(servedEvents, events[i]) {
			slices.Sort(events[start:i])
			start = i + 1
		}
	}
	slices.Sort(events[start:])
	s.Events = events
	return s
}
