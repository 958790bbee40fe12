package contract

import (
	"slices"
	"time"

	"github.com/orderd/orderd/domain"
)

// audit checks that the tenant's orders, stock, holds and events agree.
func (s *scene) audit() {
	s.Helper()
	v := s.view()
	feed, events, orders, stocks := v.load(domain.Keys{}).Feed, v.allEvents(), v.allOrders(), v.allStock(time.Time{})

	equalList(s, "audit: the numbers of the events", each(events, func(e domain.Event) uint64 { return e.Seq }),
		listOf(int(feed.Last-feed.Trimmed.Seq), func(i int) uint64 { return feed.Trimmed.Seq + 1 + uint64(i) }))
	equalList(s, "audit: the holds", v.allHolds(), holdsOf(orders))
	s.auditReserved(stocks, orders)
	s.auditCounts(stocks, events)
	s.auditUses(stocks, v.locations())
	s.auditOrders(orders, events, feed)
	for _, o := range orders {
		s.auditUnits(o)
	}
}

type levelName struct{ SKU, Location string }

func (s *scene) auditReserved(stocks []domain.Stock, orders []domain.Order) {
	s.Helper()
	allocated, reserved := map[levelName]int64{}, map[levelName]int64{}
	for _, o := range orders {
		for _, a := range o.Allocations() {
			allocated[levelName{a.SKU, a.Location}] += a.Quantity
		}
	}
	for _, stock := range stocks {
		for _, level := range only(stock.Levels, func(l domain.Level) bool { return l.Reserved != 0 }) {
			reserved[levelName{level.SKU, level.Location}] = level.Reserved
		}
	}
	equal(s, "audit: reserved against the open orders", reserved, allocated)
}

func (s *scene) auditCounts(stocks []domain.Stock, events []domain.Event) {
	s.Helper()
	type numberedDelta struct {
		domain.Delta
		seq uint64
	}
	deltas := map[string][]numberedDelta{}
	for _, e := range events {
		for _, delta := range e.Stock {
			deltas[delta.SKU] = append(deltas[delta.SKU], numberedDelta{delta, e.Seq})
		}
	}
	for _, stock := range stocks {
		item := stock.Item
		ofLevels, ofEvents := domain.Counts{}, item.Trimmed
		for _, delta := range only(deltas[item.SKU], func(d numberedDelta) bool { return d.seq >= item.Since }) {
			ofEvents = ofEvents.Plus(delta.Counts)
		}
		for _, level := range stock.Levels {
			stored := domain.Counts{OnHand: level.OnHand, Reserved: level.Reserved}
			summed := domain.Counts{OnHand: level.TrimmedOnHand, Reserved: level.TrimmedReserved}
			for _, delta := range deltas[item.SKU] {
				if delta.seq >= level.Since && delta.Where() == level.Location {
					summed = summed.Plus(delta.Counts)
				}
			}
			equal(s, "audit: counts against the events, of "+item.SKU+" at "+level.Location, stored, summed)
			ofLevels = ofLevels.Plus(stored)
		}
		stored := domain.Counts{OnHand: item.OnHand, Reserved: item.Reserved}
		equal(s, "audit: counts against the events, of "+item.SKU, stored, ofEvents)
		equal(s, "audit: counts against the levels, of "+item.SKU, stored, ofLevels)
	}
}

// auditUses checks the numbers that keep a location or a component from being removed.
func (s *scene) auditUses(stocks []domain.Stock, locations []domain.Location) {
	s.Helper()
	levelsAt, bundlesWith := map[string]int64{}, map[string]int64{}
	for _, stock := range stocks {
		for _, level := range stock.Levels {
			levelsAt[level.Location]++
		}
		for _, component := range stock.Components {
			bundlesWith[component.SKU]++
		}
	}
	for _, stock := range stocks {
		equal(s, "audit: the bundles that use "+stock.Item.SKU, stock.Item.UsedBy, bundlesWith[stock.Item.SKU])
	}
	delete(levelsAt, domain.DefaultLocation)
	for _, location := range locations {
		equal(s, "audit: the levels at "+location.ID, location.Levels, levelsAt[location.ID])
		delete(levelsAt, location.ID)
	}
	equal(s, "audit: levels at locations that do not exist", levelsAt, map[string]int64{})
}

func (s *scene) auditUnits(o domain.Order) {
	s.Helper()
	sum := func(units []domain.Units) map[string]int64 {
		sums := map[string]int64{}
		for _, u := range units {
			sums[u.SKU] += u.Quantity
		}
		return sums
	}
	ordered, returned := sum(o.Ordered()), sum(o.Returned())
	shipped := sum(o.Shipped())
	for _, u := range slices.Concat(o.Shipped(), o.Returned()) {
		if returned[u.SKU] > shipped[u.SKU] || shipped[u.SKU] > ordered[u.SKU] {
			s.Fatalf("audit: of %s, %d were ordered, %d shipped and %d returned", u.SKU, ordered[u.SKU], shipped[u.SKU], returned[u.SKU])
		}
	}
	if o.Status.Open() {
		allocated := each(o.Allocations(), func(a domain.Allocation) domain.Units { return some(a.Quantity, a.SKU) })
		equal(s, "audit: an order's allocations against what it has yet to ship", sum(allocated), sum(o.Owed()))
	}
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
