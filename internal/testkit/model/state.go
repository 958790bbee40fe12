package model

import (
	"fmt"
	"slices"
	"strings"

	"github.com/orderd/orderd/domain"
)

// A State is what a shop can see of its data, in a form that both the model and a store can give.
type State struct {
	Locations []string
	Items     []ItemState
	Orders    []OrderState // from the oldest
	Events    []string
}

// An ItemState is one item of a [State].
type ItemState struct {
	SKU                                    string
	OnHand, Reserved, Available, Shortfall int64
	Limit, Backorders, Starts, Ends        int64
	Unpaid, Backordered, Waiting           int64
	Availability                           string
	Untracked                              bool
	Levels, Components                     []string
}

// An OrderState is one order of a [State].
type OrderState struct {
	Customer, Status, PaymentRef string
	Version, Expires, Total      int64
	Note                         string
	Lines, Locations             []string
	Holds, Shipments, Returns    []string
}

// State describes all that the model has.
func (m *Model) State() State {
	return State{
		Locations: each(m.ranked(), func(id string) string { return phrase(id, m.locations[id].priority, m.locations[id].sells) }),
		Items:     each(namesIn(m.items), m.ItemState),
		Orders:    each(m.orders, m.describeOrder),
		Events:    append([]string{}, m.events...),
	}
}

// State describes all that a store has. The orders come newest first, as a store lists them.
func (s Shop) State(locations []domain.Location, stock []domain.Stock, orders []domain.Order, events []domain.Event) State {
	state := State{
		Locations: each(locations, func(l domain.Location) string { return phrase(l.ID, l.Priority, l.Sells) }),
		Items:     each(stock, s.ItemState),
		Orders:    each(orders, s.OrderState),
		Events:    each(events, func(e domain.Event) string { return string(e.Type) }),
	}
	slices.Reverse(state.Orders)
	return state
}

func phrase(parts ...any) string { return strings.TrimSuffix(fmt.Sprintln(parts...), "\n") }

// ItemState describes an item that is stocked.
func (m *Model) ItemState(sku string) ItemState {
	item := m.items[sku]
	described := ItemState{
		SKU: sku, Available: m.sellable(sku), Untracked: item.untracked,
		Backordered: m.backordered(sku), Waiting: m.waiting(sku), Availability: m.availability(sku),
		Limit: item.limit, Backorders: item.backorders, Starts: item.starts, Ends: item.ends,
		Components: each(item.components, func(part Line) string { return phrase(part.SKU, part.Quantity) }),
		Levels: each(namesIn(item.levels), func(location string) string {
			return phrase(location, m.onHand(sku, location), m.reserved(sku, location))
		}),
	}
	for location := range item.levels {
		described.OnHand += m.onHand(sku, location)
		described.Reserved += m.reserved(sku, location)
		described.Unpaid += m.reserved(sku, location) - m.ifHoldsLapsed().reserved(sku, location)
		if !item.untracked {
			described.Shortfall += max(0, m.reserved(sku, location)-m.onHand(sku, location))
		}
	}
	return described
}

// ItemState describes an item that a service has.
func (s Shop) ItemState(stock domain.Stock) ItemState {
	item := stock.Item
	return ItemState{
		SKU: item.SKU, OnHand: item.OnHand, Reserved: item.Reserved, Available: stock.Available, Shortfall: stock.Shortfall,
		Limit: item.LimitPerCustomer, Backorders: item.BackorderLimit, Untracked: item.Untracked,
		Unpaid: item.Unpaid, Backordered: item.Backordered, Waiting: item.Waiting, Availability: string(stock.Availability),
		Starts: s.Second(item.SaleStartsAt), Ends: s.Second(item.SaleEndsAt),
		Components: each(stock.Components, func(part domain.Units) string { return phrase(part.SKU, part.Quantity) }),
		Levels:     each(stock.Levels, func(l domain.Level) string { return phrase(l.Location, l.OnHand, l.Reserved) }),
	}
}

// OrderState describes an order, counted from the oldest, which is 1.
func (m *Model) OrderState(n int) OrderState { return m.describeOrder(m.orders[n-1]) }

func (m *Model) describeOrder(o *modelOrder) OrderState {
	described := OrderState{
		Customer: o.customer, Status: o.status, PaymentRef: o.paymentRef, Version: o.version, Total: o.total(), Note: o.note,
		Lines:     each(o.lines, func(l Line) string { return phrase(l.SKU, l.Quantity, l.Price) }),
		Locations: append([]string{}, o.locations...),
		Holds:     describeHolds(o.holds),
		Shipments: each(o.shipments, func(p *modelParcel) string {
			return phrase(p.ref, p.tracking, p.voided, p.units, describeHolds(p.sources))
		}),
		Returns: each(o.returns, func(p *modelParcel) string { return phrase(p.ref, p.restock, p.units) }),
	}
	if o.is("waiting", "created", "paying") {
		described.Expires = o.expires
	}
	return described
}

// OrderState describes an order that a service has.
func (s Shop) OrderState(o domain.Order) OrderState {
	holds := map[string][]modelHold{}
	for _, a := range o.Allocations() {
		holds[a.SKU] = append(holds[a.SKU], modelHold{a.Location, a.Quantity, a.Backordered})
	}
	return OrderState{
		Customer: o.CustomerID, Status: string(o.Status), PaymentRef: o.PaymentRef, Version: o.Version, Expires: s.Second(o.ExpiresAt),
		Total: o.Total(), Note: o.Metadata["note"],
		Lines:     each(o.Lines, func(l domain.Line) string { return phrase(l.SKU, l.Quantity, l.UnitPrice) }),
		Locations: append([]string{}, o.Locations...),
		Holds:     describeHolds(holds),
		Shipments: each(o.Shipments, describeShipment),
		Returns:   each(o.Returns, func(r domain.Return) string { return phrase(r.Ref, r.Restock, amountsIn(r.Lines)) }),
	}
}

func describeShipment(shipment domain.Shipment) string {
	sources := map[string][]modelHold{}
	for _, line := range slices.Concat(shipment.Lines, shipment.Components) {
		sources[line.SKU] = withHolds(sources[line.SKU], modelHold{location: line.Location, quantity: line.Quantity})
	}
	return phrase(shipment.Ref, shipment.Tracking, shipment.Voided(), amountsIn(shipment.Lines), describeHolds(sources))
}

func amountsIn(lines []domain.LocatedUnits) amounts {
	return amountsOf(each(lines, func(l domain.LocatedUnits) Line { return Line{SKU: l.SKU, Quantity: l.Quantity} }))
}

func describeHolds(bySKU map[string][]modelHold) (described []string) {
	for _, sku := range namesIn(bySKU) {
		for _, hold := range bySKU[sku] {
			described = append(described, phrase(sku, hold.location, hold.quantity, hold.backordered))
		}
	}
	return described
}
