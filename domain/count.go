package domain

import (
	"cmp"
	"time"
)

// A count is what a request's on_hand does to one level.
type count struct {
	delta     Delta
	changes   bool      // whether it changes the level, or creates it
	takenAt   time.Time // zero if there is no count, or a later one is in
	live      bool      // it was taken now
	recalled  bool      // it is from format 1, so all that is overdrawn left after it
	overdrawn int64     // by how much more has left since than it found
}

func (l *Ledger) needMovements(sku, named string, since time.Time, missing *Keys) {
	if l.feed.Trimmed.Seq > 0 {
		l.pastEvents.want(l.feed.Trimmed.Seq+1, &missing.Events)
	}
	if l.checkpoints.sweep.widen(sku, missing) || l.checkpoints.sweep.isStill(sku, since) {
		return
	}
	if item := l.items.get(sku); item != nil && named == "" {
		named = l.levels.of(item).first()
	}
	location := cmp.Or(named, DefaultLocation)
	first := firstCheckpointAfter(sku, location, since)
	l.checkpoints.want(first, &missing.Ranges)
	if l.checkpoints.get(first) != nil {
		l.voidNotes.want(voidNotesAfter(sku, location, since), &missing.Ranges)
	}
}

// newCount brings a count that was taken earlier up to date with what has moved since, unless a later count is in.
func (l *Ledger) newCount(sku, location string, all levels, onHand int64, asOf *time.Time) (count, error) {
	level := all.at(location)
	c := count{delta: newDelta(sku, location, Counts{}), takenAt: l.now, live: asOf == nil}
	if asOf != nil {
		if err := l.checkCountTime(*asOf); err != nil {
			return c, err
		}
		if level.CountedAt.After(*asOf) {
			return count{delta: c.delta}, nil
		}
		c.takenAt = *asOf
		moved, err := l.movedSince(sku, location, all, *asOf)
		if err != nil {
			return c, err
		}
		c.overdrawn = max(0, -onHand-moved)
		onHand = max(0, onHand+moved)
	}
	c.delta.OnHand = onHand - level.OnHand
	c.changes = c.delta.OnHand != 0 || !all.has(location)
	return c, nil
}

func (l *Ledger) movedSince(sku, location string, all levels, t time.Time) (int64, error) {
	first, level := l.checkpoints.firstAfter(sku, location, t, l.now), all.at(location)
	switch {
	case first == nil:
		return 0, nil
	case first.since != level.Since || !all.has(location):
		return 0, Invalid("units have moved there since as_of, and the level was then removed: count again")
	}
	voided, err := l.voidNotes.after(sku, location, t)
	return level.Moved - first.total + voided, err
}

func (l *Ledger) checkCountTime(t time.Time) error {
	switch {
	case t.After(l.now):
		return Invalid("as_of is in the future: it is %s now", l.now.Format(time.RFC3339Nano))
	case l.now.Sub(t) > maxCountAge:
		return Invalid("as_of is more than 7 days ago: count again")
	case l.feed.Trimmed.Seq > 0 && t.Before(l.keptSince()):
		return Invalid("as_of is before the oldest event kept, so what has moved since is unknown: count again")
	}
	return nil
}

// surelyKept is the age below which no event is taken to have been removed under an earlier, shorter retention. Without
// it, an import into a quiet shop could not go on: its own first event would be the oldest, and later than its counts.
const surelyKept = time.Hour

// keptSince returns a time after which retention has removed no event.
func (l *Ledger) keptSince() time.Time {
	oldest := l.pastEvents.get(l.feed.Trimmed.Seq + 1)
	if oldest == nil {
		return l.now.Add(-cmp.Or(l.policy.Retain, surelyKept))
	}
	recent := l.now.Add(-min(cmp.Or(l.policy.Retain, surelyKept), surelyKept))
	if recent.Before(oldest.At) {
		return recent
	}
	return oldest.At
}

func (l *Ledger) setCountedAt(c count, lastEvent uint64) {
	if c.takenAt.IsZero() {
		return
	}
	level := l.levelToChange(c.delta.SKU, c.delta.Where())
	level.CountedAt = c.takenAt
	level.CountedAfter = lastEvent
	level.CountedLive = c.live
	if !c.recalled {
		level.Covered = spansOf(span{0, level.Overdrawn}) // The count allows for all that has left.
	}
	level.Overdrawn += c.overdrawn
	l.putLevel(level)
}
