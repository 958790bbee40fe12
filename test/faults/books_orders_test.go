package faults_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
)

func (b books) ordersAreUnique() error {
	seen := map[string]bool{}
	for _, o := range b.Orders {
		if seen[o.CustomerID] {
			return fmt.Errorf("the request of %s made two orders", o.CustomerID)
		}
		seen[o.CustomerID] = true
	}
	return nil
}

func (b books) ordersAreSound() error {
	for _, o := range b.Orders {
		if err := o.checkUnits(); err != nil {
			return fmt.Errorf("order %s %w: %+v", o.ID, err, o)
		}
	}
	return nil
}

func (o order) checkUnits() error {
	c := o.contents()
	var held, owed units
	for _, a := range o.Allocations {
		held[placeOnShelf(a.SKU)] += a.Quantity
	}
	if o.Status == "created" || o.Status == "paid" {
		owed = c.owed()
	}
	switch {
	case repeatsARef(o.Shipments), repeatsARef(o.Returns):
		return errors.New("has a parcel twice")
	case !c.Shipped.beyond(c.Ordered).none():
		return errors.New("shipped more than was ordered")
	case !c.Returned.beyond(c.Shipped).none():
		return errors.New("took back more than had shipped")
	case (o.Status == "shipped") != c.unshipped().none():
		return fmt.Errorf("is %s, with %v left to ship", o.Status, c.unshipped())
	case held != owed:
		return fmt.Errorf("holds %v, and owes %v", held, owed)
	}
	return nil
}

func repeatsARef(notices []notice) bool {
	for i, n := range notices {
		if slices.ContainsFunc(notices[:i], func(earlier notice) bool { return earlier.Ref == n.Ref }) {
			return true
		}
	}
	return false
}

// An orderTrail is what an order's events add up to.
type orderTrail struct {
	orderState
	placed                        time.Time
	sentOut, restocked, givenBack units
}

func (b books) ordersMatchEvents() error {
	trails := map[string]orderTrail{}
	for _, e := range b.Events {
		if e.OrderID == "" {
			continue
		}
		trail := trails[e.OrderID]
		if err := trail.follow(e); err != nil {
			return fmt.Errorf("order %s %w", e.OrderID, err)
		}
		trails[e.OrderID] = trail
	}
	for _, o := range b.Orders {
		if err := trails[o.ID].leadsTo(o); err != nil {
			return fmt.Errorf("order %s %w", o.ID, err)
		}
	}
	if len(trails) != len(b.Orders) {
		return fmt.Errorf("the events name %d orders, and %d are listed", len(trails), len(b.Orders))
	}
	return nil
}

func (t *orderTrail) follow(e event) error {
	switch {
	case e.OrderVersion != t.Version+1:
		return fmt.Errorf("goes from version %d to %d", t.Version, e.OrderVersion)
	case e.Type == "order.created":
		t.placed = e.At
	case e.Type == "order.expired" && e.At.Sub(t.placed) < shortHold:
		return fmt.Errorf("expired early, after %v", e.At.Sub(t.placed))
	}
	t.Version++
	gained := &t.restocked
	switch e.Type {
	case "order.amended", "order.extended", "order.partly_shipped", "order.returned":
	case "order.partly_filled", "order.backorder_filled":
	case "order.shipment_voided":
		t.Status, gained = "paid", &t.givenBack
	default:
		t.Status = strings.TrimPrefix(e.Type, "order.")
	}
	for _, d := range e.Stock {
		t.sentOut[placeOnShelf(d.SKU)] += max(0, -d.OnHand)
		gained[placeOnShelf(d.SKU)] += max(0, d.OnHand)
	}
	return nil
}

// leadsTo lets a shipment take fewer units than it lists, since a level stops at 0.
func (t orderTrail) leadsTo(o order) error {
	shipped := unitsIn(o.Shipments).withComponents()
	restocks := slices.DeleteFunc(slices.Clone(o.Returns), func(n notice) bool { return !n.Restock })
	restocked := unitsIn(restocks).withComponents()
	switch {
	case t.orderState != o.orderState:
		return fmt.Errorf("is %+v, and its events leave it %+v", o.orderState, t.orderState)
	case !t.sentOut.beyond(shipped).none():
		return fmt.Errorf("shipped %v, and its events sent out %v", shipped, t.sentOut)
	case !t.givenBack.beyond(o.voided()).none():
		return fmt.Errorf("voided %v, and its events gave back %v", o.voided(), t.givenBack)
	case t.restocked != restocked:
		return fmt.Errorf("restocked %v, and its events put back %v", restocked, t.restocked)
	}
	return nil
}
