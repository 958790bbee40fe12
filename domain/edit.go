package domain

import (
	"maps"
	"slices"
)

// Contents are what an edit can change in an order.
type Contents struct {
	CustomerID  string
	Lines       []Line
	Charges     []Charge
	Currency    string
	Locations   []string
	Metadata    map[string]string
	HoldSeconds int64
	RiskLevel   int64
}

// An Edit says what changed in an order. Both sides leave out what stayed, down to single lines, charges and
// keys of the metadata, so that a small edit of a large order makes a small event.
type Edit struct{ From, To Contents }

// editBetween returns nil if the contents are the same. The order of lines and charges does not matter.
func editBetween(before, after *Order) *Edit {
	e := Edit{From: before.contentsNotIn(after), To: after.contentsNotIn(before)}
	if e.OnlyMetadata() && e.From.Metadata == nil && e.To.Metadata == nil {
		return nil
	}
	return &e
}

// OnlyMetadata reports whether nothing else changed.
func (e *Edit) OnlyMetadata() bool { return e.From.onlyMetadata() && e.To.onlyMetadata() }

func (c *Contents) onlyMetadata() bool {
	return c.CustomerID == "" && c.Lines == nil && c.Charges == nil && c.Currency == "" &&
		c.Locations == nil && c.HoldSeconds == 0 && c.RiskLevel == 0
}

func (o *Order) contentsNotIn(other *Order) Contents {
	c := Contents{
		CustomerID:  unlessSame(o.CustomerID, other.CustomerID),
		Lines:       entriesNotIn(bareLines(o.Lines), bareLines(other.Lines)),
		Charges:     entriesNotIn(o.Charges, other.Charges),
		Currency:    unlessSame(o.Currency, other.Currency),
		Metadata:    pairsNotIn(o.Metadata, other.Metadata),
		HoldSeconds: unlessSame(o.HoldSeconds, other.HoldSeconds),
		RiskLevel:   unlessSame(o.RiskLevel, other.RiskLevel),
	}
	if !slices.Equal(o.Locations, other.Locations) {
		c.Locations = o.Locations
	}
	return c
}

func unlessSame[T comparable](value, other T) T {
	if value == other {
		var none T
		return none
	}
	return value
}

// bareLines returns the lines as a request has them.
func bareLines(lines []Line) []Line {
	bare := slices.Clone(lines)
	for i := range bare {
		bare[i].LimitSince = 0
	}
	return bare
}

// entriesNotIn lets each of the others cancel one equal entry.
func entriesNotIn[T comparable](entries, others []T) (left []T) {
	unmatched := make(map[T]int, len(others))
	for _, other := range others {
		unmatched[other]++
	}
	for _, entry := range entries {
		if unmatched[entry] == 0 {
			left = append(left, entry)
		} else {
			unmatched[entry]--
		}
	}
	return left
}

func pairsNotIn(pairs, others map[string]string) map[string]string {
	left := maps.Clone(pairs)
	maps.DeleteFunc(left, func(key, value string) bool {
		other, has := others[key]
		return has && other == value
	})
	return nilIfEmpty(left)
}

func nilIfEmpty(metadata map[string]string) map[string]string {
	if len(metadata) == 0 {
		return nil
	}
	return metadata
}

func (e *Edit) size() int {
	if e == nil {
		return 0
	}
	return e.From.size() + e.To.size()
}

func (c *Contents) size() int {
	size := len(c.CustomerID)
	for key, value := range c.Metadata {
		size += len(key) + len(value) + 4
	}
	for _, line := range c.Lines {
		size += entrySize + len(line.SKU)
	}
	for _, charge := range c.Charges {
		size += entrySize + len(charge.Name)
	}
	for _, location := range c.Locations {
		size += 4 + len(location)
	}
	return size
}

func (o *Order) contentsSize() int {
	c := Contents{CustomerID: o.CustomerID, Lines: o.Lines, Charges: o.Charges, Locations: o.Locations, Metadata: o.Metadata}
	return c.size()
}

// sizeToEdit allows for the order's next version, and for an event in which all of its contents change.
func (l *Ledger) sizeToEdit(draft Order, before *Order) int {
	return l.sizeToHold(draft, before) + draft.contentsSize() + before.contentsSize()
}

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
