package domain

import "cmp"

// A ReleaseRequest lets the hold or the wait of a reference lapse now. A [HoldRequest] can take it up again.
type ReleaseRequest struct {
	ExternalRef     string
	ExpectedVersion int64 // 0 for any, except that of an order which is being paid
}

// Command checks the request's form and returns the command that releases the hold.
func (r ReleaseRequest) Command(tenant Tenant) (Command, error) {
	ref, err := CleanName("external_ref", r.ExternalRef)
	if err := cmp.Or(err, checkExpectedVersion(r.ExpectedVersion)); err != nil {
		return nil, err
	}
	return &cartRelease{expiry: expiry(OrderIDForRef(tenant, ref)), version: r.ExpectedVersion}, nil
}

type cartRelease struct {
	expiry
	version int64
}

func (r *cartRelease) apply(l *Ledger) (Result, error) {
	o := l.expireIfLapsed(OrderID(r.expiry))
	switch {
	case o == nil || o.Status.Released():
		return Result{}, nil
	case !o.Status.Lapses():
		return Result{}, o.refuseWith(OrderPaid, "the order is already paid: to give its units up, cancel it with allow_paid")
	case o.Status == Paying && r.version == 0:
		return Result{}, o.refuseWith(OrderChanged,
			"the customer has begun to pay: make sure that the payment has failed, and send expected_version")
	}
	if err := o.checkVersion(r.version); err != nil {
		return Result{}, err
	}
	event := len(l.events)
	l.release(o, Expired, "")
	l.events[event].Actor = l.actor // Unlike a lapse, this expiry is somebody's doing.
	return Result{}, nil
}
