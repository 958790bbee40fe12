package domain

import "time"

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
)

// Event returns the type of the event by which an order reaches the status.
func (s Status) Event() EventType { return EventType("order." + s) }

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
}

// A Delta is what an event did to one SKU's counts.
type Delta struct {
	SKU string
	Counts
}
