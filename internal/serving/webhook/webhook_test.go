package webhook

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/orderd/orderd/adapters/memory"
	"github.com/orderd/orderd/app"
	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/storage/agenda"
	"github.com/orderd/orderd/internal/storage/commit"
	"github.com/orderd/orderd/internal/storage/reserved"
	"github.com/orderd/orderd/internal/testkit/testbed"
	"github.com/orderd/orderd/ports"
)

const tenant domain.Tenant = "shop"

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// A riggedStore is the memory store, whose feed and orders a test can spoil for the webhooks.
type riggedStore struct {
	ports.Store
	damagedEvent  atomic.Uint64
	damagedOrders atomic.Bool
	forked        atomic.Bool
	down          atomic.Bool
}

func (r *riggedStore) Events(ctx context.Context, tenant domain.Tenant, after uint64, limit int) ([]domain.Event, error) {
	events, err := r.Store.Events(ctx, tenant, after, limit)
	var damage domain.Damage
	for i := range events {
		if events[i].Seq == r.damagedEvent.Load() {
			damage.Add(domain.Keys{Events: []uint64{events[i].Seq}}, ports.ErrDamaged)
		}
		if r.forked.Load() {
			events[i].Stamp++
		}
	}
	events = slices.DeleteFunc(events, func(e domain.Event) bool { return e.Seq == r.damagedEvent.Load() })
	return events, cmp.Or(err, damage.Err())
}

func (r *riggedStore) Load(ctx context.Context, tenant domain.Tenant, keys domain.Keys) (domain.Records, error) {
	if len(keys.Orders) > 0 && r.damagedOrders.Load() {
		var damage domain.Damage
		damage.Add(keys, ports.ErrDamaged)
		return domain.Records{}, damage.Err()
	}
	return r.Store.Load(ctx, tenant, keys)
}

func (r *riggedStore) Begin(ctx context.Context, tenant domain.Tenant, takeTurn bool) (ports.Session, error) {
	if r.down.Load() {
		return nil, errors.New("the store is down")
	}
	return r.Store.Begin(ctx, tenant, takeTurn)
}

// terse writes an event as its number, and a plus if its order came too.
type terse struct{}

func (terse) WriteEvent(out *bytes.Buffer, e *domain.Event, o *domain.Order) error {
	fmt.Fprint(out, e.Seq)
	if o != nil {
		out.WriteByte('+')
	}
	return nil
}

func (terse) BatchEnvelope(time.Time) (head, tail []byte) { return []byte("["), []byte("]") }

type scene struct {
	*testing.T
	store    *riggedStore
	shop     *app.Service
	webhooks *Service
	orders   int

	mu     sync.Mutex
	bodies []string
}

func newScene(t *testing.T) *scene {
	s := &scene{T: t, store: &riggedStore{Store: memory.New()}}
	var err error
	s.shop, err = app.New(t.Context(), s.store.Store, app.Options{Timeout: time.Minute})
	must(t, err)
	t.Cleanup(s.shop.Close)
	s.webhooks = New(Config{Store: commit.On(s.store), Agenda: s.shop.Agenda(), Guard: guardOf(t, "127.0.0.1"), Format: terse{}, Timeout: time.Minute})
	_, err = s.shop.SetStock(t.Context(), tenant, domain.StockRequest{SKU: "A", OnHand: new(int64(1000))})
	must(t, err)
	return s
}

func (s *scene) order(count int) {
	for range count {
		s.orders++
		request := domain.OrderRequest{Key: fmt.Sprint(s.orders), CustomerID: "c", Lines: []domain.Line{{SKU: "A", Quantity: 1}}}
		_, err := s.shop.PlaceOrder(s.Context(), tenant, request)
		must(s.T, err)
	}
}

func (s *scene) create(url string, batch int64) string {
	made, err := s.webhooks.Create(s.Context(), tenant, Settings{URL: &url, Batch: &batch}, "")
	must(s.T, err)
	return made.ID
}

// receive returns the ID of an endpoint whose bodies the scene keeps.
func (s *scene) receive(batch int64) string {
	server := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		s.mu.Lock()
		defer s.mu.Unlock()
		s.bodies = append(s.bodies, string(body))
	}))
	s.Cleanup(server.Close)
	return s.create(server.URL, batch)
}

func (s *scene) wantBodies(want ...string) {
	s.Helper()
	s.mu.Lock()
	defer s.mu.Unlock()
	if !slices.Equal(s.bodies, want) {
		s.Errorf("the receiver got %q, want %q", s.bodies, want)
	}
}

func (s *scene) run() {
	var running sync.WaitGroup
	s.Cleanup(running.Wait)
	running.Go(func() { s.webhooks.Run(s.Context()) })
}

func (s *scene) get(id string) Report {
	report, err := s.webhooks.Get(s.Context(), tenant, id)
	must(s.T, err)
	return report
}

func (s *scene) awaitRest(id string) Report {
	testbed.Until(s, "the endpoint has caught up or is disabled", func() bool {
		report := s.get(id)
		return report.Behind == 0 || report.Disabled != ""
	})
	return s.get(id)
}

func TestAnIdleEndpointLeavesTheAgendaUntilTheNextEvent(t *testing.T) {
	t.Parallel()
	s := newScene(t)
	id := s.receive(0)
	s.run()
	s.order(1)
	s.awaitRest(id)
	// The entry that guards the endpoint's creation against a crash is a timeout away, and so not among these.
	dueSoon := domain.Range{Kind: domain.Kind(agenda.Webhooks), To: "\x00\x00\x00\x01", Limit: 1}
	testbed.Until(t, "nothing is due", func() bool {
		found, err := s.store.Load(t.Context(), reserved.Agenda, domain.Keys{Ranges: []domain.Range{dueSoon}})
		return err == nil && len(found.Listings[0].Documents) == 0
	})
	if lease := s.get(id).Lease; lease != (Lease{}) {
		t.Errorf("an idle endpoint has the lease %+v", lease)
	}
	s.order(1)
	s.awaitRest(id)
	s.wantBodies("2+", "3+")
}

func TestALostCursorDisablesAnEndpoint(t *testing.T) {
	t.Parallel()
	s := newScene(t)
	id := s.receive(0)
	s.order(1)
	s.store.forked.Store(true)
	s.run()
	if report := s.awaitRest(id); report.Disabled != CursorLost {
		t.Fatalf("the endpoint is %+v", report)
	}
	_, err := s.webhooks.Resume(t.Context(), tenant, id, OldestCursor)
	must(t, err)
	s.awaitRest(id)
	s.wantBodies("1", "2+")
}

func TestDamageCostsOnlyTheDamagedRecord(t *testing.T) {
	t.Parallel()
	s := newScene(t)
	id := s.receive(10)
	s.order(3)
	s.store.damagedEvent.Store(3)
	s.store.damagedOrders.Store(true)
	spoiled := domain.Document{DocumentKey: documentKey("spoiled"), Value: []byte(`{"id": "spoiled"}`)}
	must(t, Restore(t.Context(), s.webhooks.Store, tenant, []domain.Document{spoiled}, true))
	s.run()
	if report := s.awaitRest(id); !strings.Contains(report.LastError.Message, "event number 3 is damaged") {
		t.Errorf("the endpoint is %+v", report)
	}
	s.wantBodies("[2,4]")

	damage, err := Damaged(t.Context(), s.store, tenant)
	if shown := s.get("spoiled"); err != nil || len(damage) != 1 || shown.Status() != Disabled {
		t.Errorf("the damage is %v, %v, and the endpoint is shown as %+v", damage, err, shown)
	}
	if _, err := s.webhooks.RotateSecret(t.Context(), tenant, "spoiled"); !errors.Is(err, ports.ErrDamaged) {
		t.Errorf("a change to it gives %v", err)
	}
	must(t, s.webhooks.Delete(t.Context(), tenant, "spoiled"))
}

// unreached is the URL of endpoints for which no sender runs.
const unreached = "http://127.0.0.1/"

func (s *scene) lease(id string) (*heldLease, error) {
	return takeLease(s.Context(), endpointsOf(s.webhooks.Store, tenant), s.webhooks.now, id, uint64(1+s.orders))
}

func TestASenderDoesNotUndoItsOwnersChange(t *testing.T) {
	for name, c := range map[string]struct {
		change     func(s *scene, id, cursor string) (Report, error)
		wantCursor uint64
	}{
		"a new URL keeps the progress": {wantCursor: 3, change: func(s *scene, id, _ string) (Report, error) {
			return s.webhooks.Change(s.Context(), tenant, id, Settings{URL: new(unreached + "new")})
		}},
		"a replay from the stored cursor drops it": {wantCursor: 1, change: func(s *scene, id, cursor string) (Report, error) {
			return s.webhooks.Resume(s.Context(), tenant, id, cursor)
		}},
	} {
		t.Run(name, func(t *testing.T) {
			s := newScene(t)
			id := s.create(unreached, 0)
			s.order(3)
			sender, err := s.lease(id)
			must(t, err)
			sender.progress.Store(&progress{cursor: Place{Seq: 3}})
			_, err = c.change(s, id, s.get(id).FeedCursor)
			must(t, err)
			if err := sender.confirm(t.Context()); !errors.Is(err, errSuperseded) {
				t.Errorf("the sender may go on: %v", err)
			}
			_, err = sender.release(t.Context(), func(e *Endpoint) { e.fail(Failure{At: noon, Status: http.StatusGone}, 0) })
			must(t, err)
			if e := s.get(id); e.Cursor.Seq != c.wantCursor || e.Status() != Active || e.Lease != (Lease{}) {
				t.Errorf("the endpoint is %+v", e)
			}
		})
	}
}

func TestALeaseOutlastsASlowReceiverButNotAnOutage(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newScene(t)
		id := s.create(unreached, 0)
		s.order(2)
		first, err := s.lease(id)
		must(t, err)
		ended := make(chan error, 1)
		go func() { ended <- first.keep(t.Context(), func(context.Context) error { return nil }) }()
		time.Sleep(2 * attemptTimeout)
		if _, err := s.lease(id); !errors.Is(err, errSuperseded) {
			t.Fatalf("a rival took a lease that is kept: %v", err)
		}

		s.store.down.Store(true)
		outage := time.Now()
		if err := <-ended; err == nil || !s.get(id).Lease.isHeld(time.Now()) {
			t.Fatalf("the holder ended with %v, and not before its lease", err)
		}
		s.store.down.Store(false)
		time.Sleep(time.Until(outage.Add(10*time.Second - agendaInterval)))
		_, err = s.lease(id)
		must(t, err)

		first.progress.Store(&progress{cursor: Place{Seq: 2}})
		if _, err := first.release(t.Context(), nil); !errors.Is(err, errSuperseded) || s.get(id).Cursor.Seq != 1 {
			t.Errorf("the old holder's release gave %v, and left %+v", err, s.get(id))
		}
	})
}

func TestAnAttemptIsGivenUpOnlyForAnotherURLOrCursor(t *testing.T) {
	for name, c := range map[string]struct {
		change   func(s *scene, id string) (Report, error)
		wantsEnd bool
	}{
		"a new URL": {wantsEnd: true, change: func(s *scene, id string) (Report, error) {
			return s.webhooks.Change(s.Context(), tenant, id, Settings{URL: new(unreached + "new")})
		}},
		"a new cursor": {wantsEnd: true, change: func(s *scene, id string) (Report, error) {
			return s.webhooks.Resume(s.Context(), tenant, id, app.LatestCursor)
		}},
		"a new secret": {change: func(s *scene, id string) (Report, error) {
			return s.webhooks.RotateSecret(s.Context(), tenant, id)
		}},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				s := newScene(t)
				id := s.create(unreached, 0)
				s.order(1)
				sender, err := s.lease(id)
				must(t, err)
				_, err = c.change(s, id)
				must(t, err)
				ctx, cancel := context.WithTimeout(t.Context(), renewInterval+saveInterval)
				defer cancel()
				if err := sender.keep(ctx, func(context.Context) error { return nil }); errors.Is(err, errSuperseded) != c.wantsEnd {
					t.Errorf("keeping the lease gave %v", err)
				}
			})
		})
	}
}

// The guard refuses each attempt before it connects, so that the test's clock can run.
func TestATakeOverAndTheFirstRetryKeepTheirDeadlines(t *testing.T) {
	receiver := httptest.NewServer(http.NotFoundHandler())
	defer receiver.Close()
	synctest.Test(t, func(t *testing.T) {
		s := newScene(t)
		id := s.create(receiver.URL, 0)
		s.order(1)
		_, err := s.lease(id) // Its holder dies at once, with the whole lease ahead.
		must(t, err)
		died := time.Now()
		s.webhooks.Guard = guardOf(t)
		s.run()
		awaitAttempt := func(number int) time.Time {
			testbed.Until(t, "the attempt has failed", func() bool { return s.get(id).Retry.Failures == number })
			return s.get(id).LastError.At
		}
		first, second := awaitAttempt(1), awaitAttempt(2)
		if takeOver := first.Sub(died); takeOver < leaseTime || takeOver > 10*time.Second {
			t.Errorf("the first attempt came %v after the holder's death", takeOver)
		}
		if wait := second.Sub(first); wait > 5*time.Second {
			t.Errorf("the first retry came after %v", wait)
		}
	})
}

func TestALargeBacklogWaitsInTheStore(t *testing.T) {
	events := make([]domain.Event, 100)
	for i := range events {
		events[i].Stock = make([]domain.Delta, domain.MaxLines)
	}
	if kept := len(withinDeltas(events)); kept != maxWaitingDeltas/domain.MaxLines {
		t.Errorf("%d large events are kept", kept)
	}
	events[0].Stock = make([]domain.Delta, 2*maxWaitingDeltas)
	if kept := len(withinDeltas(events)); kept != 1 {
		t.Errorf("%d are kept with one that is too large by itself", kept)
	}
}

func TestAnEndpointPastTheLimitIsRefused(t *testing.T) {
	s := newScene(t)
	for range MaxEndpoints {
		s.create(unreached, 0)
	}
	_, err := s.webhooks.Create(t.Context(), tenant, Settings{URL: new(unreached)}, "")
	const want = "a tenant has at most 10 webhooks: delete one first"
	if refusal, ok := errors.AsType[*domain.Refusal](err); !ok || refusal.Detail != want {
		t.Errorf("got %v, want the refusal %q", err, want)
	}
}
