package main

import (
	"context"
	"errors"
	"time"

	"github.com/orderd/orderd/client"
	"github.com/orderd/orderd/domain"
)

const (
	sku   = "DROP-CAP"
	price = 3500

	waitSeconds = 3600

	// The first hold is short, so that somebody who has left keeps the line waiting only briefly.
	// Whoever shows up at the checkout gets the time to pay.
	turnSeconds     = 30
	checkoutSeconds = 300
)

var errNoOrder = errors.New("the customer has no order")

// A shop keeps no state of its own: orderd knows each customer's order.
type shop struct {
	orderd    *client.Client // with the secret key
	orderdURL string
	publicKey string
}

// announce opens the line. Those who join it before the start are drawn.
func (s *shop) announce(ctx context.Context, units int64, start time.Time) error {
	_, err := s.orderd.SetStock(ctx, client.StockRequest{
		SKU: sku, OnHand: &units, SaleStartsAt: &start,
		WaitingLimit: new(int64(100_000)), LimitPerCustomer: new(int64(1)), LowStockAt: new(int64(5)),
	})
	return err
}

// join holds a unit if one is free, and otherwise waits for one.
func (s *shop) join(ctx context.Context, customer string) (client.Order, error) {
	order, err := s.orderd.PlaceOrder(ctx, client.OrderRequest{
		CustomerID: customer, Currency: "EUR", Lines: []client.Line{{SKU: sku, Quantity: 1, UnitPrice: price}},
		WaitSeconds: waitSeconds, HoldSeconds: turnSeconds,
	})
	if client.CodeOf(err) == domain.LimitExceeded { // It was a double click, or a second tab.
		return s.latestOrder(ctx, customer)
	}
	return order, err
}

func (s *shop) latestOrder(ctx context.Context, customer string) (client.Order, error) {
	for order, err := range s.orderd.Orders(ctx, client.OrderFilter{CustomerID: customer, SKU: sku}) {
		return order, err
	}
	return client.Order{}, errNoOrder
}

// checkOut extends a hold only once, or a customer could keep a unit for ever.
func (s *shop) checkOut(ctx context.Context, customer string) (client.Order, error) {
	order, err := s.latestOrder(ctx, customer)
	if err != nil || order.Status != domain.Created {
		return order, err
	}
	if _, err := s.orderd.Extend(ctx, order.ID, checkoutSeconds); err != nil {
		return client.Order{}, err
	}
	return s.orderd.StartPayment(ctx, order.ID)
}

// pay takes no money. A real shop does this when its provider's notice arrives, as examples/checkout shows.
func (s *shop) pay(ctx context.Context, customer string) (client.Order, error) {
	order, err := s.latestOrder(ctx, customer)
	if err != nil {
		return order, err
	}
	return s.orderd.Pay(ctx, order.ID, client.PayRequest{PaymentRef: "pretend-" + order.ID})
}

// leave gives up a place in line, or a unit, which goes to the next in line.
func (s *shop) leave(ctx context.Context, customer string) (client.Order, error) {
	order, err := s.latestOrder(ctx, customer)
	if err != nil {
		return order, err
	}
	return s.orderd.Cancel(ctx, order.ID, client.CancelRequest{Reason: "the customer left"})
}
