package app

import (
	"context"
	"slices"
	"sync/atomic"
	"testing"
	"time"

	"github.com/orderd/orderd/adapters/memory"
	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/process/pause"
	"github.com/orderd/orderd/internal/storage/commit"
	"github.com/orderd/orderd/ports"
)

const tenant domain.Tenant = "shop"

// damagedSKU cannot be loaded from a riggedStore.
const damagedSKU = "damaged"

// A riggedStore is the memory store, which a test can slow, break and count.
type riggedStore struct {
	ports.Store
	commitTime time.Duration
	loadTime   time.Duration
	skew       time.Duration
	updates    atomic.Int64
	reads      atomic.Int64
	unlisted   atomic.Bool
	down       atomic.Bool
	panics     atomic.Bool
}

type update = func(context.Context, commit.Decide) error

// update stands before each of the service's.
func (r *riggedStore) update(ctx context.Context, _ domain.Tenant, decide commit.Decide, update update) error {
	r.updates.Add(1)
	if r.panics.Swap(false) {
		panic("rigged")
	}
	if err := pause.For(ctx, r.commitTime); err != nil {
		return err
	}
	if spoiled, ok := r.Store.(*spoiledStore); ok {
		decide = spoiled.spoil(decide)
	}
	return update(ctx, func(ctx context.Context, load commit.Load) (domain.Change, error) {
		return decide(ctx, func(ctx context.Context, keys domain.Keys) (domain.Records, error) {
			if slices.Contains(keys.SKUs, damagedSKU) {
				return domain.Records{}, ports.ErrDamaged
			}
			time.Sleep(r.loadTime)
			return load(ctx, keys)
		})
	})
}

func (r *riggedStore) Load(ctx context.Context, tenant domain.Tenant, keys domain.Keys) (domain.Records, error) {
	r.reads.Add(1)
	if r.down.Load() {
		return domain.Records{}, context.DeadlineExceeded
	}
	return r.Store.Load(ctx, tenant, keys)
}

func (r *riggedStore) Tenants(ctx context.Context) ([]domain.Tenant, error) {
	if r.unlisted.Load() {
		return nil, context.DeadlineExceeded
	}
	return r.Store.Tenants(ctx)
}

func (r *riggedStore) Events(ctx context.Context, tenant domain.Tenant, after uint64, limit int) ([]domain.Event, error) {
	r.reads.Add(1)
	return r.Store.Events(ctx, tenant, after, limit)
}

func (r *riggedStore) Now(context.Context) (time.Time, error) { return time.Now().Add(r.skew), nil }

// start returns a service that has plenty of SKU A.
func start(t testing.TB, store *riggedStore, options Options) *Service {
	t.Helper()
	if store.Store == nil {
		store.Store = memory.New()
	}
	s, err := New(t.Context(), store, options)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(s.Close)
	s.store.Intercept = store.update
	if _, err := s.SetStock(t.Context(), tenant, domain.StockRequest{SKU: "A", OnHand: new(int64(domain.MaxUnits))}); err != nil {
		t.Fatal(err)
	}
	store.updates.Store(0)
	return s
}

func oneUnit(key string) domain.OrderRequest {
	return domain.OrderRequest{Key: key, CustomerID: "c", Lines: []domain.Line{{SKU: "A", Quantity: 1}}}
}

func mustPlace(t testing.TB, s *Service, key string) domain.Result {
	t.Helper()
	result, err := s.PlaceOrder(t.Context(), tenant, oneUnit(key))
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func reserved(t *testing.T, s *Service) int64 {
	t.Helper()
	stock, err := s.Stock(t.Context(), tenant, "A")
	if err != nil {
		t.Fatal(err)
	}
	return stock.Item.Reserved
}
