package domain

import "slices"

// A TallyKey names one customer's purchases of one SKU.
type TallyKey struct {
	SKU        string
	CustomerID string
}

// A Tally counts a customer's units against a SKU's limit.
type Tally struct {
	TallyKey
	LimitSince uint64 // the item's LimitSince when the units were counted
	Units      int64
}

// tally returns the customer's units under the item's present limit.
func (l *Ledger) tally(item *Item, customerID string) int64 {
	tally := l.tallies.get(TallyKey{SKU: item.SKU, CustomerID: customerID})
	if tally == nil || tally.LimitSince != item.LimitSince {
		return 0
	}
	return tally.Units
}

// limitStands reports whether units were counted under a limit that still stands.
func (t *itemTable) limitStands(c CountedUnits) bool {
	item := t.get(c.SKU)
	return item != nil && item.LimitSince == c.LimitSince
}

// countedWith returns what an order has counted once it adds some units.
func (t *itemTable) countedWith(counted []CountedUnits, added []Units) []CountedUnits {
	counted = without(slices.Clone(counted), func(c CountedUnits) bool { return !t.limitStands(c) })
	for _, u := range added {
		if since := t.get(u.SKU).LimitSince; since != 0 {
			counted = append(counted, CountedUnits{SKU: u.SKU, Quantity: u.Quantity, LimitSince: since})
		}
	}
	return sumCounted(counted)
}

// countedWithout returns what an order has counted once it gives some units back.
// It gives back no more than it counted.
func countedWithout(counted []CountedUnits, units []Units) []CountedUnits {
	counted = slices.Clone(counted)
	given := quantities(units)
	for i := range counted {
		counted[i].Quantity -= given[counted[i].SKU]
	}
	return without(counted, func(c CountedUnits) bool { return c.Quantity <= 0 })
}

func sumCounted(counted []CountedUnits) []CountedUnits {
	sku := func(c CountedUnits) string { return c.SKU }
	return sumByKey(counted, sku, func(sum *CountedUnits, c CountedUnits) { sum.Quantity += c.Quantity })
}

// updateTallies changes a customer's tallies by the difference between what an order counted and what it counts.
func (l *Ledger) updateTallies(customerID string, before, after []CountedUnits) {
	var changes []CountedUnits
	for _, c := range before {
		if l.items.limitStands(c) {
			changes = append(changes, CountedUnits{SKU: c.SKU, Quantity: -c.Quantity})
		}
	}
	for _, c := range after {
		if l.items.limitStands(c) {
			changes = append(changes, c)
		}
	}
	for _, change := range sumCounted(changes) {
		if change.Quantity == 0 {
			continue
		}
		item := l.items.get(change.SKU)
		key := TallyKey{SKU: change.SKU, CustomerID: customerID}
		units := l.tally(item, customerID) + change.Quantity
		l.tallies.put(key, &Tally{TallyKey: key, LimitSince: item.LimitSince, Units: units})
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
