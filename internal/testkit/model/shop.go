package model

import (
	"context"
	"time"

	"github.com/orderd/orderd/app"
	"github.com/orderd/orderd/domain"
)

// A Shop is the real side of a comparison: one tenant of a service.
type Shop struct {
	Tenant domain.Tenant
	Start  time.Time // what the service's clock shows at [Opening]
}

// NoChance can stand in for the Reader of crypto/rand, so that all draws have one secret, and a script can be repeated.
type NoChance struct{}

func (NoChance) Read(into []byte) (int, error) {
	clear(into)
	return len(into), nil
}

// Send makes the request that a move stands for. The ID is that of the move's order.
// Waiting, releasing holds and serving claims are no requests, and are left to the caller.
func (s Shop) Send(ctx context.Context, service *app.Service, c Move, id domain.OrderID) (domain.Result, error) {
	switch c.Kind {
	case "place":
		return service.PlaceOrder(ctx, s.Tenant, OrderRequest(c))
	case "hold":
		return service.HoldCart(ctx, s.Tenant, domain.HoldRequest{Cart: OrderRequest(c), ExpectedVersion: c.Version})
	case "unhold":
		return service.ReleaseCart(ctx, s.Tenant, domain.ReleaseRequest{ExternalRef: c.Ref, ExpectedVersion: c.Version})
	case "erase":
		if err := service.EraseCustomer(ctx, s.Tenant, c.Customer); err != nil {
			return domain.Result{}, err
		}
		return domain.Result{}, service.EraseCustomers(ctx)
	case "void":
		return service.VoidShipment(ctx, s.Tenant, domain.VoidRequest{Key: c.Key, OrderID: id, ExpectedVersion: c.Version, Ref: c.Ref})
	case "put":
		return service.SetStock(ctx, s.Tenant, s.stockRequest(c))
	case "adjust":
		return service.AdjustStock(ctx, s.Tenant, domain.AdjustmentRequest{
			Key: c.Key, SKU: c.SKU, Location: c.Location, Delta: c.Units,
		})
	case "transfer":
		return service.TransferStock(ctx, s.Tenant, domain.TransferRequest{
			Key: c.Key, SKU: c.SKU, From: c.Location, To: c.To, Quantity: c.Units,
		})
	case "delete":
		return service.RemoveStock(ctx, s.Tenant, domain.RemovalRequest{Key: c.Key, SKU: c.SKU, Location: c.Location})
	case "put location":
		return service.SetLocation(ctx, s.Tenant, domain.LocationRequest{ID: c.Location, Priority: c.Priority, Sells: c.Sells})
	case "delete location":
		return service.RemoveLocation(ctx, s.Tenant, domain.LocationRemovalRequest{ID: c.Location})
	case "amend":
		return service.AmendOrder(ctx, s.Tenant, domain.AmendmentRequest{
			Key: c.Key, OrderID: id, ExpectedVersion: c.Version, Lines: orderLines(c.Lines), Locations: c.Locations,
			Charges: chargesOf(c.Charge), CustomerID: c.Customer, Metadata: metadataOf(c.Note),
		})
	case "shipment":
		return service.AddShipment(ctx, s.Tenant, domain.ShipmentRequest{
			Key: c.Key, OrderID: id, Ref: c.Ref, Lines: unitLines(c.Lines), Tracking: c.Tracking, Location: c.Location,
			ExpectedVersion: c.Version,
		})
	case "return":
		return service.AddReturn(ctx, s.Tenant, domain.ReturnRequest{
			Key: c.Key, OrderID: id, Ref: c.Ref, Lines: unitLines(c.Lines), Restock: c.Insist, Location: c.Location,
			ExpectedVersion: c.Version,
		})
	}
	return service.Advance(ctx, s.Tenant, domain.StepRequest{
		Key: c.Key, OrderID: id, Step: domain.Step(c.Kind), ExpectedVersion: c.Version,
		HoldSeconds: c.Seconds, PaymentRef: c.PaymentRef, ExpectedTotal: c.Total,
		Reacquire: c.Insist && c.Kind == "pay", AllowPaid: c.Insist && c.Kind == "cancel",
	})
}

// OrderRequest returns the request of a move that places an order.
func OrderRequest(c Move) domain.OrderRequest {
	r := domain.OrderRequest{
		Key: c.Key, ExternalRef: c.Ref, CustomerID: c.Customer,
		Lines: orderLines(c.Lines), HoldSeconds: &c.Seconds, Locations: c.Locations,
		Charges: chargesOf(c.Charge), Metadata: metadataOf(c.Note),
	}
	if c.Wait > 0 {
		r.WaitSeconds = &c.Wait
	}
	return r
}

func chargesOf(amount *int64) []domain.Charge {
	switch {
	case amount == nil:
		return nil
	case *amount == 0:
		return []domain.Charge{}
	}
	return []domain.Charge{{Name: "fee", Amount: *amount}}
}

func metadataOf(note *string) map[string]string {
	switch {
	case note == nil:
		return nil
	case *note == "":
		return map[string]string{}
	}
	return map[string]string{"note": *note}
}

func (s Shop) stockRequest(c Move) domain.StockRequest {
	r := domain.StockRequest{
		Key: c.Key, SKU: c.SKU, Location: c.Location, OnHand: c.OnHand, ExpectedOnHand: c.Expected,
		LimitPerCustomer: c.Limit, BackorderLimit: c.Backorders, Tracked: c.Tracked, WaitingLimit: c.WaitingLimit, LowStockAt: c.LowAt,
		AsOf: s.timeOf(c.AsOf), SaleStartsAt: s.timeOf(c.Starts), SaleEndsAt: s.timeOf(c.Ends),
	}
	if c.Components != nil {
		r.Components = new(unitLines(c.Components))
	}
	return r
}

func orderLines(lines []Line) []domain.Line {
	if lines == nil {
		return nil
	}
	return each(lines, func(l Line) domain.Line { return domain.Line{SKU: l.SKU, Quantity: l.Quantity, UnitPrice: l.Price} })
}

func unitLines(lines []Line) []domain.Units {
	return each(lines, func(l Line) domain.Units { return domain.Units{SKU: l.SKU, Quantity: l.Quantity} })
}

// Time returns what the service's clock shows at a second of the model's.
func (s Shop) Time(second int64) time.Time {
	return s.Start.Add(time.Duration(second-Opening) * time.Second)
}

func (s Shop) timeOf(second *int64) *time.Time {
	switch {
	case second == nil:
		return nil
	case *second == 0:
		return &time.Time{}
	}
	return new(s.Time(*second))
}

// Second undoes [Shop.Time]. It returns 0 for the zero time.
func (s Shop) Second(t time.Time) int64 {
	if t.IsZero() {
		return 0
	}
	return Opening + int64(t.Sub(s.Start)/time.Second)
}
