package contract

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/orderd/orderd/app"
	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/ports"
)

var pagingChecks = []check{
	{"OrdersWithWritesBetweenPages", inShop(ordersWithWritesBetweenPages)},
	{"ItemsWithWritesBetweenPages", inShop(itemsWithWritesBetweenPages)},
	{"EventsTellEveryChange", inShop(eventsTellEveryChange)},
	{"AFollowerMissesNoEvent", inShop(aFollowerMissesNoEvent)},
	{"ACursorIntoLostHistoryExpires", inShop(aCursorIntoLostHistoryExpires)},
}

func (s *shop) orders(filter app.OrderFilter, request app.PageRequest) app.Page[domain.Order] {
	s.Helper()
	page, err := s.next().Orders(s.ctx, s.tenant, filter, request)
	must(s, "list orders", err)
	return page
}

func (s *shop) events(cursor string, limit int, wait time.Duration) app.Page[domain.Event] {
	s.Helper()
	page, err := s.next().Events(s.ctx, s.tenant, app.PageRequest{Cursor: cursor, Limit: limit}, wait)
	must(s, "list events", err)
	equal(s, "a page of events has a cursor", page.NextCursor != "", true)
	return page
}

func (s *shop) expectExpired(cursor string) {
	s.Helper()
	_, err := s.next().Events(s.ctx, s.tenant, app.PageRequest{Cursor: cursor}, 0)
	s.is(domain.CursorExpired, replyOf(domain.Result{}, err))
}

// paged follows a list to its end, two entries at a time, and calls between with the last entry of each page but the last.
func paged[T any](list func(app.PageRequest) app.Page[T], between func(last T)) (all []T) {
	for request := (app.PageRequest{Limit: 2}); ; {
		page := list(request)
		if all, request.Cursor = append(all, page.Items...), page.NextCursor; request.Cursor == "" {
			return all
		}
		between(all[len(all)-1])
	}
}

func ordersWithWritesBetweenPages(s *shop) {
	s.stock("A", 100)
	for i := range 6 {
		s.buy([]string{"ann", "bob"}[i%2], units(1, "A"))
	}
	for _, filter := range []app.OrderFilter{{}, {CustomerID: "ann"}, {Status: domain.Created}, {CustomerID: "ann", Status: domain.Paid}} {
		want := only(s.view().allOrders(), func(o domain.Order) bool {
			return (filter.CustomerID == "" || o.CustomerID == filter.CustomerID) && (filter.Status == "" || o.Status == filter.Status)
		})
		got := paged(func(r app.PageRequest) app.Page[domain.Order] { return s.orders(filter, r) }, func(last domain.Order) {
			s.buy("ann", units(1, "A"))
			s.take(last.ID, domain.Pay)
		})
		equal(s, fmt.Sprintf("the orders for %+v", filter), got, want)
	}
}

func itemsWithWritesBetweenPages(s *shop) {
	skus := []string{"B", "a", "a b", "a/", "b", "é", "\uffee", "😀"}
	for _, sku := range slices.Backward(skus) {
		s.stock(sku, 1)
	}
	got := paged(func(r app.PageRequest) app.Page[domain.Stock] {
		page, err := s.next().Stocks(s.ctx, s.tenant, app.StockFilter{}, r)
		must(s, "list stock", err)
		return page
	}, func(last domain.Stock) {
		sku := last.Item.SKU
		s.is(accepted, s.remove(sku))
		s.stock("A"+sku, 1)
		s.stock("A"+sku+"2", 1)
	})
	equal(s, "the SKUs", each(got, func(stock domain.Stock) string { return stock.Item.SKU }), skus)
}

func eventsTellEveryChange(s *shop) {
	empty := s.events("", 0, 0)
	s.stock("A", 5)
	s.stock("A", 5)
	s.is(accepted, replyOf(s.next().AdjustStock(s.ctx, s.tenant, domain.AdjustmentRequest{Key: "k", SKU: "A", Delta: -1, Reason: "damaged"})))
	id := s.is(accepted, s.place(domain.OrderRequest{ExternalRef: "r", CustomerID: "ann", Lines: []domain.Line{units(1, "A"), units(2, "A")}})).Order.ID
	s.is(accepted, s.advance(domain.StepRequest{OrderID: id, Step: domain.Extend, HoldSeconds: 1000}))
	s.take(id, domain.Pay, domain.Pay)
	s.is(accepted, s.advance(domain.StepRequest{OrderID: id, Step: domain.Cancel, AllowPaid: true, Reason: "refunded"}))
	s.is(accepted, s.remove("A"))

	moved := func(onHand, reserved int64) []domain.Delta {
		return []domain.Delta{{SKU: "A", Counts: domain.Counts{OnHand: onHand, Reserved: reserved}}}
	}
	want := []domain.Event{
		{Type: "stock.set", Stock: moved(5, 0)},
		{Type: "stock.adjusted", Stock: moved(-1, 0), Reason: "damaged"},
		{Type: "order.created", Stock: moved(0, 3), OrderVersion: 1},
		{Type: "order.extended", OrderVersion: 2},
		{Type: "order.paid", OrderVersion: 3},
		{Type: "order.cancelled", Stock: moved(0, -3), OrderVersion: 4, Reason: "refunded"},
		{Type: "stock.removed", Stock: moved(-4, 0)},
	}
	page := s.events(empty.NextCursor, 0, 0)
	equal(s, "the types of the events", each(page.Items, typeOf), each(want, typeOf))
	for i := range want {
		want[i].Seq, want[i].Stamp, want[i].At = uint64(i+1), page.Items[i].Stamp, s.now()
		if want[i].OrderVersion > 0 {
			want[i].OrderID, want[i].CustomerID, want[i].ExternalRef = id, "ann", "r"
		}
	}
	equal(s, "the events", page.Items, want)
	equal(s, "the cursor at the end", s.events(page.NextCursor, 0, 0).NextCursor, page.NextCursor)
}

func aFollowerMissesNoEvent(s *shop) {
	const buyers, rounds = 6, 4
	s.stock("A", buyers*rounds)
	bought := make(chan [][]reply, 1)
	go func() {
		bought <- atOnce(buyers, func(int) []reply {
			return listOf(rounds, func(int) reply { return s.place(request("ann", units(1, "A"))) })
		})
	}()
	var followed []domain.Event
	for cursor := ""; len(followed) < 1+buyers*rounds; {
		page := s.events(cursor, 3, app.MaxWait)
		if len(page.Items) == 0 {
			break
		}
		followed, cursor = append(followed, page.Items...), page.NextCursor
	}
	s.are(spread{accepted: buyers * rounds}, slices.Concat(<-bought...))
	equal(s, "the events followed", followed, s.view().allEvents())
}

// aCursorIntoLostHistoryExpires shows a second tenant's feed under the first's
// name, as if the store had lost its commits and given their numbers out again.
func aCursorIntoLostHistoryExpires(s *shop) {
	s.stock("A", 1)
	s.stock("A", 2)
	cursor := s.events("", 0, 0).NextCursor
	after := &shop{scene: s.as(s.newTenant()), services: s.services}
	service := s.serve(redirected{s.stores[0], after.tenant}, app.Options{})
	s.services = [instances]*app.Service{service, service, service}
	for onHand := range int64(3) {
		after.stock("A", onHand)
		s.expectExpired(cursor)
	}
}

// redirected is a store that reads the feed of one tenant for all.
type redirected struct {
	ports.Store
	to domain.Tenant
}

func (r redirected) Load(ctx context.Context, _ domain.Tenant, keys domain.Keys) (domain.Records, error) {
	return r.Store.Load(ctx, r.to, keys)
}

func (r redirected) Events(ctx context.Context, _ domain.Tenant, after uint64, limit int) ([]domain.Event, error) {
	return r.Store.Events(ctx, r.to, after, limit)
}
