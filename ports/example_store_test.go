package ports_test

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"log"
	"maps"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/orderd/orderd/app"
	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/ports"
)

// A whole adapter, and the service running on it.
func ExampleStore() {
	ctx := context.Background()
	var skipped atomic.Int64 // lets the example skip ahead to a lapsed hold
	service, err := app.New(ctx, newMapStore(), app.Options{
		Now: func() time.Time { return time.Now().Add(time.Duration(skipped.Load())) },
	})
	check(err)
	defer service.Close()

	_, err = service.SetStock(ctx, "shop", domain.StockRequest{SKU: "MUG-01", OnHand: new(int64(5))})
	check(err)
	request := domain.OrderRequest{Key: "checkout-1", CustomerID: "c1", Lines: []domain.Line{{SKU: "MUG-01", Quantity: 2}}}
	placed, err := service.PlaceOrder(ctx, "shop", request)
	check(err)
	again, err := service.PlaceOrder(ctx, "shop", request)
	check(err)
	fmt.Println("replayed:", placed.Replayed, again.Replayed)

	for _, wait := range []time.Duration{time.Minute, time.Hour} {
		skipped.Add(int64(wait))
		check(service.ReleaseHolds(ctx))
		item, err := service.Item(ctx, "shop", "MUG-01")
		check(err)
		fmt.Printf("available after %v: %d\n", wait, item.Available())
	}

	// Output:
	// replayed: false true
	// available after 1m0s: 3
	// available after 1h0m0s: 5
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

// A mapStore is a ports.Store in plain maps behind one mutex. To stay short, it
// scans where a real store would keep an index.
type mapStore struct {
	mu    sync.Mutex // never held while decide runs, so nobody waits for a stalled writer
	shops map[domain.Tenant]shop
}

// A shop is one tenant's records. The zero shop reads as empty.
type shop struct {
	version  uint64
	feed     domain.Feed
	orders   map[domain.OrderID]domain.Order
	items    map[string]domain.Item
	tallies  map[domain.TallyKey]domain.Tally
	receipts map[domain.ReceiptKey]domain.Receipt
	events   []domain.Event
}

func newMapStore() *mapStore { return &mapStore{shops: map[domain.Tenant]shop{}} }

// writable returns the tenant's shop, which its first write creates.
func (m *mapStore) writable(tenant domain.Tenant) shop {
	if _, ok := m.shops[tenant]; !ok {
		m.shops[tenant] = shop{
			orders:   map[domain.OrderID]domain.Order{},
			items:    map[string]domain.Item{},
			tallies:  map[domain.TallyKey]domain.Tally{},
			receipts: map[domain.ReceiptKey]domain.Receipt{},
		}
	}
	return m.shops[tenant]
}

func (m *mapStore) Update(ctx context.Context, tenant domain.Tenant, decide ports.Decide) error {
	load := func(ctx context.Context, keys domain.Keys) (domain.Records, error) { return m.Load(ctx, tenant, keys) }
	for ctx.Err() == nil {
		version := m.version(tenant)
		change, err := decide(ctx, load)
		if err != nil || m.commit(tenant, version, change) {
			return err
		}
	}
	return ctx.Err()
}

func (m *mapStore) version(tenant domain.Tenant) uint64 {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.shops[tenant].version
}

// commit applies the change, or reports false if the tenant has moved on from the version.
func (m *mapStore) commit(tenant domain.Tenant, version uint64, change domain.Change) bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.shops[tenant].version != version {
		return false
	}
	if !change.Empty() {
		s := m.writable(tenant)
		s.apply(change)
		m.shops[tenant] = s
	}
	return true
}

func (s *shop) apply(change domain.Change) {
	s.version++
	s.feed = change.Feed
	for _, order := range change.NewOrders {
		s.orders[order.ID] = order
	}
	for _, revision := range change.RevisedOrders {
		s.orders[revision.After.ID] = revision.After
	}
	for _, order := range change.RemovedOrders {
		delete(s.orders, order.ID)
	}
	for _, item := range change.Items {
		s.items[item.SKU] = item
	}
	for _, sku := range change.RemovedSKUs {
		delete(s.items, sku)
	}
	for _, tally := range change.Tallies {
		s.tallies[tally.TallyKey] = tally
		if tally.Units == 0 {
			delete(s.tallies, tally.TallyKey)
		}
	}
	for _, receipt := range change.Receipts {
		s.receipts[receipt.Key] = receipt
	}
	s.events = append(s.events[len(change.RemovedEvents):], change.Events...)
}

func (m *mapStore) Load(_ context.Context, tenant domain.Tenant, keys domain.Keys) (domain.Records, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	s := m.shops[tenant]
	return domain.Records{
		Feed:     s.feed,
		Orders:   pick(s.orders, keys.Orders),
		Items:    pick(s.items, keys.SKUs),
		Tallies:  pick(s.tallies, keys.Tallies),
		Receipts: pick(s.receipts, keys.Receipts),
	}, nil
}

func (m *mapStore) Items(_ context.Context, tenant domain.Tenant, after string, limit int) ([]domain.Item, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	items := slices.SortedFunc(maps.Values(m.shops[tenant].items), func(a, b domain.Item) int { return cmp.Compare(a.SKU, b.SKU) })
	return first(limit, items, func(item domain.Item) bool { return item.SKU > after }), nil
}

func (m *mapStore) Orders(_ context.Context, tenant domain.Tenant, query ports.OrderQuery, limit int) ([]domain.Order, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	orders := slices.SortedFunc(maps.Values(m.shops[tenant].orders), func(a, b domain.Order) int { return cmp.Compare(b.Seq, a.Seq) })
	return first(limit, orders, func(order domain.Order) bool {
		return (query.CustomerID == "" || order.CustomerID == query.CustomerID) && (query.Before == 0 || order.Seq < query.Before)
	}), nil
}

func (m *mapStore) Holds(_ context.Context, tenant domain.Tenant, after ports.Hold, due time.Time, limit int) ([]ports.Hold, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	var holds []ports.Hold
	for _, order := range m.shops[tenant].orders {
		if order.Status.Unpaid() && !order.ExpiresAt.After(due) {
			holds = append(holds, ports.Hold{ExpiresAt: order.ExpiresAt, OrderID: order.ID})
		}
	}
	slices.SortFunc(holds, compareHolds)
	return first(limit, holds, func(hold ports.Hold) bool { return compareHolds(hold, after) > 0 }), nil
}

func compareHolds(a, b ports.Hold) int {
	return cmp.Or(a.ExpiresAt.Compare(b.ExpiresAt), bytes.Compare(a.OrderID[:], b.OrderID[:]))
}

func (m *mapStore) Events(_ context.Context, tenant domain.Tenant, after uint64, limit int) ([]domain.Event, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	return first(limit, m.shops[tenant].events, func(event domain.Event) bool { return event.Seq > after }), nil
}

func (m *mapStore) Tenants(context.Context) ([]domain.Tenant, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	return slices.Sorted(maps.Keys(m.shops)), nil
}

func (m *mapStore) Lookup(_ context.Context, tenant domain.Tenant, keys ...domain.ReceiptKey) ([]domain.Receipt, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	return slices.DeleteFunc(pick(m.shops[tenant].receipts, keys), lapsed), nil
}

func (m *mapStore) Save(_ context.Context, tenant domain.Tenant, receipts ...domain.Receipt) (saved int, _ error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, receipt := range receipts {
		stored := m.writable(tenant).receipts
		if old, taken := stored[receipt.Key]; !taken || lapsed(old) {
			stored[receipt.Key] = receipt
			saved++
		}
	}
	return saved, nil
}

func (m *mapStore) Sweep(_ context.Context, tenant domain.Tenant) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	maps.DeleteFunc(m.shops[tenant].receipts, func(_ domain.ReceiptKey, receipt domain.Receipt) bool { return lapsed(receipt) })
	return nil
}

func lapsed(receipt domain.Receipt) bool { return receipt.Lapsed(time.Now()) }

func (*mapStore) Now(context.Context) (time.Time, error) { return time.Now().UTC(), nil }
func (*mapStore) Ping(context.Context) error             { return nil }
func (*mapStore) Close() error                           { return nil }

// pick returns the records that exist under the keys.
func pick[K comparable, V any](records map[K]V, keys []K) (found []V) {
	for _, key := range keys {
		if record, ok := records[key]; ok {
			found = append(found, record)
		}
	}
	return found
}

// first returns up to limit of the wanted records.
func first[V any](limit int, records []V, wanted func(V) bool) (found []V) {
	for _, record := range records {
		if len(found) < limit && wanted(record) {
			found = append(found, record)
		}
	}
	return found
}
