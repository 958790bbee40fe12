package domain

import "time"

// A Placement is the [Command] that places an order, or replays it.
type Placement struct {
	draft    Order
	wish     *wish // nil if it will not wait
	identity identity
}

// ReceiptKey returns the key of the placement's receipt, and false if it was sent without a key.
func (p *Placement) ReceiptKey() (ReceiptKey, bool) { return p.identity.key, p.identity.keyed }

// Repeats reports whether the placement is answered by replaying the order as
// it stands, with nothing to commit. A cache can ask this without a ledger.
func (p *Placement) Repeats(r Receipt, o Order, now time.Time) bool {
	return !r.Lapsed(now) && r.Fingerprint == p.identity.fingerprint &&
		o.ID == p.draft.ID && o.Seq == r.OrderSeq && o.fingerprint() == p.identity.fingerprint &&
		o.checkNotReleased() == nil && !o.lapsed(now)
}

func (p *Placement) need(l *Ledger, missing *Keys) {
	l.receipts.need(p.identity, missing)
	l.orders.want(p.draft.ID, &missing.Orders)
	l.needToHold(p.draft, nil, missing)
	l.needDraws(l.orders.get(p.draft.ID), missing)
	if p.wish != nil {
		l.linesOn(l.drawsOf(p.draft.Lines[0].SKU), missing)
	}
	if r := l.receipts.live(p.identity, l.now); r != nil {
		l.orders.want(r.OrderID, &missing.Orders)
	}
}

// size takes the stored order into account, because a repeat may expire it, and its metadata may be larger.
func (p *Placement) size(l *Ledger) int {
	draft := p.draft
	if p.wish != nil {
		draft.Status = Waiting
	}
	return max(l.sizeToHold(draft, nil), l.orderSize(l.orders.get(p.draft.ID)))
}

func (p *Placement) apply(l *Ledger) (Result, error) {
	if r := l.receipts.live(p.identity, l.now); r != nil && r.Fingerprint != p.identity.fingerprint {
		return Result{}, keyReused(l.orders.get(r.OrderID))
	}
	if existing := l.orders.get(p.draft.ID); existing != nil {
		return p.repeat(l, existing)
	}
	o := p.draft.clone()
	o.Seq = l.nextEvent()
	o.Status = Created
	o.CreatedAt = l.now
	o.ExpiresAt = secondsAfter(l.now, o.HoldSeconds)
	deltas, err := l.acquire(o, false)
	if err == nil {
		l.recordOrder(o, Event{Type: Created.Event(), Stock: deltas})
	} else if p.wish != nil && l.mayWait(o, err) {
		err = l.join(o, p.wish)
	}
	if err != nil {
		return Result{}, err
	}
	l.receipts.issueForOrder(p.identity, o, l.policy, l.now)
	return Result{Order: *o}, nil
}

func (p *Placement) repeat(l *Ledger, existing *Order) (Result, error) {
	if existing.fingerprint() != p.identity.fingerprint {
		if existing.ExternalRef == "" {
			return Result{}, keyReused(existing)
		}
		return Result{}, existing.refuse(ExternalRefReused)
	}
	o := l.expireIfLapsed(existing.ID)
	// A sender who is not ready to wait would take success for a hold.
	if err := o.checkNotReleased(); err != nil && (o.Status != Waiting || p.wish == nil) {
		return Result{}, err
	}
	return Result{Order: *o, Replayed: true}, nil
}
