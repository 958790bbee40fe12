package e2e_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/orderd/orderd/internal/testkit/testbed"
)

func TestMoreAboutAnItem(t *testing.T) {
	runStories(t, map[string]func(shop){
		"a field that is left out or null stays, and an empty one is cleared": func(s shop) {
			s.stock("PART=1")
			const terms = `"backorder_limit":3,"tracked":false,"components":[{"sku":"PART","quantity":2}],` +
				`"sale_starts_at":"2020-01-01T00:00:00Z","sale_ends_at":"2999-01-01T00:00:00Z"`
			s.post("/v1/stock/batch", `{"items": [{"sku": "A", `+terms+`}]}`).want(200, terms)
			s.set("A", `"on_hand": 1`).want(200, terms)
			s.set("A", `"backorder_limit": null, "tracked": null, "components": null, "sale_starts_at": null, "sale_ends_at": null`).want(200, terms)
			s.set("A", `"backorder_limit": 0, "tracked": true, "components": [], "sale_starts_at": "", "sale_ends_at": ""`).
				want(200, `"backorder_limit":0,"tracked":true,"components":[],"levels"`)
			s.set("A", `"sale_starts_at": "2030-01-01T01:00:00+01:00"`).want(200, `"2030-01-01T00:00:00Z"`)
			s.set("A", `"sale_starts_at": "tomorrow"`).invalid("sale_starts_at", "RFC 3339")
			s.set("A", `"backorder_limit": -1`).invalid("backorder_limit")
		},
		"a backorder limit of 0 allows none": func(s shop) {
			s.set("A", `"on_hand": 1`, `"backorder_limit": 0`).want(200)
			s.order("A=2").short("A", 2, 1)
		},
		"a stock feed leaves the pre-order allowance alone": func(s shop) {
			s.set("A", `"on_hand": 1`, `"backorder_limit": 4`).want(200)
			s.place("A=3").holds("A@default=3(2 backordered)")
			s.post("/v1/stock/batch", `{"items": [{"sku": "A", "on_hand": 0}]}`).want(200, `"backorder_limit":4`, `"shortfall":3`)
			s.order("A=2").short("A", 2, 1)
			s.stock("A=10")
			s.has("A", "10/3/11")
		},
		"an allowance counts once, not once for each location": func(s shop) {
			s.open("north", "south", "west")
			s.stock("A@north=1 A@south=1 A@west=1")
			s.set("A", `"backorder_limit": 2`, `"limit_per_customer": 4`).want(200)
			s.has("A", "3/0/5")
			s.place("A=4").holds("A@north=2(1 backordered) A@south=1 A@west=1")
			s.order("A=1").exceeds("limit_exceeded", "A", 1, 0)
			s.order("A=2", `"customer_id": "bob"`).short("A", 2, 1)
		},
		"a safety margin is taken off once, not once for each location": func(s shop) {
			s.open("north", "south", "west", "margin")
			s.stopSelling("margin")
			s.stock("A@north=5 A@south=5 A@west=5")
			s.transfer("A", "north", "margin", 2).want(200)
			s.order("A=14").short("A", 14, 13)
			s.place("A=13")
		},
		"backorders are held at the first selling level, or else at default": func(s shop) {
			s.open("bare", "store", "south", "north")
			s.stopSelling("store")
			s.stock("A@store=0 A@north=0 A@south=0 B@store=5")
			s.set("A", `"backorder_limit": 1`).want(200)
			s.set("B", `"backorder_limit": 1`).want(200)
			s.place("A=1 B=1").holds("A@south=1(1 backordered) B@default=1(1 backordered)")
		},
		"an untracked item never limits an order": func(s shop) {
			s.open("north", "south")
			s.set("FEE", `"tracked": false`).want(200, `"available":1000000000000`)
			s.set("CARD", `"tracked": false`, `"on_hand": 2`, atLocation("south")).want(200)
			s.set("B", `"tracked": true`).invalid("on_hand")
			s.stock("A@north=1 A@south=5 B@north=5 B@south=5")
			o := s.paid("A=2 B=1 FEE=1000 CARD=5")
			o.holds("A@south=2 B@south=1 FEE@default=1000 CARD@south=5")
			s.place("B=1 CARD=1", locationsField("north")).holds("B@north=1 CARD@south=1")
			s.get("/v1/stock/CARD").want(200, `"on_hand":2,"reserved":6,"available":1000000000000,"shortfall":0`)
			o.parcel("p1", "CARD=1", atLocation("north")).want(200)
			o.take("ship").takeBack("r1", "CARD=3", true).want(200)
			s.hasLevels("CARD", "south=2/1")
		},
		"a bundle's stock and its parts' never drift apart": func(s shop) {
			s.stock("CUP=5 PLATE=7")
			s.bundle("SET", "CUP=1 PLATE=2")
			s.has("SET", "0/0/3")
			o := s.paid("SET=2")
			o.holds("SET@default=2 CUP@default=2 PLATE@default=4")
			s.place("PLATE=2")
			s.has("SET", "0/2/0")
			o.parcel("p1", "PLATE=1").exceeds("quantity_exceeded", "PLATE", 1, 0)
			o.parcel("p1", "SET=1").want(200)
			o.lastShipped("SET@default=1")
			s.has("PLATE", "5/4/1")
			o.takeBack("r1", "SET=1", true).want(200)
			s.has("PLATE", "7/4/3")
			s.adjust("PLATE", 10).want(200)
			s.get("/v1/stock?prefix=SE").want(200, `"reserved":1,"available":4,`)
		},
		"ticket tiers share a hall": func(s shop) {
			s.stock("HALL=5")
			s.set("EARLY", `"on_hand": 2`, unitsField("components", "HALL=1")).want(200, `"available":2,`)
			s.set("LATE", `"on_hand": 9`, unitsField("components", "HALL=1")).want(200, `"available":5,`)
			s.order("EARLY=3").short("EARLY", 3, 2)
			s.order("EARLY=2 LATE=3 HALL=1").short("HALL", 6, 5)
			s.place("LATE=4")
			s.has("EARLY", "2/0/1")
		},
		"a component's limit and sale window apply, and a refusal names it": func(s shop) {
			s.set("HALL", `"on_hand": 99`, `"limit_per_customer": 4`).want(200)
			s.bundle("PAIR", "HALL=2")
			s.bundle("SINGLE", "HALL=1")
			s.order("PAIR=2 SINGLE=1").exceeds("limit_exceeded", "HALL", 5, 4)
			s.paid("PAIR=2").take("ship").takeBack("r1", "PAIR=1", false).want(200)
			s.order("SINGLE=3").exceeds("limit_exceeded", "HALL", 3, 2)
			s.set("HALL", textField("sale_starts_at", fromNow(time.Hour))).want(200)
			s.order("SINGLE=1").refused(409, "not_on_sale", `"skus":["HALL"]`)
		},
		"components exist, are few, and do not nest": func(s shop) {
			s.stock("A=1 B=1")
			s.bundle("SET", "A=1")
			s.set("B", unitsField("components", "absent=1")).refused(422, "unknown_sku", `"unknown_skus":["absent"]`)
			s.set("B", unitsField("components", "SET=1")).invalid("SET")
			s.set("A", unitsField("components", "B=1")).invalid("component")
			s.set("B", unitsField("components", "B=1")).invalid("itself")
			s.set("B", unitsField("components", "A=0")).invalid("components[0].quantity")
			var parts []string
			for i := range 21 {
				parts = append(parts, fmt.Sprintf("P%d=1", i))
			}
			s.stock(strings.Join(parts, " "))
			s.set("B", unitsField("components", strings.Join(parts, " "))).invalid("20")
			s.set("B", unitsField("components", strings.Join(parts[1:], " "))).want(200)
			s.remove("/v1/stock/A").refused(409, "stock_reserved")
			s.remove("/v1/stock/SET").want(204)
			s.remove("/v1/stock/A").want(204)
		},
		"one batch makes a bundle and its parts": func(s shop) {
			s.post("/v1/stock/batch", `{"items": [{"sku": "A", "on_hand": 6}, {"sku": "SET", "tracked": false, `+
				unitsField("components", "A=2")+`}, {"sku": "SET", "limit_per_customer": 1}]}`).want(200, `"outcome":"changed"`)
			s.has("SET", "0/0/3")
		},
		"an order remembers its components": func(s shop) {
			s.stock("OLD=9 NEW=9")
			s.bundle("SET", "OLD=2")
			kept, dropped := s.paid("SET=1"), s.place("SET=1")
			s.bundle("SET", "NEW=1")
			dropped.take("cancel")
			kept.amend("SET=3").want(200)
			kept.holds("SET@default=3 OLD@default=6")
			kept.take("ship").takeBack("r1", "SET=1", true).want(200)
			s.has("OLD", "5/0/5")
			s.has("NEW", "9/0/9")
		},
		"outside its sale window nothing is added, and all else goes on": func(s shop) {
			s.set("A", `"on_hand": 9`, `"limit_per_customer": 5`, textField("sale_starts_at", fromNow(time.Hour))).want(200)
			s.order("A=1 B=1").refused(422, "unknown_sku")
			s.order("A=99").refused(409, "not_on_sale", `"skus":["A"]`)
			s.set("A", textField("sale_starts_at", instant())).want(200)
			kept, dropped := s.place("A=3", named("r1")), s.place("A=1")
			s.set("A", textField("sale_ends_at", instant())).want(200)
			s.order("A=1").refused(409, "not_on_sale")
			wantReplay(s.order("A=3", named("r1")).want(201), true)
			kept.do("extend", `"hold_seconds": 9999`).want(200)
			kept.amend("A=2").want(200)
			kept.take("pay", "ship").is("shipped")
			dropped.take("cancel")
			s.has("A", "7/0/7")
		},
	})
}

// countedAt sends an earlier count of the SKU A.
func (s shop) countedAt(onHand int, asOf string, fields ...string) response {
	return s.set("A", append(fields, fmt.Sprintf(`"on_hand": %d`, onHand), textField("as_of", asOf))...)
}

func TestACountThatWasTakenEarlier(t *testing.T) {
	runStories(t, map[string]func(shop){
		"a nightly file does not undo the evening's shipments": func(s shop) {
			s.stock("A=10")
			counted := instant()
			s.paid("A=4").take("ship")
			entry := object(`"sku": "A", "on_hand": 10`, textField("as_of", counted))
			s.post("/v1/stock/batch", `{"items": [`+entry+`]}`).want(200, `"outcome":"unchanged"`)
			s.has("A", "6/0/6")
		},
		"all that moved there since is applied, and nothing else": func(s shop) {
			s.open("north", "south")
			s.stock("A@north=50 A@south=50")
			o := s.paid("A=9")
			o.parcel("before", "A=1").want(200)
			counted := instant()
			o.parcel("after", "A=4").want(200)
			o.parcel("elsewhere", "A=1", atLocation("south")).want(200)
			o.takeBack("r1", "A=2", true, atLocation("north")).want(200)
			o.takeBack("r2", "A=1", false).want(200)
			s.adjust("A", -8, atLocation("north")).want(200)
			s.transfer("A", "south", "north", 16).want(200)
			s.countedAt(100, counted, atLocation("north")).want(200)
			s.hasLevels("A", "north=106/3 south=33/0")
		},
		"a shipment counts in full, and the count stops at 0": func(s shop) {
			s.stock("A=5")
			o := s.paid("A=5")
			s.stock("A=2")
			counted := instant()
			o.take("ship")
			s.countedAt(8, counted).want(200, `"on_hand":3,`)
			s.countedAt(4, counted).want(200, `"on_hand":0,`)
		},
		"a later count stands, and one of the same time replaces": func(s shop) {
			s.stock("A=10")
			earlier := instant()
			s.stock("A=10") // It changes nothing, and is dated all the same.
			first, second := instant(), instant()
			s.countedAt(42, earlier).want(200, `"on_hand":10,`)
			s.countedAt(9, first).want(200, `"on_hand":9,`)
			s.countedAt(9, second).want(200)
			s.countedAt(5, first).want(200, `"on_hand":9,`)
			s.countedAt(8, second).want(200, `"on_hand":8,`)
			s.stock("A=7")
			s.countedAt(1, second, `"limit_per_customer": 2`).want(200, `"on_hand":7,`, `"limit_per_customer":2`)
		},
		"a level that a transfer made is counted too": func(s shop) {
			s.open("north")
			s.stock("A=10")
			counted := instant()
			s.transfer("A", "default", "north", 3).want(200)
			s.countedAt(1, counted, atLocation("north")).want(200)
			s.countedAt(9, counted, atLocation("default")).want(200)
			s.hasLevels("A", "default=6/0 north=4/0")
		},
		"its time is in the last 7 days": func(s shop) {
			const week = 7 * 24 * time.Hour
			s.countedAt(1, fromNow(time.Hour)).invalid("as_of")
			s.countedAt(1, fromNow(-week-time.Hour)).invalid("as_of")
			s.countedAt(1, "").invalid("as_of")
			s.countedAt(1, "last night").invalid("as_of")
			s.countedAt(1, fromNow(-week+time.Hour)).want(200)
			s.set("A", textField("as_of", instant())).invalid("on_hand")
		},
	})
}

func TestACountFromBeforeTheEventsKeptIsRefused(t *testing.T) {
	t.Parallel()
	s := shop{serve(t, "--backend", "memory", "--retain", "1s").caller}
	counted := instant()
	s.stock("A=5")
	s.adjust("A", -1).want(200)
	testbed.Until(t, "the events are trimmed", func() bool { return len(everything[shownEvent](s, "/v1/events", 9, false)) == 0 })
	s.countedAt(5, counted).invalid("as_of")
	s.countedAt(3, instant()).want(200, `"on_hand":3,`)
}
