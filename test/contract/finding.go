package contract

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/orderd/orderd/app"
	"github.com/orderd/orderd/domain"
)

var findingChecks = []check{
	{"FiltersAgreeWithAScan", inShop(func(s *shop) { filtersAgreeWithAScan(s, 2) })},
	{"ClocksThatStepBackHideNothing", inShop(clocksThatStepBackHideNothing)},
	{"ANamesakeInheritsNothing", inShopWith(retaining, aNamesakeInheritsNothing)},
	{"ItemsByNameAndPrefix", inShop(itemsByNameAndPrefix)},
	{"MovementsShowTheResultingCount", inShop(movementsShowTheResultingCount)},
	{"TheLatestCursorSkipsThePast", inShopWith(retaining, theLatestCursorSkipsThePast)},
}

// trade leaves orders in every status, from two customers, and for SKUs and payments with similar names.
func (s *shop) trade(orders int) {
	s.Helper()
	skus, payments := []string{"A", "a", "A/1"}, []string{"p", "P", "p1", ""}
	for _, sku := range skus {
		s.stock(sku, 1000)
	}
	steps := [][]domain.Step{
		{}, {domain.StartPayment}, {domain.Pay}, {domain.Pay, domain.Ship}, {domain.Pay, domain.Ship, domain.Complete}, {domain.Cancel}, {},
	}
	for i := range orders {
		r := request([]string{"ann", "bob"}[i%2], units(1, skus[i%3]), units(2, skus[i/2%3]))
		r.HoldSeconds = new(int64(1 + i%3*(1000-i)))
		id := s.is(accepted, s.place(r)).Order.ID
		for _, step := range steps[i%len(steps)] {
			s.is(accepted, s.advance(domain.StepRequest{OrderID: id, Step: step, PaymentRef: payments[i%len(payments)]}))
		}
		s.pass(time.Duration(i%3) * time.Second)
	}
	s.releaseHolds()
}

func filtersAgreeWithAScan(s *shop, mostFields int) {
	s.trade(16)
	s.is(accepted, s.place(domain.OrderRequest{ExternalRef: "r", CustomerID: "ann", Lines: []domain.Line{units(1, "A")}}))
	filters := s.filters()
	s.expectFound(2, filters...)
	s.expectFound(2, combinations(filters, mostFields)...)
	s.expectEventsFound(2)
}

func clocksThatStepBackHideNothing(s *shop) {
	s.stock("A", 100)
	s.pass(time.Minute)
	for _, step := range []time.Duration{0, 10, 10, -15, 1, 30, -50, 0, 2, 45, -1, 20} {
		s.pass(step * time.Second)
		s.buy("ann", units(1, "A"))
	}
	for _, o := range s.view().allOrders() {
		at, after := o.CreatedAt, o.CreatedAt.Add(time.Microsecond)
		s.expectFound(3, app.OrderFilter{CreatedFrom: at}, app.OrderFilter{CreatedBefore: at}, app.OrderFilter{CreatedFrom: at, CreatedBefore: after},
			app.OrderFilter{CreatedFrom: after}, app.OrderFilter{ExpiresBefore: o.ExpiresAt})
	}
}

func aNamesakeInheritsNothing(s *shop) {
	s.stock("A", 9)
	s.stock("B", 9)
	ofRef := func(ref, sku string) domain.OrderRequest {
		return domain.OrderRequest{ExternalRef: ref, CustomerID: "ann", Lines: []domain.Line{units(1, sku)}}
	}
	placed := s.placeAll(ofRef("open", "A"), ofRef("r", "A"), ofRef("also open", "A"))
	s.are(spread{accepted: 3}, placed)
	for _, r := range placed {
		s.is(accepted, s.advance(domain.StepRequest{OrderID: r.Order.ID, Step: domain.Pay, PaymentRef: "p"}))
	}
	s.take(placed[1].Order.ID, domain.Ship)
	filters := s.filters()
	s.pass(retained)
	s.retire(0)
	s.expectFound(1, filters...)

	s.take(s.is(accepted, s.place(ofRef("r", "B"))).Order.ID, domain.StartPayment)
	s.take(placed[0].Order.ID, domain.Ship)
	s.expectFound(1, filters...)
	s.expectFindable(1)
}

func itemsByNameAndPrefix(s *shop) {
	s.are(spread{accepted: len(awkwardNames)}, s.putAll(each(awkwardNames, func(sku string) domain.StockRequest {
		return domain.StockRequest{SKU: sku, OnHand: new(int64(len(sku)))}
	})...))
	filters := []app.StockFilter{
		{}, {SKUs: append([]string{"absent"}, awkwardNames...)}, {SKUs: []string{"absent"}}, {SKUs: []string{"sku", "SKU", "sku"}},
		{SKUs: []string{"sku1", "ss", "sku"}, Prefix: "sk"},
	}
	for _, prefix := range []string{"s", "sku", "S", "caf", "%", "s_", "*", "[", `\`, "0", "😀", "\U0010ffff", "xxx", "absent"} {
		filters = append(filters, app.StockFilter{Prefix: prefix})
	}
	stocks := s.view().allStock(s.now())
	for _, filter := range filters {
		want := only(stocks, func(stock domain.Stock) bool {
			return strings.HasPrefix(stock.Item.SKU, filter.Prefix) && (filter.SKUs == nil || slices.Contains(filter.SKUs, stock.Item.SKU))
		})
		got, _ := follow(s, 5, func(r app.PageRequest) (app.Page[domain.Stock], error) {
			return s.next().Stocks(s.ctx, s.tenant, filter, r)
		})
		equalList(s, fmt.Sprintf("the items for %+v", filter), got, want)
	}
	_, err := s.next().Stocks(s.ctx, s.tenant, app.StockFilter{SKUs: listOf(app.MaxNamedSKUs+1, longName)}, app.PageRequest{})
	s.is(domain.InvalidRequest, replyOf(domain.Result{}, err))
}

func movementsShowTheResultingCount(s *shop) {
	s.stock("A", 50)
	s.is(accepted, s.remove("A"))
	s.stock("A", 10)
	s.stock("A/1", 3)
	s.limit("A", 9)
	s.take(s.buy("ann", units(2, "A")), domain.Cancel)
	s.take(s.buy("ann", units(3, "A"), units(1, "A/1")), domain.Pay, domain.Ship)
	s.is(accepted, s.adjust("k", "A", -1))
	s.stock("A", 20)

	got := each(s.movements("A", 3), func(m app.Movement) string { return fmt.Sprintf("%s %d", m.Type, m.OnHand) })
	equal(s, "the movements", got,
		[]string{"stock.set 20", "stock.adjusted 6", "order.shipped 7", "stock.set 10", "stock.removed 0", "stock.set 50"})
	s.expectEventsFound(1)

	// What moves between two pages does not change the older counts.
	want := s.movements("A", fullPage)
	equal(s, "the movements, with writes between pages", paged(func(r app.PageRequest) app.Page[app.Movement] {
		page, err := s.next().Movements(s.ctx, s.tenant, "A", r)
		must(s, "list movements", err)
		return page
	}, func(last app.Movement) { s.is(accepted, s.adjust(fmt.Sprint(last.Seq), "A", 7)) }), want)
}

func theLatestCursorSkipsThePast(s *shop) {
	for round := range 3 {
		latest := s.events(app.LatestCursor, 0, 0)
		equalList(s, "the events at the latest cursor", latest.Items, nil)
		before := len(s.view().allEvents())
		s.stock("A", int64(round))
		equal(s, "the events after the latest cursor", s.events(latest.NextCursor, 0, 0).Items, s.view().allEvents()[before:])
		if round == 1 {
			s.pass(retained)
			s.retire(0)
		}
	}
}
