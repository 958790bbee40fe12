package console_test

import (
	"testing"

	"github.com/chromedp/chromedp/kb"
)

func TestAFormSaysSoIfItChangedNothing(t *testing.T) {
	t.Parallel()
	s := openStockedShop(t)
	order := "/console/orders/" + s.placeOrder("cart-1", "ada", "MUG", 2)
	p := s.browse("/console")
	for _, c := range []struct {
		path string
		form form
		says string
	}{
		{order, form{"Amend", nil, "Save"}, "Nothing changed"},
		{order, form{"Extend hold", typing{"Minutes from now": "1"}, "Extend hold"}, "Nothing changed"},
		{"/console/stock/MUG", form{"Edit", nil, "Save"}, "Nothing changed"},
		{"/console/locations", form{"Edit", nil, "Save"}, "Nothing changed"},
		{"/console/stock/MUG", form{"Adjust", typing{"Change": "0"}, "Adjust"}, "changes nothing"},
		{"/console/stock/MUG", form{"Recount", typing{"Units counted": "10"}, "Save count"}, "it was right"},
	} {
		p.visit(c.path)
		p.send(c.form)
		p.see(c.says)
	}
}

func TestAParcelNeedsItsOwnNameAndIsWarnedOfAnEmptyShelf(t *testing.T) {
	t.Parallel()
	s := openStockedShop(t)
	s.put("/v1/locations/store", `{"priority": 1}`)
	s.put("/v1/stock/SET", `{"tracked": false, "components": [{"sku": "MUG", "quantity": 2}]}`)
	id := s.placeOrder("cart-1", "ada", "SET", 3)
	s.post("/v1/orders/"+id+"/pay", `{}`)
	s.post("/v1/orders/"+id+"/shipments", `{"ref": "box", "tracking": "first", "lines": [{"sku": "SET", "quantity": 1}]}`)

	p := s.browse("/console/orders/" + id)
	p.send(form{"Ship a parcel", typing{"SET": "1", "Parcel's name": "box", "Tracking": "second"}, "Ship"})
	p.objects("Parcel's name", "taken")
	s.get("/v1/orders/" + id).has(`"tracking":"first"`)
	p.choose("Ship from", "store")
	p.see("store has only 0 of the 2 × MUG")
	p.choose("Ship from", "default")
	p.miss("has only")
}

func TestADialogStaysUntilItsWriteIsAnswered(t *testing.T) {
	t.Parallel()
	s := openStockedShop(t)
	p := s.browse("/console/stock/MUG")
	p.prepare(form{"Adjust", typing{"Change": "-11"}, "Adjust"})
	s.Pause()
	p.click("Adjust")
	p.click("Close")
	p.press(kb.Escape + kb.Escape)
	s.Resume()
	p.objects("Change", "more than is on hand")
}

func TestAnObjectionStaysWithItsRow(t *testing.T) {
	t.Parallel()
	p := openStockedShop(t).browse("/console/orders")
	p.prepare(form{"New order", typing{"Customer": "ada", "SKU": "MUGG"}, "Place order"})
	p.click("Add a line")
	evaluate[bool](p, `() => { document.querySelector("[name='lines[1].sku']").value = "TEE"; return true }`)
	p.click("Place order")
	p.objects("SKU", "There is no item MUGG")
	p.click("Remove row 1")
	p.holds("SKU", "TEE")
	p.miss("There is no item")
}

func TestASearchSaysWhatItsFiltersHide(t *testing.T) {
	t.Parallel()
	s := openStockedShop(t)
	s.placeOrder("cart-1", "ada", "MUG", 1)
	p := s.browse("/console/orders?status=paid")
	p.fill(searchOrders, "cart-1")
	p.click("Show them")
	p.lists("cart-1")
}
