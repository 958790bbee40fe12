package model

import (
	"cmp"

	"github.com/go-json-experiment/json"
)

// A Move is one command of a script. Each kind uses only some of the fields, and a nil one is left out.
type Move struct {
	Kind, Key string

	SKU, Location, To       string
	OnHand, Expected, Limit *int64
	AsOf, Starts, Ends      *int64
	Backorders              *int64
	WaitingLimit, LowAt     *int64
	Tracked                 *bool
	Components              []Line
	Units                   int64 // of an adjustment or a transfer

	Priority *int64
	Sells    *bool

	Customer, Ref string
	Lines         []Line
	Locations     []string
	Seconds       int64
	Charge        *int64  // the amount of the only one; 0 for none
	Note          *string // the only metadata; "" for none
	Wait          int64
	Rank          uint64 // what chance gives its customer, should the order be their first in a draw

	Order      int // counted from the oldest, which is 1
	Version    int64
	Total      *int64
	PaymentRef string
	Tracking   string
	Insist     bool // reacquire, allow_paid or restock
}

func (c Move) String() string {
	text, _ := json.Marshal(c, json.OmitZeroStructFields(true)) // A move holds nothing that JSON cannot.
	return string(text)
}

// payload is what a repeat of the move must not change.
func (c Move) payload() string {
	c.Key = ""
	switch c.Kind {
	case "place":
		c.Seconds, c.Note, c.Wait, c.Rank = 0, nil, 0, 0
		if givenOr(c.Charge, 0) == 0 {
			c.Charge = nil
		}
	case "shipment", "return":
		c.Lines = linesOf(amountsOf(c.Lines))
	}
	c.Lines = sorted(c.Lines, compareModelLines)
	return c.String()
}

func linesOf(units amounts) []Line {
	return each(namesIn(units), func(sku string) Line { return Line{SKU: sku, Quantity: units[sku]} })
}

func compareModelLines(a, b Line) int {
	return cmp.Or(cmp.Compare(a.SKU, b.SKU), cmp.Compare(a.Quantity, b.Quantity), cmp.Compare(a.Price, b.Price))
}
