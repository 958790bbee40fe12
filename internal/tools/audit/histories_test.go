package audit_test

import (
	"fmt"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/testkit/archivetest"
	"github.com/orderd/orderd/internal/tools/audit"
)

func TestNoHistoryMakesAFalseBreach(t *testing.T) {
	seen := make(map[domain.EventType]bool)
	for seed := range uint64(8) {
		shop, store := newShop(t)
		h := history{rand.New(rand.NewPCG(seed, 0)), shop}
		for step := range 500 {
			h.step()
			events, err := store.Events(t.Context(), shop.Tenant, 0, 1000)
			must(t, err)
			for _, e := range events {
				seen[e.Type] = true
			}
			// Nothing here releases holds unasked.
			report, err := audit.Run(t.Context(), store, audit.Options{Grace: time.Hour})
			if err != nil || len(report.Breaches) > 0 {
				t.Fatalf("seed %d, step %d: %v\n%s", seed, step, err, report)
			}
		}
	}
	if len(seen) < 17 {
		t.Errorf("the histories made only these types of event: %v", seen)
	}
}

// A history is random requests over a few names. A refusal is part of it too.
type history struct {
	*rand.Rand
	shop *archivetest.Shop
}

func (h history) step() {
	h.shop.Age += time.Duration(h.IntN(3)) * time.Second
	request := h.orderRequest
	switch n := h.IntN(20); {
	case n == 0:
		h.shop.Retire(1 + h.IntN(8))
		return
	case n < 7:
		request = h.stockRequest
	}
	if command, err := request(); err == nil {
		_, _ = h.shop.Try(command)
	}
}

func (h history) pick(prefix string, n int) string { return fmt.Sprint(prefix, h.IntN(n)) }

func (h history) sku() string { return h.pick("s", 4) }

func (h history) location() string {
	return []string{"", "", domain.DefaultLocation, "l0", "l1"}[h.IntN(5)]
}

func (h history) stockRequest() (domain.Command, error) {
	switch h.IntN(14) {
	case 0:
		return domain.LocationRequest{ID: h.pick("l", 2), Sells: new(h.IntN(4) > 0)}.Command()
	case 1:
		return domain.LocationRemovalRequest{ID: h.pick("l", 4)}.Command()
	case 2:
		return domain.AdjustmentRequest{Key: h.pick("k", 99), SKU: h.sku(), Delta: h.Int64N(9) - 4, Location: h.location()}.Command()
	case 3, 4:
		return domain.RemovalRequest{SKU: h.sku(), Location: h.location()}.Command()
	case 5, 6:
		return domain.TransferRequest{Key: h.pick("k", 99), SKU: h.sku(), From: h.location(), To: h.location(), Quantity: 1}.Command()
	case 7:
		components := []domain.Units{{SKU: h.sku(), Quantity: 1 + h.Int64N(2)}}[:min(1, h.IntN(4))]
		return domain.StockRequest{SKU: h.sku(), Components: &components}.Command()
	case 8:
		return domain.StockRequest{SKU: h.sku(), Tracked: new(h.IntN(3) > 0), BackorderLimit: new(h.Int64N(2) * 5)}.Command()
	}
	return domain.StockRequest{
		SKU: h.sku(), Location: h.location(), OnHand: new(h.Int64N(20)), LimitPerCustomer: new(h.Int64N(4) * 9),
	}.Command()
}

func (h history) orderRequest() (domain.Command, error) {
	// The references move on, so that the orders that they name are not all over.
	ref := fmt.Sprint("r", int(h.shop.Age/time.Minute)+h.IntN(2))
	id := domain.OrderIDForRef(h.shop.Tenant, ref)
	lines := []domain.Line{{SKU: h.sku(), Quantity: 1 + h.Int64N(3)}, {SKU: h.sku(), Quantity: 1}}
	locations := []string{h.pick("l", 2)}[:h.IntN(6)/5]
	order := domain.Order{Version: 1, Lines: lines}
	if found, _ := h.shop.Store.Load(h.shop.T.Context(), h.shop.Tenant, domain.Keys{Orders: []domain.OrderID{id}}); len(found.Orders) > 0 {
		order = found.Orders[0]
	}
	some := []domain.Units{{SKU: order.Lines[h.IntN(len(order.Lines))].SKU, Quantity: 1}}
	switch n := h.IntN(20); {
	case n < 3 || order.Seq == 0:
		r := domain.OrderRequest{Key: h.pick("k", 999), ExternalRef: ref, CustomerID: h.pick("c", 2), Lines: lines, Locations: locations}
		r.HoldSeconds = new(1 + h.Int64N(60))
		return r.Command(h.shop.Tenant)
	case n < 6:
		edits := [][]domain.Line{lines, {{SKU: some[0].SKU, Quantity: 1}}}
		return domain.AmendmentRequest{OrderID: id, ExpectedVersion: order.Version, Lines: edits[h.IntN(2)], Locations: locations}.Command()
	case n < 10:
		return domain.ShipmentRequest{OrderID: id, Ref: h.pick("p", 3), Lines: some, Tracking: h.pick("t", 2), Location: h.location()}.Command()
	case n < 13:
		return domain.ReturnRequest{OrderID: id, Ref: h.pick("p", 3), Lines: some, Restock: h.IntN(3) > 0, Location: h.location()}.Command()
	}
	steps := []domain.Step{domain.StartPayment, domain.Extend, domain.Pay, domain.Pay, domain.Pay, domain.Pay, domain.Ship, domain.Complete, domain.Cancel}
	return domain.StepRequest{
		Key: h.pick("k", 99), OrderID: id, Step: steps[h.IntN(len(steps))], HoldSeconds: 60, Reacquire: true, AllowPaid: true,
	}.Command()
}
