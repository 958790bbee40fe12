package domain

import "cmp"

// A HoldRequest makes the order of a reference match a cart: it places, amends or revives that order.
type HoldRequest struct {
	Cart            OrderRequest // with an ExternalRef; its Key is not used, since a repeat does no harm
	ExpectedVersion int64        // 0 for any
}

// Command checks the request's form and returns the command that holds the cart.
func (r HoldRequest) Command(tenant Tenant) (Command, error) {
	_, refErr := CleanName("external_ref", r.Cart.ExternalRef)
	if r.Cart.WaitSeconds != nil {
		return nil, Invalid("a cart cannot wait: leave wait_seconds out, or place an order")
	}
	r.Cart.Key = ""
	placement, err := r.Cart.Command(tenant)
	if err := cmp.Or(refErr, err, checkExpectedVersion(r.ExpectedVersion)); err != nil {
		return nil, err
	}
	return &cartHold{placement: placement, version: r.ExpectedVersion}, nil
}

type cartHold struct {
	placement *Placement
	version   int64
}

func (h *cartHold) stored(l *Ledger) *Order { return l.orders.get(h.placement.draft.ID) }

// need asks for the components both as they are and as the order remembers them, since its hold may lapse first.
func (h *cartHold) need(l *Ledger, missing *Keys) {
	h.placement.need(l, missing)
	if o := h.stored(l); o != nil {
		l.needErasure(o, missing)
		l.needToHold(h.draft(o), o, missing)
	}
}

func (h *cartHold) size(l *Ledger) int {
	size := h.placement.size(l)
	if o := h.stored(l); o != nil {
		size += l.sizeToEdit(h.draft(o), o)
	}
	return size
}

// draft returns the order with the cart's contents, and all else as it was.
func (h *cartHold) draft(o *Order) Order {
	cart, draft := &h.placement.draft, *o
	draft.CustomerID = cart.CustomerID
	draft.Lines = cart.Lines
	draft.Charges = cart.Charges
	draft.Currency = cart.Currency
	draft.Locations = cart.Locations
	draft.Metadata = cart.Metadata
	draft.HoldSeconds = cart.HoldSeconds
	draft.RiskLevel = cart.RiskLevel
	return draft
}

func (h *cartHold) apply(l *Ledger) (Result, error) {
	o := l.expireIfLapsed(h.placement.draft.ID)
	var err error
	switch {
	case o == nil:
		return h.place(l)
	case o.Status.Unpaid():
		err = h.follow(l, o)
	case o.Status == Expired:
		err = h.revive(l, o)
	case o.Status == Cancelled, o.Status == Waiting:
		err = o.checkNotReleased()
	default:
		err = o.refuseWith(OrderPaid, "the order is already paid: amend it, or hold the next cart under a new reference")
	}
	if err != nil {
		return Result{}, o.addToRefusal(err)
	}
	return Result{Order: *h.stored(l)}, nil
}

func (h *cartHold) place(l *Ledger) (Result, error) {
	if h.version != 0 {
		return Result{}, &Refusal{Code: OrderChanged, Detail: "no order has this reference: leave expected_version out to place one"}
	}
	result, err := h.placement.apply(l)
	result.Placed = err == nil
	return result, err
}

// follow asks for the version only if the contents change, so that a retry finds its own work and succeeds.
func (h *cartHold) follow(l *Ledger, before *Order) error {
	o := h.draft(before)
	extended := before.extend(secondsAfter(l.now, o.HoldSeconds))
	edit := editBetween(before, &o)
	if edit == nil {
		if extended != nil {
			l.recordOrder(extended, Event{Type: OrderExtended})
		}
		return nil
	}
	if err := before.checkVersion(h.version); err != nil {
		return err
	}
	o.ExpiresAt = cmp.Or(extended, before).ExpiresAt
	return l.replace(before, &o, edit, "")
}

func (h *cartHold) revive(l *Ledger, before *Order) error {
	if err := cmp.Or(l.checkNotErased(before), before.checkVersion(h.version)); err != nil {
		return err
	}
	o := h.draft(before)
	o.Status = Created
	o.ExpiresAt = secondsAfter(l.now, o.HoldSeconds)
	edit := editBetween(before, &o)
	if edit != nil {
		o.succeed(before)
	}
	deltas, err := l.acquire(&o, false)
	if err != nil {
		return err
	}
	l.recordOrder(&o, Event{Type: Created.Event(), Edit: edit, Stock: deltas})
	return nil
}
