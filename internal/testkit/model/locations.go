package model

import (
	"cmp"
	"slices"
)

type modelLocation struct {
	priority int64
	sells    bool
}

// unknown reports whether one of the names is no location. An empty one was left out.
func (m *Model) unknown(names ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool {
		_, exists := m.locations[name]
		return !exists && name != ""
	})
}

func (m *Model) ranked() []string {
	return sorted(namesIn(m.locations), func(a, b string) int {
		return cmp.Or(cmp.Compare(m.locations[a].priority, m.locations[b].priority), cmp.Compare(a, b))
	})
}

func (m *Model) selling() []string {
	return only(m.ranked(), func(name string) bool { return m.locations[name].sells })
}

func (m *Model) putLocation(c Move) string {
	before := m.locations[c.Location]
	sells := before.sells || m.unknown(c.Location)
	m.locations[c.Location] = modelLocation{givenOr(c.Priority, before.priority), givenOr(c.Sells, sells)}
	return "accepted"
}

func (m *Model) deleteLocation(c Move) string {
	stocked := slices.ContainsFunc(namesIn(m.items), func(sku string) bool { return m.items[sku].levels[c.Location] != nil })
	switch {
	case m.unknown(c.Location):
		return "unknown_location"
	case c.Location == "default" || stocked:
		return "location_in_use"
	}
	delete(m.locations, c.Location)
	return "accepted"
}

func (m *Model) onHand(sku, location string) int64 {
	return givenOr(m.items[sku].levels[location], modelLevel{}).onHand
}

// held adds up something about all holds of a SKU.
func (m *Model) held(sku string, count func(modelHold) int64) (units int64) {
	for _, o := range m.orders {
		for _, hold := range o.holds[sku] {
			units += count(hold)
		}
	}
	return units
}

func (m *Model) heldAt(sku, location string, count func(modelHold) int64) int64 {
	return m.held(sku, func(hold modelHold) int64 {
		if hold.location != location {
			return 0
		}
		return count(hold)
	})
}

func (m *Model) reserved(sku, location string) int64 {
	return m.heldAt(sku, location, func(hold modelHold) int64 { return hold.quantity })
}

func (m *Model) given(sku, location string) int64 {
	return m.heldAt(sku, location, func(hold modelHold) int64 { return hold.quantity - hold.backordered })
}

func (m *Model) backordered(sku string) int64 {
	return m.held(sku, func(hold modelHold) int64 { return hold.backordered })
}

func (m *Model) balance(sku, location string) int64 {
	return m.onHand(sku, location) - m.given(sku, location)
}

func (m *Model) free(sku, location string) int64 { return max(0, m.balance(sku, location)) }

func (m *Model) spare(sku string) (units int64) {
	for location := range m.items[sku].levels {
		if balance := m.balance(sku, location); m.locations[location].sells || balance < 0 {
			units += balance
		}
	}
	return units
}

const unlimited = 1_000_000_000_000

// available is what the SKU's own count allows.
func (m *Model) available(sku string) int64 {
	item := m.items[sku]
	if item.untracked {
		return unlimited
	}
	return max(0, m.unclaimed(sku)+item.backorders)
}

// route returns where the units would be held, and false if they cannot be.
func (m *Model) route(units amounts, named []string) (map[string][]modelHold, bool) {
	sites := named
	if len(named) == 0 {
		sites = m.selling()
	}
	for _, site := range sites {
		lacksSome := units.some(func(sku string) bool {
			_, lacking := m.gather(sku, units[sku], []string{site})
			return lacking > 0
		})
		if !lacksSome {
			sites = []string{site}
			break
		}
	}
	routed := map[string][]modelHold{}
	for sku, wanted := range units {
		holds, lacking := m.gather(sku, wanted, sites)
		if (len(named) > 0 || m.backorderSite(sku) == "") && lacking > 0 || len(named) == 0 && wanted > m.available(sku) {
			return nil, false
		}
		routed[sku] = withHolds(holds, modelHold{m.backorderSite(sku), lacking, lacking})
	}
	return routed, true
}

// gather takes free units from the sites in turn, and no more than are spare from those that sell.
func (m *Model) gather(sku string, wanted int64, sites []string) (holds []modelHold, lacking int64) {
	if m.items[sku].untracked {
		return []modelHold{{location: m.items[sku].firstLevel(), quantity: wanted}}, 0
	}
	forSale := max(0, m.spare(sku))
	for _, site := range sites {
		taken := min(wanted, m.free(sku, site))
		if m.locations[site].sells {
			taken = min(taken, forSale)
			forSale -= taken
		}
		wanted -= taken
		holds = withHolds(holds, modelHold{location: site, quantity: taken})
	}
	return holds, wanted
}

func (m *Model) backorderSite(sku string) string {
	stocked := only(m.selling(), func(location string) bool { return m.items[sku].levels[location] != nil })
	if m.free(sku, "default") == 0 {
		return append(stocked, "default")[0]
	}
	return slices.Concat(stocked, m.selling(), []string{""})[0]
}
