package contract

import "github.com/orderd/orderd/domain"

// audit checks that the tenant's orders, stock, holds and events agree.
func (s *scene) audit() {
	s.Helper()
	v := s.view()
	feed, events, orders := v.load(domain.Keys{}).Feed, v.allEvents(), v.allOrders()

	equalList(s, "audit: the numbers of the events", each(events, func(e domain.Event) uint64 { return e.Seq }),
		listOf(int(feed.Last-feed.Trimmed.Seq), func(i int) uint64 { return feed.Trimmed.Seq + 1 + uint64(i) }))
	equalList(s, "audit: the holds", v.allHolds(), holdsOf(orders))
	s.auditStock(v.allItems(), orders, events)
	s.auditOrders(orders, events, feed)
}

func (s *scene) auditStock(items []domain.Item, orders []domain.Order, events []domain.Event) {
	s.Helper()
	held := map[string]int64{}
	for _, o := range only(orders, func(o domain.Order) bool { return o.Status.Open() }) {
		for _, line := range o.Lines {
			held[line.SKU] += line.Quantity
		}
	}
	since, moved := map[string]uint64{}, map[string]domain.Counts{}
	for _, item := range items {
		since[item.SKU] = item.Since
	}
	for _, e := range events {
		for _, delta := range e.Stock {
			if e.Seq >= since[delta.SKU] {
				moved[delta.SKU] = moved[delta.SKU].Plus(delta.Counts)
			}
		}
	}
	for _, item := range items {
		equal(s, "audit: reserved against the open orders, of "+item.SKU, item.Reserved, held[item.SKU])
		equal(s, "audit: counts against the events, of "+item.SKU, domain.Counts{OnHand: item.OnHand, Reserved: item.Reserved}, item.Trimmed.Plus(moved[item.SKU]))
		delete(held, item.SKU)
	}
	equal(s, "audit: units held of SKUs that are not stocked", held, map[string]int64{})
}

func (s *scene) auditOrders(orders []domain.Order, events []domain.Event, feed domain.Feed) {
	s.Helper()
	versions := map[domain.OrderID][]int64{}
	for _, e := range events {
		if e.OrderVersion > 0 {
			versions[e.OrderID] = append(versions[e.OrderID], e.OrderVersion)
		}
	}
	for _, o := range orders {
		want := listOf(int(o.Version), func(i int) int64 { return int64(i + 1) })
		if o.Seq <= feed.Trimmed.Seq {
			want = want[max(0, len(want)-len(versions[o.ID])):]
		}
		equalList(s, "audit: the versions in an order's events", versions[o.ID], want)
		delete(versions, o.ID)
	}
	equal(s, "audit: events of orders that are not stored", versions, map[domain.OrderID][]int64{})
}
