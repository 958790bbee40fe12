package console_test

import "testing"

func TestACustomerIsErasedOnceTheirOrdersHaveEnded(t *testing.T) {
	t.Parallel()
	s := openStockedShop(t)
	id := s.placeOrder("cart-1", "ada-1815", "MUG", 1)
	p := s.browse("/console/orders/" + id)
	p.send(form{"Erase customer", typing{"Type their ID to confirm": "ada"}, "Erase customer"})
	p.objects("Type their ID to confirm", "not the customer's ID")
	p.fill("Type their ID to confirm", "ada-1815")
	p.click("Erase customer")
	p.see("still open")

	s.post("/v1/orders/"+id+"/cancel", `{}`)
	p.click("Erase customer")
	p.see("Customer erased")
	p.miss("ada-1815", "Erase customer")
}
