package contract

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/storage/commit"
)

var limitChecks = []check{
	{"ShipmentsAndReturns", inShop(theMostParcels)},
	{"SKUsWithComponents", inShop(theMostSKUs)},
	{"WidestOrder", inLargestShop(theWidestOrder)},
	{"FullestOrder", inLargestShop(theFullestOrder)},
	{"Locations", inLargestShop(theMostLocations)},
}

// inLargestShop gives a check the longest tenant, and the time for dozens of the largest commits on a busy machine.
func inLargestShop(run func(*shop)) func(*scene) {
	return func(s *scene) {
		s = s.as(slices.MaxFunc(similarTenants(s.tenant), byLength))
		ctx, cancel := context.WithTimeout(s.Context(), 5*timeout)
		defer cancel()
		s.ctx = ctx
		inShopWith(retaining, run)(s)
	}
}

func byLength(a, b domain.Tenant) int { return len(a) - len(b) }

// longText is the longest tracking or reason, of what JSON takes six bytes for.
var longText = strings.Repeat("\x00", 1024)

func (s *shop) expectLimit(r reply, named string) {
	s.Helper()
	if !strings.Contains(s.is(domain.InvalidRequest, r).refusal.Detail, named) {
		s.Fatalf("the refusal %q does not say %q", r.refusal.Detail, named)
	}
}

// commitTogether decides commands in one commit. A lane would give each change of a large order a commit of its own.
func (s *shop) commitTogether(requests ...interface {
	Command() (domain.Command, error)
}) {
	s.Helper()
	commands := make([]domain.Command, len(requests))
	for i, r := range requests {
		command, err := r.Command()
		must(s, "check a request", err)
		commands[i] = command
	}
	must(s, "Update", s.stores[0].Update(s.ctx, s.tenant, func(ctx context.Context, load commit.Load) (domain.Change, error) {
		ledger := domain.NewLedger(1, domain.Policy{}, len(commands))
		for keys := ledger.Missing(commands...); keys.Len() > 0; keys = ledger.Missing(commands...) {
			found, err := load(ctx, keys)
			if err != nil {
				return domain.Change{}, err
			}
			ledger.Fill(found, s.now())
		}
		for _, command := range commands {
			if _, err := ledger.Apply(command); err != nil {
				return domain.Change{}, err
			}
		}
		return ledger.Change(), nil
	}))
}

// fillWithParcels gives a paid order the most shipments, and takes each of them back.
func (s *shop) fillWithParcels(id domain.OrderID, lines []domain.Units, location, text string) {
	s.Helper()
	var requests []interface {
		Command() (domain.Command, error)
	}
	for i := range domain.MaxShipments {
		requests = append(requests,
			domain.ShipmentRequest{OrderID: id, Ref: longName(i), Lines: lines, Location: location, Tracking: text},
			domain.ReturnRequest{OrderID: id, Ref: longName(i), Lines: lines, Location: location, Reason: text, Restock: true})
	}
	for some := range slices.Chunk(requests, 25) {
		s.commitTogether(some...)
	}
}

func theMostParcels(s *shop) {
	s.stock("A", 200)
	id := s.buy("ann", units(102, "A"))
	s.take(id, domain.Pay)
	s.fillWithParcels(id, []domain.Units{some(1, "A")}, "", "")
	s.expectLimit(s.ship(id, "one more", some(1, "A")), "at most 100 shipments")
	s.take(id, domain.Ship)
	s.expectLimit(s.restock(id, "one more", some(1, "A")), "at most 100 returns")
	s.is(replayed, s.restock(id, longName(0), some(1, "A")))
	s.expectCounts("A", 198, 0, 198)
}

func theMostSKUs(s *shop) {
	const plain = domain.MaxLines - domain.MaxComponents - 1
	s.are(spread{accepted: domain.MaxLines}, s.putAll(listOf(domain.MaxLines, func(i int) domain.StockRequest {
		return domain.StockRequest{SKU: fmt.Sprint(i), OnHand: new(int64(2))}
	})...))
	parts := listOf(domain.MaxComponents+1, func(i int) domain.Units { return some(1, fmt.Sprint(domain.MaxLines-1-i)) })
	s.expectLimit(s.put(domain.StockRequest{SKU: "set", Tracked: new(false), Components: &parts}), "at most 20")
	s.bundle("set", parts[:domain.MaxComponents]...)

	lines := append([]domain.Line{units(1, "set")}, listOf(plain+1, func(i int) domain.Line { return units(1, fmt.Sprint(i)) })...)
	s.expectLimit(s.place(request("ann", lines...)), "501 SKUs")
	id := s.buy("ann", lines[:plain+1]...)
	s.expectLimit(s.amend(id, lines...), "501 SKUs")
}

// stockLong stocks the first n of the longest names at a location, each with a limit.
func (s *shop) stockLong(n int, location string, onHand int64) {
	s.Helper()
	s.are(spread{accepted: n}, s.putAll(listOf(n, func(i int) domain.StockRequest {
		return domain.StockRequest{SKU: longName(i), Location: location, OnHand: &onHand, LimitPerCustomer: new(int64(domain.MaxUnits))}
	})...))
}

func longLines(n int, quantity int64) []domain.Line {
	return listOf(n, func(i int) domain.Line { return domain.Line{SKU: longName(i), Quantity: quantity, UnitPrice: 1 << 32} })
}

func longOrder(ref int, lines []domain.Line) domain.OrderRequest {
	return domain.OrderRequest{
		Key: strings.Repeat("😀", 254) + fmt.Sprint(ref), CustomerID: longName(0), ExternalRef: longName(ref), Currency: "EUR",
		Metadata: map[string]string{"k": strings.Repeat("\x00", 4095)}, Lines: lines, Locations: []string{longName(0)},
	}
}

// grow amends an order to the most of the lines that it can have, which must be fewer than all.
func (s *shop) grow(order domain.Order, lines []domain.Line) domain.Order {
	s.Helper()
	for tooMany := len(lines) + 1; len(order.Lines)+1 < tooMany; {
		n := (len(order.Lines) + tooMany) / 2
		r := s.amendWith(domain.AmendmentRequest{OrderID: order.ID, ExpectedVersion: order.Version, Lines: lines[:n], Reason: longText})
		if r.outcome == accepted {
			order = r.Order
			continue
		}
		s.expectLimit(r, "too large")
		tooMany = n
	}
	equal(s, "the order has met the limit on its size", len(order.Lines) < len(lines), true)
	equal(s, "the largest order, as it is stored", s.order(order.ID), order)
	return order
}

func (s *shop) retireAll() {
	s.Helper()
	s.audit()
	s.pass(retained)
	for len(s.view().events(0, 1)) > 0 {
		before := s.view().load(domain.Keys{}).Feed
		must(s, "Retire", s.next().Retire(s.ctx))
		equal(s, "Retire made progress", s.view().load(domain.Keys{}).Feed != before, true)
	}
	s.expectOrders()
}

// theWidestOrder has as many SKUs as it can. They gain another level before it ends in each of the three ways.
func theWidestOrder(s *shop) {
	s.openLocations(longName(0), longName(1))
	s.stockLong(domain.MaxLines, longName(0), 1)
	lines := longLines(domain.MaxLines, 1)
	order := s.grow(s.is(accepted, s.place(longOrder(0, lines[:300]))).Order, lines)
	s.stockLong(domain.MaxLines, longName(1), 1)

	s.pass(defaultHold)
	must(s, "ReleaseHolds", s.next().ReleaseHolds(s.ctx))
	s.expectLevels(longName(0), 2, counts{longName(0): {1, 0}, longName(1): {1, 0}})
	s.is(accepted, s.reacquire(order.ID))
	s.is(accepted, s.advance(domain.StepRequest{Key: "k", OrderID: order.ID, Step: domain.Cancel, AllowPaid: true, Reason: longText}))

	id := s.is(accepted, s.place(longOrder(1, lines[:len(order.Lines)]))).Order.ID
	s.is(accepted, s.advance(domain.StepRequest{OrderID: id, Step: domain.Pay, PaymentRef: longName(0)}))
	s.is(accepted, s.advance(domain.StepRequest{Key: "k", OrderID: id, Step: domain.Ship, Reason: longText}))
	s.expectLevels(longName(0), 1, counts{longName(0): {0, 0}, longName(1): {1, 0}})
	s.retireAll()
}

// theFullestOrder has so many lines in its shipments and returns that its own record takes up most of a commit.
func theFullestOrder(s *shop) {
	const perParcel, skus, quantity = 12, 44, domain.MaxShipments + 1
	s.openLocations(listOf(6, longName)...)
	s.stockLong(skus, longName(0), quantity)
	lines := longLines(skus, quantity)
	id := s.is(accepted, s.place(longOrder(0, lines[:perParcel]))).Order.ID
	s.is(accepted, s.advance(domain.StepRequest{OrderID: id, Step: domain.Pay, PaymentRef: longName(0)}))
	s.fillWithParcels(id, listOf(perParcel, func(i int) domain.Units { return some(1, longName(i)) }), longName(0), longText)
	s.grow(s.order(id), lines)
	for i := 1; i < 6; i++ {
		s.stockLong(skus, longName(i), 1)
	}

	s.is(accepted, s.advance(domain.StepRequest{Key: "k", OrderID: id, Step: domain.Ship, Reason: longText}))
	completed := s.is(accepted, s.step(id, domain.Complete)).Order
	equal(s, "the shipments and returns", [2]int{len(completed.Shipments), len(completed.Returns)}, [2]int{101, 100})
	s.retireAll()
}

// theMostLocations holds one unit at each of them, and ends the hold in each of the three ways.
func theMostLocations(s *shop) {
	const most = domain.MaxLocations
	sku, locations := longName(0), listOf(most-1, longName)
	s.openLocations(locations...)
	s.expectLimit(s.putLocation(domain.LocationRequest{ID: "one more"}), "at most 250 locations")
	locations = append(locations, domain.DefaultLocation)
	everywhere := func(onHand, reserved int64) counts {
		want := counts{}
		for _, location := range locations {
			want[location] = [2]int64{onHand, reserved}
		}
		return want
	}
	s.stock(sku, most)
	early := s.buy("ann", units(most, sku))
	s.are(spread{accepted: most}, s.putAll(each(locations, func(location string) domain.StockRequest {
		return domain.StockRequest{SKU: sku, Location: location, OnHand: new(int64(1))}
	})...))
	s.is(accepted, s.amendWith(domain.AmendmentRequest{OrderID: early, ExpectedVersion: 1, Locations: locations}))
	s.expectLevels(sku, 0, everywhere(1, 1))
	s.pass(defaultHold)
	s.releaseHolds()
	s.take(s.buy("ann", units(most, sku)), domain.Cancel)
	s.is(accepted, s.reacquire(early))
	s.take(early, domain.Ship)
	s.expectLevels(sku, 0, everywhere(0, 0))
	s.audit()

	s.is(accepted, s.remove(sku))
	s.is(accepted, s.removeLocation(longName(0)))
	s.retireAll()
}
