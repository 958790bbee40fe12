package vendure_test

import (
	"testing"

	"github.com/orderd/orderd/internal/testkit/testbed"
)

const (
	transitionRefusals = refusals + ` ... on OrderStateTransitionError { transitionError }`
	checkOut           = `mutation { transitionOrderToState(state: "ArrangingPayment") { ` + transitionRefusals + ` } }`
	backToCart         = `mutation { transitionOrderToState(state: "AddingItems") { ` + transitionRefusals + ` } }`
	pay                = `mutation { addPaymentToOrder(input: {method: "card", metadata: {}}) { ` + refusals + `
		... on PaymentDeclinedError { paymentErrorMessage } } }`
)

// buyer is a guest with a cart of one line.
type buyer struct {
	*session
	id, code, line string
}

func (b *buyer) reference() string { return "vendure-" + b.code }

// cart returns a buyer who is ready to check out.
func (s *shop) cart(t *testing.T, v variant, quantity int) *buyer {
	t.Helper()
	return fill(t, s.visitor(), v, quantity)
}

func fill(t *testing.T, visitor *session, v variant, quantity int) *buyer {
	t.Helper()
	order := visitor.do(t, `mutation { addItemToOrder(productVariantId: %q, quantity: %d) {
		... on Order { id code lines { id } } %s } }`, v, quantity, refusals)
	b := &buyer{session: visitor, id: order.ID, code: order.Code, line: order.Lines[0].ID}
	b.do(t, `mutation { setCustomerForOrder(input: {emailAddress: "%s@example.com", firstName: "A", lastName: "B"}) { %s } }`,
		testbed.Namespace(), refusals)
	b.do(t, `mutation { setOrderShippingMethod(shippingMethodId: ["1"]) { %s } }`, refusals)
	return b
}

// atCheckout returns a buyer who is ready to pay.
func (s *shop) atCheckout(t *testing.T, v variant, quantity int) *buyer {
	t.Helper()
	b := s.cart(t, v, quantity)
	b.do(t, checkOut)
	return b
}

func (s *shop) buy(t *testing.T, v variant, quantity int) *buyer {
	t.Helper()
	b := s.atCheckout(t, v, quantity)
	b.do(t, pay)
	return b
}

func (b *buyer) setQuantity(t *testing.T, quantity int) {
	t.Helper()
	b.do(t, `mutation { adjustOrderLine(orderLineId: %q, quantity: %d) { %s } }`, b.line, quantity, refusals)
}
