package contract

import (
	"context"
	"time"

	"github.com/orderd/orderd/app"
	"github.com/orderd/orderd/domain"
)

const retained = 24 * time.Hour

var (
	retaining               = app.Options{Policy: domain.Policy{Retain: retained}}
	retainingReceiptsLonger = app.Options{Policy: domain.Policy{Retain: retained, ReceiptFloor: 2 * retained}}
)

var retentionChecks = []check{
	{"EndedOrdersGoAndOpenOnesStay", inShopWith(retaining, endedOrdersGoAndOpenOnesStay)},
	{"ACursorBehindTheTrimExpires", inShopWith(retaining, aCursorBehindTheTrimExpires)},
	{"UnconsumedEventsStay", inShopWith(retaining, unconsumedEventsStay)},
	{"ARemovedOrderFreesItsNameOnly", inShopWith(retainingReceiptsLonger, aRemovedOrderFreesItsNameOnly)},
	{"ASKUMadeAgainOwnsNoOldEvents", inShopWith(retaining, aSKUMadeAgainOwnsNoOldEvents)},
	{"NothingGoesUnlessAsked", inShop(nothingGoesUnlessAsked)},
}

// retire has every instance do its chore at once, and checks how many events are left.
func (s *shop) retire(kept int) {
	s.Helper()
	must(s, "Retire", atOnce(instances, func(i int) error { return s.services[i].Retire(s.ctx) })...)
	equal(s, "events kept", len(s.view().allEvents()), kept)
	s.audit()
}

func (s *shop) expectOrders(newestFirst ...domain.OrderID) {
	s.Helper()
	equalList(s, "the orders kept", each(s.view().allOrders(), idOf), newestFirst)
}

func endedOrdersGoAndOpenOnesStay(s *shop) {
	s.stock("A", 10)
	ids := s.buyMany(6)
	expired, paid, endedLate := ids[0], ids[1], ids[2]
	s.take(paid, domain.Pay)
	s.take(endedLate, domain.Pay, domain.Ship)
	s.take(ids[3], domain.Pay, domain.Ship, domain.Complete)
	s.take(ids[4], domain.Cancel)
	s.is(accepted, s.advance(domain.StepRequest{OrderID: ids[5], Step: domain.Extend, HoldSeconds: 30 * 24 * 60 * 60}))

	s.pass(retained - time.Millisecond)
	s.retire(15)
	s.releaseHolds()
	s.take(endedLate, domain.Complete)
	s.pass(time.Millisecond)
	s.retire(2)
	s.expectOrders(ids[5], endedLate, paid, expired)
	s.is(domain.NotFound, s.step(ids[4], domain.Cancel))

	s.pass(retained)
	s.retire(0)
	s.expectOrders(ids[5], paid)
	s.take(paid, domain.Ship)
	s.expectCounts("A", 7, 1, 6)
}

func aCursorBehindTheTrimExpires(s *shop) {
	start := s.events("", 0, 0).NextCursor
	s.stock("A", 1)
	s.stock("A", 2)
	behind, atTrim := s.events("", 1, 0).NextCursor, s.events("", 2, 0).NextCursor
	s.pass(retained)
	s.retire(0)
	fresh := s.events("", 0, 0).NextCursor
	equalList(s, "events after the trim", s.events(atTrim, 0, 0).Items, nil)
	s.expectExpired(behind)

	s.stock("A", 3)
	s.stock("A", 4)
	s.expectExpired(start)
	s.expectExpired(behind)
	for _, cursor := range []string{"", atTrim, fresh} {
		equal(s, "the first event after the trim", s.events(cursor, 1, 0).Items, s.view().allEvents()[:1])
	}
}

func unconsumedEventsStay(s *shop) {
	var consumed uint64
	options := retaining
	options.Now, options.Consumed = s.now, func(context.Context, domain.Tenant) (uint64, error) { return consumed, nil }
	for i, store := range s.stores {
		s.services[i] = s.serve(store, options)
	}
	s.stock("A", 1)
	id := s.buy("ann", units(1, "A"))
	s.take(id, domain.Cancel)
	s.pass(retained)
	for consumed = range 3 {
		s.retire(3 - int(consumed))
		s.expectOrders(id)
	}
	consumed = 3
	s.retire(0)
	s.expectOrders()
}

// aRemovedOrderFreesItsNameOnly leaves receipts and a tally behind. The receipts
// must not answer for the order's namesake, and the tally must still count.
func aRemovedOrderFreesItsNameOnly(s *shop) {
	s.stock("A", 10)
	s.limit("A", 3)
	order := domain.OrderRequest{Key: "k", ExternalRef: "r", CustomerID: "ann", Lines: []domain.Line{units(1, "A")}}
	pay := domain.StepRequest{Key: "k", OrderID: s.is(accepted, s.place(order)).Order.ID, Step: domain.Pay}
	s.is(accepted, s.advance(pay))
	s.take(pay.OrderID, domain.Ship)
	s.pass(retained)
	s.retire(0)

	s.is(accepted, s.place(order))
	s.is(accepted, s.advance(pay))
	s.expectHistory(pay.OrderID, domain.Created, domain.Paid)
	s.expectRemaining("ann", "A", 1)
}

func aSKUMadeAgainOwnsNoOldEvents(s *shop) {
	s.stock("A", 7)
	s.pass(time.Hour)
	s.is(accepted, s.remove("A"))
	s.stock("A", 3)
	s.pass(retained - time.Hour)
	s.retire(2)
	s.pass(time.Hour)
	s.retire(0)
	equal(s, "what was trimmed of the item", s.item("A").Trimmed, domain.Counts{OnHand: 3})
}

func nothingGoesUnlessAsked(s *shop) {
	s.stock("A", 1)
	s.take(s.buy("ann", units(1, "A")), domain.Cancel)
	s.pass(1000 * retained)
	s.retire(3)
}
