package contract

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/go-json-experiment/json"

	"github.com/orderd/orderd/app"
	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/storage/commit"
	"github.com/orderd/orderd/internal/storage/index"
	"github.com/orderd/orderd/ports"
)

var erasureChecks = []check{
	{"EventsAreRevisedAmongTheirNeighbours", eventsAreRevisedAmongTheirNeighbours},
	{"NoTraceIsLeft", inShopWith(retaining, noTraceIsLeft)},
	{"AnErasureGoesOnAfterAnyCommit", inShop(anErasureGoesOnAfterAnyCommit)},
	{"ARevivalOvertakesAnErasure", inShop(aRevivalOvertakesAnErasure)},
}

func eventsAreRevisedAmongTheirNeighbours(s *scene) {
	want := format2Change()
	s.commit(format2Change())
	change := domain.Change{Feed: want.Feed}
	for _, i := range []int{0, 1, len(want.Events) - 3} {
		before := want.Events[i]
		want.Events[i].Reason, want.Events[i].CustomerID = "", domain.ErasedCustomer
		change.RevisedEvents = append(change.RevisedEvents, domain.EventRevision{Before: before, After: want.Events[i]})
	}
	s.commit(change)
	equalList(s, "the events", s.view().allEvents(), want.Events)
	s.view().expectEventsByNumber(want.Events)
}

// Everything that tells of the person has this in it.
const secret = "secret"

func (s *shop) askToErase() reply {
	return replyOf(domain.Result{}, s.next().EraseCustomer(s.ctx, s.tenant, secret))
}

// traces returns the tenant's records that hold the secret.
func (s *shop) traces() []string {
	s.Helper()
	v := s.view()
	records := []any{v.allOrders(), v.allEvents(), v.orders(ports.OrderQuery{CustomerID: secret}, 1)}
	must(s, "Walk", v.reader.Walk(s.ctx, s.tenant, ports.Tallies, func(page domain.Records) error {
		records = append(records, slices.Clone(page.Tallies))
		return nil
	}))
	for _, kind := range []domain.Kind{domain.ErasureKind, index.Handovers.Kind} {
		records = append(records, v.load(domain.Keys{Ranges: []domain.Range{{Kind: kind, Limit: fullPage}}}).Listings)
	}
	texts := each(records, func(record any) string {
		text, err := json.Marshal(record)
		must(s, "Marshal", err)
		return string(text)
	})
	return only(texts, func(text string) bool { return strings.Contains(text, secret) })
}

// shopInSecret leaves the secret in every place that can hold it. It returns an order that has passed to bob.
func (s *shop) shopInSecret() (passedOn domain.OrderID) {
	s.Helper()
	for _, sku := range []string{"A", "lifted"} {
		s.stock(sku, 99)
		s.limit(sku, 9)
	}
	s.take(s.buy(secret, units(1, "lifted")), domain.Pay, domain.Ship)
	s.limit("lifted", 0)

	placing := request(secret, units(2, "A"))
	placing.Metadata = map[string]string{"street": secret}
	id := s.is(accepted, s.place(placing)).Order.ID
	moved := map[string]string{secret: "moved"}
	s.is(accepted, s.amendWith(domain.AmendmentRequest{OrderID: id, ExpectedVersion: 1, Metadata: moved, Reason: secret}))
	s.take(id, domain.Pay)
	s.is(domain.OrdersOpen, s.askToErase())
	s.is(accepted, s.shipWith(domain.ShipmentRequest{OrderID: id, Ref: "p", Lines: []domain.Units{some(2, "A")}, Tracking: secret}))
	s.is(accepted, s.returnWith(domain.ReturnRequest{OrderID: id, Ref: "r", Lines: []domain.Units{some(1, "A")}, Reason: secret}))

	for _, customer := range []string{secret, "ann", secret, "bob"} {
		passedOn = s.is(accepted, s.hold(cart(customer, units(1, "A")))).Order.ID
	}
	return passedOn
}

func noTraceIsLeft(s *shop) {
	s.stock("retired", 1)
	s.limit("retired", 1)
	s.take(s.buy(secret, units(1, "retired")), domain.Pay, domain.Ship)
	s.pass(retained)
	must(s, "Retire", s.next().Retire(s.ctx))
	passedOn := s.shopInSecret()
	before := s.order(passedOn)

	s.is(accepted, s.askToErase())
	must(s, "EraseCustomers", s.next().EraseCustomers(s.ctx))
	equalList(s, "the traces", s.traces(), nil)
	equal(s, "the erased orders", len(s.ordersOf(domain.ErasedCustomer)), 2)
	equal(s, "the order that was passed on", s.order(passedOn), before)
	customers := each(s.orderEvents(passedOn, fullPage), func(e domain.Event) string { return e.CustomerID })
	equalList(s, "the customers of its events", customers, []string{domain.ErasedCustomer, "ann", domain.ErasedCustomer, "bob"})
}

// Each pass may make one commit, and then fails as in a crash.
func anErasureGoesOnAfterAnyCommit(s *shop) {
	s.shopInSecret()
	s.is(accepted, s.askToErase())
	var commitsLeft atomic.Int64
	crashing := s.serve(s.stores[0], app.Options{Now: s.now})
	crashing.Agenda().Store().Intercept = func(ctx context.Context, _ domain.Tenant, decide commit.Decide, update update) error {
		if commitsLeft.Add(-1) < 0 {
			return errors.New("the instance has died")
		}
		return update(ctx, decide)
	}
	const mostPasses = 20
	passes := 0
	for ; passes < mostPasses && len(s.traces()) > 0; passes++ {
		commitsLeft.Store(1)
		_ = crashing.EraseCustomers(s.ctx) // Only the last pass succeeds.
		s.audit()
	}
	equalList(s, "the traces", s.traces(), nil)
	equal(s, "whether it took several passes", passes > 3, true)
}

// The cart is revived after the request has found it expired, and before its commit.
func aRevivalOvertakesAnErasure(s *shop) {
	s.stock("A", 1)
	id := s.is(accepted, s.hold(cart(secret, units(1, "A")))).Order.ID
	s.is(accepted, s.releaseCart())
	var revival reply
	var once sync.Once
	overtaken := s.serveUpdating(func(ctx context.Context, decide commit.Decide, update update) error {
		once.Do(func() { revival = s.hold(cart(secret, units(1, "A"))) })
		return update(ctx, decide)
	})
	s.is(domain.OrdersOpen, replyOf(domain.Result{}, overtaken.EraseCustomer(s.ctx, s.tenant, secret)))
	revived := s.is(accepted, revival).Order
	must(s, "EraseCustomers", s.next().EraseCustomers(s.ctx))
	equal(s, "the revived order", s.order(id), revived)
	s.expectCounts("A", 1, 1, 0)

	// Asked again, the erasure comes first, and holds before its work is done.
	s.is(accepted, s.releaseCart())
	s.is(accepted, s.askToErase())
	s.is(domain.OrderExpired, s.hold(cart(secret, units(1, "A"))))
	must(s, "EraseCustomers", s.next().EraseCustomers(s.ctx))
	equalList(s, "the traces", s.traces(), nil)
}
