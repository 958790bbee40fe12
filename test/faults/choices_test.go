package faults_test

import (
	"math/rand/v2"
	"slices"
)

// A chooser makes up requests for a shelf, whose lock it holds. It goes by what
// the clients have last been told, which a rival may already have overtaken.
type chooser struct {
	*shelf
	random *rand.Rand
}

// choose returns requests to send at the same moment.
func (s *shelf) choose(random *rand.Rand) []request {
	s.mu.Lock()
	defer s.mu.Unlock()
	c := chooser{s, random}
	switch roll := random.IntN(100); {
	case len(s.placements) == 0, roll < 16 && len(s.placements) < slotsPerShelf:
		return []request{c.newOrder()}
	case roll < 28 && len(s.stockWrites) < slotsPerShelf:
		return []request{c.newStockWrite()}
	case roll < 35 && len(s.stockWrites) > 0:
		return []request{recent(c, s.stockWrites)}
	case roll < 43:
		return []request{{Verb: readStock, SKU: c.anySKU()}}
	case roll < 49 || len(s.placed) == 0:
		return []request{recent(c, s.placements)}
	case roll < 52:
		return []request{{Verb: readOrder, Slot: recent(c, s.placed)}}
	}
	return c.steps(c.recentOrder())
}

// recentOrder seldom returns one that has ended, since little can happen to that.
func (c chooser) recentOrder() int {
	ended := func(slot int) bool { return verbsByStage[c.orders[slot].stage()] == nil }
	live := slices.DeleteFunc(slices.Clone(c.placed), ended)
	if len(live) == 0 || c.oneIn(5) {
		return recent(c, c.placed)
	}
	return recent(c, live)
}

// recent favours the newest, so that clients meet on them.
func recent[T any](c chooser, list []T) T { return list[max(0, len(list)-1-c.random.IntN(4))] }

func pick[T any](c chooser, list ...T) T { return list[c.random.IntN(len(list))] }

func (c chooser) oneIn(n int) bool { return c.random.IntN(n) == 0 }
func (c chooser) anySKU() int      { return c.random.IntN(c.layout.skus()) }

func (c chooser) anyLocation() location {
	if !c.layout.spread() {
		return unnamed
	}
	return pick(c, home, west, storeroom)
}

func (c chooser) anyNamedLocations() namedLocations {
	if !c.layout.spread() || !c.oneIn(3) {
		return namedLocations{}
	}
	return pick(c, []namedLocations{{storeroom}, {home}, {home, west}, {west, storeroom}, {storeroom, home}}...)
}

func (c chooser) newOrder() request {
	r := request{Verb: place, Slot: len(c.placements), Short: c.oneIn(3), Locations: c.anyNamedLocations()}
	for range 2 + c.random.IntN(3) {
		r.Units[c.random.IntN(bundle)]++
	}
	if c.layout.spread() && c.oneIn(3) {
		r.Units[component], r.Units[bundle] = r.Units[component]/2, 1
	}
	c.placements = append(c.placements, r)
	return r
}

func (c chooser) newStockWrite() request {
	r := request{Verb: adjust, Slot: len(c.stockWrites), SKU: c.anySKU(), At: c.anyLocation()}
	r.Delta = pick[int64](c, -5, -2, -1, 2, 4, 4)
	if from := c.anyLocation(); from != r.At {
		r.Verb, r.From, r.Delta = transfer, from, pick[int64](c, 1, 2)
	}
	c.stockWrites = append(c.stockWrites, r)
	return r
}

// verbsByStage mostly move an order along. A verb that is listed twice is twice as likely.
var verbsByStage = map[string][]verb{
	"created":        {amend, amend, amend, pay, pay, cancel},
	"paid":           {addShipment, addShipment, addShipment, amend, ship},
	"partly shipped": {addShipment, addShipment, addReturn, addReturn, amend, ship},
	"shipped":        {addReturn, addReturn, addShipment},
}

func (o knownOrder) stage() string {
	if o.Status == "paid" && !o.Shipped.none() {
		return "partly shipped"
	}
	return o.Status
}

func (c chooser) steps(slot int) []request {
	o := &c.orders[slot]
	switch {
	case hasReference(slot) && (o.Status == "expired" && c.oneIn(2) || c.oneIn(12)):
		return c.cart(slot)
	case !c.layout.spread() && len(o.shipments) > 0 && !o.Shipped.none() && c.oneIn(2):
		return []request{{Verb: void, Slot: slot, Version: o.Version, Ref: c.random.IntN(len(o.shipments))}}
	}
	verbs := verbsByStage[o.stage()]
	switch {
	case verbs == nil, c.oneIn(8):
		verbs = []verb{amend, pay, cancel, ship, addShipment, addReturn}
	case o.Status == "created" && c.placements[slot].Short:
		verbs = []verb{amend, readOrder} // Its payment is sent as its hold ends.
	}
	switch v := pick(c, verbs...); {
	case v == amend && o.Status == "created" && !c.placements[slot].Short:
		return []request{c.amendment(slot), c.payment(slot)}
	case v == amend:
		return []request{c.amendment(slot)}
	case v == pay:
		return []request{c.payment(slot)}
	case v == addShipment:
		return c.notices(request{Verb: v, Slot: slot}, &o.shipments, o.unshipped())
	case v == addReturn:
		return c.notices(request{Verb: v, Slot: slot, Restock: !c.oneIn(3)}, &o.returns, o.Shipped.beyond(o.Returned))
	default:
		return []request{{Verb: v, Slot: slot}}
	}
}

func (c chooser) amendment(slot int) request {
	o := c.orders[slot]
	r := request{Verb: amend, Slot: slot, Version: o.Version, Units: o.Ordered, Locations: o.Locations}
	if !o.Shipped.none() && c.oneIn(2) {
		r.Units = o.Shipped
		return r
	}
	if c.oneIn(2) {
		r.Locations = c.anyNamedLocations()
	}
	sku := c.anySKU()
	r.Units[sku] = max(0, r.Units[sku]+pick[int64](c, -2, -1, -1, 1, 2, 6))
	if r.Units == o.Ordered || r.Units.none() {
		r.Units[sku] = o.Ordered[sku] + 1
	}
	return r
}

// cart returns a hold, perhaps twice.
func (c chooser) cart(slot int) []request {
	r := c.amendment(slot)
	r.Verb, r.Version = holdCart, 0
	return slices.Repeat([]request{r}, pick(c, 1, 2))
}

func (c chooser) payment(slot int) request {
	r := request{Verb: pay, Slot: slot, Payment: pick(c, 1, 2), Reacquire: c.oneIn(3)}
	first, latest := c.placements[slot].Units.total(), c.orders[slot].Ordered.total()
	r.Total = pick(c, 0, first, latest, latest)
	return r
}

// notices returns an earlier notice again, or a new one, perhaps twice. Some ask too much, or reuse a ref.
func (c chooser) notices(r request, earlier *[]request, remaining units) []request {
	if len(*earlier) == noticesPerOrder || len(*earlier) > 0 && c.oneIn(4) {
		r = pick(c, *earlier...)
		if c.oneIn(4) {
			r.Units[c.anySKU()]++
		}
		return []request{r}
	}
	r.Ref = len(*earlier)
	for sku, most := range remaining {
		r.Units[sku] = c.random.Int64N(most + 1)
	}
	if r.Units.none() {
		r.Units[slices.Index(remaining[:], slices.Max(remaining[:]))]++
	}
	if c.oneIn(3) && (r.Verb == addShipment || r.Restock) {
		r.At = c.anyLocation()
	}
	*earlier = append(*earlier, r)
	if c.oneIn(3) {
		return []request{r, r}
	}
	return []request{r}
}

// chooseLate returns a payment and an edit, to be sent as an order's hold ends.
func (s *shelf) chooseLate(slot int, random *rand.Rand) []request {
	s.mu.Lock()
	defer s.mu.Unlock()
	c := chooser{s, random}
	return []request{c.payment(slot), c.amendment(slot)}
}
