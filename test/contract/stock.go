package contract

import (
	"cmp"

	"github.com/orderd/orderd/app"
	"github.com/orderd/orderd/domain"
)

var stockChecks = []check{
	{"AStaleRecountIsRefused", inShop(aStaleRecountIsRefused)},
	{"OneOfRacingRecountsWins", inShop(oneOfRacingRecountsWins)},
	{"SpaceAroundASKUIsTrimmed", inShop(spaceAroundASKUIsTrimmed)},
	{"AnImportTouchesOnlyWhatItStates", inShop(anImportTouchesOnlyWhatItStates)},
	{"AHeldSKUCannotBeRemoved", inShop(aHeldSKUCannotBeRemoved)},
	{"ASKUMadeAgainStartsAfresh", inShop(aSKUMadeAgainStartsAfresh)},
	{"AWriterOfARemovedSKUCannotCommit", inShop(aWriterOfARemovedSKUCannotCommit)},
}

func aStaleRecountIsRefused(s *shop) {
	s.stock("A", 2)
	s.take(s.buy("ann", units(1, "A")), domain.Pay, domain.Ship)
	s.is(domain.StockChanged, s.put(domain.StockRequest{SKU: "A", OnHand: new(int64(2)), ExpectedOnHand: new(int64(2))}))
	s.limit("A", 5)
	s.expectCounts("A", 1, 0, 1)
	s.stock("A", 4)
	equal(s, "the limit after a recount", s.item("A").LimitPerCustomer, 5)
}

func oneOfRacingRecountsWins(s *shop) {
	s.stock("A", 100)
	replies := atOnce(9, func(i int) reply {
		return s.put(domain.StockRequest{SKU: "A", OnHand: new(int64(i)), ExpectedOnHand: new(int64(100))})
	})
	s.are(spread{accepted: 1, domain.StockChanged: 8}, replies)
	equal(s, "the item", s.item("A"), withOutcome(replies, accepted)[0].Stock.Item)
}

func spaceAroundASKUIsTrimmed(s *shop) {
	s.stock("SKU1 ", 1)
	equal(s, "the import's outcome", s.putAll(domain.StockRequest{SKU: " SKU1 ", OnHand: new(int64(5))})[0].Outcome, domain.ItemChanged)
	s.buy("ann", units(2, "SKU1"))
	s.expectCounts("\u3000SKU1", 5, 2, 3)
	equal(s, "the SKUs", each(s.view().allItems(), skuOf), []string{"SKU1"})
}

func anImportTouchesOnlyWhatItStates(s *shop) {
	s.stock("A", 5)
	s.stock("B", 5)
	s.buy("ann", units(2, "A"))
	replies := s.putAll(
		domain.StockRequest{SKU: "A", OnHand: new(int64(0))}, domain.StockRequest{SKU: "B"}, domain.StockRequest{SKU: "C"},
		domain.StockRequest{SKU: "D", OnHand: new(int64(1))}, domain.StockRequest{SKU: "D", OnHand: new(int64(1))})
	equal(s, "the outcomes", each(replies, func(r reply) string { return cmp.Or(string(r.Outcome), string(r.outcome)) }),
		[]string{"changed", "unchanged", "invalid_request", "created", "unchanged"})
	s.expectCounts("A", 0, 2, 0)
	equal(s, "the shortfall", replies[0].Stock.Shortfall, 2)
	s.expectCounts("B", 5, 0, 5)
	equal(s, "events, of which the import made two", len(s.view().allEvents()), 5)
}

func aHeldSKUCannotBeRemoved(s *shop) {
	s.stock("A", 5)
	id := s.buy("ann", units(2, "A"))
	s.take(id, domain.Pay)
	s.is(domain.StockReserved, s.remove("A"))
	s.take(id, domain.Ship)
	s.are(spread{accepted: 1, domain.NotFound: 5}, atOnce(6, func(int) reply { return s.remove("A") }))
	s.is(domain.UnknownSKU, s.place(request("ann", units(1, "A"))))
	s.take(id, domain.Complete)
	equalList(s, "the items", s.view().allItems(), nil)
}

func aSKUMadeAgainStartsAfresh(s *shop) {
	s.stock("A", 5)
	s.limit("A", 2)
	s.take(s.buy("ann", units(2, "A")), domain.Pay, domain.Ship)
	late := s.buy("bob", units(1, "A"))
	s.pass(defaultHold)
	s.releaseHolds()
	s.is(accepted, s.remove("A"))
	s.is(domain.UnknownSKU, s.reacquire(late))

	s.stock("A", 3)
	equal(s, "the limit", s.item("A").LimitPerCustomer, 0)
	s.limit("A", 2)
	s.expectRemaining("ann", "A", 2)
	s.is(accepted, s.reacquire(late))
	s.expectCounts("A", 3, 1, 2)
}

// aWriterOfARemovedSKUCannotCommit makes the SKU again with too few units for an
// order that has read the old one. On a store that takes locks, the order comes first.
func aWriterOfARemovedSKUCannotCommit(s *shop) {
	s.stock("A", 5)
	other := s.serve(s.stores[1], app.Options{Now: s.now})
	var removal reply
	rival := newRival(func() error {
		removal = replyOf(other.RemoveStock(s.ctx, s.tenant, domain.RemovalRequest{SKU: "A"}))
		return errorOf(other.SetStock(s.ctx, s.tenant, domain.StockRequest{SKU: "A", OnHand: new(int64(1))}))
	})
	s.intercept(rival.after)
	order := s.place(request("ann", units(2, "A")))
	must(s, "stock the SKU again", rival.wait())

	switch outcomes := [2]outcome{order.outcome, removal.outcome}; outcomes {
	case [2]outcome{accepted, domain.StockReserved}:
		s.expectCounts("A", 1, 2, 0)
	case [2]outcome{domain.InsufficientStock, accepted}, [2]outcome{domain.UnknownSKU, accepted}:
		s.expectCounts("A", 1, 0, 1)
	default:
		s.Fatalf("the order and the removal ended in %v", outcomes)
	}
}
