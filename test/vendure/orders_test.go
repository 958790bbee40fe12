package vendure_test

import (
	"testing"
)

func (s *shop) editsFollow(t *testing.T) {
	v := s.stocked(t, 5)
	b := s.buy(t, v, 3)
	accepted(t, s.moveOrder(t, b, "Modifying"))
	accepted(t, s.modify(t, b, 1, false))
	s.expectStock(t, v, 5, 1)
	accepted(t, s.modify(t, b, 5, true))
	expect(t, "refusal", s.modify(t, b, 6, false).refusal(), "INSUFFICIENT_STOCK_ERROR")

	accepted(t, s.modify(t, b, 4, false))
	accepted(t, s.moveOrder(t, b, "ArrangingAdditionalPayment"))
	held := s.held(t, b)
	expect(t, "units held before the difference is charged", held.Lines[0].Quantity, 4)
	expect(t, "total", held.Total, s.order(t, b).TotalWithTax)
}

func (s *shop) parcelsFollow(t *testing.T) {
	v := s.stocked(t, 5)
	b := s.buy(t, v, 3)
	mistake := accepted(t, s.fulfil(t, b, 2))
	s.expectStock(t, v, 3, 1)
	accepted(t, s.moveParcel(t, mistake, "Cancelled"))
	s.expectStock(t, v, 5, 3)

	parcel := accepted(t, s.fulfil(t, b, 3))
	accepted(t, s.moveParcel(t, parcel, "Delivered"))
	s.expectStatus(t, b, "completed")
	expectText(t, s.moveParcel(t, parcel, "Cancelled").refusal(), "have reached the customer")

	s.cancelUnits(t, b, 1)
	s.admin.do(t, `mutation { refundOrder(input: {paymentId: %q, amount: 1230, shipping: 0, adjustment: 0}) { %s } }`,
		s.order(t, b).Payments[0].ID, refusals)
	s.expectStock(t, v, 3, 0)
	held := s.held(t, b)
	expect(t, "shipments", len(held.Shipments), 2)
	expect(t, "tracking", held.Shipments[1].Tracking, "JD01")
	expect(t, "returns", len(held.Returns), 1)
}

func (s *shop) cancellingFreesUnits(t *testing.T) {
	v := s.stocked(t, 9)
	unpaid, paid, partlySent := s.atCheckout(t, v, 1), s.buy(t, v, 2), s.buy(t, v, 4)
	accepted(t, s.fulfil(t, partlySent, 1))
	s.cancelUnits(t, partlySent, 1)
	s.expectStock(t, v, 8, 5)
	for _, b := range []*buyer{unpaid, paid, partlySent} {
		s.cancel(t, b)
	}
	s.expectStock(t, v, 9, 0)
	s.expectStatus(t, paid, "cancelled")
}

func (s *shop) latePaymentTakesItsUnits(t *testing.T) {
	v := s.stocked(t, 1)
	b := s.atCheckout(t, v, 1)
	s.lapse(t, b)
	s.expectReopened(t, b)
	s.notify(t, b)
	s.expectStatus(t, b, "paid")
	s.expectStock(t, v, 1, 1)
}

func (s *shop) latePaymentIsFlagged(t *testing.T) {
	v := s.stocked(t, 1)
	late := s.atCheckout(t, v, 1)
	s.lapse(t, late)
	s.expectReopened(t, late)
	rival := s.buy(t, v, 1)

	s.notify(t, late)
	s.expectProblem(t, late, "Restock them, or cancel and refund it")
	expectText(t, s.fulfil(t, late, 1).refusal(), "have gone") // The unit on the shelf is the rival's.
	s.expectNote(t, late, v.sku())

	s.update(t, v, "stockOnHand: 2")
	s.expectProblem(t, late, "")
	s.expectStatus(t, late, "paid")
	s.expectStatus(t, rival, "paid")
}
