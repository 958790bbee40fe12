package domain

import "time"

// Deadline returns the earliest time at which something in the change needs attention, or the zero time for never.
func (c *Change) Deadline() time.Time {
	var earliest time.Time
	for i := range c.NewOrders {
		earliest = earlier(earliest, c.NewOrders[i].deadline())
	}
	for i := range c.RevisedOrders {
		earliest = earlier(earliest, c.RevisedOrders[i].After.deadline())
	}
	for _, d := range c.Documents {
		earliest = earlier(earliest, d.deadline())
	}
	return earliest
}

func (o *Order) deadline() time.Time {
	if !o.Status.Lapses() {
		return time.Time{}
	}
	return o.ExpiresAt
}

// earlier takes the zero time for never.
func earlier(a, b time.Time) time.Time {
	if a.IsZero() || !b.IsZero() && b.Before(a) {
		return b
	}
	return a
}
