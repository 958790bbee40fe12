package domain

import (
	"slices"
	"time"
)

// Recall returns the command that makes what a count with AsOf needs to know of an event that
// was stored without it: in format 1, or by a restore. Events are recalled from the newest
// down, and their ledger takes no other kind of command.
func Recall(e Event) Command { return &recallCommand{event: e} }

type recallCommand struct{ event Event }

// deltas returns the movements and the counts, unless no count can reach back to them.
func (r *recallCommand) deltas(l *Ledger) []Delta {
	if l.now.Sub(r.event.At) > maxCountAge {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(r.event.Stock), func(d Delta) bool { return d.OnHand == 0 && d.Lacking == 0 })
}

func (r *recallCommand) need(l *Ledger, missing *Keys) {
	for _, delta := range r.deltas(l) {
		l.needItem(delta.SKU, missing)
		if delta.moved(r.event.Type) != 0 {
			l.checkpoints.want(firstCheckpointAfter(delta.SKU, delta.Where(), time.Time{}), &missing.Ranges)
		}
	}
}

func (r *recallCommand) size(*Ledger) int { return eventSize(&r.event) }

func (r *recallCommand) apply(l *Ledger) (Result, error) {
	e := &r.event
	for _, delta := range r.deltas(l) {
		var level Level // It stays zero if the event was about a level that has been removed.
		if item := l.items.get(delta.SKU); item != nil {
			level = l.levels.of(item).at(delta.Where())
		}
		if level.Since > e.Seq {
			level = Level{}
		}
		switch {
		case delta.moved(e.Type) != 0:
			r.recallMovement(l, delta, level)
		case e.Type == OrderShipmentVoided:
			l.voidNotes.note(e, delta)
		case e.Type == StockSet && level.Since != 0 && level.CountedAt.IsZero():
			l.setCountedAt(count{delta: delta, takenAt: e.At, recalled: true}, e.Seq)
		}
	}
	return Result{}, nil
}

// recallMovement puts a checkpoint before the level's first.
func (r *recallCommand) recallMovement(l *Ledger, delta Delta, level Level) {
	first := firstCheckpointAfter(delta.SKU, delta.Where(), time.Time{})
	totalAfter := level.Moved
	if next := l.checkpoints.get(first); next != nil {
		totalAfter = next.total
	}
	recalled := &checkpoint{since: level.Since, total: totalAfter - delta.moved(r.event.Type)}
	l.checkpoints.put(first, recalled)
	key := checkpointKey(delta.SKU, delta.Where(), r.event.At, r.event.Seq)
	l.checkpoints.added = append(l.checkpoints.added, recalled.encode(key))
}
