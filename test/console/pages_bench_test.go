package console_test

import (
	"flag"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/testkit/testbed"
)

var shopOrders = flag.Int("orders", 1_000_000, "how many orders BenchmarkPages places, over a tenth as many SKUs")

// BenchmarkPages times each page of a large shop on the default store, from the start
// of a full page load until the page shows its content and nothing is still loading.
func BenchmarkPages(b *testing.B) {
	s := &shop{t: b, OrderdServer: testbed.Orderd(b)}
	began := time.Now()
	order := s.fillLargeShop(*shopOrders)
	fmt.Printf("placed %d orders in %v\n", *shopOrders, time.Since(began).Round(time.Second))
	for _, view := range []struct{ name, path, shows string }{
		{"overview", "/console", "Orders of the last day"},
		{"orders", "/console/orders", "Next"},
		{"orders_by_status", "/console/orders?status=paid", "Next"},
		{"search_reference", "/console/orders?q=cart-7", "Matched by"},
		{"search_customer", "/console/orders?q=customer-7", "Matched by"},
		{"search_sku", "/console/orders?q=HOT", "Matched by"},
		{"search_sku_and_status", "/console/orders?q=HOT&status=paid", "Matched by"},
		{"order", "/console/orders/" + order, "Timeline"},
		{"stock", "/console/stock", "Next"},
		{"search_stock", "/console/stock?q=sku-0000", "Next"},
		{"item", "/console/stock/SKU-000007", "Over its last"},
		{"hot_item", "/console/stock/HOT", "Orders not shown"},
		{"locations", "/console/locations", "Priority"},
		{"files", "/console/files", "Export"},
		{"events", "/console/events", "cart-"},
		{"webhooks", "/console/webhooks", "No webhooks yet"},
	} {
		b.Run(view.name, func(b *testing.B) {
			p := (&shop{t: b, OrderdServer: s.OrderdServer}).browse(view.path)
			var total, worst float64
			for b.Loop() {
				p.visit(view.path)
				ms := evaluate[float64](p, untilUsable, view.shows)
				total, worst = total+ms, max(worst, ms)
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(total/float64(b.N), "ms/load")
			b.ReportMetric(worst, "worst-ms")
		})
	}
}

const untilUsable = `async text => {
	const frame = () => new Promise(requestAnimationFrame)
	while (!document.body.textContent.includes(text) || document.querySelector(".loading")) await frame()
	if (document.querySelector(".failed")) throw new Error(document.body.innerText)
	await frame()
	return performance.now()
}`

// fillLargeShop places orders that hold their units for a month, and returns the ID of one.
// Every other order has the SKU HOT too, and the oldest thousand are paid.
func (s *shop) fillLargeShop(orders int) (id string) {
	skus := orders / 10
	s.put("/v1/stock/HOT", `{"on_hand": 1000000000}`)
	s.inBatches("/v1/stock/batch", "items", skus, func(n int) string {
		return fmt.Sprintf(`{"sku": "SKU-%06d", "on_hand": 1000}`, n)
	})
	s.inBatches("/v1/orders/batch", "orders", orders, func(n int) string {
		lines := fmt.Sprintf(`{"sku": "SKU-%06d", "quantity": 1, "unit_price": 1250}`, n%skus)
		if n%2 == 0 {
			lines += `, {"sku": "HOT", "quantity": 1, "unit_price": 300}`
		}
		return fmt.Sprintf(`{"external_ref": "cart-%d", "customer_id": "customer-%d", "currency": "EUR",
			"hold_seconds": 2592000, "lines": [%s]}`, n, n%skus, lines)
	})
	for n := range min(orders, 1000) {
		var found struct{ Items []struct{ ID string } }
		s.get(fmt.Sprint("/v1/orders?external_ref=cart-", n)).into(&found)
		id = found.Items[0].ID
		s.post("/v1/orders/"+id+"/pay", `{}`)
	}
	return id
}

// inBatches sends so many entries to a batch route, and fails the test if one is refused.
func (s *shop) inBatches(path, list string, count int, entry func(n int) string) {
	s.t.Helper()
	for first := 0; first < count; first += domain.MaxBatch {
		entries := make([]string, min(domain.MaxBatch, count-first))
		for i := range entries {
			entries[i] = entry(first + i)
		}
		answer := s.post(path, fmt.Sprintf(`{%q: [%s]}`, list, strings.Join(entries, ",")))
		if _, refusal, refused := strings.Cut(answer.text, `"error":`); refused {
			s.t.Fatalf("%s refused an entry: %.300s", path, refusal)
		}
	}
}
