package domain

import "cmp"

// needDraws asks for what an order draws on, and for its customer's tallies once their items are known to have a limit.
func (l *Ledger) needDraws(o *Order, missing *Keys) {
	if o == nil {
		return
	}
	draws := o.Draws()
	if len(draws) > MaxLines {
		return // The order will be refused.
	}
	for _, u := range draws {
		l.needDraw(u.SKU, o.CustomerID, missing)
	}
	if o.Status == Waiting {
		l.needToLeave(draws, missing)
	}
}

func (l *Ledger) needDraw(sku, customerID string, missing *Keys) {
	if item := l.needItem(sku, missing); item != nil && item.LimitPerCustomer > 0 {
		l.tallies.want(TallyKey{SKU: sku, CustomerID: customerID}, &missing.Tallies)
	}
}

// needToHold asks for what o would draw on with its SKUs' present components, except where earlier remembers others.
func (l *Ledger) needToHold(o Order, earlier *Order, missing *Keys) {
	for _, line := range o.Lines {
		l.needDraw(line.SKU, o.CustomerID, missing)
		l.needComponents(line.SKU, missing)
	}
	o.Bundles = l.bundlesFor(o.Lines, earlier)
	if o.Bundles != nil {
		l.needDraws(&o, missing)
	}
}

// checkCanAdd refuses units that an order cannot add: for unknown SKUs first, then for
// the sale windows, then for the customer's limits. Each refusal lists every SKU at fault.
func (l *Ledger) checkCanAdd(o *Order, added []Units, ignoreWindows bool) error {
	if draws := o.countDraws(); draws > MaxLines {
		return Invalid("the order draws on %d SKUs, components included: split it, so that each part has at most %d",
			draws, MaxLines)
	}
	if refusal := l.items.checkStocked(added); refusal != nil {
		return refusal
	}
	if err := l.checkOnSale(added, ignoreWindows); err != nil {
		return err
	}
	return l.checkLimits(o.CustomerID, added)
}

func (t *itemTable) checkStocked(units []Units) *Refusal {
	var unknown []string
	for _, u := range units {
		if t.get(u.SKU) == nil {
			unknown = append(unknown, u.SKU)
		}
	}
	if unknown == nil {
		return nil
	}
	return &Refusal{
		Code:        UnknownSKU,
		UnknownSKUs: unknown,
		Detail:      "some SKUs are not stocked: check their spelling and case, or set their on_hand first",
	}
}

// allocate routes units for an order, as if it had given up the released allocations, once no claim on them is due.
func (l *Ledger) allocate(o *Order, units []Units, released []Allocation) ([]Allocation, error) {
	if err := l.directory.present().check(o.Locations...); err != nil {
		return nil, err
	}
	if err := l.yieldToClaims(units); err != nil {
		return nil, err
	}
	return l.route(o, units, released)
}

func (l *Ledger) route(o *Order, units []Units, released []Allocation) ([]Allocation, error) {
	locations := l.directory.present()
	candidates := locations.selling
	if o.Locations != nil {
		candidates = make([]Location, len(o.Locations))
		for i, id := range o.Locations {
			candidates[i] = locations.byID[id]
		}
	}
	demands := make([]demand, len(units))
	for i, u := range units {
		demands[i] = l.demand(u, released)
	}
	allocations, shortages := route(demands, candidates, o.Locations != nil)
	if shortages != nil {
		return nil, &Refusal{
			Code:      InsufficientStock,
			Shortages: shortages,
			Detail:    "too few units are available: order fewer, or try again after a restock",
		}
	}
	return allocations, nil
}

func (l *Ledger) demand(u Units, released []Allocation) demand {
	item, locations := l.items.get(u.SKU), l.directory.present()
	all := l.levels.of(item).withReleased(u.SKU, released)
	spare := all.spare(locations)
	if item.Backordered > 0 && l.unlisted() > 0 {
		spare = all.unclaimed(locations) // No backorder is filled until all are listed.
	}
	return demand{Units: u, levels: all, available: all.available(item, locations), spare: max(0, spare), untracked: item.Untracked}
}

// mostToHold returns how many units of a SKU, one of which has these draws, an order without locations can hold.
func (l *Ledger) mostToHold(draws []Units) int64 {
	return l.items.leastOver(draws, func(item *Item) int64 {
		d := l.demand(Units{SKU: item.SKU}, nil)
		return d.most(l.directory.present().selling, false)
	})
}

// acquire holds all the units of an order that holds none, and returns the deltas. The order is in its next status.
func (l *Ledger) acquire(o *Order, ignoreWindows bool) ([]Delta, error) {
	o.Bundles = l.bundlesFor(o.Lines, nil)
	draws := o.Draws()
	if err := cmp.Or(l.directory.present().check(o.Locations...), l.checkCanAdd(o, draws, ignoreWindows)); err != nil {
		return nil, err
	}
	allocations, err := l.allocate(o, draws, nil)
	if err != nil {
		return nil, err
	}
	counted := l.items.countedWith(nil, draws)
	o.setAllocations(allocations)
	o.setCounted(counted)
	deltas := reservationDeltas(nil, allocations)
	if err := l.checkSize(o, deltas); err != nil {
		return nil, err
	}
	l.updateTallies(o.CustomerID, nil, counted)
	return deltas, nil
}
