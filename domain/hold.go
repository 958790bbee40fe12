package domain

import "slices"

// admit refuses an order whose units cannot be held: for unknown SKUs first,
// then for the customer's limits, then for stock. Each refusal lists every SKU at fault.
func (l *Ledger) admit(o *Order) *Refusal {
	var (
		unknown   []string
		excesses  []Excess
		shortages []Shortage
	)
	for _, want := range o.demand() {
		item := l.items.get(want.SKU)
		if item == nil {
			unknown = append(unknown, want.SKU)
			continue
		}
		if item.LimitPerCustomer > 0 {
			if left := item.LimitPerCustomer - l.counted(item, o.CustomerID); want.Quantity > left {
				excesses = append(excesses, Excess{SKU: want.SKU, Requested: want.Quantity, Remaining: max(0, left)})
			}
		}
		if want.Quantity > item.Available() {
			shortages = append(shortages, Shortage{SKU: want.SKU, Requested: want.Quantity, Available: item.Available()})
		}
	}
	switch {
	case unknown != nil:
		return &Refusal{Code: UnknownSKU, UnknownSKUs: unknown, Detail: "some SKUs are not stocked: check their spelling and case, or set their on_hand first"}
	case excesses != nil:
		return &Refusal{Code: LimitExceeded, Excesses: excesses, Detail: "the customer would pass a per-customer limit: order no more than remains to them"}
	case shortages != nil:
		return &Refusal{Code: InsufficientStock, Shortages: shortages, Detail: "too few units are available: order fewer, or try again after a restock"}
	}
	return nil
}

// reserve holds an admitted order's units, and notes on its lines which limits counted them.
func (l *Ledger) reserve(o *Order) []Delta {
	o.Lines = slices.Clone(o.Lines)
	for i := range o.Lines {
		o.Lines[i].LimitSince = l.items.get(o.Lines[i].SKU).LimitSince
	}
	return l.move(o, func(item *Item, want Line) Counts {
		l.count(item, o.CustomerID, want, want.Quantity)
		return Counts{Reserved: want.Quantity}
	})
}

// release gives an open order's units back to the stock and to the customer's limit.
func (l *Ledger) release(o *Order) []Delta {
	return l.move(o, func(item *Item, held Line) Counts {
		l.count(item, o.CustomerID, held, -held.Quantity)
		return Counts{Reserved: -held.Quantity}
	})
}

// dispatch takes a paid order's units out of the stock. A recount may have left fewer on hand than it holds.
func (l *Ledger) dispatch(o *Order) []Delta {
	return l.move(o, func(item *Item, held Line) Counts {
		return Counts{OnHand: -min(item.OnHand, held.Quantity), Reserved: -held.Quantity}
	})
}

// move changes the counts of each of the order's items, which exist because an
// item cannot be removed while any of it is reserved.
func (l *Ledger) move(o *Order, by func(*Item, Line) Counts) []Delta {
	demand := o.demand()
	deltas := make([]Delta, len(demand))
	for i, line := range demand {
		item := *l.items.get(line.SKU)
		deltas[i] = Delta{SKU: line.SKU, Counts: by(&item, line)}
		item.OnHand += deltas[i].OnHand
		item.Reserved += deltas[i].Reserved
		l.items.put(line.SKU, &item)
	}
	return deltas
}

// counted returns the customer's units under the item's present limit.
func (l *Ledger) counted(item *Item, customerID string) int64 {
	tally := l.tallies.get(TallyKey{SKU: item.SKU, CustomerID: customerID})
	if tally == nil || tally.LimitSince != item.LimitSince {
		return 0
	}
	return tally.Units
}

// count adds to the customer's tally, if the line was ordered under the item's present limit.
func (l *Ledger) count(item *Item, customerID string, line Line, units int64) {
	if line.LimitSince == 0 || line.LimitSince != item.LimitSince {
		return
	}
	key := TallyKey{SKU: item.SKU, CustomerID: customerID}
	l.tallies.put(key, &Tally{TallyKey: key, LimitSince: item.LimitSince, Units: l.counted(item, customerID) + units})
}

// settled returns the order, or nil, after expiring it if its hold has lapsed.
func (l *Ledger) settled(id OrderID) *Order {
	o := l.orders.get(id)
	if o == nil || !o.lapsed(l.now) {
		return o
	}
	o = o.clone()
	o.Status = Expired
	l.recordOrder(o, Expired.Event(), "", l.release(o))
	return o
}

// Expire returns the command that releases an order's hold if it has lapsed, and otherwise does nothing.
func Expire(id OrderID) Command { return expiry(id) }

type expiry OrderID

func (e expiry) need(l *Ledger, missing *Keys) {
	l.orders.want(OrderID(e), &missing.Orders)
	l.needStock(l.orders.get(OrderID(e)), missing)
}

func (e expiry) size(l *Ledger) int { return orderSize(l.orders.get(OrderID(e))) }

func (e expiry) apply(l *Ledger) (Result, error) {
	l.settled(OrderID(e))
	return Result{}, nil
}
