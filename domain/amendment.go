package domain

import (
	"bytes"
	"cmp"
	"slices"
)

// An AmendmentRequest replaces an open order's lines, its locations, or both. A nil list stays as it is.
type AmendmentRequest struct {
	Key             string // the idempotency key; optional
	OrderID         OrderID
	ExpectedVersion int64
	Lines           []Line
	Locations       []string // an empty list clears them
	Reason          string
}

// Command checks the request's form and returns the command that amends the order.
func (r AmendmentRequest) Command() (Command, error) {
	a := &amendment{version: r.ExpectedVersion, reason: r.Reason, setsLocations: r.Locations != nil}
	var formErr, linesErr, locationsErr error
	switch {
	case r.ExpectedVersion < 1:
		formErr = Invalid("expected_version is missing or below 1: send the version of the order that you are changing")
	case r.Lines == nil && r.Locations == nil:
		formErr = Invalid("lines and locations are both missing: send either, or both")
	case r.Lines != nil:
		a.lines, linesErr = cleanLines(r.Lines)
	}
	a.locations, locationsErr = cleanLocations(r.Locations)
	if err := cmp.Or(checkKey(r.Key), formErr, linesErr, locationsErr, checkReason(r.Reason)); err != nil {
		return nil, err
	}
	payload := digest{}.number(a.version).text(a.reason).flag(a.setsLocations).texts(a.locations).lines(a.lines)
	return newOrderCommand("amend", r.OrderID, r.Key, payload, a), nil
}

type amendment struct {
	version       int64
	lines         []Line
	locations     []string
	setsLocations bool
	reason        string
}

// draft returns the order with its new lines and locations, and all else as it was.
func (a *amendment) draft(o *Order) Order {
	draft := *o
	if a.lines != nil {
		draft.Lines = a.lines
	}
	if a.setsLocations {
		draft.Locations = a.locations
	}
	return draft
}

func (a *amendment) need(l *Ledger, o *Order, missing *Keys) { l.needToHold(a.draft(o), o, missing) }

func (a *amendment) size(l *Ledger, o *Order) int {
	if o == nil {
		return l.orderSize(&Order{Lines: a.lines}) + len(a.reason)
	}
	return l.sizeToHold(a.draft(o), o) + len(a.reason)
}

func (a *amendment) decide(l *Ledger, before *Order) (replayed bool, err error) {
	if err := before.checkNotReleased(); err != nil {
		return false, err
	}
	o := a.draft(before)
	sameLines := bytes.Equal(digest{}.lines(o.Lines), digest{}.lines(before.Lines))
	switch {
	case sameLines && slices.Equal(o.Locations, before.Locations):
		return false, nil
	case a.version != before.Version:
		return false, before.refuse(OrderChanged)
	case !before.Status.Open():
		return false, before.refuseWith(InvalidTransition,
			"the order has shipped, and cannot be amended: take a return, or place another order")
	case surplus(before.Shipped(), o.Ordered()) != nil:
		return false, before.refuseWith(InvalidTransition,
			"the lines hold fewer units than have shipped: keep those, and take them back with a return")
	}
	return false, before.addToRefusal(a.replace(l, before, &o))
}

// replace checks and routes only the units that are added, unless the order moves to other locations.
func (a *amendment) replace(l *Ledger, before, o *Order) error {
	o.Placed = before.fingerprint()
	o.Bundles = l.bundlesFor(o.Lines, before)
	added := surplus(o.Owed(), before.Owed())
	dropped := surplus(before.Owed(), o.Owed())
	if err := l.checkCanAdd(o, added, false); err != nil {
		return err
	}
	allocations, err := reallocate(l, before, o, added, dropped)
	if err != nil {
		return err
	}
	counted := l.items.countedWith(countedWithout(before.CountedUnits(), dropped), added)
	o.setAllocations(allocations)
	o.setCounted(counted)
	deltas := reservationDeltas(before.Allocations(), allocations)
	if err := l.checkSize(o, deltas); err != nil {
		return err
	}
	l.updateTallies(o.CustomerID, before.CountedUnits(), counted)
	l.recordOrder(o, Event{Type: OrderAmended, Reason: a.reason, Stock: deltas})
	if allocations == nil {
		l.recordOrder(o.reach(Shipped), Event{Type: Shipped.Event()})
	}
	return nil
}

func reallocate(l *Ledger, before, o *Order, added, dropped []Units) ([]Allocation, error) {
	if o.Locations != nil && !slices.Equal(o.Locations, before.Locations) {
		return l.allocate(o, o.Owed(), before.Allocations())
	}
	kept := allocationsWithout(before.Allocations(), dropped)
	if added == nil {
		return kept, nil
	}
	more, err := l.allocate(o, added, nil)
	return sumAllocations(append(kept, more...)), err
}
