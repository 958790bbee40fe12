package release_test

import (
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"time"
)

// bulkOrders follow the few that the filters look for, so that those are indexed last, and many commits after the first.
const bulkOrders = 4000

// A past is what a shop did on an earlier release, and what its programs remember of it.
type past struct {
	ids     map[string]string // of the orders, by reference
	keyed   []request         // each left a receipt
	reads   map[string]object // by path, some with a cursor
	bulkDay string            // a time after the named orders, and before the rest
}

func makePast(c client) *past {
	p := &past{ids: map[string]string{}, reads: map[string]object{}}
	keyed := func(r request) object {
		p.keyed = append(p.keyed, r)
		return c.do(r).body
	}
	place := func(ref, sku string, quantity int, steps ...string) {
		const order = `{"external_ref": %q, "customer_id": "ann", "hold_seconds": 3600, "currency": "EUR", "metadata": {"note": "茶"},
			"lines": [{"sku": %q, "quantity": %d, "unit_price": 250}]}`
		p.ids[ref] = keyed(post("/v1/orders", "place-"+ref, fmt.Sprintf(order, ref, sku, quantity))).text("id")
		for _, step := range steps {
			body := map[string]string{"pay": `{"payment_ref": "pay-` + ref + `"}`}[step]
			keyed(post(p.order(ref)+"/"+step, step+"-"+ref, body))
		}
	}
	keyed(request{http.MethodPut, "/v1/stock/rare", "count", `{"on_hand": 20, "limit_per_customer": 9}`})
	c.do(put("/v1/stock/bulk", `{"on_hand": 1000000}`))
	place("shipped", "rare", 4, "pay", "ship")
	place("paid", "rare", 3, "pay")
	place("cart", "rare", 2)
	c.do(post(p.order("cart")+"/start-payment", "", ""))
	keyed(post("/v1/stock/rare/adjustments", "breakage", `{"delta": -1, "reason": "dropped"}`))

	time.Sleep(50 * time.Millisecond) // This leaves room for the difference between the store's clock and this one.
	p.bulkDay = url.QueryEscape(time.Now().UTC().Format(time.RFC3339Nano))
	time.Sleep(50 * time.Millisecond)
	placeBulk(c)

	for _, path := range []string{"/v1/events?limit=4", "/v1/orders?limit=2", "/v1/orders?customer_id=ann&limit=1", "/v1/stock?limit=1"} {
		next := path + "&cursor=" + url.QueryEscape(c.get(path).text("next_cursor"))
		p.reads[next] = object{"items": c.get(next)["items"]}
	}
	for _, path := range []string{p.order("shipped"), p.order("paid"), p.order("cart"), "/v1/stock/rare"} {
		p.reads[path] = c.get(path)
	}
	return p
}

func placeBulk(c client) {
	const perBatch = 500
	for first := 0; first < bulkOrders; first += perBatch {
		var orders []string
		for i := range perBatch {
			const order = `{"external_ref": "bulk-%d", "customer_id": "bob", "hold_seconds": 86400, "lines": [{"sku": "bulk", "quantity": 1}]}`
			orders = append(orders, fmt.Sprintf(order, first+i))
		}
		batch := post("/v1/orders/batch", "", `{"orders": [`+strings.Join(orders, ",")+`]}`)
		// Entries that a busy machine turned away are sent again, and the rest replay.
		for try := 0; try < 10 && strings.Contains(column(c.do(batch).body.list("results"), "status"), "503"); try++ {
			time.Sleep(100 * time.Millisecond)
		}
	}
}

func (p *past) order(ref string) string { return "/v1/orders/" + p.ids[ref] }

// expectRemembered repeats the reads, with their cursors, and the writes, with their keys.
func (p *past) expectRemembered(c client) {
	c.t.Helper()
	for _, r := range p.keyed {
		if !c.do(r).replayed {
			c.t.Errorf("%s with the key %s was not replayed", r.path, r.key)
		}
	}
	// Only their receipts can refuse these for their keys.
	for _, other := range []request{
		post("/v1/orders", "place-paid", `{"external_ref": "other", "customer_id": "cy", "lines": [{"sku": "bulk", "quantity": 1}]}`),
		post(p.order("paid")+"/pay", "pay-paid", `{"payment_ref": "other"}`),
	} {
		if code := c.send(other).body.text("code"); code != "idempotency_key_reused" {
			c.t.Errorf("another request under the key %s gave %q", other.key, code)
		}
	}
	for path, before := range p.reads {
		if now := c.get(path); !covers(now, before) {
			c.t.Errorf("%s gives\n%v\nand gave\n%v", path, now, before)
		}
	}
}

// expectFound holds while the indexes are being filled too, when a list may have short pages.
func (p *past) expectFound(c client) {
	c.t.Helper()
	soon := url.QueryEscape(time.Now().UTC().Add(2 * time.Hour).Format(time.RFC3339))
	for _, q := range []struct{ path, field, want string }{
		{"/v1/orders?sku=rare", "external_ref", "cart paid shipped"},
		{"/v1/orders?status=paid", "external_ref", "paid"},
		{"/v1/orders?payment_ref=pay-shipped", "external_ref", "shipped"},
		{"/v1/orders?created_before=" + p.bulkDay, "external_ref", "cart paid shipped"},
		{"/v1/orders?expires_before=" + soon, "external_ref", "cart"},
		{"/v1/orders?sku=rare&created_from=" + p.bulkDay, "external_ref", ""},
		{"/v1/stock?prefix=ra", "sku", "rare"},
		{p.order("shipped") + "/events?", "type", "order.created order.paid order.shipped"},
		{"/v1/stock/rare/movements?", "on_hand", "15 16 20"},
	} {
		if got := column(c.all(q.path), q.field); got != q.want {
			c.t.Errorf("%s finds %.200q, want %q", q.path, got, q.want)
		}
	}
}

// expectIndexed asks for single pages, which only an index can fill with the oldest orders.
func (p *past) expectIndexed(c client) {
	c.t.Helper()
	if got := column(c.get("/v1/orders?sku=rare").list("items"), "external_ref"); got != "cart paid shipped" {
		c.t.Errorf("the first page by SKU has %q", got)
	}
	if got := len(c.all("/v1/orders?sku=bulk")); got != bulkOrders {
		c.t.Errorf("%d of %d orders are found by their SKU", got, bulkOrders)
	}
}

// carryOn does to the old orders what release 1 could not. The customer is at their limit until the return.
func (p *past) carryOn(c client) {
	c.t.Helper()
	larger := post(p.order("cart")+"/amend", "", `{"expected_version": 2, "lines": [{"sku": "rare", "quantity": 3}]}`)
	if code := c.send(larger).body.text("code"); code != "limit_exceeded" {
		c.t.Errorf("an edit past the limit gave %q", code)
	}
	c.do(post(p.order("shipped")+"/returns", "", `{"ref": "r1", "restock": true, "lines": [{"sku": "rare", "quantity": 1}]}`))
	c.do(larger)
	c.do(post(p.order("paid")+"/shipments", "", `{"ref": "s1", "lines": [{"sku": "rare", "quantity": 2}]}`))
	if item := c.get("/v1/stock/rare"); item.number("on_hand") != 14 || item.number("reserved") != 4 {
		c.t.Errorf("after a return, an edit and a parcel the item is %v", item)
	}
}
