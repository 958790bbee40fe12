package client

import (
	"net/http"
	"time"

	"github.com/orderd/orderd/domain"
)

// An Order is an order as it stood when the service answered. Money is in minor units.
type Order struct {
	ID          string            `json:"id" example:"5f0c1d7e9a3b4c2d8e6f7a1b2c3d4e5f" doc:"Opaque."`
	Status      domain.Status     `json:"status" words:"Status" example:"created"`
	CustomerID  string            `json:"customer_id" example:"c1"`
	ExternalRef string            `json:"external_ref,omitzero" example:"cart-1001"`
	Lines       []Line            `json:"lines"`
	Charges     []Charge          `json:"charges"`
	Currency    string            `json:"currency,omitzero" example:"EUR"`
	Total       int64             `json:"total" example:"2500" doc:"Of the lines and the charges, in minor units."`
	HoldSeconds int64             `json:"hold_seconds" example:"900" doc:"The hold that the order was last placed or held with."`
	RiskLevel   int64             `json:"risk_level,omitzero" example:"1"`
	Metadata    map[string]string `json:"metadata,omitzero" example:"{\"channel\":\"web\"}"`
	Version     int64             `json:"version" example:"1" doc:"One more with each change."`
	CreatedAt   time.Time         `json:"created_at" example:"2026-03-01T10:00:00.250Z"`
	UpdatedAt   time.Time         `json:"updated_at" example:"2026-03-01T10:00:00.250Z"`
	ExpiresAt   time.Time         `json:"expires_at,omitzero" example:"2026-03-01T10:15:00.250Z" doc:"When the hold or the wait lapses. Only while unpaid or waiting."`
	PaidAt      time.Time         `json:"paid_at,omitzero" example:"2026-03-01T10:02:30.250Z"`
	PaymentRef  string            `json:"payment_ref,omitzero" example:"p1"`
	Locations   []string          `json:"locations" example:"[\"default\"]" doc:"If any, the only ones that it draws on."`
	Allocations []Allocation      `json:"allocations" doc:"What it holds now, components included."`
	Shipments   []Shipment        `json:"shipments"`
	Returns     []Return          `json:"returns"`

	Token string `json:"token,omitzero" example:"K7QJ2MZX4TB5WDLN3HVC6RAYEF" doc:"Of an order that has waited. It lets a browser watch the order."`
	Ahead *int64 `json:"ahead,omitzero" example:"12" doc:"The orders before it in its SKU's line: exact up to 100, and then within 10%. Only when one waiting order is read, once it has a place."`

	// Replayed says that the request had been carried out before, perhaps by an earlier attempt of the same call.
	Replayed bool `json:"-"`
}

func (o *Order) readHeader(header http.Header) { o.Replayed = isReplay(header) }

// A Line is a SKU of an order.
type Line struct {
	SKU       string `json:"sku" limit:"name" example:"MUG-01"`
	Quantity  int64  `json:"quantity" limit:"ordered" example:"2"`
	UnitPrice int64  `json:"unit_price,omitzero" limit:"money" example:"1250" doc:"In minor units. Left out, it is 0."`
}

// A Charge is a part of an order's total that is on no line: tax, shipping, a discount or rounding.
type Charge struct {
	Name   string `json:"name" limit:"name" example:"shipping"`
	Amount int64  `json:"amount" missing:"send it in minor units, negative for a discount" limit:"amount" example:"490" doc:"In minor units. It may be negative."`
}

// Units are a quantity of a SKU.
type Units struct {
	SKU      string `json:"sku" limit:"name" example:"MUG-01"`
	Quantity int64  `json:"quantity" limit:"shipped" example:"1"`
}

// LocatedUnits are units that left from a location, or were restocked there.
type LocatedUnits struct {
	SKU      string `json:"sku" example:"MUG-01"`
	Quantity int64  `json:"quantity" example:"1"`
	Location string `json:"location,omitzero" example:"default" doc:"Where they left from, or were restocked."`
}

// An Allocation is what an order holds of a SKU at one location.
type Allocation struct {
	SKU         string `json:"sku" example:"MUG-01"`
	Location    string `json:"location" example:"default"`
	Quantity    int64  `json:"quantity" example:"2"`
	Backordered int64  `json:"backordered,omitzero" example:"1" doc:"How many of them the order has yet to be given."`
}

// A Shipment is a parcel that has left.
type Shipment struct {
	Ref        string         `json:"ref,omitzero" example:"parcel-1" doc:"None if the step ship made it."`
	At         time.Time      `json:"at" example:"2026-03-02T08:00:00.250Z"`
	Tracking   string         `json:"tracking,omitzero" example:"JD0146000033"`
	Lines      []LocatedUnits `json:"lines" doc:"A SKU is listed once for each location that it left from."`
	Components []LocatedUnits `json:"components,omitempty" doc:"What left as part of the lines."`
	VoidedAt   time.Time      `json:"voided_at,omitzero" example:"2026-03-02T09:00:00.250Z" doc:"Set if it never left. It then counts as not shipped."`
}

// A Return is units that have come back.
type Return struct {
	Ref     string         `json:"ref" example:"rma-1"`
	At      time.Time      `json:"at" example:"2026-03-09T14:00:00.250Z"`
	Lines   []LocatedUnits `json:"lines"`
	Restock bool           `json:"restock" example:"true"`
	Reason  string         `json:"reason,omitzero" example:"wrong size"`
}
