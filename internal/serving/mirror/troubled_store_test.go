package mirror_test

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"go.opentelemetry.io/otel/attribute"

	"github.com/orderd/orderd/adapters/memory"
	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/testkit/testbed"
	"github.com/orderd/orderd/ports"
)

// A shortFeed keeps the mirror from reading past an event.
type shortFeed struct {
	ports.Store
	last uint64
}

func (f shortFeed) Events(ctx context.Context, tenant domain.Tenant, after uint64, limit int) ([]domain.Event, error) {
	events, err := f.Store.Events(ctx, tenant, after, limit)
	return slices.DeleteFunc(events, func(e domain.Event) bool { return e.Seq > f.last }), err
}

// A damagedStore, while it is on, cannot read the order "bad", the item "B" and one event.
type damagedStore struct {
	ports.Store
	event uint64
	on    atomic.Bool
}

func (d *damagedStore) spoil(found domain.Records, err error) (domain.Records, error) {
	var damage domain.Damage
	drop := func(damaged bool, key domain.Keys) bool {
		if damaged = damaged && d.on.Load(); damaged {
			damage.Add(key, ports.ErrDamaged)
		}
		return damaged
	}
	found.Orders = slices.DeleteFunc(found.Orders, func(o domain.Order) bool {
		return drop(o.ExternalRef == "bad", domain.Keys{Orders: []domain.OrderID{o.ID}})
	})
	found.Items = slices.DeleteFunc(found.Items, func(i domain.Item) bool { return drop(i.SKU == "B", domain.Keys{SKUs: []string{i.SKU}}) })
	found.Events = slices.DeleteFunc(found.Events, func(e domain.Event) bool { return drop(e.Seq == d.event, domain.Keys{Events: []uint64{e.Seq}}) })
	return found, cmp.Or(err, damage.Err())
}

func (d *damagedStore) Load(ctx context.Context, tenant domain.Tenant, keys domain.Keys) (domain.Records, error) {
	return d.spoil(d.Store.Load(ctx, tenant, keys))
}

func (d *damagedStore) Items(ctx context.Context, tenant domain.Tenant, after string, limit int) ([]domain.Item, error) {
	items, err := d.Store.Items(ctx, tenant, after, limit)
	found, err := d.spoil(domain.Records{Items: items}, err)
	return found.Items, err
}

func (d *damagedStore) Orders(ctx context.Context, tenant domain.Tenant, query ports.OrderQuery, limit int) ([]domain.Order, error) {
	orders, err := d.Store.Orders(ctx, tenant, query, limit)
	found, err := d.spoil(domain.Records{Orders: orders}, err)
	return found.Orders, err
}

func (d *damagedStore) Events(ctx context.Context, tenant domain.Tenant, after uint64, limit int) ([]domain.Event, error) {
	events, err := d.Store.Events(ctx, tenant, after, limit)
	found, err := d.spoil(domain.Records{Events: events}, err)
	return found.Events, err
}

func damageBecomesTasks(s *scene) {
	s.stock("A", "B")
	s.place("before", "bad", "after")
	s.stock("A2")
	store := &damagedStore{Store: s.store, event: s.feed().Last}
	store.on.Store(true)
	s.store = store
	s.start()
	// The check finds A2, whose event is the damaged one.
	s.awaitTasks(fmt.Sprintf("lost_order %s FAILED 3", idOf("bad")), "stock_mismatch B FAILED 3", "damaged_event 6 FAILED 3",
		"stock_mismatch A2 SUCCESS 0")
	s.awaitMetric("orderd.compensation.tasks", 3, 3, attribute.String("status", "FAILED"))
	s.place("later")
	s.await("SELECT external_ref FROM {}_orders", "before", "after", "later")

	store.on.Store(false)
	_, err := s.taskList().Retry(s.Context(), nil)
	s.must(err)
	s.awaitMirror()
	s.await("SELECT DISTINCT status FROM {tasks}", "SUCCESS")
	s.await("SELECT COUNT(*) FROM {}_forks", "0")
}

func checkGoesPastDamage(s *scene) {
	s.stock("A", "B", "C")
	s.place("edited", "bad")
	store := &damagedStore{Store: s.store, event: s.feed().Last}
	s.store = store
	s.start()
	s.awaitMirror()
	store.on.Store(true)
	s.exec("UPDATE {}_orders SET total = 1 WHERE external_ref = 'edited'")
	s.exec("UPDATE {}_stock SET on_hand = 1 WHERE sku = 'C'")
	s.awaitTasks(fmt.Sprintf("lost_order %s FAILED 3", idOf("bad")), fmt.Sprintf("order_mismatch %s SUCCESS 0", idOf("edited")),
		"stock_mismatch B FAILED 3", "stock_mismatch C SUCCESS 0")
	store.on.Store(false)
	s.awaitMirror()
	s.await("SELECT COUNT(*) FROM {}_forks", "0")
}

func copyGoesPastDamage(s *scene) {
	s.stock("A", "B", "C")
	s.place("before", "bad", "after")
	store := &damagedStore{Store: s.store}
	s.store = store
	_, stop := s.start()
	s.awaitMirror()
	stop()
	s.exec("DELETE FROM {}_orders")
	s.exec("DELETE FROM {}_stock")
	s.exec("UPDATE {}_bookmarks SET copying_orders = TRUE, copying_stock = TRUE, orders_before = 0, stock_after = ''")

	store.on.Store(true)
	s.start()
	s.await("SELECT external_ref FROM {}_orders", "before", "after")
	s.await("SELECT sku FROM {}_stock", "A", "C")
	s.awaitTasks(fmt.Sprintf("lost_order %s FAILED 3", idOf("bad")), "stock_mismatch B FAILED 3")

	store.on.Store(false)
	_, err := s.taskList().Retry(s.Context(), nil)
	s.must(err)
	s.awaitMirror()
	s.await("SELECT DISTINCT status FROM {tasks}", "SUCCESS")
}

// A SKU can be spelt like the number of an event.
func taskHidesNoOtherKind(s *scene) {
	s.config.Delay = time.Hour
	s.stock("A")
	store := &damagedStore{Store: s.store, event: 3}
	store.on.Store(true)
	s.store = store
	s.start()
	s.awaitBookmark()
	s.exec("ALTER TABLE {}_stock ADD CONSTRAINT {}_fussy CHECK (sku <> '3')")
	s.stock("3", "C")
	s.await("SELECT kind FROM {tasks} WHERE biz_id = '3'", "stock_mismatch", "damaged_event")
}

// The bookmark stands on an event whose stamp is unknown, and the new history reaches its number.
func checkFindsAForkPastDamage(s *scene) {
	s.stock("A")
	s.place("gone")
	s.stock("C")
	store := &damagedStore{Store: s.store, event: s.feed().Last}
	store.on.Store(true)
	s.store = store
	_, stop := s.start()
	s.awaitBookmark()
	stop()

	s.serve(memory.New())
	s.stock("A")
	s.place("new", "newer")
	s.start()
	s.await("SELECT biz_id FROM {tasks} WHERE kind = 'lost_order' AND status = 'FAILED'", idOf("gone").String())
	s.awaitMirror()
	s.await("SELECT COUNT(*) FROM {}_forks", "0")
}

// A stuckStore cannot list the items of the tenant "stuck", and counts the attempts.
type stuckStore struct {
	ports.Store
	attempts atomic.Int64
}

func (s *stuckStore) Items(ctx context.Context, tenant domain.Tenant, after string, limit int) ([]domain.Item, error) {
	if tenant == "stuck" {
		s.attempts.Add(1)
		return nil, errors.New("no answer")
	}
	return s.Store.Items(ctx, tenant, after, limit)
}

func oneTenantsOutageIsLoggedOnce(s *scene) {
	s.stock("A")
	_, err := s.service.SetStock(s.Context(), "stuck", domain.StockRequest{SKU: "A", OnHand: new(int64(1))})
	s.must(err)
	_, stop := s.start()
	s.await("SELECT seq FROM {}_bookmarks", "1", "1") // From here on, nothing but the check takes a bookmark.
	stop()

	store := &stuckStore{Store: s.store}
	s.store = store
	s.start()
	testbed.Until(s, "the check has tried four times", func() bool { return store.attempts.Load() >= 4 })
	if n := strings.Count(s.log.String(), "no answer"); n != 1 {
		s.Errorf("the outage is logged %d times", n)
	}
}

// A slowStore takes as long over its events and orders as if they were huge.
type slowStore struct{ ports.Store }

const timePerRecord = 10 * time.Millisecond

func (s slowStore) Events(ctx context.Context, tenant domain.Tenant, after uint64, limit int) ([]domain.Event, error) {
	events, err := s.Store.Events(ctx, tenant, after, limit)
	time.Sleep(time.Duration(len(events)) * timePerRecord)
	return events, err
}

func (s slowStore) Orders(ctx context.Context, tenant domain.Tenant, query ports.OrderQuery, limit int) ([]domain.Order, error) {
	orders, err := s.Store.Orders(ctx, tenant, query, limit)
	time.Sleep(time.Duration(len(orders)) * timePerRecord)
	return orders, err
}

// Reading these events, or a page of these orders, takes longer than MySQL lets a transaction be silent.
func outlastsASlowStore(s *scene) {
	s.stock("A")
	s.place(refs("r", 240)...)
	s.store = slowStore{s.store}
	s.start()
	s.awaitBookmark()
	s.awaitFullCheck()
	s.await("SELECT COUNT(*) FROM {}_orders", "240")
	s.awaitTasks()
}
