package demo

import (
	"context"
	"time"

	"github.com/orderd/orderd/app"
	"github.com/orderd/orderd/domain"
)

const (
	warehouse  = "default"
	highStreet = "high-street"
	repairs    = "repairs"

	deliveryInterval = 40 * time.Minute
)

// A product is an item, and how the shop sells and restocks it.
type product struct {
	sku, name             string
	price                 int64 // in cents
	warehouse, highStreet int64 // the counts that deliveries keep up
	terms                 domain.StockRequest
}

var products = []product{
	{sku: "BEANS-DECAF-250G", name: "Decaf, 250 g", price: 950, warehouse: 90, highStreet: 12},
	{sku: "BEANS-ESPRESSO-1KG", name: "Espresso, 1 kg", price: 2900, warehouse: 140, highStreet: 20},
	{sku: "BEANS-ESPRESSO-250G", name: "Espresso, 250 g", price: 890, warehouse: 320, highStreet: 40},
	{sku: "BEANS-FILTER-250G", name: "Filter roast, 250 g", price: 1050, warehouse: 260, highStreet: 36},
	{sku: "BEANS-RESERVE-100G", name: "Reserve", price: 1800, warehouse: 24, terms: domain.StockRequest{LimitPerCustomer: new(int64(2))}},
	{sku: "DRIPPER-CERAMIC", name: "Ceramic dripper", price: 2400, warehouse: 110, highStreet: 10},
	{sku: "FILTERS-100", name: "100 paper filters", price: 550, warehouse: 400, highStreet: 60},
	{sku: "GRINDER-HAND", name: "Hand grinder", price: 7900, warehouse: 30, terms: domain.StockRequest{BackorderLimit: new(int64(25))}},
	{sku: "KETTLE-GOOSENECK", name: "Gooseneck kettle", price: 6400, warehouse: 70, highStreet: 6},
	{sku: "MUG-BLUE", name: "Blue mug", price: 1400, warehouse: 180, highStreet: 24},
	{sku: "MUG-WHITE", name: "White mug", price: 1400, warehouse: 220, highStreet: 24},
	{sku: "GIFT-CARD-25", name: "Gift card", price: 2500, terms: domain.StockRequest{Tracked: new(false)}},
	{sku: "SET-STARTER", name: "Starter set", price: 3600, terms: domain.StockRequest{Tracked: new(false), Components: &[]domain.Units{
		{SKU: "DRIPPER-CERAMIC", Quantity: 1}, {SKU: "FILTERS-100", Quantity: 1}, {SKU: "BEANS-FILTER-250G", Quantity: 1},
	}}},
	{sku: "SET-TWO-MUGS", name: "Two mugs", price: 2500, terms: domain.StockRequest{Tracked: new(false), Components: &[]domain.Units{
		{SKU: "MUG-BLUE", Quantity: 1}, {SKU: "MUG-WHITE", Quantity: 1},
	}}},
}

func (s *Shop) setOpeningStock(ctx context.Context) error {
	for _, location := range []domain.LocationRequest{
		{ID: highStreet, Priority: new(int64(1))},
		{ID: repairs, Priority: new(int64(2)), Sells: new(false)},
	} {
		if _, err := s.service.SetLocation(ctx, tenant, location); err != nil {
			return err
		}
	}
	for _, count := range s.openingCounts() {
		count.Reason = "opening count"
		if _, err := s.service.SetStock(ctx, tenant, count); err != nil {
			return err
		}
	}
	return nil
}

func (s *Shop) openingCounts() []domain.StockRequest {
	var counts []domain.StockRequest
	for _, p := range products {
		first := p.terms
		first.SKU, first.Name = p.sku, &p.name
		if p.warehouse > 0 {
			first.OnHand, first.LowStockAt = &p.warehouse, new(p.warehouse/5)
		}
		counts = append(counts, first)
		if p.highStreet > 0 {
			counts = append(counts, domain.StockRequest{SKU: p.sku, Location: highStreet, OnHand: &p.highStreet})
		}
	}
	return append(counts,
		domain.StockRequest{SKU: "KETTLE-GOOSENECK", Location: repairs, OnHand: new(int64(2))},
		domain.StockRequest{SKU: "CALENDAR-24-ROASTS", OnHand: new(int64(150)), SaleStartsAt: new(s.now.AddDate(0, 0, 7))},
	)
}

// receiveDelivery fills up the warehouse where it is below half, and the high street shop from the warehouse.
func (s *Shop) receiveDelivery(context.Context) error {
	s.after(s.about(deliveryInterval), s.receiveDelivery)
	for _, p := range products {
		s.after(s.about(time.Minute), func(ctx context.Context) error { return s.replenish(ctx, p) })
	}
	s.after(2*time.Minute, s.shipOverdue)
	return nil
}

// shipOverdue ships the orders that missed their parcel, because they were still backordered then.
func (s *Shop) shipOverdue(ctx context.Context) error {
	overdue := app.OrderFilter{Status: domain.Paid, CreatedBefore: s.now.Add(-15 * time.Minute)}
	page, err := s.service.Orders(ctx, tenant, overdue, app.PageRequest{})
	for _, order := range page.Items {
		s.after(s.about(10*time.Minute), s.step(order, domain.StepRequest{Step: domain.Ship}))
	}
	return err
}

func (s *Shop) replenish(ctx context.Context, p product) error {
	found, err := s.service.Stock(ctx, tenant, p.sku)
	if err != nil {
		return err
	}
	for _, level := range found.Levels {
		switch {
		case level.Location == warehouse && level.OnHand < p.warehouse/2:
			_, err = s.service.AdjustStock(ctx, tenant, domain.AdjustmentRequest{
				Key: s.newRef("delivery"), SKU: p.sku, Location: warehouse, Delta: p.warehouse - level.OnHand, Reason: "delivery",
			})
		case level.Location == highStreet && level.OnHand < p.highStreet/2:
			_, err = s.service.TransferStock(ctx, tenant, domain.TransferRequest{
				Key: s.newRef("transfer"), SKU: p.sku, From: warehouse, To: highStreet, Quantity: p.highStreet - level.OnHand,
			})
		}
		if err != nil {
			return err
		}
	}
	return nil
}
