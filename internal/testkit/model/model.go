// Package model judges orderd's answers, for the contract suite and the simulation. It has the rules, an
// author of random moves, and the means to send a move to a service and to compare the two sides.
package model

import (
	"maps"
	"slices"
)

// A Model is the API's rules, written a second time as plainly as possible. It
// uses nothing of package domain, and where that keeps running totals, it counts
// the orders and movements again. Its receipts never lapse, so a script must be brief.
type Model struct {
	Now int64 // in seconds

	locations map[string]modelLocation
	items     map[string]*modelItem
	orders    []*modelOrder
	payloads  map[string]string   // by route and key
	limits    int                 // how many limits have been introduced
	lastLost  map[[2]string]int64 // by SKU and location: the latest movement of a level that was removed
	latest    map[string]int64    // by SKU: the time of the latest place in its line
	events    []string            // their types
}

// Opening is the time at which a script begins. It leaves 0 to stand for no time.
const Opening = 100

// New returns the model of an empty shop.
func New() *Model {
	return &Model{
		Now: Opening, locations: map[string]modelLocation{"default": {sells: true}},
		items: map[string]*modelItem{}, payloads: map[string]string{}, latest: map[string]int64{},
	}
}

// A Line is units of a SKU, in an order, a parcel or a bundle.
type Line struct {
	SKU             string
	Quantity, Price int64
}

// amounts are numbers of units, by SKU. None is 0.
type amounts map[string]int64

func amountsOf(lines []Line) amounts {
	sums := amounts{}
	for _, line := range lines {
		sums[line.SKU] += line.Quantity
	}
	return sums
}

// beyond returns the units by which a exceeds b.
func (a amounts) beyond(b amounts) amounts {
	rest := amounts{}
	for sku, units := range a {
		if units > b[sku] {
			rest[sku] = units - b[sku]
		}
	}
	return rest
}

func (a amounts) some(is func(sku string) bool) bool { return slices.ContainsFunc(namesIn(a), is) }

func namesIn[M ~map[string]V, V any](m M) []string { return slices.Sorted(maps.Keys(m)) }

func givenOr[T any](value *T, otherwise T) T {
	if value == nil {
		return otherwise
	}
	return *value
}

// Play returns "accepted", "replayed", or the code of the refusal.
func (m *Model) Play(c Move) string {
	for {
		if answer := m.try(c); answer != again {
			return answer
		}
	}
}

func (m *Model) try(c Move) string {
	if (c.Kind == "adjust" || c.Kind == "transfer") && c.Key == "" {
		return "idempotency_key_required"
	}
	switch c.Kind {
	case "wait":
		m.Now += c.Seconds
	case "release":
		m.releaseHolds()
	case "serve":
		m.releaseHolds()
		m.review(m.everySKU())
	case "review":
		if m.Now >= c.Seconds {
			m.review(amounts{c.SKU: 1})
		}
	case "expire":
		m.lapse(m.orders[c.Order-1])
	case "place":
		return m.place(c)
	case "hold":
		return m.holdCart(c)
	case "unhold":
		return m.releaseCart(c)
	case "erase":
		return m.erase(c.Customer)
	case "void":
		return m.writeOrder(c, m.void)
	case "put":
		return m.writeStock(c, m.put)
	case "adjust":
		return m.writeStock(c, m.adjust)
	case "transfer":
		return m.writeStock(c, m.transfer)
	case "delete":
		return m.writeStock(c, m.delete)
	case "put location":
		return m.putLocation(c)
	case "delete location":
		return m.deleteLocation(c)
	case "amend":
		return m.writeOrder(c, m.amend)
	case "shipment":
		return m.writeOrder(c, m.addShipment)
	case "return":
		return m.writeOrder(c, m.addReturn)
	default:
		return m.writeOrder(c, m.step)
	}
	return "accepted"
}

// once answers a request whose key is known, and otherwise does it and remembers a success.
func (m *Model) once(route string, c Move, repeat, first func() string) string {
	name := route + "\n" + c.Key
	known, used := m.payloads[name]
	switch {
	case used && known != c.payload():
		return "idempotency_key_reused"
	case used:
		return repeat()
	}
	answer := first()
	// An order that is placed again under a new key does not use that key up.
	succeeded := answer == "accepted" || answer == "replayed" && c.Kind != "place"
	if succeeded && c.Key != "" {
		m.payloads[name] = c.payload()
	}
	return answer
}

// Events returns how many events there have been.
func (m *Model) Events() int { return len(m.events) }

// Orders returns how many orders there are.
func (m *Model) Orders() int { return len(m.orders) }

// Stocks reports whether there is an item with the SKU.
func (m *Model) Stocks(sku string) bool { return !m.unstocked(sku) }

func (m *Model) emit(eventType string) string {
	m.events = append(m.events, eventType)
	m.announceChanges()
	return "accepted"
}
