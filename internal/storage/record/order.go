package record

import "github.com/orderd/orderd/domain"

// An Order is a [domain.Order]. A key-value store has its ID in the key.
type Order struct {
	ID          ID                `json:"id" cbor:"-"`
	Seq         uint64            `json:"seq" cbor:"1,keyasint"`
	CustomerID  string            `json:"customer_id" cbor:"2,keyasint"`
	ExternalRef string            `json:"external_ref,omitzero" cbor:"3,keyasint,omitempty"`
	Lines       []Line            `json:"lines" cbor:"4,keyasint"`
	Currency    string            `json:"currency,omitzero" cbor:"5,keyasint,omitempty"`
	Metadata    map[string]string `json:"metadata,omitempty" cbor:"6,keyasint,omitempty"`
	HoldSeconds int64             `json:"hold_seconds" cbor:"7,keyasint"`
	RiskLevel   int64             `json:"risk_level,omitzero" cbor:"8,keyasint,omitempty"`
	Status      domain.Status     `json:"status" cbor:"9,keyasint"`
	Version     int64             `json:"version" cbor:"10,keyasint"`
	CreatedAt   Time              `json:"created_at" cbor:"11,keyasint"`
	UpdatedAt   Time              `json:"updated_at" cbor:"12,keyasint"`
	ExpiresAt   Time              `json:"expires_at,omitzero" cbor:"13,keyasint,omitempty"`
	PaidAt      Time              `json:"paid_at,omitzero" cbor:"14,keyasint,omitempty"`
	PaymentRef  string            `json:"payment_ref,omitzero" cbor:"15,keyasint,omitempty"`
	OrderMore
}

// OrderMore is the fields of an order that have no column of their own in SQL.
type OrderMore struct {
	Locations []string       `json:"locations,omitempty" cbor:"16,keyasint,omitempty"`
	Bundles   []bundle       `json:"bundles,omitempty" cbor:"17,keyasint,omitempty"`
	Held      []allocation   `json:"held,omitempty" cbor:"18,keyasint,omitempty"`
	Counted   []countedUnits `json:"counted,omitempty" cbor:"19,keyasint,omitempty"`
	Shipments []shipment     `json:"shipments,omitempty" cbor:"20,keyasint,omitempty"`
	Returns   []orderReturn  `json:"returns,omitempty" cbor:"21,keyasint,omitempty"`
	Placed    Digest         `json:"placed,omitzero" cbor:"22,keyasint,omitzero"`
	Charges   []charge       `json:"charges,omitempty" cbor:"30,keyasint,omitempty"`
	Billed    Digest         `json:"billed,omitzero" cbor:"31,keyasint,omitzero"`
	Erased    bool           `json:"erased,omitzero" cbor:"32,keyasint,omitempty"`

	BackorderDates []backorderDate `json:"backorder_dates,omitempty" cbor:"40,keyasint,omitempty"`
	Wait           wait            `json:"wait,omitzero" cbor:"41,keyasint,omitzero"`
	Receipts       []stepReceipt   `json:"receipts,omitempty" cbor:"23,keyasint,omitempty"`
}

// A Line is a [domain.Line].
type Line struct {
	SKU        string `json:"sku" cbor:"1,keyasint"`
	Quantity   int64  `json:"quantity" cbor:"2,keyasint"`
	UnitPrice  int64  `json:"unit_price" cbor:"3,keyasint,omitempty"`
	LimitSince uint64 `json:"limit_since,omitzero" cbor:"4,keyasint,omitempty"`
}

// NewOrder returns an order's stored form.
func NewOrder(o *domain.Order) Order {
	return Order{
		ID: ID(o.ID), Seq: o.Seq, CustomerID: o.CustomerID, ExternalRef: o.ExternalRef,
		Lines:    convert(o.Lines, newLine),
		Currency: o.Currency, Metadata: o.Metadata, HoldSeconds: o.HoldSeconds, RiskLevel: o.RiskLevel,
		Status: o.Status, Version: o.Version, PaymentRef: o.PaymentRef,
		CreatedAt: NewTime(o.CreatedAt), UpdatedAt: NewTime(o.UpdatedAt),
		ExpiresAt: NewTime(o.ExpiresAt), PaidAt: NewTime(o.PaidAt),
		OrderMore: OrderMore{
			Locations: o.Locations, Bundles: convert(o.Bundles, newBundle),
			Held: convert(o.Held, newAllocation), Counted: convert(o.Counted, newCountedUnits),
			Shipments: convert(o.Shipments, newShipment), Returns: convert(o.Returns, newReturn),
			Placed: Digest(o.Placed), Charges: convert(o.Charges, newCharge), Billed: Digest(o.Billed), Erased: o.Erased,
			BackorderDates: convert(o.BackorderDates, newBackorderDate), Wait: newWait(o.Wait),
			Receipts: convert(o.Receipts, newStepReceipt),
		},
	}
}

// Domain undoes [NewOrder].
func (o *Order) Domain() domain.Order {
	order := domain.Order{
		ID: domain.OrderID(o.ID), Seq: o.Seq, CustomerID: o.CustomerID, ExternalRef: o.ExternalRef,
		Lines:    convert(o.Lines, Line.domain),
		Currency: o.Currency, HoldSeconds: o.HoldSeconds, RiskLevel: o.RiskLevel,
		Status: o.Status, Version: o.Version, PaymentRef: o.PaymentRef,
		CreatedAt: o.CreatedAt.Time(), UpdatedAt: o.UpdatedAt.Time(),
		ExpiresAt: o.ExpiresAt.Time(), PaidAt: o.PaidAt.Time(),
		Locations: o.Locations, Bundles: convert(o.Bundles, bundle.domain),
		Held: convert(o.Held, allocation.domain), Counted: convert(o.Counted, countedUnits.domain),
		Shipments: convert(o.Shipments, shipment.domain), Returns: convert(o.Returns, orderReturn.domain),
		Placed: domain.Fingerprint(o.Placed), Charges: convert(o.Charges, charge.domain), Billed: domain.Fingerprint(o.Billed),
		Erased:         o.Erased,
		BackorderDates: convert(o.BackorderDates, backorderDate.domain), Wait: o.Wait.domain(),
		Receipts: convert(o.Receipts, stepReceipt.domain),
	}
	if len(o.Metadata) > 0 {
		order.Metadata = o.Metadata
	}
	return order
}
