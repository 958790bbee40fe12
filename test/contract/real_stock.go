package contract

import (
	"time"

	"github.com/orderd/orderd/domain"
)

var realStockChecks = []check{
	{"AllocationsAndLevelsAreDerived", inShop(allocationsAndLevelsAreDerived)},
	{"AHoldIsSplitAsTheStockIs", inShop(aHoldIsSplitAsTheStockIs)},
	{"OverlappingGroupsSellAUnitOnce", inShop(overlappingGroupsSellAUnitOnce)},
	{"AParcelLeavesFromAnotherLocation", inShop(aParcelLeavesFromAnotherLocation)},
	{"BackordersStopAtTheirLimit", inShop(backordersStopAtTheirLimit)},
	{"BundlesAndPartsShareOneCount", inShop(bundlesAndPartsShareOneCount)},
	{"ALatePaymentIsRoutedAfresh", inShop(aLatePaymentIsRoutedAfresh)},
	{"ARemovedLevelStaysRemoved", inShop(aRemovedLevelStaysRemoved)},
	{"ANightlyCountKeepsTheEveningsShipments", inShopWith(retaining, aNightlyCountKeepsTheEveningsShipments)},
}

// spreadOut stocks A with the same number of units at two new locations.
func (s *shop) spreadOut(onHand int64) {
	s.Helper()
	s.openLocations("north", "south")
	s.stockAt("A", "north", onHand)
	s.stockAt("A", "south", onHand)
}

func aHoldIsSplitAsTheStockIs(s *shop) {
	s.spreadOut(3)
	id := s.buy("ann", units(5, "A"))
	s.expectAllocations(id, held(3, "A", "north"), held(2, "A", "south"))
	s.expectLevels("A", 1, counts{"north": {3, 3}, "south": {3, 2}})
	s.take(id, domain.Pay, domain.Ship)
	s.expectLevels("A", 1, counts{"north": {0, 0}, "south": {1, 0}})
}

func overlappingGroupsSellAUnitOnce(s *shop) {
	s.spreadOut(2)
	s.stockAt("A", "default", 5)
	groups := [][]string{{"default", "north"}, {"default", "south"}}
	s.are(spread{accepted: 9, domain.InsufficientStock: 11}, atOnce(20, func(i int) reply { return s.placeAt(groups[i%2], units(1, "A")) }))
	s.expectLevels("A", 0, counts{"default": {5, 5}, "north": {2, 2}, "south": {2, 2}})
}

func aParcelLeavesFromAnotherLocation(s *shop) {
	s.spreadOut(3)
	id := s.buy("ann", units(3, "A"))
	s.take(id, domain.Pay)
	s.is(accepted, s.shipWith(domain.ShipmentRequest{OrderID: id, Ref: "parcel", Lines: []domain.Units{some(2, "A")}, Location: "south"}))
	s.expectLevels("A", 3, counts{"north": {3, 1}, "south": {1, 0}})
	s.is(accepted, s.restock(id, "rma", some(1, "A")))
	s.expectLevels("A", 4, counts{"north": {3, 1}, "south": {2, 0}})
}

// backordersStopAtTheirLimit has two locations, so that an allowance which counted once for each would show.
func backordersStopAtTheirLimit(s *shop) {
	s.spreadOut(1)
	s.expectShortages(s.place(request("ann", units(3, "A"))), domain.Shortage{SKU: "A", Requested: 3, Available: 2})
	s.is(accepted, s.put(domain.StockRequest{SKU: "A", BackorderLimit: new(int64(4))}))
	s.stockAt("A", "south", 2)
	s.are(spread{accepted: 7, domain.InsufficientStock: 5}, atOnce(12, func(int) reply { return s.place(request("ann", units(1, "A"))) }))
	s.expectLevels("A", 0, counts{"north": {1, 5}, "south": {2, 2}})

	// Units that arrive elsewhere are owed already.
	s.is(accepted, s.put(domain.StockRequest{SKU: "A", Location: "south", OnHand: new(int64(6)), BackorderLimit: new(int64(0))}))
	s.is(domain.InsufficientStock, s.place(request("bob", units(1, "A"))))
	s.is(domain.InsufficientStock, s.placeAt([]string{"south"}, units(1, "A")))
}

func bundlesAndPartsShareOneCount(s *shop) {
	s.stock("part", 8)
	s.stock("other", 8)
	s.bundle("set", some(2, "part"))
	first := s.buy("ann", units(1, "set"))
	lines := []domain.Line{units(1, "set"), units(2, "part")}
	s.are(spread{accepted: 3, domain.InsufficientStock: 7}, atOnce(10, func(i int) reply { return s.place(request("bob", lines[i%2])) }))
	s.expectShortages(s.place(request("bob", lines...)), domain.Shortage{SKU: "part", Requested: 4})
	equal(s, "the sets available", s.stockOf("set").Available, 0)
	s.is(domain.StockReserved, s.remove("part"))

	// The order remembers what it held.
	s.bundle("set", some(1, "other"))
	s.take(first, domain.Pay, domain.Ship)
	s.expectCounts("part", 6, 6, 0)
	s.is(accepted, s.restock(first, "rma", some(1, "set")))
	s.expectCounts("part", 8, 6, 2)
	s.expectCounts("other", 8, 0, 8)
}

func aLatePaymentIsRoutedAfresh(s *shop) {
	s.spreadOut(1)
	late, pickup := s.buy("ann", units(1, "A")), s.is(accepted, s.placeAt([]string{"south"}, units(1, "A"))).Order.ID
	s.pass(defaultHold)
	s.releaseHolds()
	s.buy("bob", units(1, "A"))
	s.is(accepted, s.put(domain.StockRequest{SKU: "A", SaleEndsAt: new(s.now())}))
	equal(s, "the SKUs not on sale", s.is(domain.NotOnSale, s.place(request("bob", units(1, "A")))).refusal.OffSale, []string{"A"})

	s.is(accepted, s.reacquire(late))
	s.expectAllocations(late, held(1, "A", "south"))
	s.stockAt("A", "north", 9)
	s.is(domain.InsufficientStock, s.reacquire(pickup))
}

func aRemovedLevelStaysRemoved(s *shop) {
	s.spreadOut(2)
	s.is(accepted, s.moveNorth(1, "A", "south"))
	s.is(domain.LocationInUse, s.removeLocation("south"))
	s.is(accepted, s.removeWith(domain.RemovalRequest{SKU: "A", Location: "south"}))
	s.is(accepted, s.removeLocation("south"))
	s.expectLevels("A", 3, counts{"north": {3, 0}})

	s.is(accepted, s.remove("A"))
	s.openLocations("east")
	s.stockAt("A", "east", 1)
	s.expectLevels("A", 1, counts{"east": {1, 0}})
}

func (s *shop) countAsOf(at time.Time, sku, location string, onHand int64) reply {
	return s.put(domain.StockRequest{SKU: sku, Location: location, OnHand: &onHand, AsOf: &at})
}

func aNightlyCountKeepsTheEveningsShipments(s *shop) {
	s.spreadOut(10)
	s.pass(time.Hour)
	s.take(s.buy("ann", units(1, "A")), domain.Pay, domain.Ship)
	s.pass(time.Hour)
	counted := s.now()
	s.pass(time.Hour)
	s.take(s.buy("ann", units(4, "A")), domain.Pay, domain.Ship)
	s.is(accepted, s.moveNorth(1, "A", "south"))
	s.pass(time.Hour)
	s.is(accepted, s.countAsOf(counted, "A", "north", 8))
	equal(s, "the outcome of an older count", s.is(accepted, s.countAsOf(counted.Add(-time.Second), "A", "north", 99)).Outcome, domain.ItemUnchanged)
	s.expectLevels("A", 14, counts{"north": {5, 0}, "south": {9, 0}})

	// Retention removes the first counts, and then all that came before the last count.
	s.pass(retained - 4*time.Hour)
	s.retire(8)
	s.is(accepted, s.countAsOf(counted, "A", "south", 7))
	s.expectLevels("A", 11, counts{"north": {5, 0}, "south": {6, 0}})
	s.pass(3 * time.Hour)
	s.retire(2)
	s.is(domain.InvalidRequest, s.countAsOf(counted, "A", "south", 7))
}

func allocationsAndLevelsAreDerived(s *shop) {
	s.stock("A", 5)
	s.stock("B", 5)
	id := s.buy("ann", units(1, "A"), units(2, "B"), units(3, "A"))
	s.expectAllocations(id, held(4, "A", "default"), held(2, "B", "default"))
	s.expectLevels("A", 1, counts{"default": {5, 4}})
	s.take(id, domain.Pay, domain.Ship)
	s.expectAllocations(id)
	s.expectLevels("A", 1, counts{"default": {1, 0}})

	locations, err := s.next().Locations(s.ctx, s.tenant)
	must(s, "list the locations", err)
	equal(s, "the locations", locations, []domain.Location{{ID: "default", Sells: true}})
}
