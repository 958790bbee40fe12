package domain

import (
	"strings"
	"testing"
	"time"
)

func TestStepTable(t *testing.T) {
	// The columns are the statuses, in the order of Statuses.
	table := map[Step]string{
		StartPayment: "paying             =                  =                  =                  =                  order_cancelled order_expired",
		Extend:       "created            paying             =                  =                  =                  order_cancelled order_expired",
		Pay:          "paid               paid               =                  =                  =                  order_cancelled order_expired",
		Ship:         "invalid_transition invalid_transition shipped            =                  =                  order_cancelled order_expired",
		Complete:     "invalid_transition invalid_transition invalid_transition completed          =                  order_cancelled order_expired",
		Cancel:       "cancelled          cancelled          order_paid         invalid_transition invalid_transition =               cancelled",
	}
	countsIn := map[Status]Counts{
		Created: {5, 2}, Paying: {5, 2}, Paid: {5, 2}, Shipped: {3, 0}, Completed: {3, 0}, Cancelled: {5, 0}, Expired: {5, 0},
	}
	for step, row := range table {
		for column, want := range strings.Fields(row) {
			from := Statuses()[column+1]
			t.Run(string(step)+" when "+string(from), func(t *testing.T) {
				s := newShop(t, 5)
				before := s.orderIn(from)
				events := len(s.events)
				_, code := s.try(StepRequest{OrderID: before.ID, Step: step, HoldSeconds: 5000}.Command())

				after := s.orders.get(before.ID)
				got := string(after.Status)
				switch {
				case code != "":
					got = string(code)
				case after.Version == before.Version:
					got = "="
				}
				if got != want {
					t.Errorf("got %s, want %s", got, want)
				}
				if made := int64(len(s.events) - events); made != after.Version-before.Version {
					t.Errorf("made %d events for %d versions", made, after.Version-before.Version)
				}
				if s.counts() != countsIn[after.Status] || after.ExpiresAt.IsZero() == after.Status.Unpaid() {
					t.Errorf("a %s order leaves %+v, and expires at %v", after.Status, s.counts(), after.ExpiresAt)
				}
			})
		}
	}
}

func TestStepOptions(t *testing.T) {
	for name, tc := range map[string]struct {
		from    Status
		onHand  int64
		request StepRequest
		code    Code
		status  Status
		counts  Counts
	}{
		"the same payment again":     {Paid, 5, StepRequest{Step: Pay, PaymentRef: "p1"}, "", Paid, Counts{5, 2}},
		"a second payment":           {Shipped, 3, StepRequest{Step: Pay, PaymentRef: "p2"}, OrderPaid, Shipped, Counts{3, 0}},
		"reacquire":                  {Expired, 2, StepRequest{Step: Pay, Reacquire: true}, "", Paid, Counts{2, 2}},
		"reacquire what is gone":     {Expired, 1, StepRequest{Step: Pay, Reacquire: true}, InsufficientStock, Expired, Counts{1, 0}},
		"reacquire when cancelled":   {Cancelled, 5, StepRequest{Step: Pay, Reacquire: true}, OrderCancelled, Cancelled, Counts{5, 0}},
		"cancel with allow_paid":     {Paid, 5, StepRequest{Step: Cancel, AllowPaid: true}, "", Cancelled, Counts{5, 0}},
		"allow_paid after shipping":  {Shipped, 3, StepRequest{Step: Cancel, AllowPaid: true}, InvalidTransition, Shipped, Counts{3, 0}},
		"ship more than are on hand": {Paid, 1, StepRequest{Step: Ship}, "", Shipped, Counts{0, 0}},
	} {
		t.Run(name, func(t *testing.T) {
			s := newShop(t, 5)
			tc.request.OrderID = s.orderIn(tc.from).ID
			s.must(StockRequest{SKU: "A", OnHand: &tc.onHand}.Command())
			_, code := s.try(tc.request.Command())
			if status := s.orders.get(tc.request.OrderID).Status; code != tc.code || status != tc.status || s.counts() != tc.counts {
				t.Errorf("got %q, %s, %+v; want %q, %s, %+v", code, status, s.counts(), tc.code, tc.status, tc.counts)
			}
		})
	}
}

func TestAHoldLapsesAtItsDeadlineAndNeverEarly(t *testing.T) {
	for after, want := range map[time.Duration]Status{900*time.Second - time.Millisecond: Paid, 900 * time.Second: Expired} {
		s := newShop(t, 5)
		id := s.orderIn(Created).ID
		s.now = epoch.Add(after)
		s.try(StepRequest{OrderID: id, Step: Pay}.Command())
		if got := s.orders.get(id).Status; got != want {
			t.Errorf("paying after %v leaves the order %s, want %s", after, got, want)
		}
	}
}

func TestExtendNeverShortensAHold(t *testing.T) {
	s := newShop(t, 5)
	before := s.orderIn(Created)
	after := s.must(StepRequest{OrderID: before.ID, Step: Extend, HoldSeconds: 10}.Command()).Order
	if !after.ExpiresAt.Equal(before.ExpiresAt) || after.Version != before.Version {
		t.Errorf("the hold went from %v to %v, at version %d", before.ExpiresAt, after.ExpiresAt, after.Version)
	}
}
