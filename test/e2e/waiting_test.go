package e2e_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/orderd/orderd/internal/testkit/testbed"
)

const willWait = `"wait_seconds": 3600`

func forCustomer(id string) string { return textField("customer_id", id) }

// line opens a line for a SKU that has no units.
func (s shop) line(sku string, fields ...string) {
	s.t.Helper()
	s.set(sku, append(fields, `"on_hand": 0`, `"waiting_limit": 50`)...).want(200)
}

func (s shop) join(customer, units string, fields ...string) shopOrder {
	s.t.Helper()
	return s.placed(s.order(units, append(fields, willWait, forCustomer(customer))...).want(201, `"status":"waiting"`, `"allocations":[]`))
}

func (o shopOrder) becomes(status string) {
	o.t.Helper()
	testbed.Until(o.t, "the order is "+status, func() bool { return o.read().Status == status })
}

// ahead returns -1 for an order that shows no place.
func (o shopOrder) ahead() int {
	o.t.Helper()
	shown := struct{ Ahead int }{-1}
	o.get(o.path).want(200).into(&shown)
	return shown.Ahead
}

func TestWaitingForStock(t *testing.T) {
	runStories(t, map[string]func(shop){
		"a unit that lapses goes to the next in line, unasked": func(s shop) {
			s.line("A")
			first, second := s.join("ann", "A=1", `"hold_seconds": 1`), s.join("bob", "A=1")
			s.equal("the places", []int{first.ahead(), second.ahead()}, "[0 1]")
			s.get("/v1/stock/A").want(200, `"waiting":2`, `"waiting_limit":50`, `"availability":"sold_out"`)
			token := first.get(first.path).field("token")
			s.stock("A=1")
			second.becomes("created")
			first.history("waiting created expired")
			first.get(first.path).want(200, `"token":"`+token+`"`)
			s.equal("the length of a token, and the place of an admitted order", []int{len(token), second.ahead()}, "[26 -1]")
			s.get("/v1/stock/A").want(200, `"waiting":0`, `"unpaid":1`, `"availability":"held"`)
		},
		"who may wait, and who is refused": func(s shop) {
			s.set("A", `"on_hand": 1`, `"waiting_limit": 3`, `"limit_per_customer": 2`).want(200)
			s.stock("B=0")
			s.order("A=1", willWait).want(201, `"status":"created"`)
			s.order("B=1", willWait).short("B", 1, 0)
			s.order("A=2", willWait).exceeds("limit_exceeded", "A", 2, 1)
			s.join("bob", "A=1 A=1")
			s.order("A=1", willWait, forCustomer("bob")).exceeds("limit_exceeded", "A", 1, 0)
			s.order("A=2", willWait, forCustomer("cat")).refused(409, "line_full")
			s.order("A=1 B=1", willWait).invalid("wait_seconds", "one SKU")
			s.order("A=101", willWait).invalid("wait_seconds", "100")
			s.order("A=1", willWait, locationsField("default")).invalid("wait_seconds")
			s.order("A=1", `"wait_seconds": 0`).invalid("wait_seconds")
			s.order("A=1", `"wait_seconds": 7776001`).invalid("wait_seconds")
			s.remove("/v1/stock/A").refused(409, "stock_reserved")
		},
		"a waiting order can be cancelled, released and annotated, and nothing else": func(s shop) {
			s.line("A")
			o, released := s.join("ann", "A=1", named("r1")), s.join("bob", "A=1", named("r2"))
			for _, answer := range []response{
				o.do("start-payment"), o.do("extend", `"hold_seconds": 5`), o.do("pay"), o.do("ship"), o.do("complete"),
				o.amend("A=2"), o.parcel("p", "A=1"), o.takeBack("r", "A=1", true), s.order("A=1", named("r1")),
				s.put("/v1/holds/r1", object(forCustomer("ann"), unitsField("lines", "A=1"))),
			} {
				answer.refused(409, "order_waiting", `"order":{`)
			}
			deadline := o.get(o.path).field("expires_at")
			wantReplay(s.order("A=1", named("r1"), `"wait_seconds": 5`).want(201, deadline), true)
			o.amend("", `"metadata": {"note": "hello"}`).want(200, `"status":"waiting"`, deadline)
			o.take("cancel").history("waiting amended cancelled")
			s.remove("/v1/holds/r2").want(204)
			released.do("pay", `"reacquire": true`).refused(409, "order_expired")
			s.remove("/v1/stock/A").want(204)
		},
		"a wait ends by its deadline, or with the sale": func(s shop) {
			s.line("A")
			brief, patient := s.place("A=1", `"wait_seconds": 1`), s.join("bob", "A=1")
			s.equal("the orders whose holds lapse", everything[shownOrder](s, "/v1/orders?expires_before="+fromNow(48*time.Hour), 9, true), "[]")
			brief.becomes("expired")
			s.set("A", textField("sale_ends_at", fromNow(time.Second))).want(200)
			patient.becomes("expired")
			s.order("A=1", willWait).refused(409, "not_on_sale")
		},
		"a draw shows no place before it starts, and is served when it does": func(s shop) {
			s.set("A", `"on_hand": 2`, `"waiting_limit": 9`, textField("sale_starts_at", fromNow(time.Hour))).want(200, `"availability":"upcoming"`)
			var entries []shopOrder
			for i := range 5 {
				entries = append(entries, s.join(fmt.Sprint(i), "A=1"))
				s.equal("the place before the start", entries[i].ahead(), "-1")
			}
			s.set("A", textField("sale_starts_at", fromNow(time.Second))).want(200)
			testbed.Until(s.t, "two are admitted", func() bool { return s.item("A").Reserved == 2 })
			var places []int
			for _, o := range append(entries, s.join("late", "A=1")) {
				places = append(places, o.ahead())
			}
			slices.Sort(places[:len(entries)])
			s.equal("the places", places, "[-1 -1 0 1 2 3]")
		},
		"a late payment takes nothing from those who wait for the next sale": func(s shop) {
			s.set("A", `"on_hand": 1`, `"waiting_limit": 9`).want(200)
			late := s.lapsed("A=1")
			s.set("A", textField("sale_starts_at", fromNow(time.Hour))).want(200)
			entry := s.join("bob", "A=1")
			late.do("pay", `"reacquire": true`).refused(409, "not_on_sale")
			entry.take("cancel")
			late.do("pay", `"reacquire": true`).want(200)
		},
	})
}

func TestBackordersAreServedInOrder(t *testing.T) {
	runStories(t, map[string]func(shop){
		"the goods go to the first pre-order, wherever they arrive": func(s shop) {
			s.open("north", "returns")
			s.stopSelling("returns")
			s.set("A", `"on_hand": 0`, `"backorder_limit": 9`).want(200, `"availability":"backorder"`)
			first, second := s.paid("A=2", named("first")), s.paid("A=2", named("second"))
			s.set("A", `"backorder_limit": 0`).want(200, `"backordered":4`)
			s.stock("A@returns=9")
			first.do("ship").short("A", 2, 0)
			s.stock("A@north=3")
			testbed.Until(s.t, "the backorders are filled", func() bool { return second.read().Version == 3 })
			second.do("ship").short("A", 2, 1)
			s.equal("the backorders", s.references("backordered=true"), "[second]")
			s.equal("the orders in the north", s.references("location=north&order=oldest"), "[first second]")
			first.take("ship").history("created paid backorder_filled shipped")
			second.holds("A@default=1(1 backordered) A@north=1")
			second.parcel("p", "A=2", atLocation("returns")).want(200)
			second.history("created paid partly_filled shipped:p")
		},
		"a voided shipment is backordered again, with its date": func(s shop) {
			s.set("A", `"on_hand": 0`, `"backorder_limit": 9`).want(200)
			first, second := s.paid("A=1"), s.paid("A=1")
			first.parcel("p", "A=1", atLocation("default")).want(200)
			first.do("void-shipment", `"expected_version": 3`, `"ref": "p"`).want(200)
			s.stock("A=1")
			second.do("ship").short("A", 1, 0)
			first.holds("A@default=1")
		},
	})
}

func (s shop) references(query string) (refs []string) {
	s.t.Helper()
	for _, o := range everything[shownOrder](s, "/v1/orders?"+query, 1, false) {
		refs = append(refs, o.ExternalRef)
	}
	return refs
}

func TestAvailability(t *testing.T) {
	runStories(t, map[string]func(shop){
		"each word, and the list of those that have it": func(s shop) {
			s.open("north")
			s.stock("available=9 low=2 held=1 sold_out=0 backorder=0 upcoming=1 ended=1 available@north=0")
			s.set("low", `"low_stock_at": 2`, `"name": "Nearly gone"`).want(200, `"name":"Nearly gone"`)
			s.set("low", textField("name", strings.Repeat("é", 128))).invalid("name", "255")
			s.place("held=1")
			s.set("backorder", `"backorder_limit": 1`).want(200)
			s.set("upcoming", textField("sale_starts_at", fromNow(time.Hour))).want(200, `"available":1,`)
			s.set("ended", textField("sale_ends_at", instant())).want(200)
			for _, word := range strings.Fields("available low held sold_out backorder upcoming ended") {
				found := everything[shownItem](s, "/v1/stock?availability="+word, 1, false)
				s.equal("how many are "+word, len(found), "1")
				s.equal("the item that is "+word, found[0].SKU, word)
			}
			s.equal("the items in the north", len(everything[shownItem](s, "/v1/stock?location=north", 9, false)), "1")
			s.bundle("SET", "available=1 held=1")
			s.get("/v1/stock/SET").want(200, `"availability":"held"`)
			s.get("/v1/stock?availability=plenty").invalid("availability")
		},
		"an alert follows a change by any cause, and can be waited for": func(s shop) {
			s.open("north")
			s.set("A", `"on_hand": 5`, `"low_stock_at": 2`, atLocation("north")).want(200)
			cursor := s.get("/v1/events?cursor=latest").field("next_cursor")
			next := func(alert ...string) {
				s.t.Helper()
				const query = "/v1/events?limit=1&wait=30&type=stock.low&type=stock.sold_out&type=stock.in_stock&cursor="
				cursor = s.get(query+cursor).want(200, append(alert, `"sku":"A"`, `"stock":[]`)...).field("next_cursor")
			}
			s.place("A=5").take("cancel")
			s.paid("A=3")
			next(`"type":"stock.low"`, `"was":"in_stock"`)
			s.stopSelling("north")
			next(`"type":"stock.sold_out"`, `"was":"low"`)
			s.stock("A@default=9")
			next(`"type":"stock.in_stock"`, `"was":"sold_out"`)
			s.set("A", `"low_stock_at": 99`).want(200)
			s.get("/v1/events?type=stock.low&cursor="+cursor).want(200, `"items":[]`)
			s.get("/v1/events?type=stock.*&cursor="+cursor).want(200, `"terms":{"low_stock_at":99}`)
			s.get("/v1/events?type=stock.gone").invalid("type")
		},
	})
}
