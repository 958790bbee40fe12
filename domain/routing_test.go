package domain

import (
	"errors"
	"testing"
)

func TestRouting(t *testing.T) {
	for name, tc := range map[string]struct{ stock, earlier, lines, locations, want string }{
		"the first that has it all":       {"A:1 A@north:2 A@south:9", "", "A:2", "", "A@north:2"},
		"all SKUs together":               {"A:9 A@south:1 B@north:9 B@south:1", "", "A:1 B:1", "", "A@south:1 B@south:1"},
		"each SKU in turn":                {"A:1 A@north:1 A@south:1 B@south:1", "", "A:2 B:1", "", "A:1 A@north:1 B@south:1"},
		"held units are not free":         {"A:2 A@north:2", "A:1", "A:2", "", "A@north:2"},
		"a location that does not sell":   {"A:1 A@attic:9", "", "A:2", "", "insufficient_stock"},
		"a pickup there":                  {"A:1 A@attic:9", "", "A:2", "attic", "A@attic:2"},
		"a pickup of more than it has":    {"A:9 A@north:1", "", "A:2", "north", "insufficient_stock"},
		"named ones in their own order":   {"A:9 A@north:2 A@south:2", "", "A:3", "south north", "A@south:2 A@north:1"},
		"named ones, whole if they can":   {"A@north:3 A@south:2", "", "A:3", "south north", "A@north:3"},
		"an unknown location":             {"A:9", "", "A:1", "default west", "unknown_location"},
		"a backorder":                     {"pre@north:0 pre@south:1", "", "pre:3", "", "pre@south:1 pre@north:2+2"},
		"a backorder where it sells":      {"pre@attic:9", "", "pre:3", "", "pre:3+3"},
		"a backorder too many":            {"pre@north:1 pre@south:1", "pre:3", "pre:3", "", "insufficient_stock"},
		"named ones never backorder":      {"pre@north:1", "", "pre:2", "north", "insufficient_stock"},
		"an untracked item plays no part": {"A@south:1", "", "fee:9 A:1", "", "fee:9 A@south:1"},
		"nor in a pickup":                 {"A@south:1", "", "fee:9 A:1", "south", "fee:9 A@south:1"},
		"components":                      {"A:4 A@north:5", "", "set:2 A:1", "", "set:2 A@north:5"},
		"components, summed over lines":   {"A:4", "", "set:2 A:1", "", "insufficient_stock"},
	} {
		s := newChain(t, tc.stock)
		if tc.earlier != "" {
			s.paidOrder(tc.earlier, "")
		}
		if got := holdsOr(s.order(tc.lines, tc.locations)); got != tc.want {
			t.Errorf("%s: got %s, want %s", name, got, tc.want)
		}
	}
}

func TestUnitsOwedAnywhereAreNotTakenAgain(t *testing.T) {
	// Each starts from 3 free units in the north, of which 2 are owed to an order that is held in the attic.
	for name, tc := range map[string]struct {
		take func(s *shop, quantity int64) Code
		most int64
	}{
		"an order":   {func(s *shop, n int64) Code { return codeIn(s.try(orderOf("k", n).Command("t"))) }, 1},
		"a pickup":   {func(s *shop, n int64) Code { return codeIn(s.order(formatUnits("A", DefaultLocation, n), "north")) }, 1},
		"to storage": {func(s *shop, n int64) Code { return s.transfer("attic", n) }, 1},
		"to a shop":  {func(s *shop, n int64) Code { return s.transfer("south", n) }, 3},
	} {
		s := newChain(t, "A@attic:2 A@north:3")
		s.paidOrder("A:2", "attic")
		s.stock("A@attic:0")
		if over, most := tc.take(s, tc.most+1), tc.take(s, tc.most); over != InsufficientStock || most != "" {
			t.Errorf("%s: got %q for %d units, and %q for one more", name, most, tc.most, over)
		}
	}
}

func TestBackordersTakeNothingFromADefaultLocationThatDoesNotSell(t *testing.T) {
	s := newChain(t, "A:100")
	s.must(LocationRequest{ID: DefaultLocation, Sells: new(false)}.Command())
	s.must(StockRequest{SKU: "A", BackorderLimit: new(int64(5))}.Command())
	first, _ := s.order("A:5", "")
	if _, code := s.order("A:1", ""); code != InsufficientStock || first.Order.Allocations()[0].Location == DefaultLocation {
		t.Errorf("the limit's units are held as %v, and one more gives %q", first.Order.Allocations(), code)
	}
}

func TestComponentsThatWereDamagedDecideNothing(t *testing.T) {
	l := NewLedger(1, Policy{}, 0)
	l.Fill(Records{Documents: []Document{{Bundle{SKU: "SET"}.key(), []byte(`{"sku":"SET","components":[{"sku":"A","quantity":0}]}`)}}}, epoch)
	if !errors.Is(l.Err(), ErrDamaged) {
		t.Errorf("got %v", l.Err())
	}
}

func codeIn(_ Result, code Code) Code { return code }

func (s *shop) transfer(to string, quantity int64) Code {
	return codeIn(s.try(TransferRequest{Key: "k", SKU: "A", From: "north", To: to, Quantity: quantity}.Command()))
}
