package vendure_test

import (
	"net/http"
	"testing"
	"time"

	"github.com/orderd/orderd/client"
)

func (s *shop) cartKeepsItsUnits(t *testing.T) {
	v := s.stocked(t, 3)
	rival, b := s.cart(t, v, 2), s.atCheckout(t, v, 3)
	first := s.held(t, b)
	expect(t, "total with tax and shipping", first.Total, s.order(t, b).TotalWithTax)

	expect(t, "availability", s.shown(t, v).Availability, "held")

	b.do(t, backToCart)
	expectText(t, rival.try(t, checkOut).refusal(), "stock")
	b.setQuantity(t, 2)
	s.expectStock(t, v, 3, 2)
	b.do(t, checkOut)
	b.do(t, pay)
	s.expectStatus(t, b, "paid")
	paid := s.held(t, b)
	expect(t, "order", paid.ID, first.ID)
	expect(t, "total", paid.Total, s.order(t, b).TotalWithTax)
	expect(t, "payment", paid.PaymentRef, "payment-"+s.order(t, b).Payments[0].ID)
}

func (s *shop) lapseReopensTheCart(t *testing.T) {
	v := s.stocked(t, 1)
	b := s.atCheckout(t, v, 1)
	s.lapse(t, b)
	s.expectReopened(t, b)
	s.expectProblem(t, b, "")

	b.do(t, checkOut)
	s.expectStock(t, v, 1, 1)
	b.do(t, backToCart)
	b.setQuantity(t, 0)
	s.expectStock(t, v, 1, 0)
}

func (s *shop) guestSignsIn(t *testing.T) {
	s.admin.do(t, `mutation { createCustomer(input: {emailAddress: "member@example.com", firstName: "A", lastName: "B"},
		password: "a long password") { %s } }`, refusals)
	v := s.stocked(t, 1)
	guest := s.atCheckout(t, v, 1)
	guest.do(t, `mutation { login(username: "member@example.com", password: "a long password") { %s } }`, refusals)
	guest.do(t, `mutation { addItemToOrder(productVariantId: %q, quantity: 1) { %s } }`, v, refusals)
	guest.do(t, `mutation { setOrderShippingMethod(shippingMethodId: ["1"]) { %s } }`, refusals)
	guest.do(t, checkOut)
	guest.do(t, pay)
	s.expectStock(t, v, 1, 1)
}

func (s *shop) rulesReachTheShopper(t *testing.T) {
	v := s.stocked(t, 5)
	b := s.cart(t, v, 2)
	_, err := s.books.SetStock(t.Context(), client.StockRequest{SKU: v.sku(), LimitPerCustomer: new(int64(1))})
	must(t, err)
	expect(t, "refusal", b.try(t, checkOut).refusal(), "That is more of Cup than one customer may buy.")

	_, err = s.books.SetStock(t.Context(), client.StockRequest{SKU: v.sku(), SaleStartsAt: new(time.Now().Add(time.Hour))})
	must(t, err)
	shown := s.shown(t, v)
	expect(t, "stock shown before the sale", shown.StockLevel+" "+shown.Availability, "OUT_OF_STOCK upcoming")
}

func (s *shop) draftIsHeld(t *testing.T) {
	v := s.stocked(t, 2)
	draft := s.admin.do(t, `mutation { createDraftOrder { id code } }`)
	b := &buyer{id: draft.ID, code: draft.Code}
	s.admin.do(t, `mutation { addItemToDraftOrder(orderId: %q, input: {productVariantId: %q, quantity: 2}) { %s } }`, b.id, v, refusals)
	s.admin.do(t, `mutation { setCustomerForDraftOrder(orderId: %q, customerId: "1") { %s } }`, b.id, refusals)
	s.admin.do(t, `mutation { setDraftOrderShippingMethod(orderId: %q, shippingMethodId: "1") { %s } }`, b.id, refusals)
	accepted(t, s.moveOrder(t, b, "ArrangingPayment"))
	expect(t, "status", s.held(t, b).Status, "created")
	s.admin.do(t, `mutation { addManualPaymentToOrder(input: {orderId: %q, method: "card", metadata: {}}) { %s } }`, b.id, refusals)
	s.expectStatus(t, b, "paid")
}

func (s *shop) doubleClickChargesOnce(t *testing.T) {
	b := s.atCheckout(t, s.stocked(t, 5), 1)
	second, tab := make(chan reply), *b.session
	s.provider.duringCharge(b, func(http.ResponseWriter) {
		go func() {
			answer, err := tab.send(pay)
			if err != nil {
				t.Error(err)
			}
			second <- answer
		}()
		s.awaitLockWaiter(t)
	})
	b.do(t, pay)
	expectText(t, (<-second).refusal(), "this payment was not taken")
	expect(t, "charges", s.provider.chargesOf(b), 1)
}

func (s *shop) awaitLockWaiter(t *testing.T) {
	await(t, true, func() bool {
		const waiter = `SELECT 1 FROM pg_stat_activity WHERE wait_event_type = 'Lock' AND query LIKE 'SELECT "order".%'`
		return s.postgres.DB.QueryRow(waiter).Scan(new(int)) == nil
	})
}
