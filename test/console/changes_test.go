package console_test

import "testing"

func TestChargesCountAndAnEditSaysWhatItChanged(t *testing.T) {
	t.Parallel()
	s := openStockedShop(t)
	p := s.browse("/console/orders")
	p.prepare(form{"New order", typing{"Customer": "ada", "SKU": "MUG", "Unit price": "10", "Currency": "EUR"}, ""})
	p.click("Add a charge")
	p.fill("Charge", "voucher")
	p.fill("Amount", "-0.50")
	p.see("€9.50")
	p.look("new-order-charges")
	p.click("Place order")
	p.see("Timeline", "voucher", "-€0.50")

	p.send(form{"Amend", typing{"Quantity": "3", "Amount": "-2", "Customer": "bo"}, "Save"})
	p.see("€28.00", "MUG: 1 at €10.00 → 3 at €10.00", "voucher: -€0.50 → -€2.00", "Customer: ada → bo")
	p.look("order-amended")

	s.put("/v1/stock/MUG", `{"limit_per_customer": 4}`)
	p.click("Events")
	p.see("Limit per customer: 4")
}

func TestAVoidedParcelCountsAsNotShipped(t *testing.T) {
	t.Parallel()
	s := openStockedShop(t)
	id := s.placeOrder("cart-1", "ada", "MUG", 2)
	s.post("/v1/orders/"+id+"/pay", `{}`)
	p := s.browse("/console/orders/" + id)
	for _, ship := range []form{{"Ship a parcel", nil, "Ship"}, button("Ship all")} {
		p.send(ship)
		p.see("Complete")
		p.send(form{"Void", typing{"Reason": "wrong label"}, "Void"})
		p.see("Voided", "wrong label", "Cancel order")
		s.get("/v1/stock/MUG").has(`"on_hand":10,"reserved":2`)
	}
}
