package domain

import "time"

// A Status is a stage in an order's life. New ones may appear.
type Status string

// The statuses of an order.
const (
	Waiting   Status = "waiting"
	Created   Status = "created"
	Paying    Status = "paying"
	Paid      Status = "paid"
	Shipped   Status = "shipped"
	Completed Status = "completed"
	Cancelled Status = "cancelled"
	Expired   Status = "expired"
)

// Statuses returns every status, in the order of an order's life.
func Statuses() []Status {
	return []Status{Waiting, Created, Paying, Paid, Shipped, Completed, Cancelled, Expired}
}

// Unpaid reports whether an order in this status holds its stock only until a deadline.
func (s Status) Unpaid() bool { return s == Created || s == Paying }

// Lapses reports whether an order in this status has a deadline.
func (s Status) Lapses() bool { return s.Unpaid() || s == Waiting }

// Ended reports whether an order in this status neither holds units nor waits for them.
func (s Status) Ended() bool { return !s.Open() && s != Waiting }

// Open reports whether an order in this status counts towards its items' reserved units.
func (s Status) Open() bool { return s.Unpaid() || s == Paid }

// Released reports whether an order in this status has given its units back unsold.
func (s Status) Released() bool { return s == Cancelled || s == Expired }

// A Line asks for some units of one SKU.
type Line struct {
	SKU       string
	Quantity  int64
	UnitPrice int64 // in minor units

	// LimitSince is the item's LimitSince when these units were counted against
	// the customer's limit, and 0 if they were not. A request leaves it 0.
	LimitSince uint64
}

// An Order is a customer's claim on stock. Its times are in UTC, in whole
// milliseconds. Copies of an order share its lists and its Metadata, so none of
// them may be modified.
type Order struct {
	ID  OrderID
	Seq uint64 // the number of the event that created it; lists are in this order

	CustomerID  string
	ExternalRef string
	Lines       []Line
	Currency    string
	Metadata    map[string]string // nil when empty
	HoldSeconds int64
	RiskLevel   int64 // 0 when not given

	Status     Status
	Version    int64 // 1 when created, and one more with each of its events
	CreatedAt  time.Time
	UpdatedAt  time.Time
	ExpiresAt  time.Time // zero unless the status lapses
	PaidAt     time.Time // zero until paid
	PaymentRef string

	// Each list is nil when it is empty.
	Charges   []Charge
	Locations []string       // if any, the only ones that it draws on
	Bundles   []Bundle       // the components that its SKUs had when they were added
	Held      []Allocation   // nil if [Order.Allocations] can tell from the lines
	Counted   []CountedUnits // nil if [Order.CountedUnits] can tell from the lines
	Shipments []Shipment
	Returns   []Return
	Placed    Fingerprint // that of the request that placed it; zero until it is amended
	Billed    Fingerprint // of what it was when it first became paying; zero until that can differ, and once paid
	Erased    bool        // its customer was, and it stores nothing more about a person

	BackorderDates []BackorderDate // those that are later than Seq
	Wait           Wait
	Receipts       []StepReceipt // of the first writes to it that had a key
}

// Total returns the order's price in minor units, with its charges.
func (o *Order) Total() int64 {
	var total int64
	for _, line := range o.Lines {
		total += line.Quantity * line.UnitPrice
	}
	for _, charge := range o.Charges {
		total += charge.Amount
	}
	return total
}

func (o *Order) lapsed(now time.Time) bool {
	return o.Status.Lapses() && !now.Before(o.ExpiresAt)
}

// checkNotReleased refuses an order that has lost its stock or has yet to get it, so that nobody
// takes payment for units that are not held.
func (o *Order) checkNotReleased() error {
	switch o.Status {
	case Waiting:
		return o.refuse(OrderWaiting)
	case Expired:
		return o.refuse(OrderExpired)
	case Cancelled:
		return o.refuse(OrderCancelled)
	default:
		return nil
	}
}

func (o *Order) clone() *Order {
	if o == nil {
		return nil
	}
	return new(*o)
}
