package contract

import (
	"context"
	"fmt"
	"sync"
	"time"

	"github.com/orderd/orderd/app"
	"github.com/orderd/orderd/domain"
)

var holdChecks = []check{
	{"AnUnreadHoldIsReleased", inShop(anUnreadHoldIsReleased)},
	{"PayRacesCancel", inShop(payRacesCancel)},
	{"PayRacesExpiry", inShop(payRacesExpiry)},
	{"AHoldNeverLapsesEarly", inShop(aHoldNeverLapsesEarly)},
	{"ALatePaymentReacquires", inShop(aLatePaymentReacquires)},
	{"AnOrderShipsTheLastUnit", inShop(anOrderShipsTheLastUnit)},
	{"RacingStepsMakeOneEvent", inShop(racingStepsMakeOneEvent)},
	{"ASecondPaymentIsRefused", inShop(aSecondPaymentIsRefused)},
	{"ABacklogIsReleasedOnce", inShop(aBacklogIsReleasedOnce)},
}

// anUnreadHoldIsReleased goes by the store's clock, with every instance doing its chores.
func anUnreadHoldIsReleased(s *shop) {
	ctx, stop := context.WithCancel(s.ctx)
	var chores sync.WaitGroup
	defer chores.Wait()
	defer stop()
	for i, store := range s.stores {
		s.services[i] = s.serve(store, app.Options{})
		chores.Go(func() { s.services[i].Run(ctx) })
	}
	s.stock("A", 9)
	order := request("ann", units(1, "A"))
	order.HoldSeconds = new(int64(1))
	placed := s.is(accepted, s.place(order)).Order

	eventually(s, "the hold is released", func() bool { return s.item("A").Reserved == 0 })
	s.expectCounts("A", 9, 0, 9)
	s.expectHistory(placed.ID, domain.Created, domain.Expired)
	if released := s.order(placed.ID).UpdatedAt; released.Before(placed.ExpiresAt) {
		s.Fatalf("a hold until %v was released at %v", placed.ExpiresAt, released)
	}
}

// buyMany places n orders for one unit of A.
func (s *shop) buyMany(n int) []domain.OrderID {
	s.Helper()
	replies := s.placeAll(listOf(n, func(int) domain.OrderRequest { return request("ann", units(1, "A")) })...)
	s.are(spread{accepted: n}, replies)
	return each(replies, func(r reply) domain.OrderID { return r.Order.ID })
}

// races runs a pair of calls for each order, ten orders at a time.
func races(ids []domain.OrderID, call func(id domain.OrderID, side int) reply) (pairs [][2]reply) {
	for from := 0; from < len(ids); from += 10 {
		replies := atOnce(20, func(i int) reply { return call(ids[from+i/2], i%2) })
		pairs = append(pairs, listOf(10, func(i int) [2]reply { return [2]reply(replies[2*i:]) })...)
	}
	return pairs
}

// expectWinners checks that each order went by the one of its two calls that won, and ended no other way.
func (s *shop) expectWinners(ids []domain.OrderID, pairs [][2]reply, endings map[[2]outcome]domain.Status) {
	s.Helper()
	s.pass(2 * defaultHold)
	s.releaseHolds()
	events := s.view().allEvents()
	for i, id := range ids {
		outcomes := [2]outcome{pairs[i][0].outcome, pairs[i][1].outcome}
		status, possible := endings[outcomes]
		if !possible {
			s.Fatalf("a race ended in %v", outcomes)
		}
		theirs := only(events, func(e domain.Event) bool { return e.OrderID == id })
		equal(s, fmt.Sprint("the events after ", outcomes), each(theirs, typeOf), []domain.EventType{domain.Created.Event(), status.Event()})
	}
}

func payRacesCancel(s *shop) {
	s.stock("A", 50)
	ids := s.buyMany(50)
	pairs := races(ids, func(id domain.OrderID, side int) reply {
		return s.step(id, []domain.Step{domain.Pay, domain.Cancel}[side])
	})
	s.expectWinners(ids, pairs, map[[2]outcome]domain.Status{
		{accepted, domain.OrderPaid}:      domain.Paid,
		{domain.OrderCancelled, accepted}: domain.Cancelled,
	})
}

// payRacesExpiry pays through an instance by whose clock the holds still stand, while they have lapsed by another's.
func payRacesExpiry(s *shop) {
	s.stock("A", 30)
	ahead := s.serve(s.stores[1], app.Options{Now: func() time.Time { return s.now().Add(defaultHold) }})
	for range 3 {
		ids := s.buyMany(10)
		s.expectWinners(ids, races(ids, func(id domain.OrderID, side int) reply {
			if side == 0 {
				return replyOf(s.services[0].Advance(s.ctx, s.tenant, domain.StepRequest{OrderID: id, Step: domain.Pay}))
			}
			return replyOf(domain.Result{}, ahead.ReleaseHolds(s.ctx))
		}), map[[2]outcome]domain.Status{
			{accepted, accepted}:            domain.Paid,
			{domain.OrderExpired, accepted}: domain.Expired,
		})
	}
}

func aHoldNeverLapsesEarly(s *shop) {
	s.stock("A", 2)
	plain, extended := s.buy("ann", units(1, "A")), s.buy("ann", units(1, "A"))
	for _, seconds := range []int64{901, 1} {
		order := s.is(accepted, s.advance(domain.StepRequest{OrderID: extended, Step: domain.Extend, HoldSeconds: seconds})).Order
		equal(s, "the extended hold", order.ExpiresAt, s.now().Add(defaultHold+time.Second))
	}
	for _, moment := range []struct {
		after time.Duration
		held  int64
	}{{defaultHold - time.Millisecond, 2}, {time.Millisecond, 1}, {999 * time.Millisecond, 1}, {time.Millisecond, 0}} {
		s.pass(moment.after)
		s.releaseHolds()
		s.expectCounts("A", 2, moment.held, 2-moment.held)
	}
	s.take(plain, domain.Cancel)
	s.expectHistory(plain, domain.Created, domain.Expired, domain.Cancelled)
	s.expectCounts("A", 2, 0, 2)
}

func aLatePaymentReacquires(s *shop) {
	s.stock("A", 1)
	late := s.buy("ann", units(1, "A"))
	s.pass(defaultHold)
	s.releaseHolds()
	other := s.buy("bob", units(1, "A"))

	s.is(domain.OrderExpired, s.step(late, domain.Pay))
	s.expectShortages(s.reacquire(late), domain.Shortage{SKU: "A", Requested: 1})
	s.take(other, domain.Cancel)
	s.are(spread{accepted: 6}, atOnce(6, func(int) reply { return s.reacquire(late) }))
	s.expectHistory(late, domain.Created, domain.Expired, domain.Paid)
	s.expectCounts("A", 1, 1, 0)
}

func anOrderShipsTheLastUnit(s *shop) {
	s.stock("A", 1)
	s.take(s.buy("ann", units(1, "A")), domain.StartPayment, domain.Pay, domain.Ship)
	s.expectCounts("A", 0, 0, 0)
}

func racingStepsMakeOneEvent(s *shop) {
	s.stock("A", 5)
	shipped, cancelled := s.buy("ann", units(2, "A")), s.buy("bob", units(1, "A"))
	for _, r := range []domain.StepRequest{{OrderID: shipped, Step: domain.Pay}, {OrderID: shipped, Step: domain.Ship}, {OrderID: cancelled, Step: domain.Cancel}} {
		s.are(spread{accepted: 10}, atOnce(10, func(i int) reply {
			return s.advance(domain.StepRequest{Key: fmt.Sprint(i), OrderID: r.OrderID, Step: r.Step})
		}))
	}
	s.expectHistory(shipped, domain.Created, domain.Paid, domain.Shipped)
	s.expectHistory(cancelled, domain.Created, domain.Cancelled)
	s.expectCounts("A", 3, 0, 3)
}

func aSecondPaymentIsRefused(s *shop) {
	s.stock("A", 1)
	id := s.buy("ann", units(1, "A"))
	replies := atOnce(6, func(i int) reply {
		return s.advance(domain.StepRequest{OrderID: id, Step: domain.Pay, PaymentRef: fmt.Sprint("payment-", i)})
	})
	s.are(spread{accepted: 1, domain.OrderPaid: 5}, replies)
	s.expectStored(replies)
}

// aBacklogIsReleasedOnce has more holds of one expiry than a step of the chore takes.
func aBacklogIsReleasedOnce(s *shop) {
	const backlog = 300
	s.stock("A", backlog)
	s.buyMany(backlog)
	s.pass(defaultHold)
	for range 2 { // A call may stop after one step.
		s.releaseHolds()
	}
	s.expectCounts("A", backlog, 0, backlog)
	equal(s, "events", len(s.view().allEvents()), 1+2*backlog)
}
