package contract

import (
	"time"

	"github.com/orderd/orderd/app"
	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/storage/index"
)

func (s *shop) summary() app.Summary {
	s.Helper()
	summary, err := s.services[0].Summary(s.ctx, s.tenant)
	must(s, "Summary", err)
	return summary
}

func (s *shop) expectOpen(unpaid, paid int64) {
	s.Helper()
	summary := s.summary()
	equal(s, "the unpaid and the paid orders", [2]int64{summary.Unpaid, summary.Paid}, [2]int64{unpaid, paid})
}

// expectDay takes the orders placed, paid and lapsed.
func (s *shop) expectDay(want [3]int64) {
	s.Helper()
	var got [3]int64
	for _, a := range s.summary().Activity {
		got = [3]int64{got[0] + a.Placed, got[1] + a.Paid, got[2] + a.Lapsed}
	}
	equal(s, "the orders of the last day", got, want)
}

func theSummaryHasTheLastDay(s *shop) {
	s.stock("A", 100)
	oldest := s.buy("ann", units(1, "A"))
	s.take(oldest, domain.Pay)
	s.pass(20 * time.Hour)
	ids := s.buyTogether(9, "A")
	s.take(ids[0], domain.Pay, domain.Ship)
	s.take(ids[1], domain.Pay)
	s.take(ids[2], domain.Cancel)
	s.expectOpen(6, 2)
	s.expectDay([3]int64{10, 3, 0})
	equal(s, "the next to ship", s.summary().NextToShip[0].ID, oldest)

	s.pass(5 * time.Hour)
	s.releaseHolds()
	soonest := s.buy("bob", units(1, "A"))
	s.pass(time.Second)
	s.buy("bob", units(1, "A"))
	s.expectOpen(2, 2)
	s.expectDay([3]int64{11, 2, 6})
	equal(s, "the next to lapse", s.summary().NextToLapse[0].ID, soonest)
	s.audit()
}

// ordersFromARestoreAreCounted has more orders than one commit counts, and changes some on either side of the count's progress.
func ordersFromARestoreAreCounted(original *shop) {
	original.stock("A", 1000)
	ids := original.buyTogether(510, "A")
	original.take(ids[5], domain.Pay)

	s := original.unindexedCopy()
	s.expectDay([3]int64{510, 1, 0})
	for round := range 2 {
		s.take(ids[round], domain.Pay)
		s.take(ids[len(ids)-1-round], domain.Cancel)
		s.buy("bob", units(1, "A"))
		counter := index.Counter{Store: s.stores[0], Tenant: s.tenant}
		must(s, "count some orders", s.stores[0].Update(s.ctx, s.tenant, counter.Decide))
		equal(s, "all orders are counted", counter.Left == 0, round == 1)
	}
	s.expectOpen(507, 3)
}
