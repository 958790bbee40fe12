package faults_test

import (
	"strings"
	"testing"
)

func orderEvent(name string, version int, stock ...delta) event {
	return event{Type: "order." + name, OrderID: "o", OrderVersion: version, At: epoch, Stock: stock}
}

// plainBooks have an order that expired.
func plainBooks() books {
	expiry := orderEvent("expired", 2, delta{"a", home, 0, -5})
	expiry.At = epoch.Add(shortHold)
	return books{
		Items:  []item{{counts: counts{8, 0}, SKU: "a", Levels: []level{{counts{8, 0}, home}}}},
		Orders: []order{{orderState: orderState{"expired", 2}, ID: "o", Lines: []line{{SKU: "a", Quantity: 5}}}},
		Events: []event{
			{Type: "stock.set", Stock: []delta{{"a", home, 8, 0}}},
			orderEvent("created", 1, delta{"a", home, 0, 5}),
			expiry,
		},
	}
}

// The places in the feed of spreadBooks.
const (
	stocked = iota
	transferred
	ordered
	amended
	_
	parcelSent
	parcelReturned
)

// spreadBooks have an order for 3 units of a, raised to 4 with a backorder, and for the bundle c.
// One unit of a has shipped and come back.
func spreadBooks() books {
	oneUnit := []line{{SKU: "a", Quantity: 1}}
	return books{
		Items: []item{
			{counts: counts{6, 5}, SKU: "a", BackorderLimit: 1, Levels: []level{
				{counts{2, 2}, home}, {counts{1, 0}, storeroom}, {counts{3, 3}, west},
			}},
			{counts: counts{1, 1}, SKU: "c", Levels: []level{{counts{1, 1}, home}}},
		},
		Orders: []order{{
			orderState: orderState{"paid", 5}, ID: "o",
			Lines:       []line{{SKU: "a", Quantity: 4}, {SKU: "c", Quantity: 1}},
			Allocations: []allocation{{hold{west, 3, 1}, "a"}, {hold{home, 2, 0}, "a"}, {hold{home, 1, 0}, "c"}},
			Shipments:   []notice{{Ref: "p", Lines: oneUnit}},
			Returns:     []notice{{Ref: "r", Lines: oneUnit, Restock: true}},
		}},
		Events: []event{
			{Type: "stock.set", Stock: []delta{{"a", home, 2, 0}, {"a", storeroom, 4, 0}, {"c", home, 1, 0}}},
			{Type: "stock.transferred", Stock: []delta{{"a", storeroom, -3, 0}, {"a", west, 3, 0}}},
			orderEvent("created", 1, delta{"a", west, 0, 3}, delta{"a", home, 0, 2}, delta{"c", home, 0, 1}),
			orderEvent("amended", 2, delta{"a", west, 0, 1}),
			orderEvent("paid", 3),
			orderEvent("partly_shipped", 4, delta{"a", west, -1, -1}),
			orderEvent("returned", 5, delta{"a", west, 1, 0}),
		},
	}
}

// A flaw spoils sound books in one way, and must draw the complaint.
type flaw struct {
	name, complaint string
	spoil           func(b *books, o *order)
}

func expectComplaints(t *testing.T, sound func() books, flaws []flaw) {
	if err := sound().balance(); err != nil {
		t.Fatalf("sound books fail: %v", err)
	}
	for _, f := range flaws {
		b := sound()
		f.spoil(&b, &b.Orders[0])
		if err := b.balance(); err == nil || !strings.Contains(err.Error(), f.complaint) {
			t.Errorf("%s: got %v, want the complaint %q", f.name, err, f.complaint)
		}
	}
}

func TestTheCheckerRejectsBadBooks(t *testing.T) {
	expectComplaints(t, plainBooks, []flaw{
		{"a duplicate", "made two orders", func(b *books, o *order) { b.Orders = append(b.Orders, *o) }},
		{"an open order that holds nothing", "owes [5 0 0]", func(_ *books, o *order) { o.Status = "paid" }},
		{"an oversell", "holds units where there are none", func(b *books, _ *order) {
			b.Events[0].Stock = []delta{{"a", home, 4, 0}, {"a", west, 4, 0}}
		}},
		{"a backorder with no limit set", "oversells", func(b *books, _ *order) { b.Events[0].Stock[0].OnHand = 4 }},
		{"a count with no event", "events add up to", func(b *books, _ *order) { b.Items[0].Levels[0].OnHand++ }},
		{"a lost item", "1 SKUs, and 0 are listed", func(b *books, _ *order) { b.Items = nil }},
		{"events out of order", "from version 0 to 2", func(b *books, _ *order) {
			b.Events[1], b.Events[2] = b.Events[2], b.Events[1]
		}},
		{"a hold cut short", "expired early", func(b *books, _ *order) { b.Events[2].At = epoch }},
		{"a status with no event", "its events leave it", func(_ *books, o *order) { o.Status = "cancelled" }},
		{"a lost order", "1 orders, and 0 are listed", func(b *books, _ *order) { b.Orders = nil }},
	})
}

func TestTheCheckerRejectsBadBooksOfOrdersThatChange(t *testing.T) {
	expectComplaints(t, spreadBooks, []flaw{
		{"an edit that held nothing", "holds [5 0 1], and owes [6 0 1]", func(_ *books, o *order) { o.Lines[0].Quantity++ }},
		{"an edit that released nothing", "and owes [4 0 1]", func(_ *books, o *order) { o.Lines[0].Quantity-- }},
		{"a bundle without its component", "holds [3 0 1]", func(_ *books, o *order) { o.Allocations[1].Quantity = 0 }},
		{"a cancelled order that holds on", "and owes [0 0 0]", func(_ *books, o *order) { o.Status = "cancelled" }},
		{"a parcel shipped twice", "has a parcel twice", func(_ *books, o *order) {
			o.Shipments = append(o.Shipments, o.Shipments[0])
		}},
		{"a return taken twice", "has a parcel twice", func(_ *books, o *order) { o.Returns = append(o.Returns, o.Returns[0]) }},
		{"a shipment of too much", "shipped more than was ordered", func(_ *books, o *order) {
			o.Shipments[0].Lines = []line{{SKU: "a", Quantity: 5}}
		}},
		{"a return of too much", "took back more than had shipped", func(_ *books, o *order) {
			o.Returns[0].Lines = []line{{SKU: "a", Quantity: 2}}
		}},
		{"an order shipped with units left", "is shipped, with", func(_ *books, o *order) { o.Status = "shipped" }},
		{"an order that can never complete", "is paid, with [0 0 0] left", func(_ *books, o *order) {
			o.Lines = o.Shipments[0].Lines
		}},
		{"a parcel taken from stock twice", "its events sent out [2 0 0]", func(b *books, _ *order) {
			b.Events[parcelSent].Stock[0].OnHand = -2
		}},
		{"a return not restocked", "its events put back [0 0 0]", func(b *books, _ *order) {
			b.Events[parcelReturned].Stock = nil
		}},
		{"a return restocked unasked", "restocked [0 0 0]", func(_ *books, o *order) { o.Returns[0].Restock = false }},
	})
}

func TestTheCheckerRejectsBadBooksOfLocations(t *testing.T) {
	withdrawAfter := func(last int, from location) func(*books, *order) {
		return func(b *books, _ *order) {
			b.Events[last+1] = event{Type: "stock.transferred", Stock: []delta{{"a", from, -1, 0}, {"a", storeroom, 1, 0}}}
		}
	}
	expectComplaints(t, spreadBooks, []flaw{
		{"a hold put on one location alone", "holds units where there are none", func(b *books, _ *order) {
			b.Events[ordered].Stock[1].At = west
		}},
		{"a backorder where nothing is sold", "holds units where there are none", func(b *books, _ *order) {
			b.Events[amended].Stock = []delta{{"a", storeroom, 0, 2}}
		}},
		{"a backorder beyond the limit", "oversells", func(b *books, _ *order) { b.Events[amended].Stock[0].Reserved++ }},
		{"an allocation at the wrong location", "has 2 reserved at default, and its orders hold 5", func(_ *books, o *order) {
			o.Allocations[0].At = home
		}},
		{"a return booked at the wrong location", "events add up to", func(b *books, _ *order) {
			b.Events[parcelReturned].Stock[0].At = home
		}},
		{"an item apart from its levels", "levels add up to", func(b *books, _ *order) { b.Items[0].OnHand++ }},
		{"a hold released where it was not", "takes a level below 0", func(b *books, _ *order) {
			b.Events[parcelSent].Stock[0].At = storeroom
		}},
		{"half a transfer", "gains or loses units", func(b *books, _ *order) { b.Events[transferred].Stock[0].OnHand = 0 }},
		{"a transfer of reserved units", "transfers reserved units", withdrawAfter(ordered, west)},
		{"a transfer that takes owed units off sale", "oversells", func(b *books, o *order) {
			b.Events[amended+1] = event{Type: "stock.adjusted", Stock: []delta{{"a", west, -1, 0}, {"a", home, 1, 0}}}
			withdrawAfter(amended+1, home)(b, o)
		}},
		{"a transfer of units that were never stocked", "takes a level below 0", func(b *books, _ *order) {
			b.Events[stocked].Stock = b.Events[stocked].Stock[2:]
		}},
	})
}

// West holds backorders, and a free unit that is owed to the order whose unit is missing at home.
func TestTheCheckerAcceptsMakingUpForMissingUnits(t *testing.T) {
	for kind, change := range map[string][2]levels{
		"stock.transferred": {{home: {0, 1}, west: {3, 5}}, {home: {1, 1}, west: {2, 5}}},
		"order.amended":     {{home: {1, 2}, west: {1, 1}}, {home: {1, 0}, west: {1, 2}}},
	} {
		before, after := modelItem{levels: change[0], backorderLimit: 4}, modelItem{levels: change[1], backorderLimit: 4}
		if breach := breachOf(event{Type: kind}, before, after); breach != "" {
			t.Errorf("%s %s", kind, breach)
		}
	}
}

func TestTheCheckerRejectsAFeedWithAGapOrARepeat(t *testing.T) {
	b := plainBooks()
	match := func(places ...int) error {
		var seen []sighting
		for _, i := range places {
			seen = append(seen, sighting{event: b.Events[i]})
		}
		return b.matchFollower(seen)
	}
	if err := match(0, 1, 2); err != nil {
		t.Errorf("the whole feed fails: %v", err)
	}
	for _, places := range [][]int{{0, 2}, {0, 1}, {0, 1, 1}, {0, 1, 2, 2}, {1, 0, 2}} {
		if match(places...) == nil {
			t.Errorf("the events %v pass", places)
		}
	}
}
