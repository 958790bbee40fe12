package domain

import (
	"cmp"
	"encoding/base64"
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
)

// Sections count a line's orders in stretches, in order of place, so that [Ahead] need not count them one by one.
type Sections []Section

// A Section reaches from its start to that of the next. None is empty.
type Section struct {
	Cohort uint64
	Band   uint8 // the first byte of a rank
	Orders int64
}

const (
	// sectionOrders is how many orders fill a section at the end of a line.
	sectionOrders = 64

	// maxSections is twice the bands of one draw, so that there are always others to merge.
	maxSections = 512
)

func sectionAt(c *Claim) Section { return Section{Cohort: c.cohort(), Band: uint8(c.Rank >> 56)} }

func compareSections(a, b Section) int {
	return cmp.Or(cmp.Compare(a.Cohort, b.Cohort), cmp.Compare(a.Band, b.Band))
}

// placeName sorts at or before the names of the section's claims, and after those of earlier ones.
func (s Section) placeName() string {
	if s.Band == 0 {
		return fmt.Sprintf("%014x", s.Cohort)
	}
	return fmt.Sprintf("%014x%02x", s.Cohort, s.Band)
}

// Of returns the index of the section that a claim is in, or -1.
func (all Sections) Of(c *Claim) int {
	i, found := slices.BinarySearchFunc(all, sectionAt(c), compareSections)
	if found {
		return i
	}
	return i - 1
}

func (all Sections) orders() (sum int64) {
	for _, s := range all {
		sum += s.Orders
	}
	return sum
}

// add takes a claim at the end of the line, or anywhere in its open draw, each of whose bands is a section.
func (all *Sections) add(c *Claim) {
	i, own := all.Of(c), sectionAt(c)
	switch {
	case i < 0, c.Draw != 0 && compareSections((*all)[i], own) != 0, c.Draw == 0 && (*all)[i].Orders >= sectionOrders:
		own.Orders = 1
		*all = slices.Insert(*all, i+1, own)
	default:
		(*all)[i].Orders++
	}
	if len(*all) > maxSections {
		all.mergeSmallest(c.cohort())
	}
}

// mergeSmallest joins the two neighbours before the cohort that have the fewest orders.
func (all *Sections) mergeSmallest(before uint64) {
	s := *all
	smallest := 0
	for i := 1; i+1 < len(s) && s[i+1].Cohort < before; i++ {
		if s[i].Orders+s[i+1].Orders < s[smallest].Orders+s[smallest+1].Orders {
			smallest = i
		}
	}
	s[smallest].Orders += s[smallest+1].Orders
	*all = slices.Delete(s, smallest+1, smallest+2)
}

func (all *Sections) remove(c *Claim) {
	i := all.Of(c)
	if i < 0 {
		return
	}
	(*all)[i].Orders--
	if (*all)[i].Orders == 0 {
		*all = slices.Delete(*all, i, i+1)
	}
}

// MarshalText packs the sections, since every commit to a line reads and writes them all.
func (all Sections) MarshalText() ([]byte, error) {
	var packed []byte
	var cohort uint64
	for _, s := range all {
		packed = binary.AppendUvarint(packed, s.Cohort-cohort)
		packed = binary.AppendUvarint(packed, uint64(s.Orders)<<8|uint64(s.Band))
		cohort = s.Cohort
	}
	return base64.RawURLEncoding.AppendEncode(nil, packed), nil
}

func (all *Sections) UnmarshalText(text []byte) error {
	packed, err := base64.RawURLEncoding.AppendDecode(nil, text)
	var cohort uint64
	for *all = nil; err == nil && len(packed) > 0; {
		distance, first := binary.Uvarint(packed)
		rest, second := binary.Uvarint(packed[max(0, first):])
		if first <= 0 || second <= 0 {
			return errors.New("its sections are cut short")
		}
		cohort += distance
		*all = append(*all, Section{Cohort: cohort, Band: uint8(rest), Orders: int64(rest >> 8)})
		packed = packed[first+second:]
	}
	return err
}
