package domain

import (
	"fmt"
	"testing"
	"time"
)

// extension returns the nth of some steps that each have a key of their own, and make the hold longer.
func extension(id OrderID, n int) StepRequest {
	return StepRequest{Key: fmt.Sprint(n), OrderID: id, Step: Extend, HoldSeconds: int64(1000 + n)}
}

// expectRemembered sends the first extensions again, as they were and changed.
func (s *shop) expectRemembered(id OrderID, extensions int) {
	s.t.Helper()
	for n := range extensions {
		step := extension(id, n)
		if !s.must(step.Command()).Replayed {
			s.t.Errorf("step %d was taken again", n)
		}
		step.HoldSeconds++
		if _, code := s.try(step.Command()); code != IdempotencyKeyReused {
			s.t.Errorf("another step with the key of step %d gives %q", n, code)
		}
	}
}

func TestAnOrderKeepsItsFirstReceiptsAndTheRestLieApart(t *testing.T) {
	const steps, placements = MaxStepReceipts + 2, 1
	s := newShop(t, 5)
	id := s.orderIn(Created).ID
	for n := range steps {
		s.must(extension(id, n).Command())
	}
	s.expectRemembered(id, steps)
	if inside, apart := len(s.orders.get(id).Receipts), len(s.Change().Receipts)-placements; inside != MaxStepReceipts || apart != 2 {
		t.Errorf("%d receipts are inside the order, and %d apart from it", inside, apart)
	}

	s.must(StepRequest{OrderID: id, Step: Pay}.Command())
	s.now = epoch.Add(time.Hour)
	if _, code := s.try(StepRequest{Key: "0", OrderID: id, Step: Extend, HoldSeconds: 5}.Command()); code != "" {
		t.Errorf("the key of a receipt that has lapsed gives %q", code)
	}
}

func TestAStepThatChangedNothingIsRememberedWithoutANewVersion(t *testing.T) {
	s := newShop(t, 5)
	before := s.orderIn(Paid)
	if after := s.must(extension(before.ID, 0).Command()).Order; after.Version != before.Version {
		t.Errorf("the version went from %d to %d", before.Version, after.Version)
	}
	s.expectRemembered(before.ID, 1)
}

func TestAnErasedOrderKeepsNoFingerprintAndItsRetriesStayHarmless(t *testing.T) {
	s := newShop(t, 5)
	id := s.orderIn(Shipped).ID
	s.must(extension(id, 0).Command())
	s.must(EraseOrder(s.orders.get(id)), nil)
	s.must(extension(id, 1).Command())
	if kept := s.orders.get(id).Receipts; kept != nil {
		t.Errorf("the order keeps %v", kept)
	}
	s.expectRemembered(id, 2)
}

func TestAnOrderKeepsNoFingerprintOfACustomerThatItIsGivenTo(t *testing.T) {
	s := newShop(t, 5)
	o := s.orderIn(Created)
	handover := AmendmentRequest{Key: "h", OrderID: o.ID, ExpectedVersion: o.Version, CustomerID: "next"}
	if kept := s.must(handover.Command()).Order.Receipts; kept != nil {
		t.Errorf("the order keeps %v", kept)
	}
	if !s.must(handover.Command()).Replayed {
		t.Error("the repeat was not replayed")
	}
}

func TestTheReceiptsOfAnOrderFromAnEarlierFormatAreLookedUp(t *testing.T) {
	s := newShop(t, 5)
	o := s.orderIn(Created)
	pay, _ := StepRequest{Key: "p", OrderID: o.ID, Step: Pay}.Command()
	for lookUps, documents := range [][]Document{s.Change().Documents, nil} {
		l := NewLedger(1, Policy{}, 0)
		l.Missing(pay)
		l.Fill(Records{Feed: s.feed, Orders: []Order{o}, Documents: documents}, epoch)
		if got := len(l.Missing(pay).Receipts); got != lookUps {
			t.Errorf("with the documents %v, %d receipts are looked up", documents, got)
		}
	}
}
