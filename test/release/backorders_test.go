package release_test

import (
	"fmt"
	"testing"

	"github.com/orderd/orderd/internal/testkit/testbed"
)

// The first order's goods have arrived, which release 2 does not note. Many other orders lie between it and the next.
func TestBackordersThatRelease2StoredAreFilledOldestFirst(t *testing.T) {
	t.Parallel()
	stored, restored := onEmbedded(t), onEmbedded(t)
	old := testbed.Release2.Orderd(t, stored.flags...)
	c := client{t: t, url: old.URL}
	c.do(put("/v1/stock/bulk", `{"on_hand": 1000000}`))
	c.do(put("/v1/stock/desk", `{"on_hand": 0, "backorder_limit": 9}`))
	c.do(put("/v1/locations/north", `{}`))
	place := func(ref string) string {
		const order = `{"external_ref": %q, "customer_id": "ann", "hold_seconds": 3600, "lines": [{"sku": "desk", "quantity": 2}]}`
		return "/v1/orders/" + c.do(post("/v1/orders", "", fmt.Sprintf(order, ref))).body.text("id")
	}
	first := place("first")
	placeBulk(c)
	second, unpaid := place("second"), place("unpaid")
	c.do(post(second+"/pay", "", ""))
	c.do(post(first+"/pay", "", ""))
	c.do(put("/v1/stock/desk", `{"on_hand": 3, "location": "north"}`))
	stop(t, old)
	today.succeed(t, runner(testbed.Release2.Run).succeed(t, "", "dump", stored.flags...), "restore", restored.flags...)

	for _, b := range []backend{stored, restored} {
		instance := testbed.Orderd(t, b.flags...)
		c = client{t: t, url: instance.URL}
		testbed.Until(t, "the backorders are filled", func() bool { return c.get(second).number("version") == 3 })
		desk := c.get("/v1/stock/desk")
		got := fmt.Sprint(
			desk.number("backordered"), desk.number("unpaid"), c.get("/v1/stock/bulk").number("unpaid"), " ",
			column(c.all("/v1/orders?backordered=true"), "external_ref"), " ", c.send(post(second+"/ship", "", "")).body.text("code"))
		if want := fmt.Sprint("3 2 ", bulkOrders, " unpaid second insufficient_stock"); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
		c.do(post(first+"/ship", "", ""))
		c.do(post(unpaid+"/cancel", "", ""))
		stop(t, instance)
		today.succeed(t, "", "audit", b.flags...)
	}
}
