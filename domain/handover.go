package domain

// An order that passes to another customer takes along the units that it has counted against limits.

func (l *Ledger) checkCanTakeOver(customerID string, counted []CountedUnits) error {
	var excesses []Excess
	for _, c := range counted {
		item := l.items.get(c.SKU)
		if left := item.LimitPerCustomer - l.tally(item, customerID); c.Quantity > left {
			excesses = append(excesses, Excess{SKU: c.SKU, Requested: c.Quantity, Remaining: max(0, left)})
		}
	}
	if excesses == nil {
		return nil
	}
	return &Refusal{
		Code: LimitExceeded, Excesses: excesses,
		Detail: "the new customer would pass a per-customer limit: order no more than remains to them",
	}
}

// moveTallies follows an order from one version to the next.
func (l *Ledger) moveTallies(before, after *Order) {
	if before.CustomerID == after.CustomerID {
		l.updateTallies(after.CustomerID, before.CountedUnits(), after.CountedUnits())
		return
	}
	l.updateTallies(before.CustomerID, before.CountedUnits(), nil)
	l.updateTallies(after.CustomerID, nil, after.CountedUnits())
}

// handoverSize allows for the tallies of both customers.
func handoverSize(before, after *Order) (size int) {
	if before.CustomerID == after.CustomerID {
		return 0
	}
	for _, o := range []*Order{before, after} {
		for _, c := range o.CountedUnits() {
			size += recordSize + len(c.SKU) + len(o.CustomerID)
		}
	}
	return size
}
