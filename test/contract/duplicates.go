package contract

import (
	"context"
	"fmt"
	"time"

	"github.com/orderd/orderd/app"
	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/ports"
)

var duplicateChecks = []check{
	{"TenCopiesMakeOneOrder", inShop(tenCopiesMakeOneOrder)},
	{"AKeyOrAReferenceIsEnough", inShop(aKeyOrAReferenceIsEnough)},
	{"AnotherPayloadIsRefused", inShop(anotherPayloadIsRefused)},
	{"OneOfRacingPayloadsWins", inShop(oneOfRacingPayloadsWins)},
	{"ARearrangedRequestIsARepeat", inShop(aRearrangedRequestIsARepeat)},
	{"ARetryOutlivesItsReceipt", inShop(aRetryOutlivesItsReceipt)},
	{"ARepeatShowsTheOrderAsItStands", inShop(aRepeatShowsTheOrderAsItStands)},
	{"AReplayCacheIsOnlyAHint", inShop(aReplayCacheIsOnlyAHint)},
	{"ABatchSharesItsKeys", inShop(aBatchSharesItsKeys)},
	{"AnAdjustmentAppliesOnce", inShop(anAdjustmentAppliesOnce)},
}

func tenCopiesMakeOneOrder(s *shop) {
	s.stock("A", 10)
	order := domain.OrderRequest{Key: "k", ExternalRef: "r", CustomerID: "ann", Lines: []domain.Line{units(2, "A")}}
	replies := atOnce(10, func(int) reply { return s.place(order) })
	order.Key = "a new key"
	replies = append(replies, s.place(order))
	s.are(spread{accepted: 1, replayed: 10}, replies)
	for _, r := range replies {
		equal(s, "the order in each answer", r.Order, replies[0].Order)
	}
	s.expectCounts("A", 10, 2, 8)
}

func aKeyOrAReferenceIsEnough(s *shop) {
	s.stock("A", 10)
	lines := []domain.Line{units(1, "A")}
	for _, order := range []domain.OrderRequest{{Key: "1001"}, {ExternalRef: "1001"}} {
		order.CustomerID, order.Lines = "ann", lines
		s.are(spread{accepted: 1, replayed: 5}, atOnce(6, func(int) reply { return s.place(order) }))
	}
	s.is(domain.IdempotencyKeyRequired, s.place(domain.OrderRequest{CustomerID: "ann", Lines: lines}))
	s.expectCounts("A", 10, 2, 8)
}

func anotherPayloadIsRefused(s *shop) {
	s.stock("A", 10)
	first := domain.OrderRequest{Key: "k", ExternalRef: "r", CustomerID: "ann", Lines: []domain.Line{units(2, "A")}}
	placed := s.is(accepted, s.place(first)).Order
	for _, change := range []func(*domain.OrderRequest){
		func(r *domain.OrderRequest) { r.Lines = []domain.Line{units(3, "A")} },
		func(r *domain.OrderRequest) { r.Lines = []domain.Line{units(2, "unknown")} },
		func(r *domain.OrderRequest) { r.Lines = []domain.Line{{SKU: "A", Quantity: 2, UnitPrice: 1}} },
		func(r *domain.OrderRequest) { r.CustomerID = "Ann" },
		func(r *domain.OrderRequest) { r.Currency = "EUR" },
	} {
		other := first
		change(&other)
		equal(s, "the refusal's order", s.is(domain.IdempotencyKeyReused, s.place(other)).refusal.Order, &placed)
		other.Key = "a new key"
		equal(s, "the refusal's order", s.is(domain.ExternalRefReused, s.place(other)).refusal.Order, &placed)
	}
	other := first
	other.ExternalRef = "another"
	s.is(domain.IdempotencyKeyReused, s.place(other))
	equal(s, "the replayed order", s.is(replayed, s.place(first)).Order, placed)
	s.expectCounts("A", 10, 2, 8)
}

// oneOfRacingPayloadsWins gives each its own reference, so that nothing but the receipt keeps them apart.
func oneOfRacingPayloadsWins(s *shop) {
	s.stock("A", 10)
	s.are(spread{accepted: 1, domain.IdempotencyKeyReused: 8}, atOnce(9, func(i int) reply {
		return s.place(domain.OrderRequest{Key: "k", ExternalRef: fmt.Sprint(i), CustomerID: "ann", Lines: []domain.Line{units(1, "A")}})
	}))
	s.expectCounts("A", 10, 1, 9)
}

func aRearrangedRequestIsARepeat(s *shop) {
	s.stock("A", 10)
	s.stock("B", 10)
	first := s.is(accepted, s.place(domain.OrderRequest{
		Key: "k", CustomerID: "ann", ExternalRef: "r", Lines: []domain.Line{units(1, "A"), units(2, "B"), units(3, "A")},
	}))
	again := s.is(replayed, s.place(domain.OrderRequest{
		Key: "k", CustomerID: " ann\u00a0", ExternalRef: "r ", Lines: []domain.Line{units(2, " B"), units(3, "A"), units(1, "A\t")},
		Metadata: map[string]string{"attempt": "2"}, HoldSeconds: new(int64(5)), RiskLevel: new(int64(3)),
	}))
	equal(s, "the replayed order", again.Order, first.Order)
}

func aRetryOutlivesItsReceipt(s *shop) {
	s.stock("A", 10)
	byKey, byRef := request("ann", units(1, "A")), request("ann", units(1, "A"))
	byRef.ExternalRef = "r"
	for _, order := range []domain.OrderRequest{byKey, byRef} {
		s.take(s.is(accepted, s.place(order)).Order.ID, domain.Pay)
	}
	s.pass(365 * 24 * time.Hour)
	s.is(replayed, s.place(byKey))
	s.is(replayed, s.place(byRef))
	s.expectCounts("A", 10, 2, 8)

	// The key of a lapsed receipt is free, unless it is all that names an order.
	byKey.CustomerID, byRef.ExternalRef = "bob", "another"
	s.is(domain.IdempotencyKeyReused, s.place(byKey))
	s.is(accepted, s.place(byRef))
	byRef.ExternalRef = "a third"
	s.is(domain.IdempotencyKeyReused, s.place(byRef))
	s.expectCounts("A", 10, 3, 7)
}

func aRepeatShowsTheOrderAsItStands(s *shop) {
	s.stock("A", 10)
	order, lapsing := request("ann", units(1, "A")), request("ann", units(1, "A"))
	id, lapsingID := s.is(accepted, s.place(order)).Order.ID, s.is(accepted, s.place(lapsing)).Order.ID
	pay := domain.StepRequest{Key: "k", OrderID: id, Step: domain.Pay}
	cancel := domain.StepRequest{Key: "k", OrderID: id, Step: domain.Cancel, AllowPaid: true}

	paid := s.is(accepted, s.advance(pay)).Order
	equal(s, "the replayed order", s.is(replayed, s.place(order)).Order, paid)
	s.is(accepted, s.advance(cancel))
	s.is(domain.OrderCancelled, s.place(order))
	s.is(domain.OrderCancelled, s.advance(pay))
	s.is(replayed, s.advance(cancel))

	s.pass(defaultHold)
	s.is(domain.OrderExpired, s.place(lapsing))
	s.expectHistory(lapsingID, domain.Created, domain.Expired)
	s.expectCounts("A", 10, 0, 10)
}

// aReplayCacheIsOnlyAHint uses the store itself as the cache, so that every retry is a hit.
func aReplayCacheIsOnlyAHint(s *shop) {
	for i, store := range s.stores {
		s.services[i] = s.serve(store, app.Options{Now: s.now, ReplayCache: committedReceipts{store}})
	}
	aRepeatShowsTheOrderAsItStands(s)
	anotherPayloadIsRefused(s)
}

// committedReceipts is a cache that has all receipts already, since their commits stored them.
type committedReceipts struct{ ports.IdempotencyStore }

func (committedReceipts) Save(context.Context, domain.Tenant, ...domain.Receipt) (int, error) {
	return 0, nil
}

func aBatchSharesItsKeys(s *shop) {
	s.stock("A", 3)
	earlier, twice := request("ann", units(1, "A")), request("ann", units(1, "A"))
	s.is(accepted, s.place(earlier))
	changed := twice
	changed.CustomerID = "bob"
	replies := s.placeAll(earlier, twice, request("ann"), twice, changed, request("ann", units(2, "A")), request("ann", units(1, "A")))
	equal(s, "the outcomes", each(replies, outcomeOf),
		[]outcome{replayed, accepted, domain.InvalidRequest, replayed, domain.IdempotencyKeyReused, domain.InsufficientStock, accepted})
	s.is(replayed, s.place(twice))
	s.expectCounts("A", 3, 3, 0)
}

func anAdjustmentAppliesOnce(s *shop) {
	s.stock("A", 10)
	s.stock("B", 10)
	s.are(spread{accepted: 1, replayed: 8}, atOnce(9, func(int) reply { return s.adjust("k", "A", -2) }))
	s.is(domain.IdempotencyKeyReused, s.adjust("k", "A", -3))
	s.is(accepted, s.adjust("k", "B", -3))
	s.is(domain.InsufficientStock, s.adjust("another key", "A", -9))
	s.pass(365 * 24 * time.Hour)
	s.is(replayed, s.adjust("k", "A", -2))
	s.expectCounts("A", 8, 0, 8)
	s.expectCounts("B", 7, 0, 7)
}
