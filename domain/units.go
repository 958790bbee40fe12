package domain

import (
	"cmp"
	"fmt"
	"slices"
)

// Units are a quantity of one SKU.
type Units struct {
	SKU      string `json:"sku"`
	Quantity int64  `json:"quantity"`
}

// LocatedUnits are a quantity of one SKU that left a location, or came back to it.
type LocatedUnits struct {
	SKU      string
	Quantity int64
	Location string
}

// sumByKey adds up the entries that have the same key, in order of first mention. It reuses the list.
func sumByKey[T any, K comparable](list []T, key func(T) K, add func(sum *T, entry T)) []T {
	if len(list) < 2 {
		return list
	}
	sums := list[:0]
	position := make(map[K]int, len(list))
	for _, entry := range list {
		if i, seen := position[key(entry)]; seen {
			add(&sums[i], entry)
			continue
		}
		position[key(entry)] = len(sums)
		sums = append(sums, entry)
	}
	return sums
}

// without removes the unwanted entries from a list that it reuses, and returns nil if none is left.
func without[T any](list []T, unwanted func(T) bool) []T {
	list = slices.DeleteFunc(list, unwanted)
	if len(list) == 0 {
		return nil
	}
	return list
}

// sumUnits returns one entry for each SKU. It reuses the list.
func sumUnits(list []Units) []Units {
	sku := func(u Units) string { return u.SKU }
	return sumByKey(list, sku, func(sum *Units, u Units) { sum.Quantity += u.Quantity })
}

func unitsOfLines(lines []Line) []Units {
	list := make([]Units, len(lines))
	for i, line := range lines {
		list[i] = Units{SKU: line.SKU, Quantity: line.Quantity}
	}
	return sumUnits(list)
}

func unitsOfLocated(lines []LocatedUnits) []Units {
	list := make([]Units, len(lines))
	for i, line := range lines {
		list[i] = Units{SKU: line.SKU, Quantity: line.Quantity}
	}
	return sumUnits(list)
}

func quantities(list []Units) map[string]int64 {
	bySKU := make(map[string]int64, len(list))
	for _, u := range list {
		bySKU[u.SKU] += u.Quantity
	}
	return bySKU
}

// surplus returns the units by which a exceeds b. Each SKU is in a once.
func surplus(a, b []Units) []Units {
	taken := quantities(b)
	var left []Units
	for _, u := range a {
		if u.Quantity > taken[u.SKU] {
			left = append(left, Units{SKU: u.SKU, Quantity: u.Quantity - taken[u.SKU]})
		}
	}
	return left
}

func sameUnits(a, b []Units) bool { return surplus(a, b) == nil && surplus(b, a) == nil }

// cleanUnits checks a request's list. A quantity may be that of all of an order's lines together.
func cleanUnits(field string, sent []Units, most int64) ([]Units, error) {
	list := make([]Units, len(sent))
	for i, u := range sent {
		sku, err := CleanName("sku", u.SKU)
		if err := cmp.Or(err, checkRange("quantity", u.Quantity, 1, most)); err != nil {
			return nil, inEntry(fmt.Sprintf("%s[%d]", field, i), err)
		}
		list[i] = Units{SKU: sku, Quantity: u.Quantity}
	}
	return list, nil
}

func (d digest) units(list []Units) digest {
	d = d.number(int64(len(list)))
	for _, u := range list {
		d = d.text(u.SKU).number(u.Quantity)
	}
	return d
}

func sortedUnits(list []Units) []Units {
	return slices.SortedFunc(slices.Values(list), func(a, b Units) int { return cmp.Compare(a.SKU, b.SKU) })
}

// excessesOver returns the SKUs of which more is asked than remains, or nil. Each SKU is in asked once.
func excessesOver(remaining, asked []Units) (excesses []Excess) {
	left := quantities(remaining)
	for _, u := range asked {
		if u.Quantity > left[u.SKU] {
			excesses = append(excesses, Excess{SKU: u.SKU, Requested: u.Quantity, Remaining: left[u.SKU]})
		}
	}
	return excesses
}
