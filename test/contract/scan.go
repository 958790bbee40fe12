package contract

import (
	"cmp"
	"fmt"
	"math/bits"
	"reflect"
	"slices"
	"time"

	"github.com/orderd/orderd/app"
	"github.com/orderd/orderd/domain"
)

// This file compares what the use cases find with a plain scan of all that is stored.

// maxPages ends a list that goes round in circles.
const maxPages = 2000

// follow reads a list to its end, and reports whether each page but the last was full.
func follow[T any](s *shop, limit int, list func(app.PageRequest) (app.Page[T], error)) (entries []T, full bool) {
	s.Helper()
	request, full := app.PageRequest{Limit: limit}, true
	for range maxPages {
		page, err := list(request)
		must(s, "read a page", err)
		equal(s, "a page keeps to its limit", len(page.Items) <= limit, true)
		entries, request.Cursor = append(entries, page.Items...), page.NextCursor
		if request.Cursor == "" {
			return entries, full
		}
		full = full && len(page.Items) == limit
	}
	s.Fatalf("a list has not ended after %d pages", maxPages)
	return nil, false
}

func (s *shop) orderEvents(id domain.OrderID, limit int) []domain.Event {
	s.Helper()
	events, _ := follow(s, limit, func(r app.PageRequest) (app.Page[domain.Event], error) {
		return s.next().OrderEvents(s.ctx, s.tenant, id, r)
	})
	return events
}

func (s *shop) movements(sku string, limit int) []app.Movement {
	s.Helper()
	movements, _ := follow(s, limit, func(r app.PageRequest) (app.Page[app.Movement], error) {
		return s.next().Movements(s.ctx, s.tenant, sku, r)
	})
	return movements
}

func (s *shop) expectFindable(limit int) {
	s.Helper()
	s.expectFound(limit, s.filters()...)
	s.expectEventsFound(limit)
}

// filters returns filters of one field each: for what the stored orders have, and for what none has.
func (s *shop) filters() []app.OrderFilter {
	filters := each(domain.Statuses(), func(status domain.Status) app.OrderFilter { return app.OrderFilter{Status: status} })
	add := func(more ...app.OrderFilter) {
		for _, f := range more {
			if !slices.Contains(filters, f) {
				filters = append(filters, f)
			}
		}
	}
	add(app.OrderFilter{SKU: "absent"}, app.OrderFilter{PaymentRef: "absent"}, app.OrderFilter{ExpiresBefore: farFuture})
	add(app.OrderFilter{Backordered: true}, app.OrderFilter{OldestFirst: true})
	for _, location := range s.view().locations() {
		add(app.OrderFilter{Location: location.ID})
	}
	for _, item := range s.view().allItems() {
		add(app.OrderFilter{SKU: item.SKU})
	}
	orders := s.view().allOrders()
	for i, o := range orders {
		add(app.OrderFilter{CustomerID: o.CustomerID}, app.OrderFilter{PaymentRef: o.PaymentRef})
		if i%(1+len(orders)/3) == 0 {
			add(app.OrderFilter{ExternalRef: o.ExternalRef}, app.OrderFilter{ExpiresBefore: o.ExpiresAt},
				app.OrderFilter{CreatedFrom: o.CreatedAt}, app.OrderFilter{CreatedBefore: o.CreatedAt})
		}
	}
	return filters
}

// fieldsOf returns the positions of a filter's fields that are set.
func fieldsOf(filter app.OrderFilter) (set []int) {
	for field, value := range reflect.ValueOf(filter).Fields() {
		if !value.IsZero() {
			set = append(set, field.Index[0])
		}
	}
	return set
}

// combinations returns a filter for each set of two to mostFields fields. It takes their values from the filters in turn.
func combinations(filters []app.OrderFilter, mostFields int) (combined []app.OrderFilter) {
	values := make([][]reflect.Value, reflect.TypeFor[app.OrderFilter]().NumField())
	for _, filter := range filters {
		for _, field := range fieldsOf(filter) {
			values[field] = append(values[field], reflect.ValueOf(filter).Field(field))
		}
	}
	for set := range 1 << len(values) {
		var filter app.OrderFilter
		for field, choices := range values {
			if set&(1<<field) != 0 && len(choices) > 0 {
				reflect.ValueOf(&filter).Elem().Field(field).Set(choices[set/(field+2)%len(choices)])
			}
		}
		if n := len(fieldsOf(filter)); n > 1 && n <= mostFields && n == bits.OnesCount(uint(set)) {
			combined = append(combined, filter)
		}
	}
	return combined
}

func matches(f app.OrderFilter, o domain.Order) bool {
	skus := each(o.Lines, func(l domain.Line) string { return l.SKU })
	for _, bundle := range o.Bundles {
		skus = append(skus, each(bundle.Components, func(u domain.Units) string { return u.SKU })...)
	}
	holds := func(such func(domain.Allocation) bool) bool { return slices.ContainsFunc(o.Allocations(), such) }
	before := func(t, bound time.Time) bool { return bound.IsZero() || !t.IsZero() && t.Before(bound) }
	return cmp.Or(f.CustomerID, o.CustomerID) == o.CustomerID && cmp.Or(f.ExternalRef, o.ExternalRef) == o.ExternalRef &&
		cmp.Or(f.Status, o.Status) == o.Status && cmp.Or(f.PaymentRef, o.PaymentRef) == o.PaymentRef &&
		(f.SKU == "" || slices.Contains(skus, f.SKU)) &&
		!o.CreatedAt.Before(f.CreatedFrom) && before(o.CreatedAt, f.CreatedBefore) && before(o.ExpiresAt, f.ExpiresBefore) &&
		(f.ExpiresBefore.IsZero() || o.Status != domain.Waiting) &&
		(f.Location == "" || holds(func(a domain.Allocation) bool { return a.Location == f.Location })) &&
		(!f.Backordered || holds(func(a domain.Allocation) bool { return a.Backordered > 0 }))
}

// expectFound also asks for full pages from a filter of one field, once the indexes are filled.
func (s *shop) expectFound(limit int, filters ...app.OrderFilter) {
	s.Helper()
	orders, indexed := s.view().allOrders(), s.unindexed() == 0
	for _, filter := range filters {
		got, full := follow(s, limit, func(r app.PageRequest) (app.Page[domain.Order], error) {
			return s.next().Orders(s.ctx, s.tenant, filter, r)
		})
		if filter.OldestFirst {
			slices.Reverse(got)
		}
		equalList(s, fmt.Sprintf("the orders for %+v", filter), got, only(orders, func(o domain.Order) bool { return matches(filter, o) }))
		if indexed && len(fieldsOf(filter)) <= 1 && !full {
			s.Fatalf("a page for %+v is short, and is not the last", filter)
		}
	}
}

// expectEventsFound checks the movements of every item, and the events of up to 20 orders of all ages.
func (s *shop) expectEventsFound(limit int) {
	s.Helper()
	events, orders := s.view().allEvents(), s.view().allOrders()
	for i, o := range orders {
		if i%(1+len(orders)/20) == 0 {
			equalList(s, "an order's events", s.orderEvents(o.ID, limit), only(events, func(e domain.Event) bool { return e.OrderID == o.ID }))
		}
	}
	for _, item := range s.view().allItems() {
		equalList(s, "the movements of "+item.SKU, s.movements(item.SKU, limit), movementsIn(events, item))
	}
}

// movementsIn includes those of an earlier item of the SKU, whose removal took the count to 0.
func movementsIn(events []domain.Event, item domain.Item) (movements []app.Movement) {
	onHand := item.OnHand
	for _, e := range slices.Backward(events) {
		deltas := only(e.Stock, func(d domain.Delta) bool { return d.SKU == item.SKU && d.OnHand != 0 })
		if len(deltas) > 0 {
			movements = append(movements, app.Movement{Event: e, OnHand: onHand})
		}
		for _, delta := range deltas {
			onHand -= delta.OnHand
		}
	}
	return movements
}
