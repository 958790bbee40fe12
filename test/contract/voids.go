package contract

import (
	"time"

	"github.com/orderd/orderd/domain"
)

var voidChecks = []check{
	{"AVoidGivesNoUnitToARival", inShop(aVoidGivesNoUnitToARival)},
	{"ALateCountKnowsOfAVoid", inShopWith(retaining, aLateCountKnowsOfAVoid)},
	{"AVoidTrustsNoClockToPlaceACount", inShop(aVoidTrustsNoClockToPlaceACount)},
}

func (s *shop) void(id domain.OrderID, version int64) reply {
	return replyOf(s.next().VoidShipment(s.ctx, s.tenant, domain.VoidRequest{OrderID: id, ExpectedVersion: version}))
}

func aVoidGivesNoUnitToARival(s *shop) {
	s.stock("A", 1)
	id := s.buy("ann", units(1, "A"))
	s.take(id, domain.Pay, domain.Ship)
	s.are(spread{accepted: 1, replayed: 3, domain.InsufficientStock: 4}, atOnce(8, func(i int) reply {
		if i%2 == 0 {
			return s.void(id, 3)
		}
		return s.place(request("bob", units(1, "A")))
	}))
	s.expectCounts("A", 1, 1, 0)
	s.is(domain.OrderChanged, s.step(id, domain.Ship))
}

// The units never left the shelf, so every count has them, whenever it was taken.
func aLateCountKnowsOfAVoid(s *shop) {
	s.stock("A", 5)
	id := s.buy("ann", units(2, "A"))
	var moments []time.Time
	tick := func() {
		s.pass(time.Second)
		moments = append(moments, s.now())
		s.pass(time.Second)
	}
	tick()
	s.take(id, domain.Pay, domain.Ship)
	tick()
	s.is(accepted, s.void(id, 3))
	tick()
	for i, asOf := range moments {
		onHand := int64(6 + i)
		s.is(accepted, s.put(domain.StockRequest{SKU: "A", OnHand: &onHand, AsOf: &asOf}))
		s.expectCounts("A", onHand, 2, onHand-2)
	}
}

// The clock steps back between a count and a shipment, in either order.
func aVoidTrustsNoClockToPlaceACount(s *shop) {
	s.pass(time.Hour)
	s.stock("before", 5)
	s.pass(-time.Minute)
	s.stock("after", 5)
	id := s.buy("ann", units(2, "before"), units(2, "after"))
	s.take(id, domain.Pay, domain.Ship)
	s.pass(-time.Minute)
	s.stock("after", 5)
	s.is(accepted, s.void(id, 3))
	s.expectCounts("before", 5, 2, 3)
	s.expectCounts("after", 5, 2, 3)
}
