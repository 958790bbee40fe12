package domain

import (
	"testing"
	"time"
)

func TestAChangesDeadlineIsItsEarliestUnpaidHold(t *testing.T) {
	in := func(status Status, d time.Duration) Order { return Order{Status: status, ExpiresAt: epoch.Add(d)} }
	for name, test := range map[string]struct {
		change Change
		want   time.Time
	}{
		"nothing":    {},
		"new orders": {Change{NewOrders: []Order{in(Created, time.Hour), in(Created, 0), in(Created, time.Minute)}}, epoch},
		"a payment":  {Change{RevisedOrders: []Revision{{Before: in(Created, 0), After: Order{Status: Paid}}}}, time.Time{}},
		"an extension": {
			Change{NewOrders: []Order{in(Created, time.Hour)}, RevisedOrders: []Revision{{in(Paying, 0), in(Paying, time.Minute)}}},
			epoch.Add(time.Minute),
		},
	} {
		if got := test.change.Deadline(); !got.Equal(test.want) {
			t.Errorf("%s: got %v, want %v", name, got, test.want)
		}
	}
}
