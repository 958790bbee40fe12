package domain

import (
	"cmp"
	"maps"
)

// An AmendmentRequest replaces parts of an open order, or the metadata of any. What is nil or "" stays
// as it is, and an empty list or map clears its part.
type AmendmentRequest struct {
	Key             string // the idempotency key; optional
	OrderID         OrderID
	ExpectedVersion int64
	Reason          string

	Lines      []Line
	Locations  []string
	Charges    []Charge
	CustomerID string
	Metadata   map[string]string
}

// Command checks the request's form and returns the command that amends the order.
func (r AmendmentRequest) Command() (Command, error) {
	a := &amendment{
		version: r.ExpectedVersion, reason: r.Reason,
		setsLocations: r.Locations != nil, setsCharges: r.Charges != nil, setsMetadata: r.Metadata != nil,
		onlyMetadata: r.Lines == nil && r.Locations == nil && r.Charges == nil && r.CustomerID == "",
	}
	var formErr, linesErr, locationsErr, chargesErr, customerErr error
	switch {
	case r.ExpectedVersion < 1:
		formErr = versionMissing()
	case a.onlyMetadata && !a.setsMetadata:
		formErr = Invalid("lines, locations, charges, customer_id and metadata are all missing: send those that change")
	case r.Lines != nil:
		a.to.Lines, linesErr = cleanLines(r.Lines)
	}
	a.to.Locations, locationsErr = cleanLocations(r.Locations)
	a.to.Charges, chargesErr = cleanCharges(r.Charges)
	a.to.CustomerID, customerErr = cleanOptionalName("customer_id", r.CustomerID)
	a.to.Metadata = nilIfEmpty(maps.Clone(r.Metadata))
	err := cmp.Or(checkKey(r.Key), formErr, linesErr, locationsErr, chargesErr, customerErr,
		checkMetadata(r.Metadata), checkReason(r.Reason))
	if err != nil {
		return nil, err
	}
	c := newOrderCommand("amend", r.OrderID, r.Key, a.payload(), a)
	c.anyStatus = a.onlyMetadata
	c.identity.personal = true
	return c, nil
}

type amendment struct {
	version int64
	reason  string
	to      Contents

	setsLocations, setsCharges, setsMetadata, onlyMetadata bool
}

// payload is that of format 2 for a request that has only that format's fields, whose receipts thus stay good.
func (a *amendment) payload() digest {
	d := digest{}.number(a.version).text(a.reason).flag(a.setsLocations).texts(a.to.Locations).lines(a.to.Lines)
	if !a.setsCharges && !a.setsMetadata && a.to.CustomerID == "" {
		return d
	}
	d = d.text("").text(a.to.CustomerID).flag(a.setsMetadata).pairs(a.to.Metadata)
	return d.flag(a.setsCharges).charges(a.to.Charges)
}

// draft returns the order with its new parts, and all else as it was.
func (a *amendment) draft(o *Order) Order {
	draft := *o
	draft.CustomerID = cmp.Or(a.to.CustomerID, o.CustomerID)
	if a.to.Lines != nil {
		draft.Lines = a.to.Lines
	}
	if a.setsLocations {
		draft.Locations = a.to.Locations
	}
	if a.setsCharges {
		draft.Charges = a.to.Charges
	}
	if a.setsMetadata && !o.Erased {
		draft.Metadata = a.to.Metadata
	}
	return draft
}

func (a *amendment) need(l *Ledger, o *Order, missing *Keys) { l.needToHold(a.draft(o), o, missing) }

func (a *amendment) size(l *Ledger, o *Order) int {
	if o == nil {
		return l.orderSize(new(a.draft(&Order{}))) + len(a.reason)
	}
	return l.sizeToEdit(a.draft(o), o) + len(a.reason)
}

func (a *amendment) decide(l *Ledger, before *Order) (replayed bool, err error) {
	if err := before.checkNotReleased(); err != nil && !a.onlyMetadata {
		return false, err
	}
	o := a.draft(before)
	edit := editBetween(before, &o)
	switch {
	case edit == nil:
		return false, nil
	case a.version != before.Version:
		return false, before.refuse(OrderChanged)
	case edit.OnlyMetadata():
		return false, before.addToRefusal(a.setMetadata(l, before, edit))
	case !before.Status.Open():
		return false, before.refuseWith(InvalidTransition,
			"the order has shipped, and cannot be amended: void the shipment, take a return, or place another order")
	case surplus(before.Shipped(), o.Ordered()) != nil:
		return false, before.refuseWith(InvalidTransition,
			"the lines hold fewer units than have shipped: keep those, and take them back with a return")
	}
	if err := l.checkNotErased(before); err != nil && o.CustomerID != before.CustomerID {
		return false, err
	}
	if err := o.checkTotal(); err != nil {
		return false, before.addToRefusal(err)
	}
	return false, before.addToRefusal(l.replace(before, &o, edit, a.reason))
}

func (a *amendment) setMetadata(l *Ledger, before *Order, edit *Edit) error {
	o := before.clone()
	o.Metadata = a.to.Metadata
	if err := l.checkSizeWith(o, nil, edit.size()); err != nil {
		return err
	}
	l.recordOrder(o, Event{Type: OrderAmended, Reason: a.reason, Edit: edit})
	return nil
}
