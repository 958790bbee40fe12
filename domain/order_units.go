package domain

import "slices"

// For each SKU of an order, returned ≤ shipped ≤ ordered. An open order holds
// what is ordered and not shipped, with the components that it remembers. This
// file says where those units are, and which of them count against a limit.

// An Allocation is units of one SKU that an order holds at one location.
type Allocation struct {
	SKU         string
	Location    string
	Quantity    int64
	Backordered int64 // how many of them it has yet to be given
}

// CountedUnits are an order's units of one SKU that count against its customer's limit.
type CountedUnits struct {
	SKU        string
	Quantity   int64
	LimitSince uint64 // the item's LimitSince when they were counted
}

// Ordered returns the units on the order's lines, once for each SKU.
func (o *Order) Ordered() []Units { return unitsOfLines(o.Lines) }

// Shipped returns the ordered units that have left, once for each SKU.
func (o *Order) Shipped() []Units {
	if o.Shipments == nil && (o.Status == Shipped || o.Status == Completed) {
		return o.Ordered() // Format 1 keeps no shipments.
	}
	var lines []LocatedUnits
	for _, shipment := range o.Shipments {
		if !shipment.Voided() {
			lines = append(lines, shipment.Lines...)
		}
	}
	return unitsOfLocated(lines)
}

// Returned returns the shipped units that have come back, once for each SKU.
func (o *Order) Returned() []Units {
	var lines []LocatedUnits
	for _, r := range o.Returns {
		lines = append(lines, r.Lines...)
	}
	return unitsOfLocated(lines)
}

// Draws returns all that the order's lines draw on, components included, once for each SKU.
func (o *Order) Draws() []Units { return withComponents(o.Ordered(), o.Bundles) }

// countDraws may count a SKU twice if the order has no components, and so is within the limit anyway.
func (o *Order) countDraws() int {
	if o.Bundles == nil {
		return len(o.Lines)
	}
	return len(o.Draws())
}

// Owed returns all that the order has yet to ship, components included, once for each SKU.
func (o *Order) Owed() []Units { return withComponents(o.unshipped(), o.Bundles) }

func (o *Order) unshipped() []Units {
	if o.Shipments == nil && o.Status != Shipped && o.Status != Completed {
		return o.Ordered()
	}
	return surplus(o.Ordered(), o.Shipped())
}

// components returns an entry for each ordered SKU, which is nil unless it is a bundle.
func (o *Order) components() map[string][]Units {
	if o == nil {
		return nil
	}
	bySKU := make(map[string][]Units, len(o.Lines))
	for _, line := range o.Lines {
		bySKU[line.SKU] = nil
	}
	for _, bundle := range o.Bundles {
		bySKU[bundle.SKU] = bundle.Components
	}
	return bySKU
}

// Allocations returns what the order holds now. The list must not be modified.
func (o *Order) Allocations() []Allocation {
	switch {
	case !o.Status.Open():
		return nil
	case o.Held != nil:
		return o.Held
	}
	owed := o.Owed()
	allocations := make([]Allocation, len(owed))
	for i, u := range owed {
		allocations[i] = Allocation{SKU: u.SKU, Location: DefaultLocation, Quantity: u.Quantity}
	}
	return allocations
}

// setAllocations stores the allocations only if they say more than the lines do, which keeps a plain order small.
func (o *Order) setAllocations(allocations []Allocation) {
	o.Held = nil
	if !slices.Equal(allocations, o.Allocations()) {
		o.Held = allocations
	}
}

// CountedUnits returns what the order has counted against its customer's limits, once for each SKU.
func (o *Order) CountedUnits() []CountedUnits {
	if o.Status.Released() {
		return nil
	}
	counted := slices.Clone(o.Counted)
	for _, line := range o.Lines {
		if line.LimitSince != 0 {
			counted = append(counted, CountedUnits{SKU: line.SKU, Quantity: line.Quantity, LimitSince: line.LimitSince})
		}
	}
	return sumCounted(counted)
}

// setCounted notes on the lines which limits counted them if it can, which keeps a plain order small.
func (o *Order) setCounted(counted []CountedUnits) {
	isCounted := func(line Line) bool { return line.LimitSince != 0 }
	if counted == nil && o.Counted == nil && !slices.ContainsFunc(o.Lines, isCounted) {
		return
	}
	ordered := quantities(o.Ordered())
	wholeLines := make(map[string]uint64)
	o.Counted = nil
	for _, c := range counted {
		if c.Quantity == ordered[c.SKU] {
			wholeLines[c.SKU] = c.LimitSince
		} else {
			o.Counted = append(o.Counted, c)
		}
	}
	o.Lines = slices.Clone(o.Lines)
	for i := range o.Lines {
		o.Lines[i].LimitSince = wholeLines[o.Lines[i].SKU]
	}
}

// sumAllocations returns one allocation for each level. It reuses the list.
func sumAllocations(allocations []Allocation) []Allocation {
	level := func(a Allocation) [2]string { return [2]string{a.SKU, a.Location} }
	allocations = sumByKey(allocations, level, func(sum *Allocation, a Allocation) {
		sum.Quantity += a.Quantity
		sum.Backordered += a.Backordered
	})
	return without(allocations, func(a Allocation) bool { return a.Quantity == 0 })
}

// reservationDeltas returns the deltas by which an order comes to hold after in place of before.
func reservationDeltas(before, after []Allocation) []Delta {
	deltas := make([]Delta, 0, len(before)+len(after))
	for _, a := range before {
		deltas = append(deltas, newDelta(a.SKU, a.Location, Counts{Reserved: -a.Quantity}))
	}
	for _, a := range after {
		deltas = append(deltas, newDelta(a.SKU, a.Location, Counts{Reserved: a.Quantity}))
	}
	return sumDeltas(deltas)
}

// allocationsWithout returns the allocations less some units: backordered ones first,
// and then from the last allocation.
func allocationsWithout(allocations []Allocation, units []Units) []Allocation {
	left := slices.Clone(allocations)
	owed := quantities(units)
	for i := range slices.Backward(left) {
		a := &left[i]
		n := min(a.Backordered, owed[a.SKU])
		a.Backordered -= n
		a.Quantity -= n
		owed[a.SKU] -= n
	}
	for i := range slices.Backward(left) {
		a := &left[i]
		n := min(a.Quantity, owed[a.SKU])
		a.Quantity -= n
		owed[a.SKU] -= n
	}
	return sumAllocations(left)
}
