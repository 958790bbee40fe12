package domain

import "testing"

func TestOnlyCancelledAndExpiredOrdersHaveReleasedTheirUnits(t *testing.T) {
	want := map[Status]bool{Cancelled: true, Expired: true}
	for _, status := range Statuses() {
		if status.Released() != want[status] {
			t.Errorf("%s: Released is %t", status, status.Released())
		}
	}
}
