package domain

import (
	"slices"
)

// The steps of an [Erasure]. Each is safe to repeat. An order's events go before the order,
// by which they are found, so that a crash loses no place.

// WithoutPerson returns the order without all that could tell of a person. Its counts, totals and references stay.
func (o *Order) WithoutPerson() *Order {
	next := o.clone()
	next.Erased = true
	next.CustomerID = ErasedCustomer
	next.Metadata = nil
	next.Placed = Fingerprint{} // It is a hash of the customer's ID too.
	next.Receipts = nil         // So are their fingerprints.
	next.setCounted(nil)
	next.Shipments = slices.Clone(o.Shipments)
	for i := range next.Shipments {
		next.Shipments[i].Tracking = ""
	}
	next.Returns = slices.Clone(o.Returns)
	for i := range next.Returns {
		next.Returns[i].Reason = ""
	}
	return next
}

// EraseOrder returns the command that erases an order whose events have been redacted.
// It is refused as [OrderChanged] if the order has had another since.
func EraseOrder(o *Order) Command {
	return &orderErasure{expiry: expiry(o.ID), seq: o.Seq, version: o.Version}
}

type orderErasure struct {
	expiry
	seq     uint64
	version int64
}

func (x *orderErasure) size(l *Ledger) int { return x.expiry.size(l) + MaxStepReceipts*recordSize }

func (x *orderErasure) apply(l *Ledger) (Result, error) {
	before := l.orders.get(OrderID(x.expiry))
	if before == nil || before.Seq != x.seq || before.Erased {
		return Result{}, nil
	}
	if before.Version != x.version {
		return Result{}, &Refusal{Code: OrderChanged, Detail: "an order changed while it was being erased"}
	}
	l.updateTallies(before.CustomerID, before.CountedUnits(), nil)
	l.moveReceiptsOut(before)
	l.recordOrder(before.WithoutPerson(), Event{Type: OrderErased})
	return Result{}, nil
}

// Redact returns the command that takes all that could tell of a person out of an order's event, or nil if it has nothing.
func Redact(e *Event) Command {
	return newRedaction(e, func(e *Event) bool {
		changed := e.Reason != "" || e.Edit != nil && (e.Edit.From.Metadata != nil || e.Edit.To.Metadata != nil)
		e.Reason = ""
		if e.Edit != nil {
			e.Edit.From.Metadata = nil
			e.Edit.To.Metadata = nil
		}
		return e.eraseIDs(func(string) bool { return true }) || changed
	})
}

// RedactID is [Redact] for an order that has passed to another customer. It takes out only the erased one's ID.
func (x Erasure) RedactID(e *Event) Command {
	return newRedaction(e, func(e *Event) bool {
		return e.Seq < x.Before && e.eraseIDs(func(id string) bool { return id == x.CustomerID })
	})
}

// eraseIDs reports whether it found any to erase.
func (e *Event) eraseIDs(isErased func(id string) bool) (changed bool) {
	ids := []*string{&e.CustomerID}
	if e.Edit != nil {
		ids = append(ids, &e.Edit.From.CustomerID, &e.Edit.To.CustomerID)
	}
	for _, id := range ids {
		if *id != "" && *id != ErasedCustomer && isErased(*id) {
			*id = ErasedCustomer
			changed = true
		}
	}
	return changed
}

// FormerCustomer returns the one whom the event took its order from, or "" if there is none or they are erased.
func (e *Event) FormerCustomer() string {
	if e.Edit == nil || e.Edit.From.CustomerID == ErasedCustomer {
		return ""
	}
	return e.Edit.From.CustomerID
}

// A redaction edits the event as it is stored when the command is decided, since another erasure may have come first.
type redaction struct {
	seq   uint64
	bytes int
	edit  func(*Event) (changed bool)
}

func newRedaction(e *Event, edit func(*Event) bool) Command {
	r := &redaction{seq: e.Seq, bytes: e.Size(), edit: edit}
	if r.redacted(e) == nil {
		return nil
	}
	return r
}

// redacted returns nil if nothing changes.
func (r *redaction) redacted(stored *Event) *Event {
	if stored == nil {
		return nil
	}
	e := *stored
	e.Edit = copyOf(e.Edit)
	if !r.edit(&e) {
		return nil
	}
	return &e
}

func (r *redaction) need(l *Ledger, missing *Keys) { l.pastEvents.want(r.seq, &missing.Events) }
func (r *redaction) size(*Ledger) int              { return max(r.bytes, MaxEventGroupSize) }

func (r *redaction) apply(l *Ledger) (Result, error) {
	if e := r.redacted(l.pastEvents.get(r.seq)); e != nil {
		l.pastEvents.put(r.seq, e)
	}
	return Result{}, nil
}

func (l *Ledger) revisedEvents() (revisions []EventRevision) {
	for _, seq := range l.pastEvents.written {
		row := l.pastEvents.rows[seq]
		revisions = append(revisions, EventRevision{Before: *row.stored, After: *row.current})
	}
	return revisions
}

// EraseTally returns the command that removes a tally which no order accounts for. One under a limit that has been
// lifted is such, and so is any of a customer who had no orders left after it was read, unless it has changed since.
func EraseTally(read Tally, hasOrders bool) Command {
	return &tallyErasure{read: read, hasOrders: hasOrders}
}

type tallyErasure struct {
	read      Tally
	hasOrders bool
}

func (x *tallyErasure) need(l *Ledger, missing *Keys) {
	l.items.want(x.read.SKU, &missing.SKUs)
	l.tallies.want(x.read.TallyKey, &missing.Tallies)
}

func (x *tallyErasure) size(*Ledger) int {
	return recordSize + len(x.read.SKU) + len(x.read.CustomerID)
}

func (x *tallyErasure) apply(l *Ledger) (Result, error) {
	stored := l.tallies.get(x.read.TallyKey)
	if stored == nil || *stored != x.read {
		return Result{}, nil
	}
	if !x.hasOrders || !l.items.limitStands(CountedUnits{SKU: stored.SKU, LimitSince: stored.LimitSince}) {
		l.tallies.put(stored.TallyKey, &Tally{TallyKey: stored.TallyKey, LimitSince: stored.LimitSince})
	}
	return Result{}, nil
}
