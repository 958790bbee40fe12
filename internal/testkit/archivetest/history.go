package archivetest

import (
	"fmt"
	"testing"
	"time"

	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/ports"
)

// The tenants that [Fill] makes.
const (
	Main    domain.Tenant = "default"   // has an order in every status, and all its events
	Trimmed domain.Tenant = "outlet.eu" // has lost events and an order to retention
)

// Awkward is a SKU of the main tenant with characters that need care in every store.
const Awkward = `茶 "A/B" 50% \ {x}'`

// Fill gives the store a short history that uses every field of format 1.
// The fixtures in test/formats hold the same one, as release 1 stored it.
func Fill(t testing.TB, store ports.Store) {
	t.Helper()
	fillMain(&Shop{T: t, Store: store, Tenant: Main})
	fillTrimmed(&Shop{T: t, Store: store, Tenant: Trimmed})
}

// Buy returns a request whose reference is ref.
func Buy(ref, customer, sku string, quantity int64) domain.OrderRequest {
	return domain.OrderRequest{ExternalRef: ref, CustomerID: customer, Lines: []domain.Line{{SKU: sku, Quantity: quantity}}}
}

// Keyed returns the request of the main tenant's paid order, which has a key and no reference.
func Keyed() domain.OrderRequest {
	return domain.OrderRequest{
		Key: "key-1", CustomerID: "c1", Currency: "EUR", HoldSeconds: new(int64(600)), RiskLevel: new(int64(2)),
		Lines:    []domain.Line{{SKU: "mug", Quantity: 2, UnitPrice: 1250}, {SKU: Awkward, Quantity: 1, UnitPrice: 1 << 40}},
		Metadata: map[string]string{"note": "two\nlines <&> 🎁\x00"},
	}
}

// Breakage returns the main tenant's adjustment.
func Breakage() domain.AdjustmentRequest {
	return domain.AdjustmentRequest{Key: "key-2", SKU: "mug", Delta: -3, Reason: "dropped"}
}

func fillMain(s *Shop) {
	s.Stock("mug", 100, 0)
	s.Stock(Awkward, 10, 3)
	s.Do(domain.StepRequest{Key: "key-3", OrderID: s.Place(Keyed()), Step: domain.Pay, PaymentRef: "p-1"}.Command())
	s.Do(Breakage().Command())
	shipped := Buy("shipped", "c2", Awkward, 2)
	shipped.Key = "key-4"
	s.Advance(s.Place(shipped), domain.Pay, domain.Ship)
	s.Advance(s.Place(Buy("completed", "c2", "mug", 4)), domain.Pay, domain.Ship, domain.Complete)
	s.Do(domain.StepRequest{OrderID: s.Place(Buy("cancelled", "c1", Awkward, 1)), Step: domain.Cancel, Reason: "changed their mind"}.Command())
	lapsing := s.Place(Buy("expired", "c3", "mug", 5))
	s.Age += time.Hour
	s.Do(domain.Expire(lapsing), nil)
	s.Advance(s.Place(Buy("paying", "c3", "mug", 6)), domain.StartPayment)
	s.Do(domain.StepRequest{OrderID: s.Place(Buy("created", "c1", "mug", 7)), Step: domain.Extend, HoldSeconds: 3600}.Command())
	s.Stock("gone", 1, 0)
	s.Do(domain.RemovalRequest{SKU: "gone"}.Command())
}

func fillTrimmed(s *Shop) {
	s.Stock("mug", 50, 9)
	retired := Buy("retired", "c1", "mug", 2)
	retired.Key = "key-1"
	s.Advance(s.Place(retired), domain.Pay, domain.Ship)
	s.Advance(s.Place(Buy("old", "c1", "mug", 3)), domain.Pay)
	s.Retire(6)
	s.Advance(s.Place(Buy("new", "c2", "mug", 1)), domain.Pay)
}

// Bulk places orders of one unit, each with a key and a customer of its own, over one limited SKU for every ten.
func (s *Shop) Bulk(orders int) {
	s.T.Helper()
	const perCommit = 250
	var commands []domain.Command
	add := func(c domain.Command, err error) {
		s.must(err)
		commands = append(commands, c)
	}
	for i := range orders {
		sku, name := fmt.Sprint("bulk-", i/10), fmt.Sprint("bulk-", i)
		if i%10 == 0 {
			add(domain.StockRequest{SKU: sku, OnHand: new(int64(10)), LimitPerCustomer: new(int64(1))}.Command())
		}
		request := Buy(name, name, sku, 1)
		request.Key, request.HoldSeconds = name, new(int64(86400))
		add(request.Command(s.Tenant))
		if len(commands) >= perCommit || i == orders-1 {
			_, err := s.Try(commands...)
			s.must(err)
			commands = nil
		}
	}
}
