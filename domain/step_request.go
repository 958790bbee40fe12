package domain

import "cmp"

// A StepRequest asks for one step of an existing order.
type StepRequest struct {
	Key     string // the idempotency key; optional
	OrderID OrderID
	Step    Step

	HoldSeconds int64 // Extend: hold until at least this long from now

	PaymentRef string // Pay
	Reacquire  bool   // Pay: take an expired order's stock again

	Reason    string // Cancel
	AllowPaid bool   // Cancel: even if the order is paid

	ExpectedTotal *int64 // Pay: refuse to make the order paid at any other total
}

// Command checks the request's form and returns the command that takes the step.
func (r StepRequest) Command() (Command, error) {
	if stepTable[r.Step] == nil {
		return nil, Invalid("%q is not a step of an order", r.Step)
	}
	var refErr, holdErr error
	r.PaymentRef, refErr = cleanOptionalName("payment_ref", r.PaymentRef)
	r.ExpectedTotal = copyOf(r.ExpectedTotal)
	switch {
	case r.Step == Extend && r.HoldSeconds == 0:
		holdErr = Invalid("hold_seconds is missing or 0: send a whole number from 1 to %d", MaxHoldSeconds)
	case r.Step == Extend:
		holdErr = checkRange("hold_seconds", r.HoldSeconds, 1, MaxHoldSeconds)
	}
	totalErr := checkOptionalRange("expected_total", r.ExpectedTotal, 0, MaxMoney)
	if err := cmp.Or(checkKey(r.Key), refErr, holdErr, totalErr, checkReason(r.Reason)); err != nil {
		return nil, err
	}
	payload := digest{}.number(r.HoldSeconds).text(r.PaymentRef).flag(r.Reacquire).text(r.Reason).flag(r.AllowPaid)
	if r.ExpectedTotal != nil {
		payload = payload.number(*r.ExpectedTotal)
	}
	c := newOrderCommand(string(r.Step), r.OrderID, r.Key, payload, &r)
	c.cancels = r.Step == Cancel
	return c, nil
}

func (r *StepRequest) need(l *Ledger, o *Order, missing *Keys) {
	if r.Reacquire {
		l.needToHold(*o, nil, missing)
	}
}

func (r *StepRequest) size(l *Ledger, o *Order) int {
	size := len(r.Reason) + len(r.PaymentRef)
	if r.Reacquire && o != nil {
		size += max(0, l.sizeToHold(*o, nil)-l.orderSize(o))
	}
	return size
}

func (r *StepRequest) decide(l *Ledger, o *Order) (replayed bool, err error) {
	v := r.verdict(o)
	switch {
	case v.refusal != "":
		err = o.refuse(v.refusal)
	case v == unchanged:
	case r.Step == Extend:
		if next := o.extend(secondsAfter(l.now, r.HoldSeconds)); next != nil {
			l.recordOrder(next, Event{Type: OrderExtended})
		}
	case v.to == Paid:
		err = r.pay(l, o)
	case v.to == Shipped:
		err = l.ship(o, Shipment{}, o.unshipped(), r.Reason)
	case v.to == Cancelled:
		l.release(o, Cancelled, r.Reason)
	default:
		l.recordOrder(o.reach(v.to), Event{Type: v.to.Event(), Reason: r.Reason})
	}
	return false, err
}

func (r *StepRequest) pay(l *Ledger, before *Order) error {
	o, err := before.pay(r.PaymentRef, r.ExpectedTotal, l.now)
	if err != nil {
		return err
	}
	var deltas []Delta
	if before.Status == Expired {
		// The customer ordered while the sale was on.
		if deltas, err = l.acquire(o, true); err != nil {
			return before.addToRefusal(err)
		}
	}
	l.recordOrder(o, Event{Type: Paid.Event(), Reason: r.Reason, Stock: deltas})
	return nil
}
