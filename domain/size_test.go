package domain

import (
	"fmt"
	"strings"
	"testing"
)

func TestRetiringAnOrdersEventsPaysForTheOrderOnce(t *testing.T) {
	s := newChain(t, "A:200")
	id := s.paidOrder("A:101", "").ID
	for i := range MaxShipments {
		s.must(ShipmentRequest{OrderID: id, Ref: fmt.Sprint(i), Lines: unitsIn("A:1"), Tracking: strings.Repeat("x", MaxTrackingBytes)}.Command())
	}
	o := s.must(StepRequest{OrderID: id, Step: Ship}.Command()).Order
	total := 0
	for _, e := range s.events {
		total += s.Size(Retire(e))
	}
	if total < o.Size() || total > MaxChangeSize {
		t.Errorf("retiring %d events of an order of %d bytes is estimated at %d", len(s.events), o.Size(), total)
	}
}

// What a level lacks can be spread over any number of others, so no check of the held order can leave room for it.
func TestAnOrderThatBorrowsTooWidelyForOneCommitShipsInParcels(t *testing.T) {
	s := newChain(t, "")
	each := func(format string) (text string) {
		for i := range MaxLines {
			text += fmt.Sprintf(format, fmt.Sprintf("%064d", i))
		}
		return text
	}
	s.stock(each("%s:2 "))
	o := s.paidOrder(each("%s:2 "), "")
	s.stock(each("%[1]s:0 %[1]s@north:1 %[1]s@south:1 "))
	if _, code := s.try(StepRequest{OrderID: o.ID, Step: Ship}.Command()); code != InvalidRequest {
		t.Fatalf("shipping all at once: got %q", code)
	}
	for i := 0; i < MaxLines; i += 100 {
		s.must(ShipmentRequest{OrderID: o.ID, Ref: fmt.Sprint(i), Lines: o.Ordered()[i : i+100]}.Command())
	}
	if status := s.orders.get(o.ID).Status; status != Shipped {
		t.Errorf("the order is %s", status)
	}
}
