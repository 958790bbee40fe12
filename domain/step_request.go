package domain

import (
	"cmp"
	"time"
)

// A StepRequest asks for one step of an existing order.
type StepRequest struct {
	Key     string // the idempotency key; optional
	OrderID OrderID
	Step    Step

	ExpectedVersion int64 // refuse to change any other version; 0 for any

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
	if err := cmp.Or(checkKey(r.Key), refErr, holdErr, totalErr, checkReason(r.Reason), checkExpectedVersion(r.ExpectedVersion)); err != nil {
		return nil, err
	}
	payload := digest{}.number(r.HoldSeconds).text(r.PaymentRef).flag(r.Reacquire).text(r.Reason).flag(r.AllowPaid)
	if r.ExpectedTotal != nil {
		payload = payload.number(*r.ExpectedTotal)
	}
	c := newOrderCommand(string(r.Step), r.OrderID, r.Key, payload.expectedVersion(r.ExpectedVersion), &r)
	c.anyStatus = r.Step == Cancel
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
		return false, o.refuseWith(v.refusal, cmp.Or(v.advice, orderRefusalDetails[v.refusal]))
	case r.changesNothing(o, v, l.now):
		return false, nil
	}
	if err := o.checkVersion(r.ExpectedVersion); err != nil {
		return false, err
	}
	return false, r.take(l, o, v)
}

func (r *StepRequest) changesNothing(o *Order, v verdict, now time.Time) bool {
	if v == unchanged {
		return !r.setsPayment(o)
	}
	return r.Step == Extend && o.extend(secondsAfter(now, r.HoldSeconds)) == nil
}

// setsPayment reports whether the request names the payment of an order that was paid without a name.
func (r *StepRequest) setsPayment(o *Order) bool {
	return r.Step == Pay && r.PaymentRef != "" && o.PaymentRef == "" && !o.PaidAt.IsZero()
}

func (r *StepRequest) take(l *Ledger, o *Order, v verdict) error {
	switch {
	case r.setsPayment(o):
		next := o.clone()
		next.PaymentRef = r.PaymentRef
		l.recordOrder(next, Event{Type: OrderPaymentSet})
	case r.Step == Extend:
		l.recordOrder(o.extend(secondsAfter(l.now, r.HoldSeconds)), Event{Type: OrderExtended})
	case v.to == Paid:
		return r.pay(l, o)
	case v.to == Shipped && r.ExpectedVersion == 0 && o.hasVoidedShipment():
		return o.refuseWith(OrderChanged,
			"a shipment of the order was voided, and this could be a late copy of its request: send expected_version")
	case v.to == Shipped:
		return l.ship(o, Shipment{}, o.unshipped(), r.Reason)
	case v.to == Cancelled:
		l.release(o, Cancelled, r.Reason)
	default:
		l.recordOrder(o.reach(v.to), Event{Type: v.to.Event(), Reason: r.Reason})
	}
	return nil
}

// checkBill refuses a payment that may have been taken for other contents.
func (r *StepRequest) checkBill(o *Order) error {
	switch {
	case valueOr(r.ExpectedTotal, o.Total()) != o.Total():
		return o.refuseWith(OrderChanged,
			"the order's total is not the expected one: charge the total that it has now, or refund the payment")
	case r.ExpectedTotal == nil && r.ExpectedVersion == 0 && o.billChanged():
		return o.refuseWith(OrderChanged,
			"the order has changed since its payment began: send what was charged as expected_total, or send expected_version")
	}
	return nil
}

func (r *StepRequest) pay(l *Ledger, before *Order) error {
	err := cmp.Or(l.checkNotErased(before), r.checkBill(before))
	if err != nil {
		return err
	}
	o := before.pay(r.PaymentRef, l.now)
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
