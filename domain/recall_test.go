package domain

import (
	"testing"
	"time"
)

func TestARecalledCountDoesNotAccountForWhatLeftAfterIt(t *testing.T) {
	s := newShop(t, 2)
	paid := s.orderIn(Paid)
	s.must(StockRequest{SKU: "A", OnHand: new(int64(0))}.Command())
	count := s.events[len(s.events)-1]
	s.editItem("A", func(item *Item) { item.CountedAt, item.CountedAfter, item.CountedLive = time.Time{}, 0, false })

	shipped := s.must(StepRequest{OrderID: paid.ID, Step: Ship}.Command()).Order
	s.must(Recall(count), nil)
	s.must(VoidRequest{OrderID: paid.ID, ExpectedVersion: shipped.Version}.Command())
	if got := s.counts(); got != (Counts{Reserved: 2}) {
		t.Errorf("the void leaves %+v, where the count found nothing", got)
	}
}
