package e2e_test

import (
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"testing"

	"github.com/orderd/orderd/internal/testkit/testbed"
)

// TestEveryRoute covers what lies between HTTP and the use cases. The contract suite covers the rules.
func TestEveryRoute(t *testing.T) {
	t.Parallel()
	testbed.Together(t, slices.Collect(maps.Keys(backends)), func(t *testing.T, backend string) {
		api := serve(t, backends[backend](t)...).caller
		api.awaitReady()
		api.get("/docs").want(200, "openapi")
		for _, story := range []func(caller){anOrdersLife, aHoldThatLapses, stockWrites, awkwardSKUs, batches, pagesAndEvents} {
			story(api)
		}
	})
}

func orderBody(customer, sku string, quantity int, more string) string {
	return fmt.Sprintf(`{"customer_id": %q, "lines": [{"sku": %q, "quantity": %d}]%s}`, customer, sku, quantity, more)
}

func wantReplay(r response, replayed bool) {
	r.t.Helper()
	if r.replayed() != replayed {
		r.t.Fatalf("replayed is %t: %s", r.replayed(), r.text)
	}
}

func anOrdersLife(api caller) {
	api.put("/v1/stock/life", `{"on_hand": 5}`).want(200, `{"sku":"life","on_hand":5,"reserved":0,"available":5,"shortfall":0,"limit_per_customer":0,`)
	placed := api.keyed("k").post("/v1/orders", `{"customer_id": "c1", "external_ref": "r1", "currency": "EUR", "risk_level": 2, "metadata": {"<a>": "b"},
		"lines": [{"sku": "life", "quantity": 1, "unit_price": 250}, {"sku": " life", "quantity": 1}]}`).
		want(201, `"status":"created"`, `"total":250`, `"version":1`, `"risk_level":2`, `"metadata":{"<a>":"b"}`, `"expires_at"`)
	wantReplay(placed, false)
	path := placed.header.Get("Location")
	api.get(path).want(200, placed.text)

	rearranged := `{"lines":[{"quantity":1,"sku":"life"},{"unit_price":250,"quantity":1,"sku":"life"}],"currency":"EUR","external_ref":"r1","customer_id":"c1"}`
	wantReplay(api.keyed(`"k"`).post("/v1/orders", rearranged).want(201, placed.text), true)
	api.keyed(`"k"`).post("/v1/orders", orderBody("c1", "life", 1, "")).refused(422, "idempotency_key_reused", `"order":{`)
	api.post("/v1/orders", orderBody("c1", "life", 1, `, "external_ref": "r1"`)).refused(422, "external_ref_reused")
	api.keyed("k2").post("/v1/orders", orderBody("c1", "life", 4, "")).refused(409, "insufficient_stock", `[{"sku":"life","requested":4,"available":3}]`)
	api.keyed("k2").post("/v1/orders", orderBody("c1", "LIFE", 1, "")).refused(422, "unknown_sku", `["LIFE"]`)

	api.post(path+"/ship", "").refused(409, "invalid_transition", `"status":"created"`)
	api.post(path+"/start-payment", "").want(200, `"status":"paying"`)
	api.post(path+"/extend", `{"hold_seconds": 5000}`).want(200, `"version":3`)
	for _, replayed := range []bool{false, true} {
		paid := api.keyed("k").post(path+"/pay", `{"payment_ref": "p1"}`).want(200, `"payment_ref":"p1"`, `"paid_at"`, `"version":4`)
		wantReplay(paid, replayed)
		if paid.field("expires_at") != "" {
			api.t.Fatalf("a paid order expires: %s", paid.text)
		}
	}
	api.post(path+"/pay", `{"payment_ref": "p2"}`).refused(409, "order_paid")
	api.post(path+"/cancel", "").refused(409, "order_paid")
	api.post(path+"/ship", "{}").want(200, `"status":"shipped"`)
	api.post(path+"/complete", "").want(200, `"status":"completed"`)
	api.get("/v1/stock/life").want(200, `"on_hand":3,"reserved":0`)
}

func aHoldThatLapses(api caller) {
	api.put("/v1/stock/lapse", `{"on_hand": 1}`).want(200)
	body := orderBody("c2", "lapse", 1, `, "external_ref": "r2", "hold_seconds": 1`)
	path := api.post("/v1/orders", body).want(201).header.Get("Location")
	testbed.Until(api.t, "the hold is released", func() bool { return strings.Contains(api.get("/v1/stock/lapse").text, `"reserved":0`) })
	api.post("/v1/orders", body).refused(409, "order_expired")
	api.post(path+"/pay", `{"reacquire": true}`).want(200, `"status":"paid"`)
	api.post(path+"/cancel", `{"allow_paid": true, "reason": "refunded"}`).want(200, `"status":"cancelled"`)
	api.post("/v1/orders", body).refused(409, "order_cancelled")
}

func stockWrites(api caller) {
	const path = "/v1/stock/limited"
	api.put(path, `{"on_hand": 10, "limit_per_customer": 2}`).want(200)
	api.put(path, `{"on_hand": 1, "expected_on_hand": 9}`).refused(409, "stock_changed", `"item":{"sku":"limited","on_hand":10`)
	for _, replayed := range []bool{false, true} {
		wantReplay(api.keyed("k").post(path+"/adjustments", `{"delta": -2, "reason": "damaged"}`).want(200, `"on_hand":8`), replayed)
	}
	order := api.keyed("l1").post("/v1/orders", orderBody("c3", "limited", 1, "")).want(201).header.Get("Location")
	api.keyed("l2").post("/v1/orders", orderBody("c3", "limited", 2, "")).refused(409, "limit_exceeded", `"requested":2,"remaining":1`)
	api.send(http.MethodDelete, path, "").refused(409, "stock_reserved")
	api.post(order+"/cancel", "").want(200)
	for _, replayed := range []bool{false, true} {
		wantReplay(api.keyed("k").send(http.MethodDelete, path, "").want(204), replayed)
	}
	api.get(path).refused(404, "not_found")
}

func awkwardSKUs(api caller) {
	for i, sku := range []string{"Tee / Blue #2", "/", "//", "a/../b", "..", "100%", "%2F", "a+b&c?d", "batch", "x/adjustments", "杯子", "{a}'\\"} {
		path := "/v1/stock/" + strings.ReplaceAll(url.PathEscape(sku), ".", "%2E")
		api.put(path, `{"on_hand": 0}`).want(200)
		api.keyed("k").post(path+"/adjustments", fmt.Sprintf(`{"delta": %d}`, i+1)).want(200)
		if got := api.get(path).want(200, fmt.Sprintf(`"on_hand":%d,`, i+1)).field("sku"); got != sku {
			api.t.Errorf("%q came back as %q", sku, got)
		}
	}
}

func batches(api caller) {
	api.post("/v1/stock/batch", `{"items": [{"sku": "b", "on_hand": 1}, {"sku": "b", "on_hand": 2}, {"sku": "b", "onhand": 3}, {"sku": "b"}]}`).
		want(200, `"outcome":"created"`, `"outcome":"changed"`, `"status":422`, `"outcome":"unchanged","item":{"sku":"b","on_hand":2`)
	entry := func(key string) string { return orderBody("c4", "b", 1, `, "idempotency_key": "`+key+`"`) }
	var answer struct {
		Results []struct {
			Status   int
			Replayed bool
		}
	}
	entries := []string{entry("b1"), `{"lines": 7}`, entry("b1"), orderBody("c4", "b", 1, ""), entry("b2"), entry("b3"), entry(`\ud83d`)}
	api.post("/v1/orders/batch", `{"orders": [`+strings.Join(entries, ",")+`]}`).want(200).into(&answer)
	if got, want := fmt.Sprint(answer.Results), "[{201 false} {422 false} {201 true} {400 false} {201 false} {409 false} {400 false}]"; got != want {
		api.t.Fatalf("got %s, want %s", got, want)
	}
	wantReplay(api.keyed("b2").post("/v1/orders", orderBody("c4", "b", 1, "")).want(201), true)
}

// listed follows a list to its end, or to its first empty page, and returns one field of each entry.
func listed(api caller, path, field string) (values []string, cursor string) {
	for {
		var page struct {
			Items      []map[string]any
			NextCursor string `json:"next_cursor"`
		}
		api.get(path + "&cursor=" + cursor).want(200).into(&page)
		for _, entry := range page.Items {
			values = append(values, fmt.Sprint(entry[field]))
		}
		if cursor = page.NextCursor; cursor == "" || len(page.Items) == 0 {
			return values, cursor
		}
	}
}

func pagesAndEvents(api caller) {
	for query, want := range map[string]string{
		"": "[c4 c4 c3 c2 c1]", "&customer_id=c4": "[c4 c4]", "&external_ref=r1": "[c1]", "&status=cancelled": "[c3 c2]", "&external_ref=r1&status=paid": "[]",
	} {
		if got, _ := listed(api, "/v1/orders?limit=1"+query, "customer_id"); fmt.Sprint(got) != want {
			api.t.Errorf("orders%s: got %v, want %s", query, got, want)
		}
	}
	if skus, _ := listed(api, "/v1/stock?limit=4", "sku"); len(skus) != 15 || !slices.IsSorted(skus) {
		api.t.Errorf("the SKUs are %q", skus)
	}

	types, cursor := listed(api, "/v1/events?limit=7", "type")
	const first = "[stock.set order.created order.paying order.extended order.paid order.shipped order.completed stock.set order.created order.expired order.paid order.cancelled]"
	if fmt.Sprint(types[:12]) != first {
		api.t.Errorf("the events are %v", types)
	}
	for _, last := range []int{1, 9, len(types) - 1, len(types), 1_000_000} {
		var newest struct{ Items []struct{ Type string } }
		api.get(fmt.Sprintf("/v1/events?last=%d", last)).want(200, cursor).into(&newest)
		want := types[max(len(types)-last, 0):]
		if len(newest.Items) != len(want) || newest.Items[0].Type != want[0] {
			api.t.Errorf("the last %d events are %v, want %v", last, newest.Items, want)
		}
	}
	api.get("/v1/events?last=1&cursor="+cursor).refused(422, "invalid_request", "last and cursor")
	api.get("/v1/events?last=0").refused(422, "invalid_request", "last must be")
	waited := make(chan response)
	go func() { waited <- api.get("/v1/events?wait=30&cursor=" + cursor) }()
	api.keyed("k").post("/v1/stock/life/adjustments", `{"delta": 4, "reason": "found"}`).want(200)
	(<-waited).want(200, `"type":"stock.adjusted"`, `"reason":"found","stock":[{"sku":"life","on_hand_delta":4,"reserved_delta":0,"location":"default"}]`)
}
