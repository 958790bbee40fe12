package domain

import "time"

// These verbs need no other record. Each returns the order's next version, and leaves the order as it is.

func (o *Order) reach(status Status) *Order {
	next := o.clone()
	next.Status = status
	return next
}

// extend returns nil if the hold lasts that long already.
func (o *Order) extend(until time.Time) *Order {
	if !until.After(o.ExpiresAt) {
		return nil
	}
	next := o.clone()
	next.ExpiresAt = until
	return next
}

func (o *Order) pay(ref string, now time.Time) *Order {
	next := o.reach(Paid)
	next.PaidAt = now
	next.PaymentRef = ref
	next.Billed = Fingerprint{}
	return next
}

// release takes the order to a status in which it holds and counts nothing.
func (o *Order) release(to Status) *Order {
	next := o.reach(to)
	next.Held = nil
	next.Counted = nil
	next.Billed = o.firstBill()
	next.BackorderDates = nil
	return next
}

func secondsAfter(t time.Time, seconds int64) time.Time {
	return t.Add(time.Duration(seconds) * time.Second)
}
