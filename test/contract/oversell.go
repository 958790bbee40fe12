package contract

import (
	"fmt"

	"github.com/orderd/orderd/app"
	"github.com/orderd/orderd/domain"
)

var oversellChecks = []check{
	{"TwentyOrderThreeOfFive", inShop(twentyOrderThreeOfFive)},
	{"ASellOutIsExact", inShop(aSellOutIsExact)},
	{"ASellOutIsExactWithoutGathering", inShopWith(app.Options{MaxBatch: 1}, aSellOutIsExact)},
	{"LinesOfOneSKUCountTogether", inShop(linesOfOneSKUCountTogether)},
	{"AllLinesOrNone", inShop(allLinesOrNone)},
	{"CrossedOrdersTakeWholeSets", inShop(crossedOrdersTakeWholeSets)},
	{"ARecountBelowReservedStopsSales", inShop(aRecountBelowReservedStopsSales)},
}

func (s *shop) expectShortages(r reply, want ...domain.Shortage) {
	s.Helper()
	equal(s, "the shortages", s.is(domain.InsufficientStock, r).refusal.Shortages, want)
}

func twentyOrderThreeOfFive(s *shop) {
	s.stock("A", 5)
	replies := atOnce(20, func(i int) reply { return s.place(request(fmt.Sprint("customer-", i), units(3, "A"))) })
	s.are(spread{accepted: 1, domain.InsufficientStock: 19}, replies)
	for _, r := range withOutcome(replies, domain.InsufficientStock) {
		s.expectShortages(r, domain.Shortage{SKU: "A", Requested: 3, Available: 2})
	}
	s.expectCounts("A", 5, 3, 2)
}

func aSellOutIsExact(s *shop) {
	const buyers, tries, stocked = 12, 4, 31
	s.stock("A", stocked)
	var replies []reply
	for _, theirs := range atOnce(buyers, func(int) []reply {
		return listOf(tries, func(int) reply { return s.place(request("ann", units(1, "A"))) })
	}) {
		replies = append(replies, theirs...)
	}
	s.are(spread{accepted: stocked, domain.InsufficientStock: buyers*tries - stocked}, replies)
	s.expectCounts("A", stocked, stocked, 0)
	s.expectStored(replies)
}

// expectStored checks that the tenant's orders are exactly those that the replies accepted.
func (s *shop) expectStored(replies []reply) {
	s.Helper()
	acknowledged := each(withOutcome(replies, accepted), func(r reply) domain.Order { return r.Order })
	equalSet(s, "the stored orders, against those acknowledged", s.view().allOrders(), acknowledged, newestFirst)
}

func linesOfOneSKUCountTogether(s *shop) {
	s.stock("A", 5)
	s.expectShortages(s.place(request("ann", units(5, "A"), units(5, "A"))), domain.Shortage{SKU: "A", Requested: 10, Available: 5})
	s.expectCounts("A", 5, 0, 5)

	lines := []domain.Line{units(3, "A"), units(2, "A")}
	equal(s, "the lines, which are kept as sent", s.order(s.buy("ann", lines...)).Lines, lines)
	s.expectCounts("A", 5, 5, 0)
}

func allLinesOrNone(s *shop) {
	s.stock("A", 5)
	s.stock("B", 1)
	s.stock("C", 0)
	order := request("ann", units(1, "A"), units(2, "B"), units(1, "C"))
	s.expectShortages(s.place(order), domain.Shortage{SKU: "B", Requested: 2, Available: 1}, domain.Shortage{SKU: "C", Requested: 1})
	unknown := s.is(domain.UnknownSKU, s.place(request("ann", units(1, "A"), units(2, "B"), units(1, "a"))))
	equal(s, "the unknown SKUs", unknown.refusal.UnknownSKUs, []string{"a"})
	s.expectCounts("A", 5, 0, 5)

	// A refusal is not remembered.
	s.stock("B", 2)
	s.stock("C", 1)
	s.expectStored([]reply{s.is(accepted, s.place(order))})
}

// crossedOrdersTakeWholeSets names two SKUs in both orders, on which a lock for each SKU would deadlock.
func crossedOrdersTakeWholeSets(s *shop) {
	s.stock("A", 7)
	s.stock("B", 100)
	skus := []string{"A", "B"}
	s.are(spread{accepted: 7, domain.InsufficientStock: 13}, atOnce(20, func(i int) reply {
		return s.place(request("ann", units(1, skus[i%2]), units(1, skus[1-i%2])))
	}))
	s.expectCounts("A", 7, 7, 0)
	s.expectCounts("B", 100, 7, 93)
}

func aRecountBelowReservedStopsSales(s *shop) {
	s.stock("A", 5)
	id := s.buy("ann", units(3, "A"))
	s.stock("A", 1)
	s.expectShortages(s.place(request("bob", units(1, "A"))), domain.Shortage{SKU: "A", Requested: 1})
	s.take(id, domain.Pay, domain.Ship)
	s.expectCounts("A", 0, 0, 0)
}
