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

	HoldSeconds int64 // Extend: hold until at least this long from now

	PaymentRef string // Pay
	Reacquire  bool   // Pay: take an expired order's stock again

	Reason    string // Cancel
	AllowPaid bool   // Cancel: even if the order is paid
}

// Command checks the request's form and returns the command that takes the step.
func (r StepRequest) Command() (Command, error) {
	if stepTable[r.Step] == nil {
		return nil, Invalid("%q is not a step of an order", r.Step)
	}
	var refErr, holdErr error
	r.PaymentRef, refErr = cleanOptionalName("payment_ref", r.PaymentRef)
	switch {
	case r.Step == Extend && r.HoldSeconds == 0:
		holdErr = Invalid("hold_seconds is missing or 0: send a whole number from 1 to %d", maxHoldSeconds)
	case r.Step == Extend:
		holdErr = checkRange("hold_seconds", r.HoldSeconds, 1, maxHoldSeconds)
	}
	if err := cmp.Or(checkKey(r.Key), refErr, holdErr, checkReason(r.Reason)); err != nil {
		return nil, err
	}
	fingerprint := digest{}.number(r.HoldSeconds).text(r.PaymentRef).flag(r.Reacquire).text(r.Reason).flag(r.AllowPaid).sum()
	return &stepCommand{StepRequest: r, claim: newClaim(string(r.Step), string(r.OrderID[:]), r.Key, fingerprint)}, nil
}

type stepCommand struct {
	StepRequest
	claim claim
}

func (c *stepCommand) need(l *Ledger, missing *Keys) {
	l.needClaim(c.claim, missing)
	expiry(c.OrderID).need(l, missing)
}

func (c *stepCommand) size(l *Ledger) int {
	return orderSize(l.orders.get(c.OrderID)) + len(c.Reason) + len(c.PaymentRef)
}

func (c *stepCommand) apply(l *Ledger) (Result, error) {
	o := l.settled(c.OrderID)
	if o == nil {
		return Result{}, NoSuchOrder()
	}
	if r := l.liveReceipt(c.claim); r != nil && r.OrderSeq == o.Seq {
		return c.repeat(r, o)
	}
	v := c.verdict(o)
	if v.refusal != "" {
		return Result{}, o.refuse(v.refusal)
	}
	if v != unchanged {
		if err := c.take(l, o.clone(), v.to); err != nil {
			return Result{}, err
		}
		o = l.orders.get(c.OrderID)
	}
	l.receiptOrder(c.claim, o)
	return Result{Order: *o}, nil
}

func (c *stepCommand) repeat(r *Receipt, o *Order) (Result, error) {
	if r.Fingerprint != c.claim.fingerprint {
		return Result{}, keyReused(o)
	}
	if err := o.ended(); err != nil && c.Step != Cancel {
		return Result{}, err
	}
	return Result{Order: *o, Replayed: true}, nil
}

func (c *stepCommand) take(l *Ledger, o *Order, to Status) error {
	if c.Step == Extend {
		if until := l.now.Add(time.Duration(c.HoldSeconds) * time.Second); until.After(o.ExpiresAt) {
			o.ExpiresAt = until
			l.recordOrder(o, OrderExtended, "", nil)
		}
		return nil
	}
	var stock []Delta
	switch {
	case to == Paid && o.Status == Expired:
		if refusal := l.admit(o); refusal != nil {
			refusal.Order = o
			return refusal
		}
		stock = l.reserve(o)
	case to == Shipped:
		stock = l.dispatch(o)
	case to == Cancelled && o.Status.Open():
		stock = l.release(o)
	}
	if to == Paid {
		o.PaidAt, o.PaymentRef = l.now, c.PaymentRef
	}
	o.Status = to
	l.recordOrder(o, to.Event(), c.Reason, stock)
	return nil
}
