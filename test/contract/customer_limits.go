package contract

import (
	"context"
	"sync/atomic"

	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/storage/commit"
)

var customerLimitChecks = []check{
	{"TwentyOrdersMeetALimitOfTwo", inShop(twentyOrdersMeetALimitOfTwo)},
	{"OnlyShippedUnitsStayCounted", inShop(onlyShippedUnitsStayCounted)},
	{"ALimitCountsFromWhenItWasSet", inShop(aLimitCountsFromWhenItWasSet)},
	{"ALatePaymentMeetsTheLimit", inShop(aLatePaymentMeetsTheLimit)},
	{"NoLimitCostsNoTally", inShop(noLimitCostsNoTally)},
}

func (s *shop) expectRemaining(customer, sku string, remaining int64) {
	s.Helper()
	refusal := s.is(domain.LimitExceeded, s.place(request(customer, units(1000, sku)))).refusal
	equal(s, "the excess", refusal.Excesses, []domain.Excess{{SKU: sku, Requested: 1000, Remaining: remaining}})
}

func twentyOrdersMeetALimitOfTwo(s *shop) {
	s.stock("A", 100)
	s.limit("A", 2)
	s.are(spread{accepted: 2, domain.LimitExceeded: 18}, atOnce(20, func(int) reply { return s.place(request("ann", units(1, "A"))) }))
	s.is(domain.LimitExceeded, s.place(request("bob", units(2, "A"), units(1, "A"))))
	s.buy("Ann", units(2, "A"))
	s.expectCounts("A", 100, 4, 96)
}

func onlyShippedUnitsStayCounted(s *shop) {
	s.stock("A", 10)
	s.limit("A", 1)
	s.buy("ann", units(1, "A"))
	s.expectRemaining("ann", "A", 0)
	s.pass(defaultHold)
	s.releaseHolds()
	s.take(s.buy("ann", units(1, "A")), domain.Cancel)
	s.take(s.buy("ann", units(1, "A")), domain.Pay, domain.Ship)
	s.is(domain.LimitExceeded, s.place(request("ann", units(1, "A"))))
}

func aLimitCountsFromWhenItWasSet(s *shop) {
	s.stock("A", 10)
	before := s.buy("ann", units(3, "A"))
	s.limit("A", 2)
	under := s.buy("ann", units(2, "A"))
	s.take(before, domain.Cancel)
	s.expectRemaining("ann", "A", 0)

	s.limit("A", 3)
	s.expectRemaining("ann", "A", 1)
	s.limit("A", 0)
	s.limit("A", 3)
	s.buy("ann", units(1, "A"))
	s.take(under, domain.Cancel)
	s.expectRemaining("ann", "A", 2)
}

func aLatePaymentMeetsTheLimit(s *shop) {
	s.stock("A", 10)
	late := s.buy("ann", units(1, "A"))
	s.limit("A", 1)
	s.pass(defaultHold)
	next := s.buy("ann", units(1, "A"))
	s.is(domain.LimitExceeded, s.reacquire(late))
	s.take(next, domain.Cancel)
	s.is(accepted, s.reacquire(late))
	s.expectRemaining("ann", "A", 0)
	s.is(accepted, s.advance(domain.StepRequest{OrderID: late, Step: domain.Cancel, AllowPaid: true}))
	s.expectRemaining("ann", "A", 1)
}

func noLimitCostsNoTally(s *shop) {
	var tallies atomic.Int64
	s.intercept(func(decide commit.Decide) commit.Decide {
		return func(ctx context.Context, load commit.Load) (domain.Change, error) {
			change, err := decide(ctx, func(ctx context.Context, keys domain.Keys) (domain.Records, error) {
				tallies.Add(int64(len(keys.Tallies)))
				return load(ctx, keys)
			})
			tallies.Add(int64(len(change.Tallies)))
			return change, err
		}
	})
	s.stock("A", 10)
	s.take(s.buy("ann", units(1, "A")), domain.Pay, domain.Ship)
	s.take(s.buy("ann", units(1, "A")), domain.Cancel)
	equal(s, "tallies loaded or written without a limit", tallies.Load(), 0)

	s.limit("A", 1)
	s.buy("ann", units(1, "A"))
	equal(s, "a tally is loaded or written with a limit", tallies.Load() > 0, true)
}
