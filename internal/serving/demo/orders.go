package demo

import (
	"context"
	"fmt"
	"math"
	"time"

	"github.com/orderd/orderd/domain"
)

const (
	customers   = 240
	holdSeconds = 300
)

// placeOrder places an order, and plans what becomes of it.
func (s *Shop) placeOrder(ctx context.Context) error {
	s.after(s.untilNextCustomer(), s.placeOrder)
	request := domain.OrderRequest{
		CustomerID: fmt.Sprintf("customer-%03d", s.random.IntN(customers)), ExternalRef: s.newRef("web"),
		Lines: s.fillBasket(), Currency: "EUR", HoldSeconds: new(int64(holdSeconds)),
	}
	if s.chance(10) {
		request.Locations = []string{highStreet}
		request.Metadata = map[string]string{"delivery": "pickup"}
	}
	placed, err := s.service.PlaceOrder(ctx, tenant, request)
	if err != nil {
		return err
	}
	order := placed.Order
	switch {
	case s.chance(15):
		s.after(order.ExpiresAt.Sub(s.now)+time.Millisecond, s.releaseHolds)
	case s.chance(5):
		s.after(s.about(time.Minute), s.step(order, domain.StepRequest{Step: domain.Cancel, Reason: "ordered by mistake"}))
	default:
		s.planSale(order)
	}
	return nil
}

// releaseHolds finds the service when it runs, since a plan can outlive the one that made the history.
func (s *Shop) releaseHolds(ctx context.Context) error { return s.service.ReleaseHolds(ctx) }

// untilNextCustomer is about 12 seconds, in waves that give a chart something to show.
func (s *Shop) untilNextCustomer() time.Duration {
	const wave = 25 * time.Minute
	phase := 2 * math.Pi * float64(s.now.Sub(s.now.Truncate(wave))) / float64(wave)
	return s.about(time.Duration((12 + 6*math.Sin(phase)) * float64(time.Second)))
}

func (s *Shop) fillBasket() []domain.Line {
	var lines []domain.Line
	shuffled := s.random.Perm(len(products))
	count := 1 + s.random.IntN(3)
	for _, i := range shuffled[:count] {
		line := domain.Line{SKU: products[i].sku, Quantity: 1, UnitPrice: products[i].price}
		if s.chance(25) {
			line.Quantity++
		}
		lines = append(lines, line)
	}
	return lines
}

func (s *Shop) planSale(order domain.Order) {
	paid := s.about(40 * time.Second)
	shipped := paid + s.about(6*time.Minute)
	delivered := shipped + s.about(30*time.Minute)
	s.after(paid/2, s.step(order, domain.StepRequest{Step: domain.StartPayment}))
	s.after(paid, s.step(order, domain.StepRequest{Step: domain.Pay, PaymentRef: s.newRef("pay")}))
	if len(order.Lines) > 1 && s.chance(30) {
		s.after((paid+shipped)/2, s.parcel(order, "parcel-1", order.Lines[:1]))
		s.after(shipped, s.parcel(order, "parcel-2", order.Lines[1:]))
	} else {
		s.after(shipped, s.parcel(order, "parcel-1", order.Lines))
	}
	s.after(delivered, s.step(order, domain.StepRequest{Step: domain.Complete}))
	if s.chance(8) {
		s.after(delivered+s.about(10*time.Minute), s.returnGoods(order))
	}
}

func (s *Shop) step(order domain.Order, request domain.StepRequest) func(context.Context) error {
	request.OrderID = order.ID
	return func(ctx context.Context) error {
		_, err := s.service.Advance(ctx, tenant, request)
		return err
	}
}

func (s *Shop) parcel(order domain.Order, ref string, lines []domain.Line) func(context.Context) error {
	request := domain.ShipmentRequest{OrderID: order.ID, Ref: ref, Lines: unitsOf(lines), Tracking: s.newRef("track")}
	return func(ctx context.Context) error {
		_, err := s.service.AddShipment(ctx, tenant, request)
		return err
	}
}

func (s *Shop) returnGoods(order domain.Order) func(context.Context) error {
	request := domain.ReturnRequest{OrderID: order.ID, Ref: "return-1", Lines: unitsOf(order.Lines[:1])}
	request.Restock, request.Reason = true, "not wanted"
	if s.chance(30) {
		request.Restock, request.Reason = false, "damaged in the post"
	}
	return func(ctx context.Context) error {
		_, err := s.service.AddReturn(ctx, tenant, request)
		return err
	}
}

func unitsOf(lines []domain.Line) []domain.Units {
	units := make([]domain.Units, len(lines))
	for i, line := range lines {
		units[i] = domain.Units{SKU: line.SKU, Quantity: line.Quantity}
	}
	return units
}
