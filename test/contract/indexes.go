package contract

import (
	"slices"
	"time"

	"github.com/orderd/orderd/app"
	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/storage/index"
)

var indexChecks = []check{
	{"AmendedOrdersAreFoundAsTheyStand", inShopWith(retaining, amendedOrdersAreFoundAsTheyStand)},
	{"NoRowIsMissedWhileIndexesFill", inShop(noRowIsMissedWhileIndexesFill)},
	{"TheSummaryHasTheLastDay", inShop(theSummaryHasTheLastDay)},
	{"OrdersFromARestoreAreCounted", inShop(ordersFromARestoreAreCounted)},
}

func (s *scene) unindexed() uint64 {
	s.Helper()
	state, err := index.StateIn(s.view().load(domain.Keys{Documents: []domain.DocumentKey{index.StateKey}}))
	must(s, "read the state of the indexes", err)
	return state.Unindexed
}

// buyTogether places orders for one unit each in one batch, so that they share the blocks of an index.
func (s *shop) buyTogether(n int, skus ...string) []domain.OrderID {
	s.Helper()
	placed := s.placeAll(listOf(n, func(i int) domain.OrderRequest { return request("eve", units(1, skus[i%len(skus)])) })...)
	s.are(spread{accepted: n}, placed)
	return each(placed, func(r reply) domain.OrderID { return r.Order.ID })
}

// amendedOrdersAreFoundAsTheyStand changes orders at the start, in the middle and at the end of a block.
func amendedOrdersAreFoundAsTheyStand(s *shop) {
	s.spreadOut(50)
	s.stock("B", 50)
	s.bundle("kit", some(1, "B"))
	ids := s.buyTogether(12, "A", "A", "B")
	for _, i := range []int{0, 4, 10} {
		s.is(accepted, s.amend(ids[i], units(1, "kit")))
	}
	s.is(accepted, s.amend(ids[5], units(1, "A"), units(1, "B")))
	s.is(accepted, s.amend(ids[2], units(2, "A")))
	s.is(accepted, s.amend(ids[4], units(1, "A")))
	s.take(ids[2], domain.Pay)
	s.is(accepted, s.ship(ids[2], "parcel", some(1, "A")))
	s.is(accepted, s.restock(ids[2], "rma", some(1, "A")))
	s.is(accepted, s.moveNorth(3, "A", "south"))
	s.expectFindable(3)

	// A late payment holds the present components.
	s.pass(defaultHold)
	s.releaseHolds()
	s.bundle("kit", some(1, "A"))
	s.is(accepted, s.reacquire(ids[0]))
	s.expectFindable(3)
	s.pass(retained)
	s.retire(0)
	s.expectOrders(ids[2], ids[0])
	s.expectFindable(1)
}

// unindexedCopy writes a plain shop's orders, items and events to a new tenant, as a restore does.
func (s *shop) unindexedCopy() *shop {
	s.Helper()
	v, other := s.view(), newShop(s.as(s.newTenant()), app.Options{})
	other.pass(s.now().Sub(other.now()))
	feed := v.load(domain.Keys{}).Feed
	other.commit(domain.Change{Feed: feed, Items: v.allItems(), Documents: []domain.Document{index.State{Unindexed: feed.Last}.Document()}})
	for orders := range slices.Chunk(v.allOrders(), 500) {
		other.commit(domain.Change{Feed: feed, NewOrders: orders})
	}
	for events := range slices.Chunk(v.allEvents(), 500) {
		other.commit(domain.Change{Feed: feed, Events: events})
	}
	return other
}

// noRowIsMissedWhileIndexesFill has rare orders at both ends of more than one commit of the filling takes.
func noRowIsMissedWhileIndexesFill(original *shop) {
	original.stock("bulk", 1000)
	original.trade(8)
	old := original.buyTogether(3, "A")
	original.pass(-5 * time.Second)
	bulk := original.buyTogether(510, "bulk")
	original.pass(10 * time.Second)
	counted := original.now()
	original.pass(time.Second)
	original.take(original.buy("ann", units(4, "a")), domain.Pay, domain.Ship)

	s := original.unindexedCopy()
	// A filter that lets the bulk through would only make the check slow.
	typical := s.order(bulk[0])
	rare := only(s.filters(), func(f app.OrderFilter) bool { return !matches(f, typical) })
	for round, stage := range []string{"not filled", "half filled", "filled"} {
		equal(s, "the indexes are filled, when they should be "+stage, s.unindexed() == 0, stage == "filled")
		for _, id := range []domain.OrderID{old[round], bulk[len(bulk)-1-round], s.buy("bob", units(1, "A"))} {
			s.is(accepted, s.amend(id, units(1, "a")))
			s.is(accepted, s.advance(domain.StepRequest{OrderID: id, Step: domain.Pay, PaymentRef: "p"}))
			s.take(id, domain.Ship)
			equal(s, "the number of an order's events", len(s.orderEvents(id, 3)), 4)
		}
		s.expectFound(4, rare...)
		s.expectFound(300, app.OrderFilter{SKU: "bulk"}, app.OrderFilter{Status: domain.Created})
		s.expectEventsFound(4)

		filler := index.Filler{Store: s.stores[0], Tenant: s.tenant, Now: s.now()}
		must(s, "fill some of the indexes", s.stores[0].Update(s.ctx, s.tenant, filler.Decide))
	}
	// The filling has also recalled what moved before the copy.
	s.is(accepted, s.countAsOf(counted, "a", "", 100))
	equal(s, "a count of 100, less what has shipped since", s.item("a").OnHand, 100-4-3*3)
	s.audit()
}
