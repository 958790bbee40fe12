package contract

import (
	"context"
	"errors"
	"fmt"
	"sync/atomic"
	"time"

	"github.com/orderd/orderd/app"
	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/storage/commit"
	"github.com/orderd/orderd/internal/storage/reserved"
	"github.com/orderd/orderd/ports"
)

// A shop is a scene with one service on each handle. Its clock starts at the
// real time, because stores drop receipts by theirs, and moves only when told to.
type shop struct {
	*scene
	services [instances]*app.Service
	start    time.Time
	elapsed  atomic.Int64
	calls    atomic.Int64
}

// inShop runs a check of the use cases, and then audits what it left.
func inShop(run func(*shop)) func(*scene) { return inShopWith(app.Options{}, run) }

func inShopWith(options app.Options, run func(*shop)) func(*scene) {
	return func(scene *scene) {
		s := newShop(scene, options)
		run(s)
		s.audit()
	}
}

func newShop(scene *scene, options app.Options) *shop {
	s := &shop{scene: scene, start: time.Now().UTC().Truncate(time.Millisecond)}
	options.Now = s.now
	for i, store := range s.stores {
		s.services[i] = s.serve(store, options)
	}
	return s
}

func (s *scene) serve(store ports.Store, options app.Options) *app.Service {
	s.Helper()
	if options.Timeout == 0 {
		options.Timeout = timeout
	}
	service, err := app.New(s.ctx, soleTenant{store, s.tenant}, options)
	must(s, "start a service", err)
	s.Cleanup(service.Close)
	return service
}

// A soleTenant keeps a service's chores, which go by its shop's clock, away from the tenants of other checks.
type soleTenant struct {
	ports.Store
	tenant domain.Tenant
}

// place gives the check an agenda of its own.
func (s soleTenant) place(tenant domain.Tenant) domain.Tenant {
	if reserved.Is(tenant) {
		return reserved.Annex(s.tenant + tenant)
	}
	return tenant
}

func (s soleTenant) Begin(ctx context.Context, tenant domain.Tenant, takeTurn bool) (ports.Session, error) {
	session, err := s.Store.Begin(ctx, s.place(tenant), takeTurn)
	return placedSession{session, s}, err
}

type placedSession struct {
	ports.Session
	store soleTenant
}

func (s placedSession) Commit(ctx context.Context, proposals []ports.Proposal) []ports.Verdict {
	return s.Session.Commit(ctx, each(proposals, func(p ports.Proposal) ports.Proposal {
		p.Tenant = s.store.place(p.Tenant)
		return p
	}))
}

func (s soleTenant) Load(ctx context.Context, tenant domain.Tenant, keys domain.Keys) (domain.Records, error) {
	return s.Store.Load(ctx, s.place(tenant), keys)
}

func (s soleTenant) Tenants(ctx context.Context) ([]domain.Tenant, error) {
	tenants, err := s.Store.Tenants(ctx)
	return only(tenants, func(t domain.Tenant) bool { return t == s.tenant }), err
}

func (s *shop) now() time.Time       { return s.start.Add(time.Duration(s.elapsed.Load())) }
func (s *shop) pass(d time.Duration) { s.elapsed.Add(int64(d)) }

// next returns each service in turn, as a load balancer would.
func (s *shop) next() *app.Service { return s.services[s.calls.Add(1)%instances] }

// An outcome is accepted, replayed, the code of a refusal, or the text of any other error.
type outcome = domain.Code

const (
	accepted outcome = "accepted"
	replayed outcome = "replayed"
)

// A reply is what a use case answered.
type reply struct {
	domain.Result
	outcome outcome
	refusal domain.Refusal
}

func replyOf(result domain.Result, err error) reply {
	r := reply{Result: result, outcome: accepted}
	if refusal, ok := errors.AsType[*domain.Refusal](err); ok {
		r.outcome, r.refusal = refusal.Code, *refusal
	} else if err != nil {
		r.outcome = outcome(err.Error())
	} else if result.Replayed {
		r.outcome = replayed
	}
	return r
}

func outcomeOf(r reply) outcome { return r.outcome }

func withOutcome(replies []reply, o outcome) []reply {
	return only(replies, func(r reply) bool { return r.outcome == o })
}

func (s *shop) is(want outcome, r reply) reply {
	s.Helper()
	equal(s, "the outcome", r.outcome, want)
	return r
}

// spread is how many replies have each outcome.
type spread map[outcome]int

func (s *shop) are(want spread, replies []reply) {
	s.Helper()
	got := spread{}
	for _, r := range replies {
		got[r.outcome]++
	}
	equal(s, "the outcomes", got, want)
}

// The methods that return a reply never end the test, so any goroutine may call them.

func (s *shop) place(r domain.OrderRequest) reply {
	return replyOf(s.next().PlaceOrder(s.ctx, s.tenant, r))
}

func (s *shop) advance(r domain.StepRequest) reply {
	return replyOf(s.next().Advance(s.ctx, s.tenant, r))
}

func (s *shop) step(id domain.OrderID, step domain.Step) reply {
	return s.advance(domain.StepRequest{OrderID: id, Step: step})
}

func (s *shop) reacquire(id domain.OrderID) reply {
	return s.advance(domain.StepRequest{OrderID: id, Step: domain.Pay, Reacquire: true})
}

func (s *shop) put(r domain.StockRequest) reply {
	return replyOf(s.next().SetStock(s.ctx, s.tenant, r))
}

func (s *shop) adjust(key, sku string, delta int64) reply {
	return s.adjustWith(domain.AdjustmentRequest{Key: key, SKU: sku, Delta: delta})
}

func (s *shop) adjustWith(r domain.AdjustmentRequest) reply {
	return replyOf(s.next().AdjustStock(s.ctx, s.tenant, r))
}

func (s *shop) remove(sku string) reply { return s.removeWith(domain.RemovalRequest{SKU: sku}) }

func (s *shop) removeWith(r domain.RemovalRequest) reply {
	return replyOf(s.next().RemoveStock(s.ctx, s.tenant, r))
}

func (s *shop) placeAll(requests ...domain.OrderRequest) []reply {
	return repliesOf(s.next().PlaceOrders(s.ctx, s.tenant, requests))
}

func (s *shop) putAll(requests ...domain.StockRequest) []reply {
	return repliesOf(s.next().SetStocks(s.ctx, s.tenant, requests))
}

func repliesOf(answers []app.Answer, err error) []reply {
	if err != nil {
		return []reply{replyOf(domain.Result{}, err)}
	}
	return each(answers, func(a app.Answer) reply { return replyOf(a.Result, a.Err) })
}

func units(quantity int64, sku string) domain.Line { return domain.Line{SKU: sku, Quantity: quantity} }

// defaultHold is how long an order holds its stock unless it asks for another time.
const defaultHold = 900 * time.Second

// request asks for an order under a key that no other has.
func request(customer string, lines ...domain.Line) domain.OrderRequest {
	return domain.OrderRequest{Key: fmt.Sprint("key-", keysUsed.Add(1)), CustomerID: customer, Lines: lines}
}

var keysUsed atomic.Int64

// buy places an order that must be accepted.
func (s *shop) buy(customer string, lines ...domain.Line) domain.OrderID {
	s.Helper()
	return s.is(accepted, s.place(request(customer, lines...))).Order.ID
}

// take takes steps that must be accepted.
func (s *shop) take(id domain.OrderID, steps ...domain.Step) {
	s.Helper()
	for _, step := range steps {
		s.is(accepted, s.step(id, step))
	}
}

func (s *shop) stock(sku string, onHand int64) {
	s.Helper()
	s.stockAt(sku, "", onHand)
}

func (s *shop) limit(sku string, perCustomer int64) {
	s.Helper()
	s.is(accepted, s.put(domain.StockRequest{SKU: sku, LimitPerCustomer: &perCustomer}))
}

// releaseHolds has every instance do its chore at once.
func (s *shop) releaseHolds() {
	s.Helper()
	must(s, "ReleaseHolds", atOnce(instances, func(i int) error { return s.services[i].ReleaseHolds(s.ctx) })...)
}

func (s *shop) order(id domain.OrderID) domain.Order {
	s.Helper()
	order, err := s.next().Order(s.ctx, s.tenant, id)
	must(s, "read an order", err)
	return order
}

func (s *shop) item(sku string) domain.Item {
	s.Helper()
	return s.stockOf(sku).Item
}

func (s *shop) expectCounts(sku string, onHand, reserved, available int64) {
	s.Helper()
	stock := s.stockOf(sku)
	got := [3]int64{stock.Item.OnHand, stock.Item.Reserved, stock.Available}
	equal(s, sku+" on hand, reserved and available", got, [3]int64{onHand, reserved, available})
}

func (s *shop) expectHistory(id domain.OrderID, statuses ...domain.Status) {
	s.Helper()
	events := only(s.view().allEvents(), func(e domain.Event) bool { return e.OrderID == id })
	equalList(s, "the order's events", each(events, typeOf), each(statuses, domain.Status.Event))
}

func typeOf(e domain.Event) domain.EventType { return e.Type }

// intercept replaces the shop's services with one, on the first handle, whose decisions are wrapped.
func (s *shop) intercept(wrap func(commit.Decide) commit.Decide) {
	service := s.serveUpdating(func(ctx context.Context, decide commit.Decide, update update) error {
		return update(ctx, wrap(decide))
	})
	s.services = [instances]*app.Service{service, service, service}
}

type update = func(context.Context, commit.Decide) error

// serveUpdating returns a service on the first handle, whose updates go through around.
func (s *shop) serveUpdating(around func(context.Context, commit.Decide, update) error) *app.Service {
	service := s.serve(s.stores[0], app.Options{Now: s.now})
	service.Agenda().Store().Intercept = func(ctx context.Context, _ domain.Tenant, decide commit.Decide, update update) error {
		return around(ctx, decide, update)
	}
	return service
}
