package domain

import "slices"

// A BackorderDate is the event by which an order last backordered more of a SKU.
type BackorderDate struct {
	SKU string
	Seq uint64
}

// Backordered reports whether the order has yet to be given some of its units.
func (o *Order) Backordered() bool {
	return o != nil && slices.ContainsFunc(o.Held, func(a Allocation) bool { return a.Backordered > 0 })
}

// backordered is 0 for a nil order.
func (o *Order) backordered(sku string) int64 { return o.backorderedUnits()[sku] }

func (o *Order) backorderedUnits() map[string]int64 {
	if !o.Backordered() {
		return nil
	}
	bySKU := make(map[string]int64)
	for _, a := range o.Held {
		bySKU[a.SKU] += a.Backordered
	}
	return bySKU
}

// BackorderClaims returns a claim for each SKU that the order has backordered.
func (o *Order) BackorderClaims() []Claim {
	if !o.Backordered() {
		return nil
	}
	dates := make(map[string]uint64, len(o.BackorderDates))
	for _, date := range o.BackorderDates {
		dates[date.SKU] = date.Seq
	}
	var claims []Claim
	for _, a := range o.Held {
		if a.Backordered > 0 {
			claims = append(claims, Claim{SKU: a.SKU, Seq: max(o.Seq, dates[a.SKU]), Order: o.ID})
		}
	}
	return sumByKey(claims, func(c Claim) string { return c.SKU }, func(*Claim, Claim) {})
}

// dateBackorders sends the order to the back of the queue for each SKU of which it has backordered more than before.
func (o *Order) dateBackorders(before *Order, event uint64) {
	if !o.Backordered() || event == o.Seq {
		return
	}
	had, has := before.backorderedUnits(), o.backorderedUnits()
	drawn := quantities(o.Draws())
	outdated := func(d BackorderDate) bool { return has[d.SKU] > had[d.SKU] || drawn[d.SKU] == 0 }
	o.BackorderDates = without(slices.Clone(o.BackorderDates), outdated)
	for _, c := range o.BackorderClaims() {
		if has[c.SKU] > had[c.SKU] {
			o.BackorderDates = append(o.BackorderDates, BackorderDate{SKU: c.SKU, Seq: event})
		}
	}
}

// moveBackorders keeps the queues in step with an order. Before is nil for a new one.
func (s *claimShelf) moveBackorders(before, after *Order) {
	had, has := before.BackorderClaims(), after.BackorderClaims()
	for _, c := range had {
		if !slices.Contains(has, c) {
			s.remove(c)
		}
	}
	for _, c := range has {
		if !slices.Contains(had, c) {
			s.add(c)
		}
	}
}

// fillDue is false until all stored backorders are in their queues, since the oldest may not be.
func (l *Ledger) fillDue(item *Item) bool {
	return item != nil && item.Backordered > 0 && l.unlisted() == 0 &&
		(item.Untracked || l.levels.of(item).spare(l.directory.present()) > 0)
}

// dueBackorders returns the front of a queue that spare units can fill, or nil. It takes the SKUs in byte order.
func (l *Ledger) dueBackorders(skus []Units, missing *Keys) []namedClaim {
	var due []string
	for _, u := range skus {
		if l.fillDue(l.items.get(u.SKU)) {
			due = append(due, u.SKU)
		}
	}
	slices.Sort(due)
	for _, sku := range due {
		if front := l.claims.front(sku, 0, missing); len(front) > 0 {
			return front
		}
	}
	return nil
}

// fillBackorder gives an order as many of a SKU's spare units as it lacks.
func (l *Ledger) fillBackorder(before *Order, sku string) {
	item := l.items.get(sku)
	units := before.backordered(sku)
	all, locations := l.levels.of(item), l.directory.present()
	if !item.Untracked {
		units = min(units, all.spare(locations))
	}
	o := before.clone()
	held, filled := fillInPlace(before.Held, sku, units)
	var deltas []Delta
	if !item.Untracked {
		moved := moveToSpare(held, filled, all, locations)
		deltas = reservationDeltas(held, moved)
		o.setAllocations(moved)
	}
	if item.Untracked || l.checkSize(o, deltas) != nil {
		deltas = nil
		o.setAllocations(held)
	}
	event := Event{Type: OrderBackorderFilled, Stock: deltas}
	if o.Backordered() {
		event.Type = OrderPartlyFilled
	}
	l.recordOrder(o, event)
}

// fillInPlace returns the allocations with fewer units backordered, and where those units are held.
func fillInPlace(allocations []Allocation, sku string, units int64) (held, filled []Allocation) {
	held = slices.Clone(allocations)
	for i := range held {
		a := &held[i]
		if n := min(a.Backordered, units); a.SKU == sku && n > 0 {
			a.Backordered -= n
			units -= n
			filled = append(filled, Allocation{SKU: sku, Location: a.Location, Quantity: n})
		}
	}
	return held, filled
}

// moveToSpare moves filled units to the locations that sell and have them free: where they are held if it can, and else by priority.
func moveToSpare(held, filled []Allocation, all levels, locations *directory) []Allocation {
	moved := slices.Clone(held)
	taken := make(map[string]int64)
	for _, a := range filled {
		for _, source := range slices.Concat([]Location{locations.byID[a.Location]}, locations.selling) {
			n := min(a.Quantity, all.at(source.ID).Free()-taken[source.ID])
			if !source.Sells || n == 0 {
				continue
			}
			a.Quantity -= n
			taken[source.ID] += n
			moved = append(moved,
				Allocation{SKU: a.SKU, Location: a.Location, Quantity: -n},
				Allocation{SKU: a.SKU, Location: source.ID, Quantity: n})
		}
	}
	return sumAllocations(moved)
}
