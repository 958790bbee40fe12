package chore_test

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/orderd/orderd/adapters/kv"
	"github.com/orderd/orderd/adapters/memory"
	"github.com/orderd/orderd/app"
	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/storage/agenda"
	"github.com/orderd/orderd/internal/storage/chore"
	"github.com/orderd/orderd/internal/storage/commit"
	"github.com/orderd/orderd/internal/storage/index"
	"github.com/orderd/orderd/internal/storage/reserved"
	"github.com/orderd/orderd/internal/testkit/archivetest"
	"github.com/orderd/orderd/ports"
)

// A handle is one instance's view of a shared store. It counts exchanges, and can hide the tenants from the patrol.
type handle struct {
	ports.Store
	exchanges, agendaWrites atomic.Int64
	unlisted                bool
	beforeCommit            func() error
}

func (h *handle) Begin(ctx context.Context, tenant domain.Tenant, takeTurn bool) (ports.Session, error) {
	inner, err := h.Store.Begin(ctx, tenant, takeTurn)
	return session{inner, h}, err
}

type session struct {
	ports.Session
	handle *handle
}

func (s session) Load(ctx context.Context, keys domain.Keys) (domain.Records, ports.Version, error) {
	s.handle.exchanges.Add(1)
	return s.Session.Load(ctx, keys)
}

func (s session) Commit(ctx context.Context, proposals []ports.Proposal) []ports.Verdict {
	h := s.handle
	h.exchanges.Add(1)
	if proposals[0].Tenant == reserved.Agenda {
		h.agendaWrites.Add(1)
	}
	if h.beforeCommit != nil {
		if err := h.beforeCommit(); err != nil {
			return slices.Repeat([]ports.Verdict{{Err: err}}, len(proposals))
		}
	}
	return s.Session.Commit(ctx, proposals)
}

func (h *handle) Load(ctx context.Context, tenant domain.Tenant, keys domain.Keys) (domain.Records, error) {
	h.exchanges.Add(1)
	return h.Store.Load(ctx, tenant, keys)
}

func (h *handle) Holds(ctx context.Context, tenant domain.Tenant, after ports.Hold, due time.Time, limit int) ([]ports.Hold, error) {
	h.exchanges.Add(1)
	return h.Store.Holds(ctx, tenant, after, due, limit)
}

func (h *handle) Tenants(ctx context.Context) ([]domain.Tenant, error) {
	if h.unlisted {
		return nil, nil
	}
	return h.Store.Tenants(ctx)
}

func serve(t *testing.T, store ports.Store) *app.Service {
	service, err := app.New(t.Context(), store, app.Options{Policy: domain.Policy{Retain: 24 * time.Hour}})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(service.Close)
	return service
}

func runChores(t *testing.T, store ports.Store) {
	var running sync.WaitGroup
	service := serve(t, store)
	running.Go(func() { service.Run(t.Context()) })
	t.Cleanup(running.Wait)
}

func nameOf(i int) domain.Tenant { return domain.Tenant(fmt.Sprint("shop", i)) }

func hold(ctx context.Context, service *app.Service, tenant domain.Tenant, seconds int64) error {
	_, stockErr := service.SetStock(ctx, tenant, domain.StockRequest{SKU: "A", OnHand: new(int64(1000))})
	_, err := service.PlaceOrder(ctx, tenant, domain.OrderRequest{
		Key: fmt.Sprint(rand.Uint64()), CustomerID: "c", HoldSeconds: &seconds, Lines: []domain.Line{{SKU: "A", Quantity: 1}},
	})
	return errors.Join(stockErr, err)
}

func mustHold(t *testing.T, service *app.Service, tenant domain.Tenant, seconds int64) {
	t.Helper()
	if err := hold(t.Context(), service, tenant, seconds); err != nil {
		t.Fatal(err)
	}
}

func wantNoneOverdue(t *testing.T, store ports.Store, tenants int) {
	t.Helper()
	for i := range tenants {
		if holds, err := store.Holds(t.Context(), nameOf(i), ports.Hold{}, time.Now(), 1); err != nil || len(holds) > 0 {
			t.Fatalf("at %v, tenant %d has the overdue holds %v; error %v", time.Now(), i, holds, err)
		}
	}
}

func TestIdleTenantsCostNothing(t *testing.T) {
	cost := func(tenants int) (exchanges int64) {
		synctest.Test(t, func(t *testing.T) {
			h := &handle{Store: memory.New()}
			service := serve(t, h)
			for i := range tenants {
				mustHold(t, service, nameOf(i), 60)
			}
			runChores(t, h)
			time.Sleep(10 * time.Second)
			h.exchanges.Store(0)
			time.Sleep(30 * time.Second)
			exchanges = h.exchanges.Load()
			time.Sleep(21 * time.Second)
			wantNoneOverdue(t, h, tenants)
		})
		return exchanges
	}
	// With fewer, the round that sweeps receipts would end early, and rest.
	if few, many := cost(100), cost(500); many > few+few/10 {
		t.Errorf("100 idle tenants cost %d exchanges, and 500 cost %d", few, many)
	}
}

func TestABusyTenantWritesTheAgendaOnce(t *testing.T) {
	h := &handle{Store: memory.New()}
	service := serve(t, h)
	mustHold(t, service, "shop", 900)
	h.agendaWrites.Store(0)
	for range 20 {
		mustHold(t, service, "shop", 900)
	}
	later := h.agendaWrites.Swap(0)
	mustHold(t, service, "shop", 5)
	if sooner := h.agendaWrites.Load(); later != 0 || sooner != 1 {
		t.Errorf("later deadlines wrote the agenda %d times, and a sooner one %d times", later, sooner)
	}
}

// Instances stall and die just before their commits, those of the agenda too. No patrol comes to the rescue.
func TestNoHoldIsLostToRacesAndCrashes(t *testing.T) {
	const tenants = 3
	synctest.Test(t, func(t *testing.T) {
		space := memory.New()
		var mu sync.Mutex
		random := rand.New(rand.NewPCG(1, 2))
		below := func(n int) int {
			mu.Lock()
			defer mu.Unlock()
			return random.IntN(n)
		}
		instance := func() ports.Store {
			return &handle{Store: kv.New(kv.EngineOf(space)), unlisted: true, beforeCommit: func() error {
				time.Sleep(time.Duration(below(8)*below(8)*10) * time.Millisecond)
				if below(10) == 0 {
					return errors.New("crashed")
				}
				return nil
			}}
		}
		runChores(t, instance())
		runChores(t, instance())
		writers := []*app.Service{serve(t, instance()), serve(t, instance())}
		for range 15 {
			var placing sync.WaitGroup
			for range 6 {
				placing.Go(func() {
					time.Sleep(time.Duration(below(6000)) * time.Millisecond)
					_ = hold(t.Context(), writers[below(2)], nameOf(below(tenants)), int64(1+below(3)))
				})
			}
			placing.Wait()
			time.Sleep(20 * time.Second)
			wantNoneOverdue(t, space, tenants)
		}
	})
}

// holdUnannounced commits a hold as an upkeep would, with no entry on the agenda.
func holdUnannounced(t *testing.T, store ports.Store, tenant domain.Tenant) {
	shop := &archivetest.Shop{T: t, Store: store, Tenant: tenant, Age: time.Since(archivetest.Epoch)}
	shop.Stock("A", 1000, 0)
	request := archivetest.Buy(fmt.Sprint(rand.Uint64()), "c", "A", 1)
	request.HoldSeconds = new(int64(1))
	shop.Place(request)
}

func TestHoldsThatAreNotOnTheAgendaAreFound(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const tenants = 40
		store := memory.New()
		for i := range tenants {
			holdUnannounced(t, store, nameOf(i))
		}
		runChores(t, store)
		time.Sleep(4 * time.Second)
		wantNoneOverdue(t, store, tenants) // The first start has looked at all.

		holdUnannounced(t, store, nameOf(7))
		time.Sleep(tenants * time.Second)
		wantNoneOverdue(t, store, tenants) // The patrol has come round.
	})
}

// follow serves a chore that asks for the shop's events, and returns the number of the last that it has read.
func follow(t *testing.T, follower *chore.Agenda, store ports.Store) *atomic.Uint64 {
	read := new(atomic.Uint64)
	last := func(ctx context.Context) uint64 {
		found, _ := store.Load(ctx, "shop", domain.Keys{})
		return found.Feed.Last
	}
	var running sync.WaitGroup
	t.Cleanup(running.Wait)
	running.Go(func() {
		follower.Serve(t.Context(), chore.Chore{
			Topic: agenda.Webhooks, Interval: time.Second, Linger: 2 * time.Second,
			Next: func(ctx context.Context, _ domain.Tenant) (agenda.Need, error) {
				if last(ctx) > read.Load() {
					return agenda.Need{At: agenda.AtOnce, OnEvent: true}, nil
				}
				return agenda.Need{OnEvent: true}, nil
			},
			Work: func(ctx context.Context, _ domain.Tenant) error { read.Store(last(ctx)); return nil },
		})
	})
	return read
}

func TestAFollowerThatIsNeverIdleIsStillCalledAtOnce(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		store := &handle{Store: memory.New(), unlisted: true}
		service := serve(t, store)
		read := follow(t, service.Agenda(), store)
		mustHold(t, service, "shop", 900)
		synctest.Wait()
		if err := service.Agenda().Summon(t.Context(), "shop", agenda.Webhooks); err != nil {
			t.Fatal(err)
		}
		for want := uint64(3); want < 20; want++ {
			time.Sleep(300 * time.Millisecond)
			mustHold(t, service, "shop", 900)
			synctest.Wait()
			if read.Load() != want {
				t.Fatalf("the follower has read %d events, want %d", read.Load(), want)
			}
		}
	})
}

func TestAFollowerIsCalledForEventsOnlyWhileItAsks(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		store := &handle{Store: memory.New(), unlisted: true}
		service, follower := serve(t, store), chore.NewAgenda(store, time.Now, time.Second)
		read := follow(t, follower, store)
		expect := func(want uint64) {
			t.Helper()
			time.Sleep(time.Minute)
			if read.Load() != want {
				t.Fatalf("the follower has read %d events, want %d", read.Load(), want)
			}
		}
		mustHold(t, service, "shop", 900)
		expect(0)
		if err := follower.SummonAfter(t.Context(), "shop", agenda.Webhooks, func(context.Context) error { return nil }); err != nil {
			t.Fatal(err)
		}
		expect(2)
		mustHold(t, service, "shop", 900)
		expect(3)
	})
}

func TestNothingWritesToAClosedTenant(t *testing.T) {
	store := memory.New()
	service := serve(t, store)
	mustHold(t, service, "shop", 900)
	check := func(errs ...error) {
		t.Helper()
		if err := errors.Join(errs...); err != nil {
			t.Fatal(err)
		}
	}
	// A restore begins so: all is left to index, and the events are yet to come.
	check(commit.On(store).Maintain(t.Context(), "shop", func(ctx context.Context, load commit.Load) (domain.Change, error) {
		found, err := load(ctx, domain.Keys{})
		return domain.Change{Feed: found.Feed, Documents: []domain.Document{index.State{Unindexed: 9}.Document()}}, err
	}))
	always := func(context.Context, agenda.Closure) error { return nil }
	check(chore.NewAgenda(store, time.Now, time.Minute).Close(t.Context(), "shop", agenda.Restoring, always))
	derived := func() string {
		found, err := store.Load(t.Context(), "shop", domain.Keys{Documents: []domain.DocumentKey{index.StateKey, {Kind: "sweep"}}})
		return fmt.Sprint(found, err)
	}
	before := derived()
	check(service.FillIndexes(t.Context()), service.Agenda().Sweep(t.Context(), "shop"))
	if after := derived(); after != before {
		t.Errorf("chores changed %s to %s", before, after)
	}

	counted := &handle{Store: store}
	requests := slices.Repeat([]domain.OrderRequest{{Key: "k", CustomerID: "c", Lines: []domain.Line{{SKU: "A", Quantity: 1}}}}, 100)
	answers, err := serve(t, counted).PlaceOrders(t.Context(), "shop", requests)
	check(err)
	refusal, _ := errors.AsType[*domain.Refusal](answers[99].Err)
	if refusal == nil || refusal.Code != domain.TenantDeleting || counted.exchanges.Load() != 1 {
		t.Errorf("a batch got %v, in %d exchanges", answers[99].Err, counted.exchanges.Load())
	}
}
