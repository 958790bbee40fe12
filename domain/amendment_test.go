package domain

import (
	"strings"
	"testing"
	"time"
)

func TestAmending(t *testing.T) {
	const stock = "A@north:2 A@south:2 A@attic:3 B@south:1 pre@north:0 pre@south:1"
	// Empty locations are left out, and "none" clears them.
	for name, tc := range map[string]struct{ placed, pickup, shipped, lines, locations, want string }{
		"more, beside what it holds":     {"A:1", "", "", "A:3", "", "A@north:1 A@south:2"},
		"more than there is":             {"A:1", "", "", "A:5", "", "insufficient_stock"},
		"fewer, from the last":           {"A:3", "", "", "A:1", "", "A@north:1"},
		"fewer, backorders first":        {"pre:3", "", "", "pre:2", "", "pre@south:1 pre@north:1+1"},
		"another SKU":                    {"A:1", "", "", "B:1", "", "B@south:1"},
		"an unknown SKU":                 {"A:1", "", "", "A:1 C:1", "", "unknown_sku"},
		"components count net":           {"A:4", "", "", "set:2", "", "A@north:2 A@south:2 set:2"},
		"down to what has shipped":       {"A:3 B:1", "", "A:2", "A:2", "", ""},
		"fewer than have shipped":        {"A:3", "", "A:2", "A:1 B:1", "", "invalid_transition"},
		"a move":                         {"A:3", "", "", "", "attic", "A@attic:3"},
		"a move keeps its own units":     {"A:4", "", "", "", "south north", "A@south:2 A@north:2"},
		"a move of what is left":         {"A:4", "", "A:1", "", "attic", "A@attic:3"},
		"a move with too few units":      {"A:3", "", "", "", "south", "insufficient_stock"},
		"a move and other lines":         {"A:3", "", "", "A:2", "south", "A@south:2"},
		"later edits obey the locations": {"A:2", "south", "", "A:3", "", "insufficient_stock"},
		"unless they are cleared":        {"A:2", "south", "", "A:3", "none", "A@south:2 A@north:1"},
	} {
		s := newChain(t, stock)
		o := s.paidOrder(tc.placed, tc.pickup)
		if tc.shipped != "" {
			o = s.must(ShipmentRequest{OrderID: o.ID, Ref: "r", Lines: unitsIn(tc.shipped)}.Command()).Order
		}
		r := AmendmentRequest{OrderID: o.ID, ExpectedVersion: o.Version, Lines: linesIn(tc.lines)}
		if tc.locations != "" {
			r.Locations = strings.Fields(strings.TrimPrefix(tc.locations, "none"))
		}
		result, code := s.try(r.Command())
		if got := holdsOr(result, code); got != tc.want {
			t.Errorf("%s: got %q, want %q", name, got, tc.want)
		}
		if after := s.orders.get(o.ID); (after.Status == Shipped) != (tc.want == "") || (after.Version == o.Version) != (code != "") {
			t.Errorf("%s: the order went from version %d to %d, and is %s", name, o.Version, after.Version, after.Status)
		}
	}
}

func TestWhenAnOrderCanBeAmended(t *testing.T) {
	// The columns are the statuses, from created on.
	for name, tc := range map[string]struct {
		lines string
		ahead int64
		want  string
	}{
		"a change":              {"A:3", 0, "ok            ok            ok            invalid_transition invalid_transition order_cancelled order_expired"},
		"at another version":    {"A:3", 1, "order_changed order_changed order_changed order_changed      order_changed      order_cancelled order_expired"},
		"no change, at another": {"A:2", 1, "ok            ok            ok            ok                 ok                 order_cancelled order_expired"},
	} {
		for column, want := range strings.Fields(tc.want) {
			s := newChain(t, "A:5")
			o := s.orderIn(Statuses()[column+1])
			_, code := s.try(AmendmentRequest{OrderID: o.ID, ExpectedVersion: o.Version + tc.ahead, Lines: linesIn(tc.lines)}.Command())
			if code != Code(strings.TrimPrefix(want, "ok")) {
				t.Errorf("%s, when %s: got %q, want %s", name, o.Status, code, want)
			}
		}
	}
}

func TestOnlyAddedUnitsNeedToBeOnSale(t *testing.T) {
	for lines, want := range map[string]Code{"A:1": "", "set:1": "", "A:2 B:1": "", "A:3": NotOnSale, "set:2": NotOnSale, "A:3 C:1": UnknownSKU} {
		s := newChain(t, "A:9 B:9")
		o := s.paidOrder("A:2", "")
		s.must(StockRequest{SKU: "A", LimitPerCustomer: new(int64(1)), SaleEndsAt: new(epoch.Add(time.Second))}.Command())
		s.now = epoch.Add(time.Second)
		if _, code := s.try(AmendmentRequest{OrderID: o.ID, ExpectedVersion: o.Version, Lines: linesIn(lines)}.Command()); code != want {
			t.Errorf("amending to %s: got %q, want %q", lines, code, want)
		}
	}
}
