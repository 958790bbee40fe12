package e2e_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/orderd/orderd/client"
	"github.com/orderd/orderd/domain"
)

func TestCarts(t *testing.T) {
	runStories(t, map[string]func(shop){
		"one reference serves every visit to the checkout": oneReferenceServesEveryVisit,
		"a refusal leaves held what was held":              aRefusalLeavesTheHold,
		"a payment is for the cart that was billed":        aPaymentIsForTheCartThatWasBilled,
		"charges are part of the total and the payload":    chargesArePartOfTheTotal,
		"a guest signs in":                                 aGuestSignsIn,
		"steps take an expected version":                   stepsTakeAnExpectedVersion,
		"events say what changed in an item":               eventsSayWhatChangedInAnItem,
	})
}

const cartPath = "/v1/holds/cart%2F1"

func (s shop) hold(units string, fields ...string) response {
	return s.put(cartPath, object(append(fields, `"customer_id": "ann"`, unitsField("lines", units))...))
}

func atVersion(version int64) string { return fmt.Sprintf(`"expected_version": %d`, version) }

func oneReferenceServesEveryVisit(s shop) {
	s.stock("A=5 B=5")
	s.remove(cartPath).want(204)
	o := s.placed(s.hold("A=1", `"hold_seconds": 1`, `"metadata": {"step": "address"}`))
	o.awaitExpiry()
	s.hold("A=2").want(200, `"status":"created"`, `"external_ref":"cart/1"`)
	s.hold("A=1 B=1").want(200)
	o.holds("A@default=1 B@default=1")
	s.remove(cartPath+"?expected_version=1").refused(409, "order_changed")
	s.remove(cartPath).want(204)
	s.has("A", "5/0/5")
	s.hold("A=1 B=1").want(200)
	o.take("start-payment")
	s.remove(cartPath).refused(409, "order_changed")
	o.take("pay")
	s.hold("A=1").refused(409, "order_paid")
	s.remove(cartPath).refused(409, "order_paid")
	o.history("created expired created amended expired created paying paid")
	s.get(o.path+"/events").want(200,
		`"edit":{"from":{"lines":[{"sku":"A","quantity":1}],"metadata":{"step":"address"},"hold_seconds":1},`+
			`"to":{"lines":[{"sku":"A","quantity":2}],"hold_seconds":900}}`)
}

func aRefusalLeavesTheHold(s shop) {
	s.stock("A=2")
	s.hold("A=1", atVersion(1)).refused(409, "order_changed")
	o := s.placed(s.hold("A=2"))
	s.hold("A=3").short("A", 1, 0)
	s.hold("A=1", atVersion(7)).refused(409, "order_changed")
	s.hold("A=1", `"external_ref": "other"`).invalid("external_ref")
	o.holds("A@default=2")

	s.remove(cartPath).want(204)
	s.set("A", textField("sale_starts_at", fromNow(time.Hour))).want(200)
	s.hold("A=1").refused(409, "not_on_sale")
	o.is("expired")
	o.take("cancel")
	s.hold("A=1").refused(409, "order_cancelled")
}

func aPaymentIsForTheCartThatWasBilled(s shop) {
	s.stock("A=9")
	o := s.placed(s.hold("A=1*400")).take("start-payment")
	s.hold("A=5*400").want(200, `"status":"paying"`)
	o.do("pay").refused(409, "order_changed", "expected_total")
	s.remove(fmt.Sprint(cartPath, "?expected_version=", o.read().Version)).want(204)
	s.hold("A=5*400").want(200)
	o.take("start-payment").do("pay").refused(409, "order_changed")
	s.hold("A=1*400").want(200)
	o.take("pay")

	o.do("pay", `"payment_ref": "late"`).want(200, `"payment_ref":"late"`)
	o.do("pay", `"payment_ref": "second"`).refused(409, "order_paid")
	s.get("/v1/orders?payment_ref=late").want(200, `"external_ref":"cart/1"`)
	o.history("created paying amended expired created paying amended paid payment_set")
}

func chargesArePartOfTheTotal(s shop) {
	const tax, coupon = `{"name": "tax", "amount": 80}`, `{"name": "coupon", "amount": -300}`
	charges := func(list ...string) string { return `"charges": [` + strings.Join(list, ",") + `]` }
	s.stock("A=9")
	s.order("A=1*200", charges(coupon)).invalid("at least 0")
	s.order("A=1*200", charges(slices.Repeat([]string{tax}, 21)...)).invalid("at most 20")
	s.order("A=1*200", charges(`{"name": "tax"}`)).invalid("amount")
	o := s.place("A=1*400", `"external_ref": "r"`, charges(tax, coupon))
	o.equal("the total", o.read().Total, "180")
	s.order("A=1*400", `"external_ref": "r"`, charges(coupon, tax)).want(201)
	s.order("A=1*400", `"external_ref": "r"`, charges(tax)).refused(422, "external_ref_reused")
	o.amend("A=1*100").invalid("at least 0")
	o.amend("", charges()).want(200, `"total":400`, `"charges":[]`)
}

func aGuestSignsIn(s shop) {
	s.stock("A=9")
	s.set("A", `"limit_per_customer": 2`).want(200)
	o := s.place("A=2", `"customer_id": "guest"`)
	earlier := s.place("A=1")
	o.amend("", `"customer_id": "ann"`).exceeds("limit_exceeded", "A", 2, 1)
	earlier.take("cancel")
	o.amend("", `"customer_id": "ann"`).want(200, `"customer_id":"ann"`)
	s.order("A=1").exceeds("limit_exceeded", "A", 1, 0)

	earlier.amend("", `"metadata": {"why": "signed in"}`).want(200, `"status":"cancelled"`, `"why":"signed in"`)
	earlier.amend("A=2", `"metadata": {}`).refused(409, "order_cancelled")
}

func stepsTakeAnExpectedVersion(s shop) {
	s.stock("A=9")
	o := s.place("A=3")
	o.do("extend", `"hold_seconds": 9000`, atVersion(2)).refused(409, "order_changed")
	o.do("cancel", atVersion(2)).refused(409, "order_changed")
	o.do("pay", atVersion(0)).invalid("expected_version")
	o.do("pay", atVersion(1)).want(200)
	o.do("pay", atVersion(1)).want(200)
	o.parcel("p", "A=1", atVersion(1)).refused(409, "order_changed")
	o.parcel("p", "A=1", atVersion(2)).want(200)
	o.equal("the repeat's mark", o.parcel("p", "A=1", atVersion(2)).want(200).replayed(), "true")
	o.do("cancel", `"allow_paid": true`).refused(409, "invalid_transition", "amend its lines")
	o.takeBack("r", "A=1", true, atVersion(2)).refused(409, "order_changed")
	o.do("ship", atVersion(2)).refused(409, "order_changed")
}

func eventsSayWhatChangedInAnItem(s shop) {
	s.stock("A=5 B=5")
	s.set("A", `"limit_per_customer": 2`, `"sale_ends_at": "2099-01-01T00:00:00Z"`, unitsField("components", "B=1")).want(200)
	s.set("A", `"limit_per_customer": 0`, `"sale_ends_at": ""`, `"components": []`, `"tracked": false`).want(200)
	asOf := instant()
	s.set("B", `"on_hand": 4`, textField("as_of", asOf)).want(200)
	s.get("/v1/events").want(200,
		`"terms":{"limit_per_customer":2,"components":[{"sku":"B","quantity":1}],"sale_ends_at":"2099-01-01T00:00:00Z"}`,
		`"terms":{"limit_per_customer":0,"tracked":false,"components":[],"sale_ends_at":""}`,
		`"as_of":"`+asOf[:len("2006-01-02T15:04:05")])
}

func (t tour) carts() {
	ctx, c := t.Context(), t.shop
	from(c.SetStock(ctx, client.StockRequest{SKU: "A", OnHand: new(int64(1))})).must(t)
	cart := client.HoldRequest{CustomerID: "ann", Lines: []client.Line{{SKU: "A", Quantity: 1}}, Charges: []client.Charge{{Name: "tip", Amount: 5}}}
	held := from(c.Hold(ctx, "cart/1", cart)).must(t)
	paying := from(c.StartPayment(ctx, held.ID, client.AtVersion(held.Version))).must(t)
	t.equal(client.CodeOf(c.Release(ctx, "cart/1")), domain.OrderChanged)
	t.succeeds(c.Release(ctx, "cart/1", client.AtVersion(paying.Version)))

	t.equal(from(c.Hold(ctx, "cart/1", cart)).must(t).Total, int64(5))
	from(c.Pay(ctx, held.ID, client.PayRequest{})).must(t)
	shipped := from(c.Ship(ctx, held.ID)).must(t)
	voided := from(c.VoidShipment(ctx, held.ID, client.VoidRequest{ExpectedVersion: shipped.Version})).must(t)
	t.equal(voided.Shipments[0].VoidedAt, voided.UpdatedAt)
	t.equal(client.CodeOf(c.EraseCustomer(ctx, "ann")), domain.OrdersOpen)
	t.succeeds(c.EraseCustomer(ctx, "bob"))
}
