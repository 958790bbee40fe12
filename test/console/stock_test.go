package console_test

import (
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"testing"
)

func TestStockIsSearchedAndAdded(t *testing.T) {
	t.Parallel()
	s := openStockedShop(t)
	p := s.browse("/console/stock")
	p.lists("MUG", "TEE")
	p.fill("The start of a SKU", "t")
	p.lists("TEE")
	p.reload()
	p.lists("TEE")
	s.put("/v1/stock/mug-lid", `{"on_hand": 1}`)
	p.fill("The start of a SKU", "mug")
	p.lists("MUG", "mug-lid")
	s.call(http.MethodDelete, "/v1/stock/mug-lid", "")
	p.fill("The start of a SKU", "CAP")
	p.see("No SKU begins so")

	p.click("New item")
	p.click("Add item")
	p.objects("SKU", "Enter a name")
	p.fill("SKU", "MUG")
	p.fill("Units on hand", "3")
	p.click("Add item")
	p.objects("SKU", "exists already")
	s.get("/v1/stock/MUG").has(`"on_hand":10`)
	p.fill("SKU", "CAP")
	p.click("Add item")
	p.isAt("/console/stock/CAP")
	p.figure("Available", "3")

	p.click("Delete")
	p.see("It cannot be undone")
	s.get("/v1/stock/CAP")
	p.click("Delete")
	p.lists("MUG", "TEE")
	p.visit("/console/stock/CAP")
	p.see("Not found")
	p.visit("/console/stock/%C3")
	p.see("This page cannot be shown")
	p.click("Stock")
	p.lists("MUG", "TEE")
}

func TestARecountDoesNotUndoAChangeSinceThePageWasOpened(t *testing.T) {
	t.Parallel()
	s := openStockedShop(t)
	p := s.browse("/console/stock/MUG")
	p.figure("On hand", "10")
	s.post("/v1/stock/MUG/adjustments", `{"delta": -3}`)
	p.figure("On hand", "7")

	p.click("Recount")
	p.fill("Units counted", "12")
	p.fill("Reason", "stocktake")
	p.click("Save count")
	p.objects("Units counted", "from 10 to 7")
	p.holds("Units counted", "12")
	p.look("recount")
	s.get("/v1/stock/MUG").has(`"on_hand":7`)

	p.click("Save count")
	p.figure("On hand", "12")
	p.see("stocktake", "+5", "Over its last 3 movements")
	p.paints("--accent")
}

func TestAnAdjustmentWhoseAnswerIsLostActsOnce(t *testing.T) {
	t.Parallel()
	s := openStockedShop(t)
	p := s.browse("/console/stock/MUG")
	p.click("Adjust")
	p.fill("Change", "-11")
	p.click("Adjust")
	p.objects("Change", "more than is on hand")

	evaluate[bool](p, `() => {
		const real = fetch
		window.fetch = async (request, options) => {
			const response = await real(request, options)
			if (request.method !== "POST") return response
			window.fetch = real
			throw new TypeError("the connection broke")
		}
		return true
	}`)
	p.fill("Change", "-2")
	p.click("Adjust")
	p.see("orderd did not confirm this")
	s.get("/v1/stock/MUG").has(`"on_hand":8`)
	p.click("Adjust")
	p.figure("On hand", "8")

	p.click("Adjust")
	p.fill("Change", "-2")
	p.doubleClick("Adjust")
	p.figure("On hand", "6")
	s.get("/v1/stock/MUG").has(`"on_hand":6`)
}

func TestLocationsAreManagedAndUnitsMoved(t *testing.T) {
	t.Parallel()
	s := openStockedShop(t)
	s.placeOrder("cart-1", "ada", "MUG", 4)
	p := s.browse("/console/locations")
	p.click("New location")
	p.fill("Name", "damaged")
	p.fill("Priority", "-1")
	p.click("Sell from here")
	p.click("Add location")
	p.see("damaged\t-1")
	p.click("Edit")
	p.fill("Priority", "5")
	p.click("Save")
	p.see("damaged\t5")
	p.look("locations")
	s.get("/v1/locations").has(`{"id":"damaged","priority":5,"sells":false}`)

	p.visit("/console/stock/MUG")
	p.lists("cart-1")
	p.click("Transfer")
	p.fill("Units", "7")
	p.click("Transfer")
	p.objects("Units", "7 needed, 6 available")
	p.fill("Units", "2")
	p.click("Transfer")
	p.figure("Available", "4")
	p.see("Does not sell", "damaged +2", "default -2")

	p.visit("/console/locations")
	p.click("Remove")
	p.click("Remove")
	p.see("have a level at this location")
	s.put("/v1/stock/MUG", `{"location": "damaged", "on_hand": 0}`)
	p.visit("/console/stock/MUG")
	p.click("Remove")
	p.click("Remove")
	p.see("Removed from the location")
	p.visit("/console/locations")
	p.click("Remove")
	p.click("Remove")
	p.see("Location removed")
	p.miss("damaged")
}

func TestTermsAreEditedWithoutTouchingOthers(t *testing.T) {
	t.Parallel()
	s := openStockedShop(t)
	p := s.browse("/console/stock/MUG")
	p.click("Edit")
	s.put("/v1/stock/MUG", `{"backorder_limit": 9}`)
	p.fill("Limit per customer", "2")
	p.choose("Sale starts", "2099-03-01T10:00")
	p.choose("Sale ends", "2099-02-01T10:00")
	p.click("Add a component")
	p.fill("SKU", "TEE")
	p.fill("Quantity", "5")
	p.click("Save")
	p.objects("Sale ends", "later than “Sale starts”")
	p.look("terms")
	p.choose("Sale ends", "")
	p.click("Save")
	p.see("At most 2", "Up to 9 units", "5 × TEE", "Not on sale yet", "Mar 1, 2099, 10:00")
	p.figure("Available", "2")

	p.click("Edit")
	p.choose("Sale ends", "2099-02-01T10:00")
	p.click("Save")
	p.objects("Sale ends", "later than “Sale starts”")
	p.choose("Sale ends", "")
	p.choose("Sale starts", "")
	p.click("Remove row 1")
	p.click("Save")
	p.see("Always")
	s.get("/v1/stock/MUG").has(`"components":[]`, `"limit_per_customer":2`, `"backorder_limit":9`)
}

func TestAnItemSaysWhenItShowsOnlySomeOfItsOrders(t *testing.T) {
	t.Parallel()
	s := openShop(t)
	s.put("/v1/stock/MUG", `{"on_hand": 100}`)
	for n := range 12 {
		s.placeOrder(fmt.Sprint("cart-", n), "ada", "MUG", 2)
	}
	s.browse("/console/stock/MUG").see("cart-11", "Orders not shown hold 4 more")
}

func TestAwkwardNamesStayTextAndKeepTheirPages(t *testing.T) {
	t.Parallel()
	s := openShop(t)
	p := s.browse("/console/stock")
	names := []string{`<img src=x onerror=alert(1)>`, `a/../b?c#d %2F+é`, strings.Repeat("W", 128)}
	for _, name := range names {
		path := url.PathEscape(name)
		s.put("/v1/locations/"+path, `{}`)
		s.put("/v1/stock/"+path, fmt.Sprintf(`{"on_hand": 5, "location": %q, "reason": %q}`, name, name))
		id := s.placeOrder(name, name, name, 1)

		p.visit("/console/stock?q=" + url.QueryEscape(name))
		p.click(name)
		p.figure("Held", "1")
		p.reload()
		p.click("Adjust")
		p.fill("Change", "1")
		p.click("Adjust")
		p.figure("On hand", "6")
		p.isAllText()
		p.look("awkward-item")
		p.click(name)
		p.see("Timeline", name)
		p.look("awkward-order")
		p.isAllText()
		s.get("/v1/stock/" + path).has(`"on_hand":6`)
		s.post("/v1/orders/"+id+"/pay", `{}`)
	}
	for _, list := range []string{"Overview", "Orders", "Stock", "Locations"} {
		p.click(list)
		p.isTitled(list)
		p.see(names...)
		p.isAllText()
		p.look("awkward-" + strings.ToLower(list))
	}
}
