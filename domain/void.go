package domain

import (
	"cmp"
	"slices"
)

// A VoidRequest says that a shipment never left. The order holds its units again.
type VoidRequest struct {
	Key             string // the idempotency key; optional
	OrderID         OrderID
	ExpectedVersion int64
	Ref             string // if empty, the latest shipment that the step Ship made
	Reason          string
}

// Command checks the request's form and returns the command that voids the shipment.
func (r VoidRequest) Command() (Command, error) {
	var versionErr, refErr error
	if r.ExpectedVersion < 1 {
		versionErr = versionMissing()
	}
	r.Ref, refErr = cleanOptionalName("ref", r.Ref)
	if err := cmp.Or(checkKey(r.Key), versionErr, refErr, checkReason(r.Reason)); err != nil {
		return nil, err
	}
	payload := digest{}.number(r.ExpectedVersion).text(r.Ref).text(r.Reason)
	return newOrderCommand("void", r.OrderID, r.Key, payload, &r), nil
}

// Voided reports whether the shipment turned out never to have left.
func (s *Shipment) Voided() bool { return !s.VoidedAt.IsZero() }

// StandingShipments returns those that are not voided.
func (o *Order) StandingShipments() []Shipment {
	return without(slices.Clone(o.Shipments), func(s Shipment) bool { return s.Voided() })
}

func (o *Order) hasVoidedShipment() bool {
	return slices.ContainsFunc(o.Shipments, func(s Shipment) bool { return s.Voided() })
}

// find returns the shipment's place in the order, or -1.
func (r *VoidRequest) find(o *Order) int {
	for i := range slices.Backward(o.Shipments) {
		if o.Shipments[i].Ref == r.Ref {
			return i
		}
	}
	return -1
}

func (*VoidRequest) need(*Ledger, *Order, *Keys) {}

func (r *VoidRequest) size(_ *Ledger, o *Order) int {
	size := len(r.Reason) + len(r.Ref)
	if o == nil {
		return size
	}
	if i := r.find(o); i >= 0 {
		for _, u := range o.Shipments[i].departures() {
			size += 2 * levelSize(u.SKU, u.Location)
		}
	}
	return size
}

func (r *VoidRequest) decide(l *Ledger, o *Order) (replayed bool, err error) {
	if err := o.checkNotReleased(); err != nil {
		return false, err
	}
	i := r.find(o)
	switch {
	case i < 0:
		return false, o.refuseWith(NotFound, "the order has no such shipment: send the ref of one, or none for the one that ship made")
	case o.Shipments[i].Voided():
		return true, nil
	case r.ExpectedVersion != o.Version:
		return false, o.refuse(OrderChanged)
	case o.Status == Completed:
		return false, o.refuseWith(InvalidTransition, "the order is completed, so its parcels have arrived: take a return")
	case len(o.Shipments) > MaxShipments:
		return false, o.refuseWith(InvalidRequest, "the order has too many shipments to be shipped again: take a return")
	}
	return false, o.addToRefusal(r.void(l, o, i))
}

func (r *VoidRequest) void(l *Ledger, before *Order, i int) error {
	shipment := &before.Shipments[i]
	departures := shipment.departures()
	if err := cmp.Or(before.checkNotReturned(shipment), l.checkStillStocked(departures)); err != nil {
		return err
	}
	o := before.reach(Paid)
	o.Shipments = slices.Clone(o.Shipments)
	o.Shipments[i].VoidedAt = l.now
	o.setAllocations(sumAllocations(slices.Concat(before.Allocations(), shipment.heldAgain())))
	deltas, covered, err := l.voidDeltas(before, shipment)
	if err := cmp.Or(err, l.checkSize(o, deltas)); err != nil {
		return err
	}
	for i, delta := range deltas {
		level := l.levelToChange(delta.SKU, delta.Where())
		level.Covered = covered[i]
		l.putLevel(level)
	}
	l.recordOrder(o, Event{Type: OrderShipmentVoided, Ref: r.Ref, Reason: r.Reason, AsOf: shipment.At, Stock: deltas})
	return nil
}

// checkNotReturned keeps what has been returned within what has shipped.
func (o *Order) checkNotReturned(s *Shipment) error {
	excesses := excessesOver(surplus(o.Shipped(), o.Returned()), unitsOfLocated(s.Lines))
	if excesses == nil {
		return nil
	}
	return &Refusal{
		Code: QuantityExceeded, Remaining: excesses,
		Detail: "some of the shipment's units have been returned, so it did leave: take a return for the rest",
	}
}

func (l *Ledger) checkStillStocked(departures []LocatedUnits) error {
	if refusal := l.items.checkStocked(unitsOfLocated(departures)); refusal != nil {
		return refusal
	}
	for _, u := range departures {
		if err := l.directory.present().check(u.Location); err != nil {
			return err
		}
	}
	return nil
}
