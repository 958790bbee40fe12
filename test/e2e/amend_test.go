package e2e_test

import (
	"fmt"
	"strings"
	"sync"
	"testing"
)

func TestAmendingAnOrder(t *testing.T) {
	runStories(t, map[string]func(shop){
		"it keeps its ID, payment, deadline and units": func(s shop) {
			s.stock("LAST=1 B=5")
			placed := s.order("LAST=1*100")
			o := s.placed(placed)
			amended := o.amend("LAST=1*100 B=1*50 B=1*50", `"reason": "upsell"`).want(200, `"total":200`, `"version":2`)
			s.equal("the ID", amended.field("id"), placed.field("id"))
			s.equal("the deadline", amended.field("expires_at"), placed.field("expires_at"))
			o.holds("LAST@default=1 B@default=2")
			o.take("start-payment").amend("LAST=1 B=3").want(200, `"status":"paying"`)
			o.do("pay", `"payment_ref": "p1"`, `"expected_total": 0`).want(200)
			o.amend("LAST=1").want(200, `"status":"paid"`, `"payment_ref":"p1"`)
			o.history("created amended paying amended paid amended")
			s.get(o.path+"/events").want(200, `"reason":"upsell","stock":[{"sku":"B","on_hand_delta":0,"reserved_delta":2,`)
		},
		"lowering a quantity releases units, and raising it holds them": func(s shop) {
			s.stock("A=5")
			o := s.place("A=3")
			o.amend("A=1").want(200)
			s.has("A", "5/1/4")
			o.amend("A=5").want(200)
			s.has("A", "5/5/0")
			o.take("cancel")
			s.has("A", "5/0/5")
		},
		"only added units are checked, and a refusal changes nothing": func(s shop) {
			s.stock("A=5 B=2")
			o := s.place("A=4 B=1")
			s.set("A", `"on_hand": 0`, textField("sale_ends_at", instant())).want(200)
			o.amend("A=3 B=2").want(200)
			before := s.get(o.path).text
			o.amend("A=1 B=4").short("B", 2, 0)
			o.amend("A=4 B=1").refused(409, "not_on_sale", `"skus":["A"]`)
			o.amend("A=1 C=1").refused(422, "unknown_sku", `"unknown_skus":["C"]`)
			s.get(o.path).want(200, before)
		},
		"added units are counted net by component": func(s shop) {
			s.stock("HALL=2")
			s.set("STALLS", `"on_hand": 9`, unitsField("components", "HALL=1")).want(200)
			s.set("CIRCLE", `"on_hand": 9`, unitsField("components", "HALL=1")).want(200)
			s.set("HALL", `"limit_per_customer": 2`).want(200)
			o := s.place("STALLS=2")
			o.amend("CIRCLE=2").want(200)
			s.has("HALL", "2/2/0")
			s.has("STALLS", "9/0/0")
		},
		"backordered units go first, and then the last allocation": func(s shop) {
			s.open("north", "south")
			s.stock("A@north=2 A@south=2")
			s.set("A", `"backorder_limit": 5`).want(200)
			o := s.place("A=6")
			o.holds("A@north=4(2 backordered) A@south=2")
			o.amend("A=5").want(200)
			o.holds("A@north=3(1 backordered) A@south=2")
			o.amend("A=3").want(200)
			o.holds("A@north=2 A@south=1")
		},
		"an order gives back to a limit no more than it counted": func(s shop) {
			s.stock("A=99")
			early := s.place("A=5")
			s.set("A", `"limit_per_customer": 2`).want(200)
			s.place("A=1")
			early.amend("A=6").want(200)
			early.amend("A=1").want(200)
			s.order("A=2").exceeds("limit_exceeded", "A", 2, 1)
		},
		"editing up and down does not get round a limit": func(s shop) {
			s.set("A", `"on_hand": 99`, `"limit_per_customer": 3`).want(200)
			s.stock("B=9")
			o := s.place("A=2")
			for range 3 {
				o.amend("A=3").want(200)
				o.amend("B=1").want(200)
			}
			s.place("A=2")
			o.amend("A=1 A=1").exceeds("limit_exceeded", "A", 2, 1)
			o.take("cancel")
			s.order("A=2").exceeds("limit_exceeded", "A", 2, 1)
		},
		"an order of which a line was dropped completes": func(s shop) {
			s.stock("A=5 B=5")
			o := s.paid("A=2 B=1")
			o.parcel("p1", "A=2").want(200)
			o.amend("A=1 B=1").refused(409, "invalid_transition")
			o.amend("B=1").refused(409, "invalid_transition")
			o.amend("A=2").want(200, `"status":"shipped"`, `"allocations":[]`)
			o.take("complete").history("created paid partly_shipped:p1 amended shipped completed")
			s.has("B", "5/0/5")
		},
		"versions": func(s shop) {
			s.stock("A=9 B=9")
			o := s.place("A=1 B=1")
			o.do("amend", unitsField("lines", "A=2")).invalid("expected_version")
			o.do("amend", `"expected_version": null`, unitsField("lines", "A=2")).invalid("expected_version")
			o.amendAt(1, "", `"lines": []`).invalid("lines")
			o.amendAt(1, "", `"lines": null`).invalid("lines")
			o.amendAt(1, "A=2 B=1").want(200, `"version":2`)
			o.amendAt(1, "B=1 A=2").want(200, `"version":2`)
			o.amendAt(1, "A=3").refused(409, "order_changed", `"version":2`)
			o.take("pay", "ship", "complete")
			o.amendAt(99, "A=2 B=1").want(200, `"status":"completed"`)
			o.amendAt(2, "A=3 B=1").refused(409, "order_changed")
			o.amend("A=3 B=1").refused(409, "invalid_transition")
		},
		"a key makes an edit safe to repeat after another": func(s shop) {
			s.stock("A=9")
			o := s.place("A=1")
			keyed := shopOrder{shop{s.keyed("edit-1")}, o.path}
			wantReplay(keyed.amendAt(1, "A=2").want(200), false)
			o.amend("A=3").want(200)
			wantReplay(keyed.amendAt(1, "A=2").want(200, `"quantity":3`), true)
			keyed.amendAt(3, "A=4").refused(422, "idempotency_key_reused")
		},
		"the request that placed the order still replays": func(s shop) {
			s.stock("A=9")
			for _, more := range []string{"", ", " + named("r1")} {
				api := s.keyed(unique("key"))
				s.placed(api.post("/v1/orders", orderBody("ann", "A", 1, more))).amend("A=2", locationsField("default")).want(200)
				wantReplay(api.post("/v1/orders", orderBody("ann", "A", 1, more)).want(201, `"quantity":2`), true)
				api.post("/v1/orders", orderBody("ann", "A", 2, more)).refused(422, "idempotency_key_reused")
			}
			wantReplay(s.order("A=1", named("r1")).want(201), true)
		},
		"an edit that races the payment never leaves the old cart paid for": func(s shop) {
			s.stock("A=999")
			o := s.place("A=1*100")
			o.amend("A=2*100").want(200)
			o.do("pay", `"expected_total": 100`).refused(409, "order_changed", `"total":200`)
			o.do("pay", `"expected_total": 0`).refused(409, "order_changed")
			o.do("pay", `"expected_total": 200`).want(200)
			o.amend("A=3*100").want(200)
			o.do("pay", `"expected_total": 200`).want(200) // The notice comes again, and pays nothing.
			for range 20 {
				o := s.place("A=1*100")
				var edit response
				var racing sync.WaitGroup
				racing.Go(func() { edit = o.amendAt(1, "A=2*100") })
				payment := o.do("pay", `"expected_total": 100`)
				racing.Wait()
				if payment.status == 200 {
					edit.refused(409, "order_changed", `"status":"paid"`, `"total":100`)
				} else {
					edit.want(200)
					payment.refused(409, "order_changed")
				}
			}
		},
		"an edit that comes after the expiry holds nothing, and the new cart is not paid for": func(s shop) {
			s.stock("A=9")
			o := s.lapsed("A=1*100")
			o.amendAt(1, "A=2*100").refused(409, "order_expired")
			o.amend("A=1*100").refused(409, "order_expired")
			o.do("pay", `"reacquire": true`, `"expected_total": 200`).refused(409, "order_changed")
			s.has("A", "9/0/9")
		},
		"an ended order answers as it does to a step": func(s shop) {
			s.stock("A=9")
			for code, o := range map[string]shopOrder{"order_expired": s.lapsed("A=1"), "order_cancelled": s.place("A=1").take("cancel")} {
				o.amend("A=2").refused(409, code, `"order":`)
				o.parcel("p1", "A=1").refused(409, code)
				o.takeBack("r1", "A=1", true).refused(409, code)
			}
			shopOrder{s, "/v1/orders/" + strings.Repeat("0", 32)}.amendAt(1, "A=1").refused(404, "not_found")
		},
		"an order draws on at most 500 SKUs": func(s shop) {
			var entries, units []string
			for i := range 500 {
				entries, units = append(entries, fmt.Sprintf(`{"sku": "S%d", "on_hand": 9}`, i)), append(units, fmt.Sprintf("S%d=1", i))
			}
			s.post("/v1/stock/batch", `{"items": [`+strings.Join(entries, ",")+`]}`).want(200)
			s.bundle("SET", "S0=1 S1=1")
			tooMany := "SET=1 " + strings.Join(units[2:], " ")
			s.order(tooMany).invalid("500")
			o := s.paid("SET=1 " + strings.Join(units[3:], " "))
			o.amend(tooMany).invalid("500")
			o.take("ship")
		},
	})
}
