package domain

import (
	"cmp"
	"errors"
	"slices"
	"sort"
	"time"
)

// A Level is the stock of one SKU at one location.
type Level struct {
	SKU      string `json:"sku"`
	Location string `json:"location"`
	OnHand   int64  `json:"on_hand"`
	Reserved int64  `json:"reserved"`
	Parts

	// These are for the level what the fields of the same names are for an [Item].
	Since           uint64    `json:"since"`
	TrimmedOnHand   int64     `json:"trimmed_on_hand,omitzero"`
	TrimmedReserved int64     `json:"trimmed_reserved,omitzero"`
	Moved           int64     `json:"moved,omitzero"`
	CountedAt       time.Time `json:"counted_at,omitzero"`
	CountedAfter    uint64    `json:"counted_after,omitzero"`
	CountedLive     bool      `json:"counted_live,omitzero"`
	Overdrawn       int64     `json:"overdrawn,omitzero"`
	Covered         Spans     `json:"covered,omitzero"`
}

// Free returns the units on hand that no order has been given.
func (v Level) Free() int64 { return max(0, v.balance()) }

// balance is negative if units that orders were given are missing.
func (v *Level) balance() int64 { return v.OnHand - (v.Reserved - v.Backordered) }

func (v Level) key() DocumentKey {
	return DocumentKey{Kind: LevelKind, Name: v.SKU + "\x00" + v.Location}
}

func (v Level) check() error {
	if v.Reserved < 0 || v.Since == 0 {
		return errors.New("reserved is negative, or since is not the number of an event")
	}
	return cmp.Or(
		checkStoredName("sku", v.SKU),
		checkStoredName("location", v.Location),
		checkRange("on_hand", v.OnHand, 0, MaxUnits),
	)
}

// levels are those of one item, in byte order of location.
type levels []Level

// find goes by index, since a level is too large to copy for each comparison.
func (all levels) find(location string) (int, bool) {
	return sort.Find(len(all), func(i int) int { return cmp.Compare(location, all[i].Location) })
}

// at returns the zero level where there is none.
func (all levels) at(location string) Level {
	if i, found := all.find(location); found {
		return all[i]
	}
	return Level{}
}

func (all levels) has(location string) bool {
	_, found := all.find(location)
	return found
}

// first returns the location of the first level, or the default one.
func (all levels) first() string {
	if len(all) == 0 {
		return DefaultLocation
	}
	return all[0].Location
}

// spare returns the units that can be given to orders, or less than 0. It counts a location that does
// not sell only for what it lacks, so that units which are missing anywhere are not given again.
func (all levels) spare(locations *directory) (units int64) {
	for i := range all {
		if balance := all[i].balance(); balance < 0 || locations.byID[all[i].Location].Sells {
			units += balance
		}
	}
	return units
}

// unclaimed returns the units that would be spare once the backorders were filled, or less than 0.
func (all levels) unclaimed(locations *directory) int64 {
	units := all.spare(locations)
	for i := range all {
		units -= all[i].Backordered
	}
	return units
}

func (all levels) available(item *Item, locations *directory) int64 {
	if item.Untracked {
		return MaxUnits
	}
	return max(0, all.unclaimed(locations)+item.BackorderLimit)
}

func (all levels) ifHoldsLapsed() levels {
	all = slices.Clone(all)
	for i := range all {
		all[i].Reserved -= all[i].Unpaid
		all[i].Parts = Parts{Backordered: all[i].Backordered - all[i].UnpaidBackordered}
	}
	return all
}

func (all levels) withReleased(sku string, released []Allocation) levels {
	if released == nil {
		return all
	}
	all = slices.Clone(all)
	for _, a := range released {
		if a.SKU != sku {
			continue
		}
		if i, found := all.find(a.Location); found {
			all[i].Reserved -= a.Quantity
			all[i].Backordered -= min(a.Backordered, all[i].Backordered) // An unlisted order's are not counted.
		}
	}
	return all
}
