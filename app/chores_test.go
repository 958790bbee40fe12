package app

import (
	"bytes"
	"context"
	"fmt"
	"log/slog"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/orderd/orderd/adapters/memory"
	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/storage/commit"
	"github.com/orderd/orderd/ports"
)

// A spoiledStore is the memory store, with hooks that a test sets before it starts any chore.
type spoiledStore struct {
	ports.Store
	onLoad       func(domain.Keys, *domain.Records) error // inside a commit
	onChange     func(*domain.Change)
	onHolds      func(context.Context, domain.Tenant)
	onTenants    func(context.Context)
	damagedEvent uint64
}

func (s *spoiledStore) spoil(decide commit.Decide) commit.Decide {
	return func(ctx context.Context, load commit.Load) (domain.Change, error) {
		change, err := decide(ctx, func(ctx context.Context, keys domain.Keys) (domain.Records, error) {
			found, err := load(ctx, keys)
			if err == nil && s.onLoad != nil {
				err = s.onLoad(keys, &found)
			}
			return found, err
		})
		if s.onChange != nil {
			s.onChange(&change)
		}
		return change, err
	}
}

func (s *spoiledStore) Holds(ctx context.Context, tenant domain.Tenant, after ports.Hold, due time.Time, limit int) ([]ports.Hold, error) {
	if s.onHolds != nil {
		s.onHolds(ctx, tenant)
	}
	return s.Store.Holds(ctx, tenant, after, due, limit)
}

func (s *spoiledStore) Tenants(ctx context.Context) ([]domain.Tenant, error) {
	if s.onTenants != nil {
		s.onTenants(ctx)
	}
	return s.Store.Tenants(ctx)
}

func (s *spoiledStore) Events(ctx context.Context, tenant domain.Tenant, after uint64, limit int) ([]domain.Event, error) {
	events, err := s.Store.Events(ctx, tenant, after, limit)
	if sound := slices.DeleteFunc(events, func(e domain.Event) bool { return e.Seq == s.damagedEvent }); len(sound) < len(events) {
		return sound, &domain.Damage{Keys: domain.Keys{Events: []uint64{s.damagedEvent}}, Cause: ports.ErrDamaged}
	}
	return events, err
}

// damageOrder answers a load as a store does in which the order is damaged.
func damageOrder(bad domain.OrderID, keys domain.Keys, found *domain.Records) error {
	if !slices.Contains(keys.Orders, bad) {
		return nil
	}
	found.Orders = slices.DeleteFunc(found.Orders, func(o domain.Order) bool { return o.ID == bad })
	return &domain.Damage{Keys: domain.Keys{Orders: []domain.OrderID{bad}}, Cause: ports.ErrDamaged}
}

func startSpoiled(t *testing.T, options Options) (*Service, *spoiledStore) {
	store := &spoiledStore{Store: memory.New()}
	return start(t, &riggedStore{Store: store}, options), store
}

// runChores runs them until the test ends or stop is called, which returns what was logged.
func runChores(t *testing.T, s *Service) (stop func() string) {
	var log bytes.Buffer
	before := slog.Default()
	slog.SetDefault(slog.New(slog.NewTextHandler(&log, nil)))
	ctx, cancel := context.WithCancel(t.Context())
	done := make(chan struct{})
	go func() {
		defer close(done)
		s.Run(ctx)
	}()
	stop = func() string {
		cancel()
		<-done
		slog.SetDefault(before)
		return log.String()
	}
	t.Cleanup(func() { stop() })
	return stop
}

func mustStock(t *testing.T, s *Service, tenant domain.Tenant, sku string) {
	t.Helper()
	if _, err := s.SetStock(t.Context(), tenant, domain.StockRequest{SKU: sku, OnHand: new(int64(5))}); err != nil {
		t.Fatal(err)
	}
}

const defaultHold = 900 * time.Second

func TestOneBadHoldKeepsNoOtherFromLapsing(t *testing.T) {
	var mended atomic.Bool
	for name, spoil := range map[string]func(*spoiledStore, domain.OrderID){
		"its order is damaged": func(store *spoiledStore, bad domain.OrderID) {
			store.onLoad = func(keys domain.Keys, _ *domain.Records) error {
				if !mended.Load() && slices.Contains(keys.Orders, bad) {
					return ports.ErrDamaged
				}
				return nil
			}
		},
		"its item is gone, and the rules panic": func(store *spoiledStore, bad domain.OrderID) {
			store.onLoad = func(_ domain.Keys, found *domain.Records) error {
				for i := range found.Orders {
					if !mended.Load() && found.Orders[i].ID == bad {
						found.Orders[i].Lines = []domain.Line{{SKU: "gone", Quantity: 1}}
					}
				}
				return nil
			}
		},
		"the store panics on writing it": func(store *spoiledStore, bad domain.OrderID) {
			store.onChange = func(change *domain.Change) {
				for _, revision := range change.RevisedOrders {
					if !mended.Load() && revision.After.ID == bad {
						panic("rigged")
					}
				}
			}
		},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				mended.Store(false)
				s, store := startSpoiled(t, Options{})
				var ids []domain.OrderID
				for i := range 20 {
					ids = append(ids, mustPlace(t, s, fmt.Sprint(i)).Order.ID)
				}
				spoil(store, ids[7])
				time.Sleep(defaultHold)
				stop := runChores(t, s)
				time.Sleep(time.Minute)
				if held := reserved(t, s); held != 1 {
					t.Errorf("%d units are held, want the bad hold's alone", held)
				}
				mended.Store(true)
				time.Sleep(time.Minute)
				if held := reserved(t, s); held != 0 {
					t.Errorf("%d units are held after the record was mended", held)
				}
				if log := stop(); strings.Count(log, "\n") != 1 || !strings.Contains(log, "cannot be released") {
					t.Errorf("want one line in the log, and got:\n%.2000s", log)
				}
			})
		})
	}
}

func TestACommandThatPanicsFailsNoNeighbour(t *testing.T) {
	s, store := startSpoiled(t, Options{})
	store.onLoad = func(keys domain.Keys, _ *domain.Records) error {
		if slices.Contains(keys.SKUs, "bad") {
			panic("rigged")
		}
		return nil
	}
	requests := []domain.OrderRequest{oneUnit("a"), oneUnit("b"), oneUnit("c")}
	requests[1].Lines[0].SKU = "bad"
	answers, err := s.PlaceOrders(t.Context(), tenant, requests)
	if err != nil || answers[0].Err != nil || answers[1].Err == nil || answers[2].Err != nil || reserved(t, s) != 2 {
		t.Errorf("got %v, and %d reserved", err, reserved(t, s))
	}
}

func TestOtherTenantsDelayNoExpiry(t *testing.T) {
	for name, spoil := range map[string]func(*spoiledStore){
		"their reads hang": func(store *spoiledStore) {
			store.onHolds = func(ctx context.Context, asker domain.Tenant) {
				if asker != tenant {
					<-ctx.Done()
				}
			}
		},
		"their reads panic": func(store *spoiledStore) {
			store.onHolds = func(_ context.Context, asker domain.Tenant) {
				if asker != tenant {
					panic("rigged")
				}
			}
		},
		"the list of them hangs": func(store *spoiledStore) {
			var calls atomic.Int64
			store.onTenants = func(ctx context.Context) {
				if calls.Add(1) > 1 {
					<-ctx.Done()
				}
			}
		},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				s, store := startSpoiled(t, Options{})
				for i := range tenantsAtOnce + 1 {
					mustStock(t, s, domain.Tenant(fmt.Sprint("other", i)), "A")
				}
				const holds = 10
				for i := range holds {
					mustPlace(t, s, fmt.Sprint(i))
					time.Sleep(time.Second)
				}
				spoil(store)
				time.Sleep(defaultHold - (holds+1)*time.Second)
				runChores(t, s)
				time.Sleep(1900 * time.Millisecond)
				for want := int64(holds - 1); want >= 0; want-- {
					if held := reserved(t, s); held != want {
						t.Fatalf("%d units are held 0.9 s after a hold lapsed, want %d", held, want)
					}
					time.Sleep(time.Second)
				}
			})
		})
	}
}

func TestRetentionGoesPastADamagedRecord(t *testing.T) {
	for name, tc := range map[string]struct {
		spoil      func(*spoiledStore, domain.OrderID)
		ordersLeft int
	}{
		"order": {func(store *spoiledStore, bad domain.OrderID) {
			store.onLoad = func(keys domain.Keys, found *domain.Records) error { return damageOrder(bad, keys, found) }
		}, 1},
		"item": {func(store *spoiledStore, _ domain.OrderID) {
			store.onLoad = func(keys domain.Keys, found *domain.Records) error {
				if slices.Contains(keys.SKUs, "A") {
					found.Items = slices.DeleteFunc(found.Items, func(item domain.Item) bool { return item.SKU == "A" })
					return &domain.Damage{Keys: domain.Keys{SKUs: []string{"A"}}, Cause: ports.ErrDamaged}
				}
				return nil
			}
		}, 0},
		"event": {func(store *spoiledStore, _ domain.OrderID) { store.damagedEvent = 10 }, 0},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				s, store := startSpoiled(t, Options{Policy: domain.Policy{Retain: time.Hour}})
				var ids []domain.OrderID
				for i := range eventsPerPart {
					ids = append(ids, mustPlace(t, s, fmt.Sprint(i)).Order.ID)
					if _, err := s.Advance(t.Context(), tenant, domain.StepRequest{OrderID: ids[i], Step: domain.Cancel}); err != nil {
						t.Fatal(err)
					}
				}
				time.Sleep(time.Hour)
				mustStock(t, s, tenant, "new")
				tc.spoil(store, ids[7])
				stop := runChores(t, s)
				time.Sleep(time.Minute)
				log := stop()

				events, err := s.Events(t.Context(), tenant, PageRequest{}, 0)
				if err != nil || len(events.Items) != 1 {
					t.Errorf("got %v and %d events, want the new one alone", err, len(events.Items))
				}
				orders, err := s.Orders(t.Context(), tenant, OrderFilter{}, PageRequest{})
				if err != nil || len(orders.Items) != tc.ordersLeft {
					t.Errorf("got %v and %d orders, want %d", err, len(orders.Items), tc.ordersLeft)
				}
				if strings.Count(log, "\n") != 1 || !strings.Contains(log, `record="`+name) {
					t.Errorf("want one line that names the record, and got:\n%.2000s", log)
				}
			})
		})
	}
}

func TestADamagedEventStaysUntilALaterOneIsOldEnough(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s, store := startSpoiled(t, Options{Policy: domain.Policy{Retain: time.Hour}})
		time.Sleep(time.Hour)
		mustStock(t, s, tenant, "B")
		mustStock(t, s, tenant, "C")
		store.damagedEvent = 2
		for _, want := range []uint64{1, 3} {
			err := s.Retire(t.Context())
			found, _ := store.Load(t.Context(), tenant, domain.Keys{})
			if err != nil || found.Feed.Trimmed.Seq != want {
				t.Errorf("got %v, and the feed is trimmed to %d, want %d", err, found.Feed.Trimmed.Seq, want)
			}
			time.Sleep(time.Hour)
		}
	})
}
