package console_test

import "testing"

func TestStockIsListedByAvailabilityAndLocation(t *testing.T) {
	t.Parallel()
	s := openStockedShop(t)
	s.put("/v1/locations/store", `{}`)
	s.put("/v1/stock/CAP", `{"name": "Red cap", "on_hand": 3, "location": "store", "low_stock_at": 5}`)
	s.placeOrder("cart-1", "ada", "TEE", 10)
	p := s.browse("/console/stock")
	p.see("Red cap")
	p.look("stock")
	for tab, sku := range map[string]string{"Available": "MUG", "Low": "CAP", "All held": "TEE"} {
		p.click(tab)
		p.lists(sku)
	}
	p.click("Sold out")
	p.click("Clear them")
	p.lists("CAP", "MUG", "TEE")
	p.choose("Location", "store")
	p.lists("CAP")
	p.see("On hand there")

	p.click("Locations")
	p.click("Remove")
	p.see("Still listed there: CAP.")
}

func TestABundleAndItsPartsNameEachOther(t *testing.T) {
	t.Parallel()
	s := openStockedShop(t)
	s.put("/v1/stock/SET", `{"tracked": false, "components": [{"sku": "MUG", "quantity": 1}, {"sku": "TEE", "quantity": 4}]}`)
	p := s.browse("/console/stock/SET")
	p.figure("Available", "2")
	await[bool](p, "name the part that limits it", `() => [...document.querySelectorAll("tr")]
		.filter(row => row.innerText.includes("Limits it")).map(row => row.querySelector("a").innerText).join() === "TEE"`)
	p.look("bundle")
	p.click("TEE")
	p.see("Used in", "SET")
	p.click("Delete")
	p.see("Still a component of: SET.")
}

func TestBackordersAreListedUntilTheyAreReady(t *testing.T) {
	t.Parallel()
	s := openShop(t)
	s.put("/v1/stock/GRINDER", `{"on_hand": 0, "backorder_limit": 10}`)
	for _, reference := range []string{"early", "late"} {
		s.post("/v1/orders/"+s.placeOrder(reference, "ada", "GRINDER", 2)+"/pay", `{}`)
	}
	p := s.browse("/console/stock/GRINDER")
	p.figure("Backordered", "4")
	p.click("Backordered")
	p.lists("early", "late")

	s.put("/v1/stock/GRINDER", `{"on_hand": 3}`)
	p.visit("/console/orders?status=backordered")
	p.lists("late")
	p.see("1 backordered")
	p.click("Ready to ship")
	p.lists("early")
	p.click("early")
	p.see("Backorder filled")
}
