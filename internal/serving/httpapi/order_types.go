package httpapi

import (
	"github.com/orderd/orderd/client"
	"github.com/orderd/orderd/domain"
)

func newLine(l domain.Line) client.Line {
	return client.Line{SKU: l.SKU, Quantity: l.Quantity, UnitPrice: l.UnitPrice}
}

func lineOf(l client.Line) domain.Line {
	return domain.Line{SKU: l.SKU, Quantity: l.Quantity, UnitPrice: l.UnitPrice}
}

func newCharge(c domain.Charge) client.Charge { return client.Charge(c) }

func chargeOf(c client.Charge) domain.Charge { return domain.Charge(c) }

func newUnits(u domain.Units) client.Units { return client.Units(u) }

func unitsOf(u client.Units) domain.Units { return domain.Units(u) }

func newLocatedUnits(u domain.LocatedUnits) client.LocatedUnits { return client.LocatedUnits(u) }

func newAllocation(a domain.Allocation) client.Allocation { return client.Allocation(a) }

func newShipment(s domain.Shipment) client.Shipment {
	return client.Shipment{
		Ref: s.Ref, At: s.At, Tracking: s.Tracking, VoidedAt: s.VoidedAt,
		Lines: convertAll(s.Lines, newLocatedUnits), Components: convertAll(s.Components, newLocatedUnits),
	}
}

func newReturn(r domain.Return) client.Return {
	return client.Return{Ref: r.Ref, At: r.At, Lines: convertAll(r.Lines, newLocatedUnits), Restock: r.Restock, Reason: r.Reason}
}

func orderRequestOf(r *client.OrderRequest, key string) domain.OrderRequest {
	request := domain.OrderRequest{
		Key: key, CustomerID: r.CustomerID, ExternalRef: r.ExternalRef, Lines: convertAll(r.Lines, lineOf),
		Currency: r.Currency, HoldSeconds: unlessZero(r.HoldSeconds), RiskLevel: unlessZero(r.RiskLevel), Locations: r.Locations,
		Charges:     convertAll(r.Charges, chargeOf),
		WaitSeconds: unlessZero(r.WaitSeconds),
	}
	if len(r.Metadata) > 0 {
		request.Metadata = r.Metadata
	}
	return request
}

func newOrder(o *domain.Order) client.Order {
	return client.Order{
		ID: o.ID.String(), Status: o.Status, CustomerID: o.CustomerID,
		ExternalRef: o.ExternalRef, Lines: convertAll(o.Lines, newLine), Charges: convertAll(o.Charges, newCharge),
		Currency: o.Currency, Total: o.Total(), HoldSeconds: o.HoldSeconds, RiskLevel: o.RiskLevel, Metadata: o.Metadata,
		Version: o.Version, CreatedAt: o.CreatedAt, UpdatedAt: o.UpdatedAt,
		ExpiresAt: o.ExpiresAt, PaidAt: o.PaidAt, PaymentRef: o.PaymentRef, Token: o.Wait.Token.String(),
		Locations: o.Locations, Allocations: convertAll(o.Allocations(), newAllocation),
		Shipments: convertAll(o.Shipments, newShipment), Returns: convertAll(o.Returns, newReturn),
	}
}

type orderBatch struct {
	Orders []entry[orderEntry] `json:"orders" limit:"batch"`
}

type orderEntry client.OrderRequest

func (e *orderEntry) toDomain() (domain.OrderRequest, error) {
	key, err := entryKey(e.IdempotencyKey)
	return orderRequestOf((*client.OrderRequest)(e), key), err
}

type orderResult struct {
	Status   int           `json:"status" example:"201" doc:"The status that the entry would have had on its own."`
	Replayed *bool         `json:"replayed,omitempty" example:"false"`
	Order    *client.Order `json:"order,omitzero"`
	Error    *problem      `json:"error,omitzero"`
}
