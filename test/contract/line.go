package contract

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/orderd/orderd/domain"
)

var lineChecks = []check{
	{"EveryWayOfFreeingStockServesTheLine", inShop(everyWayOfFreeingStockServesTheLine)},
	{"NoWayOfTakingStockJumpsTheLine", inShop(noWayOfTakingStockJumpsTheLine)},
	{"ALineIsServedWhicheverSKUIsRestocked", inShop(aLineIsServedWhicheverSKUIsRestocked)},
	{"AnOrderThatHasLeftStaysOut", inShop(anOrderThatHasLeftStaysOut)},
	{"ThoseWhoHaveLeftHoldNobodyUp", inShop(thoseWhoHaveLeftHoldNobodyUp)},
	{"AnAdmissionRacesItsEnd", inShop(anAdmissionRacesItsEnd)},
	{"ACrowdIsServedInOrder", inShop(aCrowdIsServedInOrder)},
	{"ADrawStandsAtTheStart", inShop(aDrawStandsAtTheStart)},
	{"BackordersAreFilledOldestFirst", inShop(backordersAreFilledOldestFirst)},
	{"AlertsIgnoreHoldsAndAllowances", inShop(alertsIgnoreHoldsAndAllowances)},
}

const longWait = 24 * time.Hour

func waitingRequest(customer string, line domain.Line) domain.OrderRequest {
	r := request(customer, line)
	r.WaitSeconds = new(int64(longWait / time.Second))
	return r
}

// join places an order that must wait.
func (s *shop) join(customer string, line domain.Line) domain.OrderID {
	s.Helper()
	o := s.is(accepted, s.place(waitingRequest(customer, line))).Order
	equal(s, "the status of "+customer+"'s order", o.Status, domain.Waiting)
	return o.ID
}

// openLine stocks an item for which orders may wait.
func (s *shop) openLine(sku string, onHand int64) {
	s.Helper()
	s.is(accepted, s.put(domain.StockRequest{SKU: sku, OnHand: &onHand, WaitingLimit: new(int64(1000))}))
}

func (s *shop) startSale(sku string, at time.Time) {
	s.Helper()
	s.is(accepted, s.put(domain.StockRequest{SKU: sku, SaleStartsAt: &at}))
}

// serveClaims has every instance do its chore at once, until none is due.
func (s *shop) serveClaims() {
	s.Helper()
	for range maxPages {
		must(s, "ServeClaims", atOnce(instances, func(i int) error { return s.services[i].ServeClaims(s.ctx) })...)
		first := s.view().load(domain.Keys{Ranges: []domain.Range{domain.Reviews("", 1)}}).Listings[0].Documents
		if len(first) == 0 {
			return
		}
		if review, err := domain.ReadReview(first[0]); err == nil && review.Due().After(s.now()) {
			return
		}
	}
	s.Fatal("reviews are still due")
}

func (s *shop) expectStatus(want domain.Status, ids ...domain.OrderID) {
	s.Helper()
	for _, id := range ids {
		o := s.order(id)
		equal(s, "the status of "+o.CustomerID+"'s order of "+o.Lines[0].SKU, o.Status, want)
	}
}

// ahead returns -1 for an order without a place.
func (s *shop) ahead(id domain.OrderID) int64 {
	s.Helper()
	ahead, err := s.next().Ahead(s.ctx, s.tenant, new(s.order(id)))
	must(s, "Ahead", err)
	if ahead == nil {
		return -1
	}
	return *ahead
}

func everyWayOfFreeingStockServesTheLine(s *shop) {
	s.openLocations("north")
	for _, id := range []string{"attic", "outlet"} {
		s.is(accepted, s.putLocation(domain.LocationRequest{ID: id, Sells: new(false)}))
	}
	// Each is handed a SKU whose two units are held by the order. One more lies in the attic, and one in the outlet.
	ways := []struct {
		sku  string
		free func(sku string, holder domain.OrderID) reply
	}{
		{"cancel", func(_ string, holder domain.OrderID) reply { return s.step(holder, domain.Cancel) }},
		{"edit", func(sku string, holder domain.OrderID) reply { return s.amend(holder, units(1, sku)) }},
		{"count", func(sku string, _ domain.OrderID) reply {
			return s.put(domain.StockRequest{SKU: sku, Location: "north", OnHand: new(int64(1))})
		}},
		{"adjust", func(sku string, _ domain.OrderID) reply {
			return s.adjustWith(domain.AdjustmentRequest{Key: "k", SKU: sku, Location: "default", Delta: 1})
		}},
		{"transfer", func(sku string, _ domain.OrderID) reply { return s.moveNorth(1, sku, "attic") }},
		{"return", func(sku string, holder domain.OrderID) reply {
			s.take(holder, domain.Pay, domain.Ship)
			return s.restock(holder, "rma", some(1, sku))
		}},
		{"ship from elsewhere", func(sku string, holder domain.OrderID) reply {
			s.take(holder, domain.Pay)
			return s.shipWith(domain.ShipmentRequest{OrderID: holder, Ref: "r", Lines: []domain.Units{some(1, sku)}, Location: "attic"})
		}},
		{"allow backorders", func(sku string, _ domain.OrderID) reply {
			return s.put(domain.StockRequest{SKU: sku, BackorderLimit: new(int64(1))})
		}},
		{"stop tracking", func(sku string, _ domain.OrderID) reply {
			return s.put(domain.StockRequest{SKU: sku, Tracked: new(false)})
		}},
		{"lapse", func(string, domain.OrderID) reply {
			s.pass(defaultHold)
			return replyOf(domain.Result{}, s.next().ReleaseHolds(s.ctx))
		}},
		{"open a location", func(string, domain.OrderID) reply {
			return s.putLocation(domain.LocationRequest{ID: "outlet", Sells: new(true)})
		}},
	}
	for _, way := range ways {
		s.openLine(way.sku, 2)
		s.stockAt(way.sku, "attic", 1)
		s.stockAt(way.sku, "outlet", 1)
		holder := s.buy("ann", units(2, way.sku))
		waiter := s.join("bob", units(1, way.sku))
		s.serveClaims()
		s.expectStatus(domain.Waiting, waiter)
		s.is(accepted, way.free(way.sku, holder))
		s.serveClaims()
		s.expectStatus(domain.Created, waiter)
	}
}

// noWayOfTakingStockJumpsTheLine runs no chore, so each unit is still free when the latecomer asks for it.
func noWayOfTakingStockJumpsTheLine(s *shop) {
	s.openLocations("north")
	s.openLine("A", 2)
	s.bundle("set", some(1, "A"))
	late := s.buy("late", units(1, "A"))
	s.pass(defaultHold)
	s.releaseHolds()
	holder := s.buy("holder", units(2, "A"))
	for i, take := range []func() reply{
		func() reply { return s.place(request("new", units(1, "A"))) },
		func() reply { return s.place(request("new", units(1, "set"))) },
		func() reply { return s.placeAt([]string{"default"}, units(1, "A")) },
		func() reply { return s.amend(holder, units(3, "A")) },
		func() reply { return s.reacquire(late) },
		func() reply { return s.moveNorth(1, "A", "default") },
	} {
		waiter := s.join("first", units(1, "A"))
		s.is(accepted, s.adjust(fmt.Sprint(i), "A", 1))
		s.is(domain.InsufficientStock, take())
		s.expectStatus(domain.Created, waiter)
	}
}

func aLineIsServedWhicheverSKUIsRestocked(s *shop) {
	s.openLine("seat", 0)
	for _, tier := range []string{"early", "late"} {
		s.bundle(tier, some(1, "seat"))
		s.is(accepted, s.put(domain.StockRequest{SKU: tier, WaitingLimit: new(int64(9))}))
	}
	waiters := []domain.OrderID{s.join("ann", units(1, "late")), s.join("bob", units(1, "seat")), s.join("cat", units(1, "early"))}
	pair, last := s.join("dan", units(2, "late")), s.join("eve", units(1, "early"))
	s.is(domain.StockReserved, s.remove("early"))
	s.is(domain.StockReserved, s.put(domain.StockRequest{SKU: "early", Components: &[]domain.Units{}}))
	s.is(accepted, s.put(domain.StockRequest{SKU: "early", WaitingLimit: new(int64(0))}))

	for i, next := range append(waiters, last) {
		s.expectStatus(domain.Waiting, next)
		s.is(accepted, s.adjust(fmt.Sprint(i), "seat", 1))
		s.serveClaims()
		s.expectStatus(domain.Created, next)
	}
	equal(s, "the orders ahead of the one that was passed over", s.ahead(pair), 0)
}

func anOrderThatHasLeftStaysOut(s *shop) {
	s.openLine("A", 0)
	cancelled, lapsed, third := s.join("ann", units(1, "A")), s.join("bob", units(1, "A")), s.join("cat", units(1, "A"))
	s.take(cancelled, domain.Cancel)
	s.stock("A", 1)
	s.serveClaims()
	s.pass(defaultHold)
	s.releaseHolds()
	s.serveClaims()
	s.take(third, domain.Cancel)
	s.serveClaims()

	s.expectHistory(cancelled, domain.Waiting, domain.Cancelled)
	s.expectHistory(lapsed, domain.Waiting, domain.Created, domain.Expired)
	s.expectHistory(third, domain.Waiting, domain.Created, domain.Cancelled)
	s.expectCounts("A", 1, 0, 1)
	s.is(accepted, s.reacquire(lapsed))
}

func thoseWhoHaveLeftHoldNobodyUp(s *shop) {
	s.openLine("A", 0)
	s.limit("A", 1)
	gone := s.placeAll(listOf(90, func(i int) domain.OrderRequest { return waitingRequest(fmt.Sprint("gone ", i), units(1, "A")) })...)
	s.pass(longWait - time.Second)
	stayed := s.join("stayed", units(1, "A"))
	s.pass(time.Second)
	s.stock("A", 1)
	s.serveClaims()
	s.expectStatus(domain.Created, stayed)
	s.expectHistory(gone[0].Order.ID, domain.Waiting, domain.Expired)
	s.is(domain.OrderExpired, s.reacquire(gone[0].Order.ID))
	s.join("gone 0", units(1, "A"))
	equal(s, "the units that wait", s.item("A").Waiting, 1)
}

// anAdmissionRacesItsEnd lets the waits lapse while the instances admit, release and cancel.
func anAdmissionRacesItsEnd(s *shop) {
	const orders = 12
	s.openLine("A", 0)
	ids := listOf(orders, func(i int) domain.OrderID { return s.join(fmt.Sprint(i), units(1, "A")) })
	s.pass(longWait - time.Millisecond)
	s.stock("A", orders)
	must(s, "race", atOnce(orders, func(i int) error {
		s.step(ids[i], []domain.Step{domain.Cancel, domain.StartPayment}[i%2])
		s.pass(time.Duration(i%2) * time.Millisecond)
		return errors.Join(s.next().ServeClaims(s.ctx), s.next().ReleaseHolds(s.ctx))
	})...)
	s.releaseHolds()
	s.serveClaims()
	admitted := int64(len(only(ids, func(id domain.OrderID) bool { return s.order(id).Status.Open() })))
	s.expectCounts("A", orders, admitted, orders-admitted)
	item := s.item("A")
	equal(s, "the unpaid and the waiting units", [2]int64{item.Unpaid, item.Waiting}, [2]int64{admitted, 0})
}

// aCrowdIsServedInOrder has more to admit than one commit holds, while latecomers ask for the same units.
func aCrowdIsServedInOrder(s *shop) {
	const crowd, restocked = 420, 400
	s.openLine("A", 0)
	joined := s.placeAll(listOf(crowd, func(i int) domain.OrderRequest { return waitingRequest(fmt.Sprint(i), units(1, "A")) })...)
	s.are(spread{accepted: crowd}, joined)
	equal(s, "the orders ahead of the 101st", s.ahead(joined[100].Order.ID), 100)
	s.stock("A", restocked)
	s.are(spread{domain.InsufficientStock: 3}, atOnce(3, func(int) reply { return s.place(request("late", units(1, "A"))) }))

	admissions := only(s.view().allEvents(), func(e domain.Event) bool { return e.Type == domain.Created.Event() })
	equalList(s, "the orders that were admitted", each(admissions, func(e domain.Event) domain.OrderID { return e.OrderID }),
		each(joined[:restocked], func(r reply) domain.OrderID { return r.Order.ID }))
	equal(s, "the orders ahead of the last", s.ahead(joined[crowd-1].Order.ID), crowd-restocked-1)
}

func aDrawStandsAtTheStart(s *shop) {
	s.openLine("A", 0)
	before := s.join("before", units(1, "A"))
	s.startSale("A", s.now().Add(time.Minute))
	s.stock("A", 3)
	drawn := listOf(6, func(i int) domain.OrderID { return s.join(fmt.Sprint(i), units(1, "A")) })
	s.serveClaims()
	equalList(s, "the places before the start", each(append(drawn, before), s.ahead), []int64{-1, -1, -1, -1, -1, -1, 0})

	// The start passes unnoticed, and the sale is paused.
	s.pass(time.Minute)
	s.startSale("A", s.now().Add(time.Hour))
	newcomer := s.join("newcomer", units(1, "A"))
	places := each(drawn, s.ahead)
	equalList(s, "the places in the draw", slices.Sorted(slices.Values(places)), []int64{1, 2, 3, 4, 5, 6})

	s.pass(time.Hour)
	s.serveClaims()
	for i, id := range drawn {
		equal(s, fmt.Sprint("whether place ", places[i], " is admitted"), s.order(id).Status == domain.Created, places[i] < 3)
	}
	after := s.join("after", units(1, "A"))
	equalList(s, "the places of those who came later", each([]domain.OrderID{newcomer, after}, s.ahead), []int64{4, 5})

	s.is(accepted, s.put(domain.StockRequest{SKU: "A", SaleEndsAt: new(s.now().Add(time.Second))}))
	s.serveClaims()
	s.pass(time.Second)
	s.serveClaims()
	s.expectStatus(domain.Expired, newcomer, after)
}

func backordersAreFilledOldestFirst(s *shop) {
	s.openLocations("north")
	s.is(accepted, s.put(domain.StockRequest{SKU: "A", OnHand: new(int64(0)), BackorderLimit: new(int64(9))}))
	greedy, first, second := s.buy("greedy", units(1, "A")), s.buy("ann", units(2, "A")), s.buy("bob", units(2, "A"))
	s.is(accepted, s.amend(greedy, units(2, "A")))
	s.take(first, domain.Pay)
	s.take(second, domain.Pay)
	s.is(accepted, s.put(domain.StockRequest{SKU: "A", Location: "north", OnHand: new(int64(3)), BackorderLimit: new(int64(0))}))

	s.expectShortages(s.step(second, domain.Ship), domain.Shortage{SKU: "A", Requested: 2, Available: 1})
	s.expectAllocations(first, held(2, "A", "north"))
	s.expectAllocations(second, domain.Allocation{SKU: "A", Location: "default", Quantity: 1, Backordered: 1}, held(1, "A", "north"))
	fills := only(each(s.view().allEvents(), typeOf), func(t domain.EventType) bool { return strings.HasSuffix(string(t), "filled") })
	equalList(s, "the fills", fills, []domain.EventType{domain.OrderBackorderFilled, domain.OrderPartlyFilled})
	s.is(accepted, s.ship(second, "part", some(1, "A")))
	s.take(first, domain.Ship)
	equal(s, "the units backordered", s.item("A").Backordered, 3)
}

func alertsIgnoreHoldsAndAllowances(s *shop) {
	seen := 0
	expect := func(availability domain.Availability, alerts ...string) {
		s.Helper()
		s.serveClaims()
		events := only(s.view().allEvents(), func(e domain.Event) bool { return e.SKU == "A" })
		equalList(s, "the alerts", each(events[seen:], func(e domain.Event) string { return fmt.Sprint(e.Was, " to ", e.Type) }), alerts)
		equal(s, "the availability", s.stockOf("A").Availability, availability)
		seen = len(events)
	}
	s.openLine("A", 5)
	s.is(accepted, s.put(domain.StockRequest{SKU: "A", LowStockAt: new(int64(2))}))
	expect(domain.Available)
	most, rest := s.buy("ann", units(3, "A")), s.buy("bob", units(2, "A"))
	expect(domain.AllHeld)
	s.take(most, domain.Pay)
	expect(domain.AllHeld, "in_stock to stock.low")
	s.take(rest, domain.Pay)
	expect(domain.SoldOut, "low to stock.sold_out")

	for _, allowed := range []int64{5, 0} {
		s.is(accepted, s.put(domain.StockRequest{SKU: "A", BackorderLimit: &allowed}))
		expect(map[int64]domain.Availability{5: domain.OnBackorder, 0: domain.SoldOut}[allowed])
	}
	waiter := s.join("cat", units(1, "A"))
	s.stock("A", 6)
	expect(domain.AllHeld)
	s.take(waiter, domain.Cancel)
	expect(domain.LowStock, "sold_out to stock.low")
}
