package domain

import "slices"

// succeed notes in an edited order what it must remember of the version before.
func (o *Order) succeed(before *Order) {
	o.Placed = before.fingerprint()
	o.Billed = before.firstBill()
}

// replace makes o the next version of an open order. It checks and routes only the units that are added,
// unless the order moves to other locations.
func (l *Ledger) replace(before, o *Order, edit *Edit, reason string) error {
	o.succeed(before)
	o.Bundles = l.bundlesFor(o.Lines, before)
	added := surplus(o.Owed(), before.Owed())
	dropped := surplus(before.Owed(), o.Owed())
	if err := l.checkCanAdd(o, added, false); err != nil {
		return err
	}
	counted := l.items.countedWith(countedWithout(before.CountedUnits(), dropped), added)
	if o.CustomerID != before.CustomerID {
		if err := l.checkCanTakeOver(o.CustomerID, counted); err != nil {
			return err
		}
	}
	allocations, err := l.reallocate(before, o, added, dropped)
	if err != nil {
		return err
	}
	o.setAllocations(allocations)
	o.setCounted(counted)
	event := Event{Type: OrderAmended, Reason: reason, Edit: edit, Stock: reservationDeltas(before.Allocations(), allocations)}
	if err := l.checkSizeWith(o, event.Stock, edit.size()+handoverSize(before, o)); err != nil {
		return err
	}
	l.moveTallies(before, o)
	l.recordOrder(o, event)
	if allocations == nil {
		l.recordOrder(o.reach(Shipped), Event{Type: Shipped.Event()})
	}
	return nil
}

func (l *Ledger) reallocate(before, o *Order, added, dropped []Units) ([]Allocation, error) {
	if o.Locations != nil && !slices.Equal(o.Locations, before.Locations) {
		return l.allocate(o, o.Owed(), before.Allocations())
	}
	kept := allocationsWithout(before.Allocations(), dropped)
	if added == nil {
		return kept, nil
	}
	more, err := l.allocate(o, added, nil)
	return sumAllocations(append(kept, more...)), err
}

// sizeToEdit allows for the order's next version, and for an event in which all of its contents change.
func (l *Ledger) sizeToEdit(draft Order, before *Order) int {
	return l.sizeToHold(draft, before) + draft.contentsSize() + before.contentsSize()
}
