package domain

import "testing"

func TestDispatch(t *testing.T) {
	// The order is placed, some levels are recounted, and then it ships in part.
	for name, tc := range map[string]struct{ stock, placed, recount, lines, from, holds, onHand string }{
		"in the order of allocations":  {"A@north:2 A@south:2", "A:4", "", "A:3", "", "A@south:1", "A@north:0 A@south:1"},
		"from a named location":        {"A@north:2 A@south:2", "A:4", "", "A:1", "south", "A@north:2 A@south:1", "A@north:2 A@south:1"},
		"its holds first, then others": {"A@north:2 A@south:1", "A:3", "A@south:5", "A:2", "south", "A@north:1", "A@north:2 A@south:3"},
		"a named one stops at 0":       {"A@north:3 A@attic:1", "A:3", "", "A:2", "attic", "A@north:1", "A@attic:0 A@north:3"},
		"even for backorders":          {"pre@north:0", "pre:2", "", "pre:1", "north", "pre@north:1+1", "pre@north:0"},
		"what a level lacks":           {"A@north:3", "A:3", "A@north:1 A:1 A@south:9", "A:3", "", "", "A:0 A@north:0 A@south:8"},
		"not from where nothing sells": {"A@north:3 A@attic:9", "A:3", "A@north:1", "A:3", "", "", "A@attic:9 A@north:0"},
		"not from what is still held":  {"A@north:2 A@south:2", "A:4", "A@north:0", "A:1", "", "A@north:1 A@south:2", "A@north:0 A@south:2"},
		"backorders that are not in":   {"pre@north:1", "pre:3", "", "pre:2", "", "insufficient_stock", "pre@north:1"},
		"backorders in elsewhere":      {"pre@north:1", "pre:3", "pre@south:2", "pre:3", "", "", "pre@north:0 pre@south:0"},
		"components":                   {"A:5", "set:2", "", "set:1", "", "set:1 A:2", "A:3 set:0"},
		"an untracked item":            {"fee:5", "fee:2", "", "fee:1", "north", "fee:1", "fee:5"},
		"more than remain":             {"A:5", "A:2", "", "A:1 A:2", "", "quantity_exceeded", "A:5"},
		"a component by itself":        {"A:5", "set:1", "", "A:1", "", "quantity_exceeded", "A:5"},
	} {
		s := newChain(t, tc.stock)
		o := s.paidOrder(tc.placed, "")
		s.stock(tc.recount)
		holds := holdsOr(s.try(ShipmentRequest{OrderID: o.ID, Ref: "r", Lines: unitsIn(tc.lines), Location: tc.from}.Command()))
		if onHand := s.onHand(tc.onHand); holds != tc.holds || onHand != tc.onHand {
			t.Errorf("%s: got %q and %q on hand, want %q and %q", name, holds, onHand, tc.holds, tc.onHand)
		}
	}
}

func TestWhereAReturnGoes(t *testing.T) {
	// A set has shipped from the north, and then another from the south.
	for name, tc := range map[string]struct {
		request ReturnRequest
		code    Code
		onHand  string
	}{
		"where it last shipped from": {ReturnRequest{Lines: unitsIn("set:2"), Restock: true}, "", "A@north:0 A@south:4"},
		"a named location":           {ReturnRequest{Lines: unitsIn("set:1"), Restock: true, Location: "attic"}, "", "A@attic:2 A@north:0 A@south:0"},
		"nowhere":                    {ReturnRequest{Lines: unitsIn("set:1"), Location: "attic"}, "", "A@north:0 A@south:0"},
		"more than have shipped":     {ReturnRequest{Lines: unitsIn("set:3"), Restock: true}, QuantityExceeded, "A@north:0 A@south:0"},
	} {
		s := newChain(t, "A@north:2 A@south:2")
		id := s.paidOrder("set:2", "").ID
		s.must(ShipmentRequest{OrderID: id, Ref: "r", Lines: unitsIn("set:1")}.Command())
		s.must(StepRequest{OrderID: id, Step: Ship}.Command())
		tc.request.OrderID, tc.request.Ref = id, "r"
		if _, code := s.try(tc.request.Command()); code != tc.code || s.onHand(tc.onHand) != tc.onHand {
			t.Errorf("%s: got %q and %q on hand, want %q and %q", name, code, s.onHand(tc.onHand), tc.code, tc.onHand)
		}
	}
}

func TestWhatFormat1ShippedComesBackToTheDefaultLocation(t *testing.T) {
	s := newShop(t, 5)
	id := s.orderIn(Shipped).ID
	s.orders.get(id).Shipments = nil // Format 1 kept none.
	s.must(LocationRequest{ID: "north", Priority: new(int64(-1))}.Command())
	s.stock("A@north:1")
	s.must(ReturnRequest{OrderID: id, Ref: "r", Lines: unitsIn("A:2"), Restock: true}.Command())
	if got := s.onHand("A:0"); got != "A:5 A@north:1" {
		t.Errorf("got %s on hand", got)
	}
}
