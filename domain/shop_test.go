package domain

import (
	"errors"
	"testing"
	"time"
)

var epoch = time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC)

// A shop is one ledger that never commits, and whose clock a test can move.
type shop struct {
	*Ledger
	t *testing.T
}

func newShop(t *testing.T, onHand int64) *shop {
	s := &shop{NewLedger(1, Policy{}, 0), t}
	s.Fill(Records{}, epoch)
	s.must(StockRequest{SKU: "A", OnHand: &onHand}.Command())
	return s
}

func (s *shop) try(c Command, err error) (Result, Code) {
	if err != nil {
		return Result{}, codeOf(err)
	}
	for {
		s.load(c)
		result, err := s.Apply(c)
		postponed, is := errors.AsType[*Postponement](err)
		if !is {
			return result, codeOf(err)
		}
		s.must(postponed.First, s.Err())
	}
}

// load answers for a store that is empty.
func (s *shop) load(c Command) {
	var found Records
	for _, r := range s.Missing(c).Ranges {
		if r.Kind == ClaimKind {
			found.Listings = append(found.Listings, Listing{Range: r})
		}
	}
	if found.Listings != nil {
		s.Fill(found, s.now)
	}
}

func (s *shop) must(c Command, err error) Result {
	s.t.Helper()
	result, code := s.try(c, err)
	if code != "" {
		s.t.Fatalf("refused as %s", code)
	}
	return result
}

func (s *shop) counts() Counts {
	item := s.items.get("A")
	return Counts{OnHand: item.OnHand, Reserved: item.Reserved}
}

func codeOf(err error) Code {
	if refusal, ok := errors.AsType[*Refusal](err); ok {
		return refusal.Code
	}
	return ""
}

func orderOf(key string, quantity int64) OrderRequest {
	return OrderRequest{Key: key, CustomerID: "c", Lines: []Line{{SKU: "A", Quantity: quantity}}}
}

// orderIn places an order of 2, and takes it to the status.
func (s *shop) orderIn(status Status) Order {
	s.t.Helper()
	o := s.must(orderOf("k", 2).Command("t")).Order
	if status == Expired {
		s.now = o.ExpiresAt
		s.must(Expire(o.ID), nil)
	}
	for _, step := range map[Status][]Step{
		Paying: {StartPayment}, Paid: {Pay}, Shipped: {Pay, Ship}, Completed: {Pay, Ship, Complete}, Cancelled: {Cancel},
	}[status] {
		s.must(StepRequest{OrderID: o.ID, Step: step, PaymentRef: "p1"}.Command())
	}
	return *s.orders.get(o.ID)
}
