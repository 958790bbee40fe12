package faults_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"time"
)

// This file has the API's JSON, and turns it into what the model can compare.

type order struct {
	orderState
	ID          string       `json:"id"`
	CustomerID  string       `json:"customer_id"`
	ExpiresAt   time.Time    `json:"expires_at,omitzero"`
	Lines       []line       `json:"lines"`
	Locations   []location   `json:"locations"`
	Allocations []allocation `json:"allocations"`
	Shipments   []notice     `json:"shipments"`
	Returns     []notice     `json:"returns"`
}

type line struct {
	SKU       string `json:"sku"`
	Quantity  int64  `json:"quantity"`
	UnitPrice int64  `json:"unit_price,omitzero"`
}

type allocation struct {
	hold
	SKU string `json:"sku"`
}

// A notice is a shipment or a return.
type notice struct {
	Ref      string    `json:"ref"`
	Lines    []line    `json:"lines"`
	Restock  bool      `json:"restock"`
	VoidedAt time.Time `json:"voided_at,omitzero"`
}

type item struct {
	counts
	SKU            string  `json:"sku"`
	Available      int64   `json:"available"`
	BackorderLimit int64   `json:"backorder_limit"`
	Backordered    int64   `json:"backordered"`
	Levels         []level `json:"levels"`
}

type level struct {
	counts
	At location `json:"location"`
}

type event struct {
	ID           string    `json:"id"`
	Type         string    `json:"type"`
	At           time.Time `json:"at"`
	OrderID      string    `json:"order_id"`
	OrderVersion int       `json:"order_version"`
	CustomerID   string    `json:"customer_id"`
	Stock        []delta   `json:"stock"`
}

type delta struct {
	SKU      string   `json:"sku"`
	At       location `json:"location"`
	OnHand   int64    `json:"on_hand_delta"`
	Reserved int64    `json:"reserved_delta"`
}

// answer returns what the model can compare, and the ID of the order that the reply is about.
func (r reply) answer() (a answer, orderID string, err error) {
	a = answer{Status: r.status, Replayed: r.replayed}
	var about order
	switch {
	case r.status == 0:
	case a.succeeded():
		var either struct {
			order
			item
		}
		err = json.Unmarshal(r.body, &either)
		about, a.Item = either.order, either.state()
	default:
		var problem struct {
			Code  string
			Order order
		}
		err = json.Unmarshal(r.body, &problem)
		about, a.Code = problem.Order, problem.Code
	}
	a.Order, a.Contents = about.orderState, about.contents()
	if about.ID != "" && a.Contents.Ordered.none() {
		err = fmt.Errorf("order %s has no lines", about.ID)
	}
	return a, about.ID, err
}

func (o order) contents() contents {
	c := contents{Ordered: unitsOf(o.Lines), Shipped: unitsIn(o.Shipments).beyond(o.voided()), Returned: unitsIn(o.Returns)}
	copy(c.Locations[:], o.Locations)
	var held [skusPerShelf][]hold
	for _, a := range o.Allocations {
		held[placeOnShelf(a.SKU)] = append(held[placeOnShelf(a.SKU)], a.hold)
	}
	for sku := range held {
		copy(c.Held[sku][:], held[sku])
	}
	return c
}

func (o order) voided() units {
	return unitsIn(slices.DeleteFunc(slices.Clone(o.Shipments), func(n notice) bool { return n.VoidedAt.IsZero() }))
}

func unitsOf(lines []line) (u units) {
	for _, l := range lines {
		u[placeOnShelf(l.SKU)] += l.Quantity
	}
	return u
}

func unitsIn(notices []notice) (u units) {
	for _, n := range notices {
		u = u.plus(unitsOf(n.Lines))
	}
	return u
}

func (it item) state() itemState {
	state := itemState{Available: it.Available}
	for _, l := range it.Levels {
		state.Levels[l.At] = l.counts
	}
	return state
}
