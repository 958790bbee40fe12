package domain

// Retire returns the command that removes an event, and with it the order that
// the event ended. It does nothing unless the event is the oldest that is kept
// and is older than the policy's Retain. Its ledger takes no other kind of command.
func Retire(e Event) Command { return &retirement{event: e} }

type retirement struct{ event Event }

func (r *retirement) need(l *Ledger, missing *Keys) {
	if r.event.OrderVersion > 0 {
		l.orders.want(r.event.OrderID, &missing.Orders)
	}
	for _, delta := range r.event.Stock {
		l.needItem(delta.SKU, missing)
	}
}

func (r *retirement) size(l *Ledger) int { return eventSize(&r.event) + l.orderSize(r.endedOrder(l)) }

// endedOrder returns the order that goes with the event, or nil.
func (r *retirement) endedOrder(l *Ledger) *Order {
	o := l.orders.get(r.event.OrderID)
	if o == nil || o.Version != r.event.OrderVersion || !o.Status.Ended() {
		return nil
	}
	return o
}

func (r *retirement) apply(l *Ledger) (Result, error) {
	e := &r.event
	if e.Seq != l.feed.Trimmed.Seq+1 || e.Seq > l.feed.Last || !l.policy.Outlived(e, l.now) {
		return Result{}, nil
	}
	for _, delta := range e.Stock {
		l.trim(delta, e.Seq)
	}
	l.checkpoints.retire(e)
	l.voidNotes.retire(e)
	if o := r.endedOrder(l); o != nil {
		l.orders.put(o.ID, nil)
	}
	l.feed.Trimmed = e.Position
	l.removedEvents = append(l.removedEvents, e.Seq)
	return Result{}, nil
}

// trim adds a removed event's delta to its item and level, unless they came after the event.
func (l *Ledger) trim(delta Delta, seq uint64) {
	stored := l.items.get(delta.SKU)
	if stored == nil || stored.Since > seq {
		return
	}
	item := *stored
	item.Trimmed = item.Trimmed.Plus(delta.Counts)
	l.items.put(item.SKU, &item)
	level := l.levels.of(&item).at(delta.Where())
	if item.Located && level.Since != 0 && level.Since <= seq {
		level.TrimmedOnHand += delta.OnHand
		level.TrimmedReserved += delta.Reserved
		l.putLevel(level)
	}
}
