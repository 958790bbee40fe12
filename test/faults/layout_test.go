package faults_test

import (
	"net/http"
	"slices"
)

// The storeroom has the first priority and does not sell. The priorities are not in byte order.
var (
	priorities       = map[location]int{storeroom: -2, west: -1, home: 0}
	sellingLocations = []location{west, home}
)

func (l location) sells() bool { return slices.Contains(sellingLocations, l) }

// A shelf's last SKU, if it stocks it, is a bundle. That has stock of its own, and a component.
const (
	bundle         = 2
	component      = 0
	unitsPerBundle = 2
)

// preorder is the SKU of a spread shelf that allows backorders.
const preorder = 1

// withComponents returns all that the units draw on.
func (u units) withComponents() units {
	u[component] += u[bundle] * unitsPerBundle
	return u
}

// A layout is the stock that a shelf starts with.
type layout struct {
	onHand          [skusPerShelf][locationCount]int64
	backorderLimits units
}

var (
	plainLayout = layout{onHand: [skusPerShelf][locationCount]int64{{home: 8}, {home: 8}}}

	spreadLayout = layout{
		onHand: [skusPerShelf][locationCount]int64{
			{west: 3, home: 6, storeroom: 4},
			{west: 1, home: 2, storeroom: 3},
			bundle: {home: 3},
		},
		backorderLimits: units{preorder: 4},
	}
)

func (l layout) spread() bool { return l != plainLayout }

func (l layout) skus() int {
	if l.spread() {
		return skusPerShelf
	}
	return skusPerShelf - 1
}

func (l location) setting() message {
	body := object{"priority": priorities[l], "sells": l.sells()}
	return message{method: http.MethodPut, path: "/v1/locations/" + l.String(), body: body}
}

// stockEntries are the entries of a batch that stock the shelf.
func (s *shelf) stockEntries() (entries []object) {
	for sku, onHand := range s.layout.onHand {
		for at := home; at < locationCount; at++ {
			if onHand[at] == 0 {
				continue
			}
			entry := object{"sku": s.sku(sku), "on_hand": onHand[at]}
			if s.layout.spread() {
				entry["location"], entry["backorder_limit"] = at, s.layout.backorderLimits[sku]
			}
			if sku == bundle {
				entry["components"] = []line{{SKU: s.sku(component), Quantity: unitsPerBundle}}
			}
			entries = append(entries, entry)
		}
	}
	return entries
}
