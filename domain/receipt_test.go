package domain

import (
	"testing"
	"time"
)

func TestReceiptTTL(t *testing.T) {
	const ms, second = time.Millisecond, time.Second
	for _, tc := range []struct {
		status            Status
		risk              int64
		hold, floor, want time.Duration
	}{
		{Created, 0, 60 * second, 0, 1_799_640 * ms},
		{Created, 1, 900 * second, 0, 1800 * second},
		{Created, 2, second, 0, 1_079_784 * ms},
		{Created, 3, second, 0, 901 * second},
		{Created, 3, 720 * time.Hour, 0, 720*time.Hour + 15*time.Minute},
		{Waiting, 1, 720 * time.Hour, 0, 1_799_640 * ms},
		{Paying, 1, 10 * second, 0, 910 * second},
		{Paid, 1, 0, 0, 7_198_560 * ms},
		{Paid, 2, 0, 0, 4_319_136 * ms},
		{Paid, 3, 0, 0, 2_159_568 * ms},
		{Shipped, 1, 0, 0, 299_940 * ms},
		{Cancelled, 3, 0, 0, 89_982 * ms},
		{Cancelled, 3, 0, time.Hour, time.Hour},
	} {
		o := Order{Status: tc.status, RiskLevel: tc.risk, ExpiresAt: epoch.Add(tc.hold)}
		if got := (Policy{ReceiptFloor: tc.floor}).orderReceiptExpiry(&o, epoch).Sub(epoch); got != tc.want {
			t.Errorf("%+v: got %v", tc, got)
		}
	}
}

func TestAStockReceiptLastsAsLongAsOrdersDo(t *testing.T) {
	for _, tc := range []struct {
		retain, after time.Duration
		replayed      bool
	}{
		{0, 100_000 * time.Hour, true},
		{time.Hour, time.Hour - time.Millisecond, true},
		{time.Hour, time.Hour, false},
	} {
		s, adjust := newShop(t, 5), AdjustmentRequest{Key: "k", SKU: "A", Delta: 1}
		s.policy.Retain = tc.retain
		s.must(adjust.Command())
		s.now = epoch.Add(tc.after)
		if got := s.must(adjust.Command()).Replayed; got != tc.replayed {
			t.Errorf("%+v: replayed is %t", tc, got)
		}
	}
}

func TestAKeyedWriteThatChangedNothingIsStillRemembered(t *testing.T) {
	s, set := newShop(t, 5), StockRequest{Key: "k", SKU: "A", OnHand: new(int64(5))}
	s.must(set.Command())
	s.orderIn(Shipped)
	if result := s.must(set.Command()); !result.Replayed || result.Stock.Item.OnHand != 3 {
		t.Errorf("a late repeat undid a shipment: %+v", result)
	}
}

func TestAReceiptDoesNotSpeakForALaterOrderWithTheSameID(t *testing.T) {
	s := newShop(t, 5)
	pay := StepRequest{Key: "p", OrderID: s.orderIn(Created).ID, Step: Pay}
	s.must(pay.Command())
	s.orders.put(pay.OrderID, nil)
	s.orderIn(Created)
	if result := s.must(pay.Command()); result.Replayed || result.Order.Status != Paid {
		t.Errorf("the new order is %s, and replayed is %t", result.Order.Status, result.Replayed)
	}
}
