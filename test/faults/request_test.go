package faults_test

import (
	"fmt"
	"net/http"
	"slices"
)

// This file has what a history records of a call: the request and its answer, in the terms of one shelf.

const (
	skusPerShelf    = 3
	slotsPerShelf   = 16 // for orders, and as many for adjustments and transfers
	noticesPerOrder = 4  // for shipments, and as many for returns
)

// units are a quantity of each of a shelf's SKUs.
type units [skusPerShelf]int64

func (u units) plus(more units) units {
	for sku := range u {
		u[sku] += more[sku]
	}
	return u
}

// beyond returns the units by which u exceeds other.
func (u units) beyond(other units) units {
	for sku := range u {
		u[sku] = max(0, u[sku]-other[sku])
	}
	return u
}

func (u units) none() bool { return u == units{} }

// unitPrices give every cart a total of its own.
var unitPrices = units{1, 100, 10_000}

func (u units) total() (sum int64) {
	for sku, quantity := range u {
		sum += quantity * unitPrices[sku]
	}
	return sum
}

type location int

const (
	unnamed location = iota
	home
	west
	storeroom
	locationCount
)

var locationNames = [locationCount]string{home: "default", west: "west", storeroom: "storeroom"}

func (l location) String() string               { return locationNames[l] }
func (l location) MarshalText() ([]byte, error) { return []byte(l.String()), nil }

func (l *location) UnmarshalText(name []byte) error {
	i := slices.Index(locationNames[:], string(name))
	if i < 0 {
		return fmt.Errorf("no test has set up the location %q", name)
	}
	*l = location(i)
	return nil
}

// namedLocations are those that an order names, if any. Unused places come last.
type namedLocations [2]location

func (n namedLocations) list() []location {
	return slices.DeleteFunc(n[:], func(l location) bool { return l == unnamed })
}

type verb string

const (
	place       verb = "place"
	amend       verb = "amend"
	holdCart    verb = "hold cart"
	void        verb = "void"
	pay         verb = "pay"
	cancel      verb = "cancel"
	ship        verb = "ship"
	addShipment verb = "add shipment"
	addReturn   verb = "add return"
	adjust      verb = "adjust"
	transfer    verb = "transfer"
	readOrder   verb = "read order"
	readStock   verb = "read stock"
	expire      verb = "expire" // orderd's own doing, known from its event
	fill        verb = "fill"   // likewise
)

func (v verb) writes() bool { return v != readOrder && v != readStock }

// isNotice reports whether the verb tells of a parcel, as a warehouse does.
func (v verb) isNotice() bool { return v == addShipment || v == addReturn }

// A request that equals an earlier one is its repeat.
type request struct {
	Verb verb
	Slot int // which order, or which adjustment or transfer

	Units     units          `json:",omitzero"` // place, amend, hold cart, add shipment, add return
	Locations namedLocations `json:",omitzero"` // place, amend, hold cart
	Short     bool           `json:",omitzero"` // place: the hold lapses during the run
	Version   int            `json:",omitzero"` // amend, void: the one expected
	Payment   int            `json:",omitzero"` // pay
	Total     int64          `json:",omitzero"` // pay: the one expected, if any
	Reacquire bool           `json:",omitzero"` // pay
	Ref       int            `json:",omitzero"` // add shipment, void, add return
	Restock   bool           `json:",omitzero"` // add return

	SKU   int      `json:",omitzero"` // adjust, transfer, read stock
	Delta int64    `json:",omitzero"` // adjust, transfer: what the level gains
	At    location `json:",omitzero"` // adjust, transfer, add shipment, add return
	From  location `json:",omitzero"` // transfer

	extends bool // hold cart: see [request.seenWith]
}

type answer struct {
	Status   int        // 0 if none came
	Code     string     `json:",omitzero"`
	Replayed bool       `json:",omitzero"`
	Order    orderState `json:",omitzero"`
	Contents contents   `json:",omitzero"` // zero if the answer does not show them
	Item     itemState  `json:",omitzero"`
}

// unknown reports whether the request may or may not have been carried out.
func (a answer) unknown() bool { return a.Status == 0 || a.Code == "unavailable" }

// decided reports whether the answer says anything about the shelf.
func (a answer) decided() bool { return !a.unknown() && a.Code != "overloaded" }

func (a answer) succeeded() bool { return a.Status == http.StatusOK || a.Status == http.StatusCreated }

type orderState struct {
	Status  string `json:"status"` // empty if there is no such order
	Version int    `json:"version"`
}

// contents are what an order shows of its units.
type contents struct {
	Ordered, Shipped, Returned units
	Held                       [skusPerShelf]holds
	Locations                  namedLocations
}

// holds are an order's allocations of one SKU, oldest first. Unused places come last.
type holds [locationCount - 1]hold

type hold struct {
	At          location `json:"location,omitzero"`
	Quantity    int64    `json:"quantity,omitzero"`
	Backordered int64    `json:"backordered,omitzero"`
}

type itemState struct {
	Levels    levels
	Available int64
}

type levels [locationCount]counts

type counts struct {
	OnHand   int64 `json:"on_hand"`
	Reserved int64 `json:"reserved"`
}

func (c counts) plus(more counts) counts {
	return counts{c.OnHand + more.OnHand, c.Reserved + more.Reserved}
}
