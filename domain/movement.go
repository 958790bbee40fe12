package domain

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"slices"
	"time"
)

// A level keeps a running total of its movements: shipments, returns,
// adjustments and transfers. Each commit that moves it leaves a checkpoint with
// the total before. What moved since a time is then one lookup: the present
// total, less that of the first checkpoint after the time.
const checkpointKind Kind = "moved"

type checkpoint struct {
	since uint64 // the level's Since, which tells it from an earlier level that was removed
	total int64
}

func checkpointPrefix(sku, location string) string { return sku + "\x00" + location + "\x00" }

func checkpointKey(sku, location string, at time.Time, seq uint64) DocumentKey {
	name := binary.BigEndian.AppendUint64([]byte(checkpointPrefix(sku, location)), uint64(at.UnixMilli()))
	return DocumentKey{Kind: checkpointKind, Name: string(binary.BigEndian.AppendUint64(name, seq))}
}

// firstCheckpoints is how many are read to find the first. They are named by time, and
// the clocks of two instances can put a commit before the one that it followed.
const firstCheckpoints = 16

// firstCheckpointAfter takes the zero time for the first of all.
func firstCheckpointAfter(sku, location string, t time.Time) Range {
	r := prefixRange(checkpointKind, checkpointPrefix(sku, location), firstCheckpoints)
	if !t.IsZero() {
		r.From = checkpointKey(sku, location, t.Add(time.Millisecond), 0).Name
	}
	return r
}

func (c checkpoint) encode(key DocumentKey) Document {
	return Document{DocumentKey: key, Value: binary.AppendVarint(binary.AppendUvarint(nil, c.since), c.total)}
}

func decodeCheckpoint(d Document) (*checkpoint, error) {
	since, sinceBytes := binary.Uvarint(d.Value)
	total, totalBytes := binary.Varint(d.Value[max(0, sinceBytes):])
	if sinceBytes <= 0 || totalBytes <= 0 {
		return nil, fmt.Errorf("the %s document %q is cut short", d.Kind, d.Name)
	}
	return &checkpoint{since: since, total: total}, nil
}

// moved returns the units that a delta adds to its level's running total. A
// shipment counts in full, even if the level's count was too low to show it.
func (d Delta) moved(kind EventType) int64 {
	if kind == StockSet || kind == StockRemoved || kind == LevelRemoved || kind == OrderShipmentVoided {
		return 0
	}
	return d.OnHand - d.Lacking
}

// A checkpointShelf has the first checkpoint of each range that was asked for.
type checkpointShelf struct {
	table[Range, checkpoint]
	sweep   sweep
	fresh   map[string]*checkpoint // those of this commit, by level
	added   []Document
	removed []DocumentKey
}

func (*checkpointShelf) kind() Kind          { return checkpointKind }
func (*checkpointShelf) fill(Document) error { return nil }

func (s *checkpointShelf) write(c *Change) {
	c.Documents = append(c.Documents, s.added...)
	c.RemovedDocuments = append(c.RemovedDocuments, s.removed...)
}

// move adds units to a level's running total, for the event with the given time and number.
func (s *checkpointShelf) move(level *Level, units int64, at time.Time, seq uint64) {
	if units == 0 {
		return
	}
	prefix := checkpointPrefix(level.SKU, level.Location)
	if s.fresh == nil {
		s.fresh = make(map[string]*checkpoint)
	}
	if s.fresh[prefix] == nil {
		first := &checkpoint{since: level.Since, total: level.Moved}
		s.fresh[prefix] = first
		s.added = append(s.added, first.encode(checkpointKey(level.SKU, level.Location, at, seq)))
	}
	level.Moved += units
}

func (s *checkpointShelf) fillRange(listing Listing) error {
	if listing.Range == s.sweep.Range {
		s.sweep.fill(listing.Documents)
		return nil
	}
	if len(listing.Documents) == 0 {
		return nil
	}
	seq := func(d Document) string { return d.Name[max(0, len(d.Name)-8):] }
	first := slices.MinFunc(listing.Documents, func(a, b Document) int { return cmp.Compare(seq(a), seq(b)) })
	found, err := decodeCheckpoint(first)
	s.store(listing.Range, found)
	return err
}

// firstAfter returns nil if nothing has moved at the location after t.
func (s *checkpointShelf) firstAfter(sku, location string, t, now time.Time) *checkpoint {
	var first *checkpoint
	if !s.sweep.isStill(sku, t) {
		first = s.get(firstCheckpointAfter(sku, location, t))
	}
	if first == nil && now.After(t) {
		return s.fresh[checkpointPrefix(sku, location)]
	}
	return first
}

// retire removes the checkpoints of an event that retention removes.
func (s *checkpointShelf) retire(e *Event) {
	for _, delta := range e.Stock {
		if delta.moved(e.Type) != 0 {
			s.removed = append(s.removed, checkpointKey(delta.SKU, delta.Where(), e.At, e.Seq))
		}
	}
}
