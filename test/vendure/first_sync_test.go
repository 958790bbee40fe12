package vendure_test

import (
	"testing"
)

// tradeWithoutPlugin leaves orders in several states, and returns the test of what the first sync makes of them.
func (s *shop) tradeWithoutPlugin(t *testing.T) func(*testing.T) {
	v := s.create(t, "stockOnHand: 10")
	partlySent, delivered, paying := s.buy(t, v, 3), s.buy(t, v, 2), s.atCheckout(t, v, 1)
	parcel := accepted(t, s.fulfil(t, partlySent, 1))
	accepted(t, s.moveParcel(t, accepted(t, s.fulfil(t, delivered, 2)), "Delivered"))

	return func(t *testing.T) {
		s.expectStock(t, v, 7, 2)
		paying.do(t, pay)
		s.expectStock(t, v, 7, 3)
		s.cancelUnits(t, delivered, 1)
		s.expectStock(t, v, 8, 3)
		accepted(t, s.moveParcel(t, parcel, "Cancelled"))
		s.expectStock(t, v, 9, 4)
		accepted(t, s.fulfil(t, partlySent, 3))
		s.expectStock(t, v, 6, 1)

		oversold := s.admin.do(t, `{ orders(options: {filter: {orderdProblem: {isNull: false}}}) { items { id } } }`).Items
		expect(t, "flagged orders of the race that oversold", len(oversold), racers-5)
		for _, order := range oversold {
			s.cancel(t, &buyer{id: order.ID})
		}
		s.awaitIdle(t)
	}
}
