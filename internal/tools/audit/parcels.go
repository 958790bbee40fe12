package audit

import (
	"maps"
	"slices"

	"github.com/orderd/orderd/domain"
)

// postParcels asks for one event for each shipment, void and return, unless retention may have removed it.
func (p *pass) postParcels(o *domain.Order) {
	if p.trimmed(o.Seq) {
		return
	}
	for _, s := range o.Shipments {
		p.balances.postStated(account{kind: eventsOfShipment, order: o.ID, name: s.Ref}, 1)
		if s.Voided() {
			p.balances.postStated(account{kind: eventsOfVoid, order: o.ID, name: s.Ref}, 1)
		}
	}
	for _, r := range o.Returns {
		p.balances.postStated(account{kind: eventsOfReturn, order: o.ID, name: r.Ref}, 1)
	}
}

// checkParcelEvent compares the event of a shipment or a return with what its order shows.
func (p *pass) checkParcelEvent(e *domain.Event, o *domain.Order) {
	shipmentAt := shipmentOf(e, o)
	returnAt := slices.IndexFunc(o.Returns, func(r domain.Return) bool { return r.Ref == e.Ref })
	switch {
	case e.Type == domain.OrderReturned && returnAt >= 0:
		p.matchParcel(e, o, eventsOfReturn, returnAgrees(e, o, &o.Returns[returnAt]))
	case makesShipment(e, o) && shipmentAt >= 0:
		p.matchParcel(e, o, eventsOfShipment, shipmentAgrees(e, &o.Shipments[shipmentAt]))
	case e.Type == domain.OrderShipmentVoided && shipmentAt >= 0:
		p.matchParcel(e, o, eventsOfVoid, voidAgrees(e, &o.Shipments[shipmentAt]))
	case e.Type == domain.OrderReturned, e.Type == domain.OrderShipmentVoided, makesShipment(e, o),
		e.Type == domain.OrderTrackingSet && shipmentAt < 0:
		p.breach(History, "event %d is %s for %q, which order %s does not have", e.Seq, e.Type, e.Ref, o.ID)
	}
}

// shipmentOf returns the place of the event's shipment, or -1. Voids can leave several without a ref.
func shipmentOf(e *domain.Event, o *domain.Order) int {
	for i, s := range slices.Backward(o.Shipments) {
		if s.Ref == e.Ref && s.Seq <= e.Seq {
			return i
		}
	}
	return -1
}

// makesShipment is false if an amendment left nothing to ship, or if the order shipped in format 1, which keeps no shipments.
func makesShipment(e *domain.Event, o *domain.Order) bool {
	if e.Type == domain.Shipped.Event() {
		return e.Ref != "" || e.Stock != nil && o.Shipments != nil
	}
	return e.Type == domain.OrderPartlyShipped
}

func (p *pass) matchParcel(e *domain.Event, o *domain.Order, kind accountKind, agrees bool) {
	if !agrees {
		p.breach(History, "order %s and its event %d, %s, differ on the time or the units of %q", o.ID, e.Seq, e.Type, e.Ref)
	}
	if !p.trimmed(o.Seq) {
		p.balances.postImplied(account{kind: kind, order: o.ID, name: e.Ref}, 1)
	}
}

// shipmentAgrees allows for a SKU that left no level, because it may have been untracked at the time.
func shipmentAgrees(e *domain.Event, s *domain.Shipment) bool {
	released := quantities{}
	tracked := make(map[string]bool)
	unexplained := make(map[[2]string]int64)
	for _, delta := range e.Stock {
		released[delta.SKU] -= delta.Reserved
		if left := delta.Lacking - delta.OnHand; left != 0 {
			tracked[delta.SKU] = true
			unexplained[[2]string{delta.SKU, delta.Where()}] += left
		}
	}
	for _, u := range slices.Concat(s.Lines, s.Components) {
		if tracked[u.SKU] {
			unexplained[[2]string{u.SKU, u.Location}] -= u.Quantity
		}
	}
	maps.DeleteFunc(unexplained, func(_ [2]string, units int64) bool { return units == 0 })
	return s.At.Equal(e.At) && len(unexplained) == 0 && maps.Equal(released, quantitiesIn(s.Lines, s.Components))
}

// voidAgrees checks that all of the units are held again, and that no more are on hand again.
func voidAgrees(e *domain.Event, s *domain.Shipment) bool {
	held := quantities{}
	for _, delta := range e.Stock {
		if delta.OnHand < 0 || delta.OnHand > delta.Reserved {
			return false
		}
		held[delta.SKU] += delta.Reserved
	}
	return s.VoidedAt.Equal(e.At) && s.At.Equal(e.AsOf) && maps.Equal(held, quantitiesIn(s.Lines, s.Components))
}

// returnAgrees allows for a SKU that reached no level, for the same reason.
func returnAgrees(e *domain.Event, o *domain.Order, r *domain.Return) bool {
	drawn := drawnBy(o, r.Lines)
	arrivedAt := make(map[string]string)
	for _, delta := range e.Stock {
		if !r.Restock || delta.Counts != (domain.Counts{OnHand: drawn[delta.SKU]}) {
			return false
		}
		arrivedAt[delta.SKU] = delta.Where()
	}
	for _, line := range r.Lines {
		if location, arrived := arrivedAt[line.SKU]; arrived && location != line.Location {
			return false
		}
	}
	return r.At.Equal(e.At) && (r.Reason == e.Reason || e.CustomerID == domain.ErasedCustomer)
}
