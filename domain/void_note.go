package domain

import (
	"encoding/binary"
	"fmt"
	"time"
)

// A voided shipment was never a movement, but it stays in its level's running total, since the checkpoints
// after it cannot all be corrected. A note under the shipment's time says so to a count from before that.
const voidNoteKind Kind = "voided"

// maxVoidNotes is the most that one count reads.
const maxVoidNotes = 256

// unmoved returns the units of a shipment that the delta of its void takes out of the movements.
func (d Delta) unmoved(kind EventType) int64 {
	if kind != OrderShipmentVoided {
		return 0
	}
	return d.OnHand + d.Lacking
}

func voidNoteKey(e *Event, d Delta) DocumentKey {
	return DocumentKey{Kind: voidNoteKind, Name: checkpointKey(d.SKU, d.Where(), e.AsOf, e.Seq).Name}
}

func voidNotesAfter(sku, location string, t time.Time) Range {
	r := firstCheckpointAfter(sku, location, t)
	r.Kind = voidNoteKind
	r.Limit = maxVoidNotes + 1
	return r
}

type voidNotes struct {
	units   int64
	tooMany bool
}

// A voidNoteShelf has the sum of each range that was asked for.
type voidNoteShelf struct {
	table[Range, voidNotes]
	added   []Document
	removed []DocumentKey
}

func (*voidNoteShelf) kind() Kind          { return voidNoteKind }
func (*voidNoteShelf) fill(Document) error { return nil }

func (s *voidNoteShelf) write(c *Change) {
	c.Documents = append(c.Documents, s.added...)
	c.RemovedDocuments = append(c.RemovedDocuments, s.removed...)
}

func (s *voidNoteShelf) fillRange(listing Listing) error {
	sum := voidNotes{tooMany: len(listing.Documents) > maxVoidNotes}
	for _, d := range listing.Documents {
		units, read := binary.Varint(d.Value)
		if read <= 0 {
			return fmt.Errorf("the %s document %q is cut short", d.Kind, d.Name)
		}
		sum.units += units
	}
	s.store(listing.Range, &sum)
	return nil
}

// note does nothing unless the event is a void.
func (s *voidNoteShelf) note(e *Event, d Delta) {
	if units := d.unmoved(e.Type); units != 0 {
		s.added = append(s.added, Document{DocumentKey: voidNoteKey(e, d), Value: binary.AppendVarint(nil, units)})
	}
}

// retire removes the notes of an event that retention removes.
func (s *voidNoteShelf) retire(e *Event) {
	for _, delta := range e.Stock {
		if delta.unmoved(e.Type) != 0 {
			s.removed = append(s.removed, voidNoteKey(e, delta))
		}
	}
}

// after returns the units of the voided shipments that were made at the level after t.
func (s *voidNoteShelf) after(sku, location string, t time.Time) (int64, error) {
	r := voidNotesAfter(sku, location, t)
	sum := valueOr(s.get(r), voidNotes{})
	if sum.tooMany {
		return 0, Invalid("more than %d shipments since as_of have been voided: count again", maxVoidNotes)
	}
	for _, d := range s.added {
		if r.From <= d.Name && d.Name < r.To {
			units, _ := binary.Varint(d.Value)
			sum.units += units
		}
	}
	return sum.units, nil
}
