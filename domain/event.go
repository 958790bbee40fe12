package domain

import (
	"cmp"
	"time"
)

// An EventType says what kind of change an event records. An order that
// reaches a status makes an event of type "order." and that status. New types
// may appear.
type EventType string

// The types of event that are not named after a status.
const (
	OrderExtended EventType = "order.extended"
	StockSet      EventType = "stock.set"
	StockAdjusted EventType = "stock.adjusted"
	StockRemoved  EventType = "stock.removed"

	OrderAmended        EventType = "order.amended"
	OrderPartlyShipped  EventType = "order.partly_shipped"
	OrderReturned       EventType = "order.returned"
	OrderTrackingSet    EventType = "order.tracking_set"
	OrderPaymentSet     EventType = "order.payment_set"
	OrderShipmentVoided EventType = "order.shipment_voided"
	OrderErased         EventType = "order.erased"
	StockTransferred    EventType = "stock.transferred"
	LevelRemoved        EventType = "stock.level_removed"

	OrderBackorderFilled EventType = "order.backorder_filled"
	OrderPartlyFilled    EventType = "order.partly_filled"
)

// Event returns the type of the event by which an order reaches the status.
func (s Status) Event() EventType { return EventType("order." + s) }

// EventTypes returns every type of event: those of orders, and then those of stock.
func EventTypes() []EventType {
	var types []EventType
	for _, status := range Statuses() {
		types = append(types, status.Event())
	}
	return append(types,
		OrderExtended, OrderAmended, OrderPartlyShipped, OrderTrackingSet, OrderReturned,
		OrderPaymentSet, OrderShipmentVoided, OrderErased,
		OrderPartlyFilled, OrderBackorderFilled,
		StockSet, StockAdjusted, StockTransferred, LevelRemoved, StockRemoved,
		LevelSoldOut.Event(), LevelLow.Event(), LevelInStock.Event())
}

// A Position is a place in a tenant's feed of events.
type Position struct {
	Seq uint64 // events are numbered from 1, without gaps

	// Stamp is a random number that the events of one commit share. If a store
	// loses its latest commits, their numbers are given out again, and the stamp
	// tells the new events from the lost ones.
	Stamp uint64
}

// A Feed gives the bounds of a tenant's events.
type Feed struct {
	Trimmed Position // the newest event that retention has removed; zero if none
	Last    uint64   // the number of the newest event; 0 if none
}

// An Event records one change to an order or to stock.
type Event struct {
	Position
	Type   EventType
	At     time.Time
	Reason string
	Stock  []Delta // nil when no item was touched

	// These are set when the event is about an order, and then OrderVersion is at least 1.
	OrderID      OrderID
	OrderVersion int64
	CustomerID   string
	ExternalRef  string

	Ref   string // of the shipment or the return
	Actor Actor

	Edit  *Edit     // if the order's contents changed
	Terms *Terms    // if the item's terms changed
	AsOf  time.Time // when a count was taken, if it says so, or when a voided shipment was made

	// These are set when the event announces a stock level.
	SKU string
	Was StockLevel
}

// A Delta is what an event did to one SKU's counts at one location.
type Delta struct {
	SKU string
	Counts

	Location string // empty for [DefaultLocation]
	Lacking  int64  // the units that shipped beyond those on hand, or that a void could not give back
}

// Where returns the delta's location.
func (d Delta) Where() string { return cmp.Or(d.Location, DefaultLocation) }

func newDelta(sku, location string, counts Counts) Delta {
	if location == DefaultLocation {
		location = ""
	}
	return Delta{SKU: sku, Location: location, Counts: counts}
}

// sumDeltas returns one delta for each level that changes. It reuses the list.
func sumDeltas(deltas []Delta) []Delta {
	level := func(d Delta) [2]string { return [2]string{d.SKU, d.Location} }
	deltas = sumByKey(deltas, level, func(sum *Delta, d Delta) {
		sum.Counts = sum.Plus(d.Counts)
		sum.Lacking += d.Lacking
	})
	return without(deltas, func(d Delta) bool { return d.Counts == Counts{} && d.Lacking == 0 })
}
