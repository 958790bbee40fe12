package domain

import "slices"

// A Taking is what voiding a shipment must know about one level that it left from, beyond its units.
// A shipment keeps none for given units from a level that is tracked and has always had what it shipped.
type Taking struct {
	SKU      string
	Location string

	Untracked   bool  // nothing came off the level, or was missed there
	Lacking     int64 // the units beyond those on hand
	Backordered int64 // the backordered units that it took out of turn, or that were lacking
	Overdrawn   int64 // the level's Overdrawn after the shipment
}

// departures returns all that left, once for each level.
func (s *Shipment) departures() []LocatedUnits {
	level := func(u LocatedUnits) [2]string { return [2]string{u.SKU, u.Location} }
	return sumByKey(slices.Concat(s.Lines, s.Components), level, func(sum *LocatedUnits, u LocatedUnits) {
		sum.Quantity += u.Quantity
	})
}

func (s *Shipment) takingsByLevel() map[[2]string]Taking {
	byLevel := make(map[[2]string]Taking, len(s.Takings))
	for _, t := range s.Takings {
		byLevel[[2]string{t.SKU, t.Location}] = t
	}
	return byLevel
}

// takings is called before the plan's deltas are applied.
func (p *shipmentPlan) takings() (takings []Taking) {
	lacking := make(map[[2]string]int64)
	for _, loss := range p.losses {
		if loss.Lacking > 0 {
			lacking[[2]string{loss.SKU, loss.Where()}] += loss.Lacking
		}
	}
	backordered := make(map[string]int64)
	for i, a := range p.before {
		if ended := a.Backordered - p.held[i].Backordered; ended > 0 {
			backordered[a.SKU] += ended
		}
	}
	for _, u := range p.departures {
		item := p.ledger.items.get(u.SKU)
		t := Taking{SKU: u.SKU, Location: u.Location, Untracked: item.Untracked, Lacking: lacking[[2]string{u.SKU, u.Location}]}
		t.Overdrawn = p.ledger.levels.of(item).at(u.Location).Overdrawn + t.Lacking
		if t.Backordered = min(max(t.Lacking, p.outOfTurn[u.SKU]), backordered[u.SKU]); t.Backordered > 0 {
			backordered[u.SKU] -= t.Backordered
		}
		if t.Untracked || t.Overdrawn > 0 || t.Backordered > 0 {
			takings = append(takings, t)
		}
	}
	return takings
}

// heldAgain returns what the order holds for the shipment once that is voided.
func (s *Shipment) heldAgain() (allocations []Allocation) {
	takings := s.takingsByLevel()
	for _, u := range s.departures() {
		backordered := takings[[2]string{u.SKU, u.Location}].Backordered
		allocations = append(allocations, Allocation{SKU: u.SKU, Location: u.Location, Quantity: u.Quantity, Backordered: backordered})
	}
	return allocations
}

// voidDeltas reserves all of the shipment's units. A level comes to hold what it would, had the shipment not been made: it gets
// back the units, less those that would have covered what it has lacked since. The second result has each level's new Covered.
func (l *Ledger) voidDeltas(o *Order, s *Shipment) (deltas []Delta, covered []Spans, _ error) {
	takings := s.takingsByLevel()
	givenBack := make(map[string]int64)
	for _, u := range s.departures() {
		item, t := l.items.get(u.SKU), takings[[2]string{u.SKU, u.Location}]
		level := l.levels.of(item).at(u.Location)
		delta := newDelta(u.SKU, u.Location, Counts{Reserved: u.Quantity})
		untracked := t.Untracked || s.Seq == 0 && item.Untracked // Format 2 does not say.
		if !untracked && level.misses(o, s) {
			level.Covered, delta.Lacking = level.Covered.cover(span{t.Overdrawn - t.Lacking, level.Overdrawn}, u.Quantity)
			delta.OnHand = u.Quantity - delta.Lacking
		}
		givenBack[u.SKU] += delta.OnHand
		if err := item.checkRoom(givenBack[u.SKU]); err != nil {
			return nil, nil, err
		}
		deltas, covered = append(deltas, delta), append(covered, level.Covered)
	}
	return deltas, covered, nil
}

// misses reports whether the level's count still lacks the shipment's units. It does not if the
// level has been counted since, which found them on the shelf, or has been removed.
func (v Level) misses(o *Order, s *Shipment) bool {
	// Clocks can disagree, so times are compared only for a count that came in later and names its own.
	countedSince := v.CountedAfter >= s.Seq && (v.CountedLive || !v.CountedAt.Before(s.At))
	return v.Since != 0 && v.Since <= max(o.Seq, s.Seq) && !countedSince
}
