package contract

import (
	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/ports"
)

var cartChecks = []check{
	{"CopiesOfAHoldMakeOneOrder", inShop(copiesOfAHoldMakeOneOrder)},
	{"ACartIsRevivedOrLosesItsUnitToARival", inShop(aCartIsRevivedOrLosesItsUnitToARival)},
	{"AnOrderPassesToAnotherCustomer", inShop(anOrderPassesToAnotherCustomer)},
	{"AReleaseRacesThePayment", inShop(aReleaseRacesThePayment)},
}

func cart(customer string, lines ...domain.Line) domain.OrderRequest {
	return domain.OrderRequest{ExternalRef: "cart", CustomerID: customer, Lines: lines}
}

func (s *shop) hold(cart domain.OrderRequest) reply {
	return replyOf(s.next().HoldCart(s.ctx, s.tenant, domain.HoldRequest{Cart: cart}))
}

func (s *shop) releaseCart() reply {
	return replyOf(s.next().ReleaseCart(s.ctx, s.tenant, domain.ReleaseRequest{ExternalRef: "cart"}))
}

func (s *shop) ordersOf(customer string) []domain.OrderID {
	s.Helper()
	return each(s.view().orders(ports.OrderQuery{CustomerID: customer}, fullPage), idOf)
}

func copiesOfAHoldMakeOneOrder(s *shop) {
	s.stock("A", 9)
	replies := atOnce(9, func(int) reply { return s.hold(cart("ann", units(2, "A"))) })
	s.are(spread{accepted: 9}, replies)
	equal(s, "the copies that placed it", len(only(replies, func(r reply) bool { return r.Placed })), 1)
	s.expectCounts("A", 9, 2, 7)
}

func aCartIsRevivedOrLosesItsUnitToARival(s *shop) {
	s.stock("A", 1)
	s.is(accepted, s.hold(cart("ann", units(1, "A"))))
	s.is(accepted, s.releaseCart())
	s.are(spread{accepted: 1, domain.InsufficientStock: 5}, atOnce(6, func(i int) reply {
		if i == 0 {
			return s.hold(cart("ann", units(1, "A")))
		}
		return s.place(request("bob", units(1, "A")))
	}))
	s.expectCounts("A", 1, 1, 0)
}

// A store must replace all of an order's contents, and find it under its new customer alone.
func anOrderPassesToAnotherCustomer(s *shop) {
	s.stock("A", 9)
	s.limit("A", 2)
	first := cart("guest", units(2, "A"))
	first.Currency, first.Metadata, first.RiskLevel = "EUR", map[string]string{"street": "old"}, new(int64(2))
	id := s.is(accepted, s.hold(first)).Order.ID
	s.buy("bob", units(1, "A"))
	s.is(domain.LimitExceeded, s.hold(cart("bob", units(2, "A"))))

	second := cart("ann", units(2, "A"))
	second.Charges, second.HoldSeconds = []domain.Charge{{Name: "tax", Amount: 7}}, new(int64(60))
	passed := s.is(accepted, s.hold(second)).Order
	equal(s, "the stored order", s.order(id), passed)
	equalList(s, "the new customer's orders", s.ordersOf("ann"), []domain.OrderID{id})
	equalList(s, "the old customer's orders", s.ordersOf("guest"), nil)
	equal(s, "what the event says", *s.orderEvents(id, fullPage)[1].Edit, domain.Edit{
		From: domain.Contents{CustomerID: "guest", Currency: "EUR", Metadata: first.Metadata, HoldSeconds: 900, RiskLevel: 2},
		To:   domain.Contents{CustomerID: "ann", Charges: second.Charges, HoldSeconds: 60},
	})
	s.is(domain.LimitExceeded, s.place(request("ann", units(1, "A"))))
	s.buy("guest", units(2, "A"))
}

func aReleaseRacesThePayment(s *shop) {
	s.stock("A", 1)
	id := s.is(accepted, s.hold(cart("ann", units(1, "A")))).Order.ID
	replies := atOnce(2, func(i int) reply {
		if i == 0 {
			return s.releaseCart()
		}
		return s.step(id, domain.Pay)
	})
	if s.order(id).Status == domain.Paid {
		s.are(spread{accepted: 1, domain.OrderPaid: 1}, replies)
		s.expectCounts("A", 1, 1, 0)
	} else {
		s.are(spread{accepted: 1, domain.OrderExpired: 1}, replies)
		s.expectCounts("A", 1, 0, 1)
	}
}
