package console_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp/kb"
)

const searchOrders = "Order ID, reference, payment, customer or SKU"

// openStockedShop has 10 mugs and 10 tees.
func openStockedShop(t testing.TB) *shop {
	t.Helper()
	s := openShop(t)
	s.put("/v1/stock/MUG", `{"on_hand": 10}`)
	s.put("/v1/stock/TEE", `{"on_hand": 10}`)
	return s
}

// placeOrder orders units at 12.50 euros each, and returns the order's ID.
func (s *shop) placeOrder(reference, customer, sku string, quantity int) string {
	s.t.Helper()
	return s.post("/v1/orders", fmt.Sprintf(`{"external_ref": %q, "customer_id": %q, "currency": "EUR",
		"lines": [{"sku": %q, "quantity": %d, "unit_price": 1250}]}`, reference, customer, sku, quantity)).field("id")
}

func TestOneBoxFindsAnOrderByAnythingKnownOfIt(t *testing.T) {
	t.Parallel()
	s := openStockedShop(t)
	first := s.placeOrder("cart-1", "ada", "MUG", 1)
	second := s.placeOrder("cart-2", "bo", "TEE", 1)
	s.placeOrder("100%25 & more", "MUG", "TEE", 1)
	s.post("/v1/orders/"+second+"/pay", `{"payment_ref": "pi_7"}`)

	p := s.browse("/console/orders")
	p.lists("100%25 & more", "cart-2", "cart-1")
	p.look("orders")
	for _, search := range []struct{ text, finds string }{
		{first, "cart-1"}, {second[:8] + "…", "cart-2"}, {first[:8], "cart-1"}, {"pi_7", "cart-2"}, {"ada", "cart-1"}, {"cart-2", "cart-2"}, {"100%25 & more", "100%25 & more"},
	} {
		p.fill(searchOrders, search.text)
		p.lists(search.finds)
	}
	for _, nothing := range []string{"..", "batch", strings.Repeat("x", 200)} {
		p.visit("/console/orders?q=" + nothing)
		p.see("No order matches")
	}

	p.press("/")
	await[bool](p, "focus the search", `() => document.activeElement.type === "search"`)
	p.fill(searchOrders, "MUG")
	p.press(kb.Enter)
	p.lists("100%25 & more")
	p.click("SKU")
	p.lists("cart-1")
	p.reload()
	p.lists("cart-1")
	p.holds(searchOrders, "MUG")
	p.click("cart-1")
	p.see("Timeline")
	p.back()
	p.isAt("/console/orders?q=MUG&by=sku")
	p.lists("cart-1")
}

func TestOrdersAreFilteredAndPaged(t *testing.T) {
	t.Parallel()
	s := openShop(t)
	s.put("/v1/stock/MUG", `{"on_hand": 100}`)
	s.post("/v1/orders/"+s.placeOrder("oldest", "ada", "MUG", 1)+"/pay", `{}`)
	for n := range 50 {
		s.placeOrder(fmt.Sprint("cart-", n), "bo", "MUG", 1)
	}

	p := s.browse("/console/orders")
	p.click("Next")
	p.lists("oldest")
	p.reload()
	p.lists("oldest")
	p.click("First page")
	p.see("cart-49")
	p.click("Paid")
	p.lists("oldest")
	p.choose("From", time.Now().AddDate(0, 0, 2).Format(time.DateOnly))
	p.see("No order matches")
	p.back()
	p.lists("oldest")
	p.choose("To", evaluate[string](p, `() => new Date().toLocaleDateString("sv")`))
	p.reload()
	p.lists("oldest")
}

func TestASearchThatStopsEarlySaysSoAndGoesOn(t *testing.T) {
	t.Parallel()
	s := openShop(t)
	s.put("/v1/stock/MUG", `{"on_hand": 5000}`)
	s.post("/v1/orders/"+s.placeOrder("oldest", "ada", "MUG", 1)+"/pay", `{}`)
	s.inBatches("/v1/orders/batch", "orders", 4000, func(n int) string {
		return fmt.Sprintf(`{"external_ref": "cart-%d", "customer_id": "bo", "lines": [{"sku": "MUG", "quantity": 1}]}`, n)
	})
	p := s.browse("/console/orders?q=MUG&status=paid")
	p.see("No match so far")
	p.click("Next")
	p.lists("oldest")
}

func TestAnOrderIsPlacedByHandOnce(t *testing.T) {
	t.Parallel()
	s := openStockedShop(t)
	p := s.browse("/console/orders")
	p.click("New order")
	p.fill("SKU", "MUGG")
	p.fill("Currency", "eur")
	p.click("Place order")
	p.objects("Unit price", "Enter a price")
	p.fill("Unit price", "12.505")
	p.click("Place order")
	p.objects("Unit price", "Write it like 12.00")
	p.fill("Unit price", "12.5")
	p.click("Place order")
	p.objects("Customer", "missing or blank")
	await[bool](p, "focus the field at fault", `() => document.activeElement.name === "customer_id"`)
	p.fill("Customer", "ada")
	p.fill("Hold for (minutes)", "99999")
	p.click("Place order")
	p.objects("Hold for (minutes)", "30 days")
	p.fill("Hold for (minutes)", "20")
	p.click("Place order")
	p.objects("SKU", "There is no item MUGG")
	p.fill("SKU", "MUG")
	p.fill("Quantity", "11")
	p.click("Place order")
	p.objects("SKU", "11 needed, 10 available")
	p.holds("Customer", "ada")
	p.look("new-order")

	p.fill("Quantity", "3")
	p.see("€37.50")
	p.doubleClick("Place order")
	p.see("Timeline", "€37.50", "its hold lapses in 20 min")
	s.get("/v1/stock/MUG").has(`"reserved":3`)
	s.get("/v1/orders").has(`"unit_price":1250`, `"currency":"EUR"`)
}

func TestAnOrderGoesThroughEveryStep(t *testing.T) {
	t.Parallel()
	s := openShop(t, onRedis(t)...)
	s.put("/v1/stock/MUG", `{"on_hand": 10}`)
	s.put("/v1/locations/store", `{"priority": 1}`)
	id := s.placeOrder("cart-1", "ada", "MUG", 2)
	p := s.browse("/console/orders/" + id)
	p.see("Stock held")
	if p.offers("Ship all") {
		t.Error("an unpaid order is offered for shipping")
	}
	p.look("order-created")

	p.click("Extend hold")
	p.fill("Minutes from now", "60")
	p.press(kb.Enter)
	p.see("its hold lapses in 60 min")
	p.click("Start payment")
	p.click("Start payment")
	p.see("Paying")
	p.click("Amend")
	p.fill("Quantity", "4")
	p.look("amend")
	p.click("Save")
	p.see("€50.00", "Amended")
	p.click("Mark as paid")
	p.fill("Payment reference", "pi_1")
	p.click("Mark as paid")

	p.click("Ship a parcel")
	p.fill("MUG", "5")
	p.click("Ship")
	p.objects("MUG", "has 4 of MUG left")
	p.fill("MUG", "1")
	p.choose("Ship from", "default")
	p.look("ship-parcel")
	p.click("Ship")
	p.see("Part shipped")
	if p.offers("Cancel order") {
		t.Error("an order that has begun to ship is offered for cancelling")
	}
	p.click("Set tracking")
	p.fill("Tracking of parcel-1", "ZX 12")
	p.click("Save")
	p.see("Tracking ZX 12")

	p.click("Take a return")
	p.fill("MUG", "1")
	p.click("Put them back in stock")
	p.choose("Restock at", "store")
	p.click("Record return")
	p.see("Restocked", "to store")
	p.look("order-paid")
	p.click("Ship all")
	p.click("Ship all")
	p.click("Complete")
	p.click("Complete")
	p.see("Completed")
	s.get("/v1/orders/"+id).has(`"status":"completed"`, `"payment_ref":"pi_1"`, `"tracking":"ZX 12"`)
	s.get("/v1/stock/MUG").has(`"sku":"MUG","on_hand":7,"reserved":0`)
}

func TestAPaidOrderIsCancelledOnlyOnPurpose(t *testing.T) {
	t.Parallel()
	s := openStockedShop(t)
	id := s.placeOrder("cart-1", "ada", "MUG", 2)
	s.post("/v1/orders/"+id+"/pay", `{}`)
	p := s.browse("/console/orders/" + id)
	p.click("Cancel order")
	p.see("orderd makes no refund")
	p.press(kb.Enter)
	p.fill("Reason", "asked by phone")
	p.press(kb.Enter)
	p.see("Cancelled", "asked by phone")
	s.get("/v1/stock/MUG").has(`"reserved":0`)
}

func TestALapsedOrderShowsItAndCanStillBePaid(t *testing.T) {
	t.Parallel()
	s := openStockedShop(t)
	id := s.post("/v1/orders", `{"customer_id": "ada", "hold_seconds": 2, "lines": [{"sku": "MUG", "quantity": 2}]}`).field("id")
	p := s.browse("/console/orders/" + id)
	p.see("Expired", "Hold lapsed")
	p.click("Mark as paid")
	p.see("the stock is taken again")
	p.click("Mark as paid")
	p.see("Ship all")
	s.get("/v1/stock/MUG").has(`"reserved":2`)
}
