package domain

// A Step moves an order along.
type Step string

// The steps of an order.
const (
	StartPayment Step = "start-payment"
	Extend       Step = "extend"
	Pay          Step = "pay"
	Ship         Step = "ship"
	Complete     Step = "complete"
	Cancel       Step = "cancel"
)

// A verdict is a cell of the step table: a status to go to, or a refusal.
// The zero verdict accepts the step and changes nothing.
type verdict struct {
	to      Status
	refusal Code
	advice  string // if the code's usual one would be wrong
}

var (
	unchanged   = verdict{}
	toCreated   = verdict{to: Created}
	toPaying    = verdict{to: Paying}
	toPaid      = verdict{to: Paid}
	toShipped   = verdict{to: Shipped}
	toCompleted = verdict{to: Completed}
	toCancelled = verdict{to: Cancelled}
	notAllowed  = verdict{refusal: InvalidTransition}
	isPaid      = verdict{refusal: OrderPaid}
	isCancelled = verdict{refusal: OrderCancelled}
	isExpired   = verdict{refusal: OrderExpired}
	hasShipped  = verdict{
		refusal: InvalidTransition,
		advice: "units have shipped, so the order cannot be cancelled: amend its lines to those that have shipped, " +
			"take a return, or void a shipment that never left",
	}
)

var stepTable = map[Step]map[Status]verdict{
	StartPayment: {
		Created: toPaying, Paying: unchanged, Paid: unchanged,
		Shipped: unchanged, Completed: unchanged, Cancelled: isCancelled, Expired: isExpired,
	},
	Extend: {
		Created: toCreated, Paying: toPaying, Paid: unchanged,
		Shipped: unchanged, Completed: unchanged, Cancelled: isCancelled, Expired: isExpired,
	},
	Pay: {
		Created: toPaid, Paying: toPaid, Paid: unchanged,
		Shipped: unchanged, Completed: unchanged, Cancelled: isCancelled, Expired: isExpired,
	},
	Ship: {
		Created: notAllowed, Paying: notAllowed, Paid: toShipped,
		Shipped: unchanged, Completed: unchanged, Cancelled: isCancelled, Expired: isExpired,
	},
	Complete: {
		Created: notAllowed, Paying: notAllowed, Paid: notAllowed,
		Shipped: toCompleted, Completed: unchanged, Cancelled: isCancelled, Expired: isExpired,
	},
	Cancel: {
		Created: toCancelled, Paying: toCancelled, Paid: isPaid,
		Shipped: notAllowed, Completed: notAllowed, Cancelled: unchanged, Expired: toCancelled,
	},
}

// verdict reads the step table, and applies the exceptions that a request can ask for.
func (r *StepRequest) verdict(o *Order) verdict {
	v, known := stepTable[r.Step][o.Status]
	switch {
	case o.Status == Waiting && r.Step == Cancel:
		return toCancelled
	case o.Status == Waiting:
		return verdict{refusal: OrderWaiting}
	case !known:
		return notAllowed
	case r.Step == Cancel && o.StandingShipments() != nil:
		return hasShipped
	case r.Step == Pay && v == isExpired && r.Reacquire && (o.Wait == Wait{} || o.Wait.Admitted):
		return toPaid
	case r.Step == Pay && v == unchanged && r.PaymentRef != "" && o.PaymentRef != "" && r.PaymentRef != o.PaymentRef:
		return isPaid
	case r.Step == Cancel && v == isPaid && r.AllowPaid:
		return toCancelled
	}
	return v
}
