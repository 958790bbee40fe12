package vendure_test

import (
	"strings"
	"testing"
)

// order returns a buyer's order as the admin shows it.
func (s *shop) order(t *testing.T, b *buyer) reply {
	t.Helper()
	return s.admin.do(t, `{ order(id: %q) { state totalWithTax payments { id } } }`, b.id)
}

func (s *shop) expectReopened(t *testing.T, b *buyer) {
	t.Helper()
	await(t, "AddingItems", func() string { return s.order(t, b).State })
}

// expectProblem waits until an order is flagged with a text, or is not flagged if that is empty.
func (s *shop) expectProblem(t *testing.T, b *buyer, text string) {
	t.Helper()
	await(t, text, func() string {
		problem := s.admin.do(t, `{ order(id: %q) { customFields { orderdProblem } } }`, b.id).CustomFields.OrderdProblem
		if text != "" && strings.Contains(problem, text) {
			return text
		}
		return problem
	})
}

func (s *shop) expectNote(t *testing.T, b *buyer, text string) {
	t.Helper()
	order := s.admin.do(t, `{ order(id: %q) { history(options: {filter: {type: {eq: "ORDER_NOTE"}}}) { items { data } } } }`, b.id)
	expect(t, "notes", len(order.History.Items), 1)
	expectText(t, order.History.Items[0].Data.Note, text)
}

func (s *shop) fulfil(t *testing.T, b *buyer, quantity int) reply {
	t.Helper()
	return s.admin.try(t, `mutation { addFulfillmentToOrder(input: {lines: [{orderLineId: %q, quantity: %d}],
		handler: {code: "manual-fulfillment", arguments: [{name: "method", value: "Post"}, {name: "trackingCode", value: "JD01"}]}}) {
		... on Fulfillment { id } ... on CreateFulfillmentError { fulfillmentHandlerError } %s } }`, b.line, quantity, refusals)
}

func (s *shop) moveParcel(t *testing.T, parcel reply, state string) reply {
	t.Helper()
	return s.admin.try(t, `mutation { transitionFulfillmentToState(id: %q, state: %q) {
		... on FulfillmentStateTransitionError { transitionError } %s } }`, parcel.ID, state, refusals)
}

func (s *shop) moveOrder(t *testing.T, b *buyer, state string) reply {
	t.Helper()
	return s.admin.try(t, `mutation { transitionOrderToState(id: %q, state: %q) { %s } }`, b.id, state, transitionRefusals)
}

func (s *shop) cancelUnits(t *testing.T, b *buyer, quantity int) {
	t.Helper()
	s.admin.do(t, `mutation { cancelOrder(input: {orderId: %q, lines: [{orderLineId: %q, quantity: %d}]}) { %s } }`,
		b.id, b.line, quantity, refusals)
}

func (s *shop) cancel(t *testing.T, b *buyer) {
	t.Helper()
	s.admin.do(t, `mutation { cancelOrder(input: {orderId: %q, cancelShipping: true}) { %s } }`, b.id, refusals)
}

func (s *shop) modify(t *testing.T, b *buyer, quantity int, dryRun bool) reply {
	t.Helper()
	return s.admin.try(t, `mutation { modifyOrder(input: {orderId: %q, dryRun: %t, refunds: [{paymentId: %q}],
		adjustOrderLines: [{orderLineId: %q, quantity: %d}]}) { %s } }`,
		b.id, dryRun, s.order(t, b).Payments[0].ID, b.line, quantity, refusals)
}
