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
