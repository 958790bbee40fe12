package domain

import (
	"cmp"
	"slices"
	"time"
)

// A Return is shipped units that came back.
type Return struct {
	Ref      string
	At       time.Time
	Reason   string
	Location string         // the one that the request named, if any
	Lines    []LocatedUnits // with locations if they were restocked
	Restock  bool
}

// A ReturnRequest takes shipped units back. They stop counting against the customer's limit.
type ReturnRequest struct {
	Key      string // the idempotency key; optional
	OrderID  OrderID
	Ref      string // names the return in its order
	Lines    []Units
	Restock  bool // whether the units are on hand again
	Reason   string
	Location string // where they are restocked; if empty, where each SKU last shipped from

	ExpectedVersion int64 // refuse to change any other version; 0 for any
}

// Command checks the request's form and returns the command that takes the units back.
func (r ReturnRequest) Command() (Command, error) {
	p, err := newParcel(r.Ref, r.Lines, r.Location, r.ExpectedVersion)
	if err := cmp.Or(checkKey(r.Key), err, checkReason(r.Reason)); err != nil {
		return nil, err
	}
	payload := p.payload().flag(r.Restock).text(r.Reason).expectedVersion(r.ExpectedVersion)
	v := &returnVerb{parcel: p, restock: r.Restock, reason: r.Reason}
	return newOrderCommand("return", r.OrderID, r.Key, payload, v), nil
}

type returnVerb struct {
	parcel
	restock bool
	reason  string
}

func (r *returnVerb) decide(l *Ledger, o *Order) (replayed bool, err error) {
	if err := o.checkNotReleased(); err != nil {
		return false, err
	}
	for _, earlier := range o.Returns {
		switch {
		case earlier.Ref != r.ref:
		case r.matches(earlier.Lines, earlier.Location) && r.restock == earlier.Restock && o.unlessErased(r.reason) == earlier.Reason:
			return true, nil
		default:
			return false, r.refReused(o)
		}
	}
	returnable := surplus(o.Shipped(), o.Returned())
	if err := r.check(l, o, returnable, "returned"); err != nil {
		return false, err
	}
	if len(o.Returns) >= MaxShipments {
		return false, Invalid("an order has at most %d returns: restock further units with an adjustment", MaxShipments)
	}
	return false, o.addToRefusal(r.takeBack(l, o))
}

func (r *returnVerb) takeBack(l *Ledger, before *Order) error {
	draws := withComponents(r.units, before.Bundles)
	arrivals := r.arrivals(before, draws)
	var deltas []Delta
	if r.restock {
		var err error
		if deltas, err = l.restockDeltas(draws, arrivals); err != nil {
			return err
		}
	}
	o := before.clone()
	lines, _ := splitLines(arrivals, r.units)
	entry := Return{Ref: r.ref, At: l.now, Reason: o.unlessErased(r.reason), Location: r.location, Lines: lines, Restock: r.restock}
	o.Returns = append(slices.Clip(o.Returns), entry)
	counted := countedWithout(before.CountedUnits(), draws)
	o.setCounted(counted)
	if err := l.checkSize(o, deltas); err != nil {
		return err
	}
	l.updateTallies(o.CustomerID, before.CountedUnits(), counted)
	l.recordOrder(o, Event{Type: OrderReturned, Ref: r.ref, Reason: r.reason, Stock: deltas})
	return nil
}

// arrivals says where the units go, which is nowhere unless they are restocked.
func (r *returnVerb) arrivals(o *Order, draws []Units) []LocatedUnits {
	lastShippedFrom := make(map[string]string)
	for _, shipment := range o.StandingShipments() {
		for _, line := range slices.Concat(shipment.Lines, shipment.Components) {
			lastShippedFrom[line.SKU] = line.Location
		}
	}
	arrivals := make([]LocatedUnits, len(draws))
	for i, u := range draws {
		arrivals[i] = LocatedUnits{SKU: u.SKU, Quantity: u.Quantity}
		if r.restock {
			arrivals[i].Location = cmp.Or(r.location, lastShippedFrom[u.SKU], DefaultLocation)
		}
	}
	return arrivals
}

func (l *Ledger) restockDeltas(draws []Units, arrivals []LocatedUnits) ([]Delta, error) {
	if refusal := l.items.checkStocked(draws); refusal != nil {
		return nil, refusal
	}
	var deltas []Delta
	for _, a := range arrivals {
		item := l.items.get(a.SKU)
		if item.Untracked {
			continue
		}
		if err := cmp.Or(l.directory.present().check(a.Location), item.checkRoom(a.Quantity)); err != nil {
			return nil, err
		}
		deltas = append(deltas, newDelta(a.SKU, a.Location, Counts{OnHand: a.Quantity}))
	}
	return deltas, nil
}
