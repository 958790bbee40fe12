package faults_test

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"time"
)

// books are all that the API lists once the traffic has ended.
type books struct {
	Items  []item
	Orders []order
	Events []event
}

// balance returns the first breach of each kind.
func (b books) balance() error {
	return errors.Join(b.ordersAreUnique(), b.stockMatchesOrders(), b.stockMatchesEvents(), b.ordersMatchEvents())
}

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

func (b books) stockMatchesOrders() error {
	held := map[string]int64{}
	for _, o := range b.Orders {
		if o.Status == "created" || o.Status == "paid" {
			for _, l := range o.Lines {
				held[l.SKU] += l.Quantity
			}
		}
	}
	for _, it := range b.Items {
		if it.Reserved != held[it.SKU] {
			return fmt.Errorf("%s has %d reserved, and its open orders hold %d", it.SKU, it.Reserved, held[it.SKU])
		}
	}
	return nil
}

func (b books) stockMatchesEvents() error {
	sums := map[string]counts{}
	for _, e := range b.Events {
		for _, d := range e.Stock {
			sum := counts{sums[d.SKU].OnHand + d.OnHand, sums[d.SKU].Reserved + d.Reserved}
			if d.Reserved > 0 && sum.Reserved > sum.OnHand {
				return fmt.Errorf("event %s oversells %s: %+v", e.ID, d.SKU, sum)
			}
			sums[d.SKU] = sum
		}
	}
	for _, it := range b.Items {
		if it.counts != sums[it.SKU] {
			return fmt.Errorf("%s stands at %+v, and its events add up to %+v", it.SKU, it.counts, sums[it.SKU])
		}
	}
	if len(sums) != len(b.Items) {
		return fmt.Errorf("the events name %d SKUs, and %d are listed", len(sums), len(b.Items))
	}
	return nil
}

func (b books) ordersMatchEvents() error {
	latest, placed := map[string]event{}, map[string]time.Time{}
	for _, e := range b.Events {
		switch {
		case e.OrderID == "":
			continue
		case e.OrderVersion != latest[e.OrderID].OrderVersion+1:
			return fmt.Errorf("order %s goes from version %d to %d", e.OrderID, latest[e.OrderID].OrderVersion, e.OrderVersion)
		case e.Type == "order.created":
			placed[e.OrderID] = e.At
		case e.Type == "order.expired" && e.At.Sub(placed[e.OrderID]) < shortHold:
			return fmt.Errorf("order %s expired early, after %v", e.OrderID, e.At.Sub(placed[e.OrderID]))
		}
		latest[e.OrderID] = e
	}
	for _, o := range b.Orders {
		if e := latest[o.ID]; e.Type != "order."+o.Status || e.OrderVersion != o.Version {
			return fmt.Errorf("order %s is %+v, and its last event is %+v", o.ID, o.orderState, e)
		}
	}
	if len(latest) != len(b.Orders) {
		return fmt.Errorf("the events name %d orders, and %d are listed", len(latest), len(b.Orders))
	}
	return nil
}

// matchFollower returns an error unless the follower saw each event once, in order.
func (b books) matchFollower(seen []sighting) error {
	for i := range min(len(seen), len(b.Events)) {
		if !reflect.DeepEqual(seen[i].event, b.Events[i]) {
			return fmt.Errorf("the follower saw %+v where the feed has %+v", seen[i].event, b.Events[i])
		}
	}
	if len(seen) != len(b.Events) {
		return fmt.Errorf("the follower saw %d events of %d", len(seen), len(b.Events))
	}
	return nil
}

// orderOf returns the zero order if the customer has none.
func (b books) orderOf(customer string) order {
	if i := slices.IndexFunc(b.Orders, func(o order) bool { return o.CustomerID == customer }); i >= 0 {
		return b.Orders[i]
	}
	return order{}
}

func (b books) countsOf(sku string) counts {
	if i := slices.IndexFunc(b.Items, func(it item) bool { return it.SKU == sku }); i >= 0 {
		return b.Items[i].counts
	}
	return counts{}
}
