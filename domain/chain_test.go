package domain

import (
	"fmt"
	"strconv"
	"strings"
	"testing"
)

// The tables write units as "A@north:3", or as "A:3" where the location does not matter or is the default one.
// "A@north:3+1" holds 3 units, of which 1 was backordered.

func parseUnits(text string) (list []LocatedUnits) {
	for field := range strings.FieldsSeq(text) {
		place, number, _ := strings.Cut(field, ":")
		sku, location, _ := strings.Cut(place, "@")
		quantity, err := strconv.ParseInt(number, 10, 64)
		if err != nil {
			panic(err)
		}
		list = append(list, LocatedUnits{SKU: sku, Quantity: quantity, Location: location})
	}
	return list
}

func unitsIn(text string) []Units { return unitsOfLocated(parseUnits(text)) }

func linesIn(text string) (lines []Line) {
	for _, u := range parseUnits(text) {
		lines = append(lines, Line{SKU: u.SKU, Quantity: u.Quantity})
	}
	return lines
}

func formatUnits(sku, location string, quantity int64) string {
	return fmt.Sprintf("%s:%d", strings.TrimSuffix(sku+"@"+location, "@"+DefaultLocation), quantity)
}

// newChain returns a shop with four locations. Orders go to default, north and south in turn, and attic does not sell.
// It stocks "pre" with 3 backorders, "fee" untracked, and "set" as 2 of A.
func newChain(t *testing.T, stock string) *shop {
	s := &shop{NewLedger(1, Policy{}, 0), t}
	s.Fill(Records{}, epoch)
	s.must(LocationRequest{ID: "attic", Sells: new(false)}.Command())
	s.must(LocationRequest{ID: "south", Priority: new(int64(2))}.Command())
	s.must(LocationRequest{ID: "north", Priority: new(int64(1))}.Command())
	s.stock(stock)
	s.must(StockRequest{SKU: "fee", Tracked: new(false)}.Command())
	s.try(StockRequest{SKU: "pre", BackorderLimit: new(int64(3))}.Command())
	s.try(StockRequest{SKU: "set", Tracked: new(false), Components: new(unitsIn("A:2"))}.Command())
	return s
}

func (s *shop) stock(counts string) {
	s.t.Helper()
	for _, u := range parseUnits(counts) {
		location := u.Location
		if location == "" {
			location = DefaultLocation
		}
		s.must(StockRequest{SKU: u.SKU, Location: location, OnHand: &u.Quantity}.Command())
	}
}

func (s *shop) order(lines, locations string) (Result, Code) {
	key := fmt.Sprint(s.nextEvent())
	return s.try(OrderRequest{Key: key, CustomerID: "c", Lines: linesIn(lines), Locations: strings.Fields(locations)}.Command("t"))
}

func (s *shop) paidOrder(lines, locations string) Order {
	s.t.Helper()
	placed, code := s.order(lines, locations)
	if code != "" {
		s.t.Fatalf("the order was refused as %s", code)
	}
	return s.must(StepRequest{OrderID: placed.Order.ID, Step: Pay}.Command()).Order
}

// holdsOr returns the refusal's code if there is one, and otherwise what the order holds.
func holdsOr(result Result, code Code) string {
	if code != "" {
		return string(code)
	}
	var fields []string
	for _, a := range result.Order.Allocations() {
		fields = append(fields, strings.TrimSuffix(fmt.Sprint(formatUnits(a.SKU, a.Location, a.Quantity), "+", a.Backordered), "+0"))
	}
	return strings.Join(fields, " ")
}

// onHand returns the counts of all levels of the SKUs that the text names.
func (s *shop) onHand(text string) string {
	var fields []string
	for _, u := range unitsIn(text) {
		for _, level := range s.levels.of(s.items.get(u.SKU)) {
			fields = append(fields, formatUnits(u.SKU, level.Location, level.OnHand))
		}
	}
	return strings.Join(fields, " ")
}
