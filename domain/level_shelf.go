package domain

import (
	"slices"
	"strings"
	"time"
)

// A levelShelf has the levels of each item that is Located, by SKU. They are read together.
type levelShelf struct{ table[string, levels] }

func (*levelShelf) kind() Kind             { return LevelKind }
func (*levelShelf) check(d Document) error { return checkDocument[Level](d) }
func (*levelShelf) fill(Document) error    { return nil }

func (s *levelShelf) need(item *Item, missing *Keys) {
	if item.Located && s.ask(item.SKU) {
		missing.Ranges = append(missing.Ranges, prefixRange(LevelKind, item.SKU+"\x00", MaxLocations))
	}
}

func (s *levelShelf) fillRange(listing Listing) error {
	all := make(levels, len(listing.Documents))
	for i, document := range listing.Documents {
		level, err := decodeDocument[Level](document)
		if err != nil {
			return err
		}
		all[i] = *level
	}
	s.store(strings.TrimSuffix(listing.Range.From, "\x00"), &all)
	return nil
}

// write stores only the levels that changed, so that a commit's size does not depend on how many an item has.
func (s *levelShelf) write(c *Change) {
	for _, sku := range s.written {
		row := s.rows[sku]
		before, after := valueOr(row.stored, nil), valueOr(row.current, nil)
		for i := range after {
			if after[i] != before.at(after[i].Location) {
				c.Documents = append(c.Documents, encodeDocument(after[i].key(), &after[i]))
			}
		}
		for i := range before {
			if !after.has(before[i].Location) {
				c.RemovedDocuments = append(c.RemovedDocuments, before[i].key())
			}
		}
	}
}

// of returns a list that must not be modified.
func (s *levelShelf) of(item *Item) levels {
	if !item.Located {
		return levels{item.onlyLevel()}
	}
	return valueOr(s.get(item.SKU), nil)
}

// levelToChange returns one level of an item for [Ledger.putLevel], or a new one if the item has none there.
func (l *Ledger) levelToChange(sku, location string) Level {
	all := l.levels.of(l.items.get(sku))
	if i, found := all.find(location); found {
		return all[i]
	}
	return Level{SKU: sku, Location: location, Since: l.nextEvent()}
}

// putLevel stores one level of an item, and keeps the item's sums.
func (l *Ledger) putLevel(level Level) {
	item := *l.items.get(level.SKU)
	if !item.Located && level.Location == DefaultLocation {
		item.setOnlyLevel(level)
		l.items.put(item.SKU, &item)
		return
	}
	all := slices.Clone(l.levels.of(&item))
	i, found := all.find(level.Location)
	if !found {
		all = slices.Insert(all, i, Level{})
		l.directory.addToLevels(level.Location, 1)
	}
	item.OnHand += level.OnHand - all[i].OnHand
	item.Reserved += level.Reserved - all[i].Reserved
	item.Parts = item.plus(level.plus(all[i].negated()))
	all[i] = level
	l.putLevels(&item, all)
}

// dropLevel removes a level that is empty.
func (l *Ledger) dropLevel(sku, location string) {
	item := *l.items.get(sku)
	rest := slices.DeleteFunc(slices.Clone(l.levels.of(&item)), func(v Level) bool { return v.Location == location })
	l.directory.addToLevels(location, -1)
	l.putLevels(&item, rest)
}

func (l *Ledger) putLevels(item *Item, all levels) {
	item.Located = true
	item.Moved = 0
	item.CountedAt = time.Time{}
	item.CountedAfter = 0
	item.CountedLive = false
	item.Overdrawn = 0
	item.Covered = ""
	l.items.put(item.SKU, item)
	l.levels.put(item.SKU, &all)
}
