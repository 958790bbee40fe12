package demo

import (
	"context"
	"time"

	"github.com/orderd/orderd/app"
	"github.com/orderd/orderd/domain"
)

// The drop is a small batch that many more people want. It comes round again and again.
const (
	dropSKU   = "DROP-GEISHA-100G"
	dropUnits = 120
	dropPrice = 3200

	dropRound = 8 * time.Minute
	dropStart = time.Minute // into its round; those who come earlier are in the draw
	dropCrowd = 3 * time.Minute
	dropEnd   = 7 * time.Minute

	dropHoldSeconds = 40
	tillInterval    = 2 * time.Second
)

// announceDrop begins a round.
func (s *Shop) announceDrop(ctx context.Context) error {
	s.after(dropRound, s.announceDrop)
	for at := time.Duration(0); at < dropCrowd; at += s.about(700 * time.Millisecond) {
		s.after(at, s.joinDrop)
	}
	for at := dropStart; at < dropEnd; at += tillInterval {
		s.after(at, s.withDropOrders(domain.Created, domain.Pay, 5))
	}
	s.after(dropRound-time.Second, s.withDropOrders(domain.Paid, domain.Ship, 100))
	_, err := s.service.SetStock(ctx, tenant, domain.StockRequest{
		SKU: dropSKU, Name: new("Geisha, a small batch"), OnHand: new(int64(dropUnits)), Reason: "a new roast",
		LimitPerCustomer: new(int64(1)), WaitingLimit: new(int64(1000)),
		SaleStartsAt: new(s.now.Add(dropStart)), SaleEndsAt: new(s.now.Add(dropEnd)),
	})
	return err
}

func (s *Shop) joinDrop(ctx context.Context) error {
	_, err := s.service.PlaceOrder(ctx, tenant, domain.OrderRequest{
		CustomerID: s.newRef("fan"), ExternalRef: s.newRef("drop"), Currency: "EUR",
		Lines:       []domain.Line{{SKU: dropSKU, Quantity: 1, UnitPrice: dropPrice}},
		HoldSeconds: new(int64(dropHoldSeconds)), WaitSeconds: new(int64(dropRound.Seconds())),
	})
	return err
}

// withDropOrders plans a step for some percent of the drop's orders in a status. A buyer who never gets to pay lets the next one in.
func (s *Shop) withDropOrders(status domain.Status, step domain.Step, percent int) func(context.Context) error {
	return func(ctx context.Context) error {
		filter := app.OrderFilter{SKU: dropSKU, Status: status, CreatedFrom: s.now.Add(-dropRound)}
		page, err := s.service.Orders(ctx, tenant, filter, app.PageRequest{Limit: dropUnits})
		for _, order := range page.Items {
			if s.chance(percent) {
				s.after(s.about(tillInterval/2), s.step(order, domain.StepRequest{Step: step}))
			}
		}
		return err
	}
}
