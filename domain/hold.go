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

// checkOnSale ignores no start for which orders are waiting, since they could not have the units before it.
func (l *Ledger) checkOnSale(units []Units, ignoreWindows bool) error {
	var offSale []string
	for _, u := range units {
		item := l.items.get(u.SKU)
		if sale := item.sale(); !sale.runs(l.now) && (!ignoreWindows || !sale.started(l.now) && item.lines() > 0) {
			offSale = append(offSale, u.SKU)
		}
	}
	if offSale == nil {
		return nil
	}
	return &Refusal{
		Code:    NotOnSale,
		OffSale: offSale,
		Detail:  "some SKUs are not on sale now: order them between their sale_starts_at and sale_ends_at",
	}
}

func (l *Ledger) checkLimits(customerID string, added []Units) error {
	var excesses []Excess
	for _, u := range added {
		item := l.items.get(u.SKU)
		if item.LimitPerCustomer == 0 {
			continue
		}
		if left := item.LimitPerCustomer - l.tally(item, customerID); u.Quantity > left {
			excesses = append(excesses, Excess{SKU: u.SKU, Requested: u.Quantity, Remaining: max(0, left)})
		}
	}
	if excesses == nil {
		return nil
	}
	return &Refusal{
		Code:     LimitExceeded,
		Excesses: excesses,
		Detail:   "the customer would pass a per-customer limit: order no more than remains to them",
	}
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

// release gives back all that an order holds and counts.
func (l *Ledger) release(before *Order, to Status, reason string) {
	o := before.release(to)
	l.updateTallies(o.CustomerID, before.CountedUnits(), nil)
	l.recordOrder(o, Event{Type: to.Event(), Reason: reason, Stock: reservationDeltas(before.Allocations(), nil)})
}

// hasLapsed is also true of a waiting order whose sale has ended.
func (l *Ledger) hasLapsed(o *Order) bool {
	return o.lapsed(l.now) || o.Status == Waiting && l.items.saleOf(o.Draws()).ended(l.now)
}

// expireIfLapsed returns the order, or nil, after expiring it if its hold or its wait has lapsed.
func (l *Ledger) expireIfLapsed(id OrderID) *Order {
	if o := l.orders.get(id); o != nil && l.hasLapsed(o) {
		l.release(o, Expired, "")
	}
	return l.orders.get(id)
}

// Expire returns the command that releases an order's hold if it has lapsed, and otherwise does nothing.
func Expire(id OrderID) Command { return expiry(id) }

type expiry OrderID

func (e expiry) need(l *Ledger, missing *Keys) {
	l.orders.want(OrderID(e), &missing.Orders)
	l.needDraws(l.orders.get(OrderID(e)), missing)
}

func (e expiry) size(l *Ledger) int { return l.orderSize(l.orders.get(OrderID(e))) }

func (e expiry) apply(l *Ledger) (Result, error) {
	l.expireIfLapsed(OrderID(e))
	return Result{}, nil
}
