package contract

import (
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/ports"
)

var listChecks = []check{
	{"ItemsAreInByteOrder", itemsAreInByteOrder},
	{"OrdersAreNewestFirst", ordersAreNewestFirst},
	{"HoldsAreByExpiryThenID", holdsAreByExpiryThenID},
	{"EventsAreInOrder", eventsAreInOrder},
	{"TenantsAreInByteOrder", tenantsAreInByteOrder},
}

func firstOf[T any](list []T, n int) []T { return list[:min(n, len(list))] }

func itemsAreInByteOrder(s *scene) {
	items := each(awkwardNames, func(sku string) domain.Item { return domain.Item{SKU: sku} })
	s.commit(domain.Change{Items: items})
	items = sorted(items, bySKU)
	for _, after := range append([]string{"", "!", "sku0", "sku "}, awkwardNames...) {
		want := only(items, func(item domain.Item) bool { return item.SKU > after })
		equalList(s, fmt.Sprintf("2 items after %q", after), s.view().items(after, 2), firstOf(want, 2))
	}
}

func ordersAreNewestFirst(s *scene) {
	customers := []string{"ann", "an", "ann1"}
	orders := each([]int{9, 256, 1, 100, 255, 10, 65536, 2, 128, 127}, plainOrder)
	for i := range orders {
		orders[i].CustomerID = customers[i%len(customers)]
	}
	s.commit(domain.Change{Feed: domain.Feed{Last: 65536}, NewOrders: orders})
	orders = sorted(orders, newestFirst)
	for _, customer := range append(customers, "", "nobody") {
		for _, before := range []uint64{0, 1, 2, 100, 200, 256, 65537, math.MaxUint64} {
			query := ports.OrderQuery{CustomerID: customer, Before: before}
			want := only(orders, func(o domain.Order) bool {
				return (customer == "" || o.CustomerID == customer) && (before == 0 || o.Seq < before)
			})
			equalList(s, fmt.Sprintf("3 orders for %+v", query), s.view().orders(query, 3), firstOf(want, 3))
		}
	}
}

func holdsAreByExpiryThenID(s *scene) {
	orders := listOf(12, func(i int) domain.Order {
		o := plainOrder(i + 1)
		o.Status = []domain.Status{domain.Created, domain.Paying, domain.Created, domain.Paid}[i%4]
		if o.ExpiresAt = epoch.Add(time.Duration(i%3) * time.Millisecond); o.Status == domain.Paid {
			o.ExpiresAt, o.PaidAt = time.Time{}, epoch
		}
		return o
	})
	s.commit(domain.Change{Feed: domain.Feed{Last: 12}, NewOrders: orders})
	holds, v := holdsOf(orders), s.view()

	for i, hold := range holds {
		equalList(s, fmt.Sprintf("2 holds after hold %d", i), v.holds(hold, farFuture, 2), firstOf(holds[i+1:], 2))
	}
	between := ports.Hold{ExpiresAt: epoch.Add(time.Millisecond)}
	equalList(s, "holds after one that is not stored", v.holds(between, farFuture, fullPage), holds[3:])
	equalList(s, "holds after one that is not due", v.holds(holds[4], epoch, fullPage), nil)

	// The time that is due need not be in UTC, or in whole milliseconds.
	for _, wait := range []time.Duration{-time.Hour, -time.Microsecond, 0, 999 * time.Microsecond, time.Millisecond, time.Hour} {
		due := epoch.Add(wait).In(time.FixedZone("", 8*60*60))
		want := only(holds, func(h ports.Hold) bool { return !h.ExpiresAt.After(due) })
		equalList(s, fmt.Sprintf("holds due %v after the first", wait), v.holds(ports.Hold{}, due, fullPage), want)
	}
}

func eventsAreInOrder(s *scene) {
	events := listOf(260, func(i int) domain.Event { return plainEvent(i + 1) })
	for part := range slices.Chunk(events, 100) {
		s.commit(domain.Change{Feed: domain.Feed{Last: part[len(part)-1].Seq}, Events: part})
	}
	equalList(s, "all events", s.view().allEvents(), events)
	for _, after := range []uint64{0, 8, 99, 127, 254, 259, 260, 261, math.MaxUint64} {
		want := only(events, func(e domain.Event) bool { return e.Seq > after })
		equalList(s, fmt.Sprintf("3 events after %d", after), s.view().events(after, 3), firstOf(want, 3))
	}
}

func tenantsAreInByteOrder(s *scene) {
	written := similarTenants(s.tenant)
	for _, tenant := range written[1:] {
		s.as(tenant).commit(plainChange(1))
	}
	s.receipts(s.stores[0]).save(plainReceipt(1))
	reader := s.as(s.newTenant())
	reader.view().expectNoneOf(plainChange(1))

	listed := s.view().tenants()
	equalList(s, "the tenants, against their sorted set", listed, slices.Compact(slices.Sorted(slices.Values(listed))))
	for _, tenant := range written {
		if !slices.Contains(listed, tenant) {
			s.Errorf("Tenants leaves out %s", tenant)
		}
	}
	if slices.Contains(listed, reader.tenant) {
		s.Errorf("Tenants lists %s, which was only read", reader.tenant)
	}
}
