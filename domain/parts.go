package domain

import "slices"

// Parts are the parts of an item's or a level's reserved units that have rules of their own.
type Parts struct {
	Unpaid            int64 `json:"unpaid,omitzero"`             // those of unpaid orders
	Backordered       int64 `json:"backordered,omitzero"`        // those that orders have yet to be given
	UnpaidBackordered int64 `json:"unpaid_backordered,omitzero"` // those that are both
}

// Parts returns what one of the order's allocations adds to its level's.
func (o *Order) Parts(a Allocation) Parts {
	if !o.Status.Unpaid() {
		return Parts{Backordered: a.Backordered}
	}
	return Parts{Unpaid: a.Quantity, Backordered: a.Backordered, UnpaidBackordered: a.Backordered}
}

func (p Parts) plus(other Parts) Parts {
	return Parts{p.Unpaid + other.Unpaid, p.Backordered + other.Backordered, p.UnpaidBackordered + other.UnpaidBackordered}
}

func (p Parts) negated() Parts { return Parts{-p.Unpaid, -p.Backordered, -p.UnpaidBackordered} }

// A partsChange is what an order's next version adds to the parts of one level.
type partsChange struct {
	sku, location string
	Parts
}

// partsChanges leaves out the levels whose parts stay as they are. Before is nil for a new order.
func partsChanges(before, after *Order) []partsChange {
	var had []Allocation
	if before.hasParts() {
		had = before.Allocations()
	}
	var has []Allocation
	if after.hasParts() {
		has = after.Allocations()
	}
	if slices.Equal(had, has) && (had == nil || before.Status.Unpaid() == after.Status.Unpaid()) {
		return nil
	}
	changes := make([]partsChange, 0, len(had)+len(has))
	for _, a := range had {
		changes = append(changes, partsChange{a.SKU, a.Location, before.Parts(a).negated()})
	}
	for _, a := range has {
		changes = append(changes, partsChange{a.SKU, a.Location, after.Parts(a)})
	}
	level := func(c partsChange) [2]string { return [2]string{c.sku, c.location} }
	changes = sumByKey(changes, level, func(sum *partsChange, c partsChange) { sum.Parts = sum.plus(c.Parts) })
	return without(changes, func(c partsChange) bool { return c.Parts == Parts{} })
}

func (o *Order) hasParts() bool { return o != nil && (o.Status.Unpaid() || o.Backordered()) }

func (l *Ledger) addToParts(c partsChange) {
	level := l.levelToChange(c.sku, c.location)
	level.Parts = level.plus(c.Parts)
	l.putLevel(level)
}
