package domain

import (
	"cmp"
	"slices"
	"time"
)

// A Shipment is units of an order that left together.
type Shipment struct {
	Ref      string // empty if the step Ship made it
	At       time.Time
	Tracking string
	Location string // the one that the request named, if any

	// A SKU is listed once for each location that it left from.
	Lines      []LocatedUnits
	Components []LocatedUnits // what left as part of the lines

	Seq      uint64    // the number of its event; 0 in format 2
	Takings  []Taking  // nil for most
	VoidedAt time.Time // zero unless it never left
}

// A ShipmentRequest ships some units of a paid order.
type ShipmentRequest struct {
	Key      string // the idempotency key; optional
	OrderID  OrderID
	Ref      string // names the shipment in its order
	Lines    []Units
	Tracking string
	Location string // where the units leave from; if empty, from where they are held

	ExpectedVersion int64 // refuse to change any other version; 0 for any
}

// Command checks the request's form and returns the command that ships the units.
func (r ShipmentRequest) Command() (Command, error) {
	p, err := newParcel(r.Ref, r.Lines, r.Location, r.ExpectedVersion)
	if err := cmp.Or(checkKey(r.Key), err, checkText("tracking", r.Tracking, MaxTrackingBytes)); err != nil {
		return nil, err
	}
	payload := p.payload().text(r.Tracking).expectedVersion(r.ExpectedVersion)
	return newOrderCommand("shipment", r.OrderID, r.Key, payload, &shipmentVerb{parcel: p, tracking: r.Tracking}), nil
}

type shipmentVerb struct {
	parcel
	tracking string
}

func (s *shipmentVerb) decide(l *Ledger, o *Order) (replayed bool, err error) {
	if err := o.checkNotReleased(); err != nil {
		return false, err
	}
	sameRef := func(earlier Shipment) bool { return earlier.Ref == s.ref }
	if i := slices.IndexFunc(o.Shipments, sameRef); i >= 0 {
		return s.repeat(l, o, i)
	}
	if o.Status.Unpaid() {
		return false, o.refuse(InvalidTransition)
	}
	if err := s.check(l, o, o.unshipped(), "shipped"); err != nil {
		return false, err
	}
	if len(o.Shipments) >= MaxShipments {
		return false, Invalid("an order has at most %d shipments with a ref: ship sends all that is left", MaxShipments)
	}
	return false, l.ship(o, Shipment{Ref: s.ref, Tracking: o.unlessErased(s.tracking), Location: s.location}, s.units, "")
}

func (s *shipmentVerb) repeat(l *Ledger, before *Order, i int) (replayed bool, err error) {
	earlier := before.Shipments[i]
	if !s.matches(earlier.Lines, earlier.Location) {
		return false, s.refReused(before)
	}
	if before.unlessErased(s.tracking) == "" || s.tracking == earlier.Tracking || earlier.Voided() {
		return true, nil
	}
	if err := before.checkVersion(s.version); err != nil {
		return false, err
	}
	o := before.clone()
	o.Shipments = slices.Clone(o.Shipments)
	o.Shipments[i].Tracking = s.tracking
	if err := l.checkSize(o, nil); err != nil {
		return false, err
	}
	l.recordOrder(o, Event{Type: OrderTrackingSet, Ref: s.ref})
	return false, nil
}

// ship takes ordered units, and their components, out of the stock.
func (l *Ledger) ship(before *Order, shipment Shipment, units []Units, reason string) error {
	plan := newShipmentPlan(l, before.Allocations())
	for _, u := range withComponents(units, before.Bundles) {
		plan.send(u, shipment.Location)
	}
	if err := l.yieldToClaims(plan.backordered); err != nil {
		return err
	}
	if plan.shortages != nil {
		detail := "backordered units have not arrived: restock them, " +
			before.ifRoomForParcels("ship the rest, or name the location that they leave from", "or amend the order to do without them")
		return before.addToRefusal(&Refusal{Code: InsufficientStock, Shortages: plan.shortages, Detail: detail})
	}
	o := before.clone()
	shipment.At = l.now
	shipment.Seq = l.nextEvent()
	shipment.Takings = plan.takings()
	shipment.Lines, shipment.Components = splitLines(plan.departures, units)
	o.Shipments = append(slices.Clip(o.Shipments), shipment)
	left := plan.left()
	event := Event{Type: OrderPartlyShipped, Ref: shipment.Ref, Reason: reason, Stock: plan.deltas()}
	if left == nil {
		o.Status = Shipped
		event.Type = Shipped.Event()
	}
	o.setAllocations(left)
	if err := l.checkSize(o, event.Stock); err != nil {
		if shipment.Ref != "" {
			return err
		}
		// Room to ship everything from where it is held was checked when the units were held.
		if len(event.Stock) > len(before.Allocations()) {
			return Invalid("the units would leave from too many levels to store in one commit: %s",
				before.ifRoomForParcels("ship them in parcels, or name a location", "transfer them to where the order holds them"))
		}
	}
	l.recordOrder(o, event)
	return nil
}

// ifRoomForParcels chooses advice that can be followed.
func (o *Order) ifRoomForParcels(advice, otherwise string) string {
	if len(o.Shipments) < MaxShipments {
		return advice
	}
	return otherwise
}

// splitLines tells the ordered units among all that moved from the components.
func splitLines(moved []LocatedUnits, ordered []Units) (lines, components []LocatedUnits) {
	due := quantities(ordered)
	for _, m := range moved {
		own := min(m.Quantity, due[m.SKU])
		due[m.SKU] -= own
		if own > 0 {
			lines = append(lines, LocatedUnits{SKU: m.SKU, Quantity: own, Location: m.Location})
		}
		if own < m.Quantity {
			components = append(components, LocatedUnits{SKU: m.SKU, Quantity: m.Quantity - own, Location: m.Location})
		}
	}
	return lines, components
}
