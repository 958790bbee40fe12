package client

import (
	"context"
	"net/http"
)

func (c *Client) changeOrder(ctx context.Context, id, verb string, body any) (Order, error) {
	return call[Order](ctx, c, keyed(http.MethodPost, orderPath(id)+"/"+verb, "", body))
}

// A StepRequest is the body of a step that has no fields of its own.
type StepRequest struct {
	ExpectedVersion int64 `json:"expected_version,omitzero" nonzero:"true" limit:"version" doc:"Refuse to change any other version of the order."`
}

// A StepOption adds to such a step.
type StepOption func(*StepRequest)

// AtVersion has a step refused as order_changed if it would change any other version of the order.
func AtVersion(version int64) StepOption {
	return func(r *StepRequest) { r.ExpectedVersion = version }
}

func stepRequest(options []StepOption) (r StepRequest) {
	for _, option := range options {
		option(&r)
	}
	return r
}

// StartPayment notes that the customer has begun to pay. It does not lengthen the hold.
func (c *Client) StartPayment(ctx context.Context, orderID string, options ...StepOption) (Order, error) {
	return c.changeOrder(ctx, orderID, "start-payment", stepRequest(options))
}

// An ExtendRequest is the body of [Client.Extend].
type ExtendRequest struct {
	HoldSeconds     int64 `json:"hold_seconds" limit:"hold" example:"600" doc:"Hold until at least this long from now."`
	ExpectedVersion int64 `json:"expected_version,omitzero" nonzero:"true" limit:"version" doc:"Refuse to change any other version of the order."`
}

// Extend holds an unpaid order's stock until at least so many seconds from now.
func (c *Client) Extend(ctx context.Context, orderID string, holdSeconds int64, options ...StepOption) (Order, error) {
	body := ExtendRequest{HoldSeconds: holdSeconds, ExpectedVersion: stepRequest(options).ExpectedVersion}
	return c.changeOrder(ctx, orderID, "extend", body)
}

// A PayRequest is a payment that was taken.
type PayRequest struct {
	PaymentRef    string `json:"payment_ref,omitzero" nonzero:"true" limit:"name" example:"p1" doc:"A second, different one is order_paid: the customer was charged twice."`
	Reacquire     bool   `json:"reacquire,omitzero" example:"false" doc:"If the order has expired, take its stock again, or be refused as a new order would be."`
	ExpectedTotal *int64 `json:"expected_total,omitzero" limit:"money" example:"2500" doc:"What was charged. Refuse to make the order paid at any other total."`

	ExpectedVersion int64 `json:"expected_version,omitzero" nonzero:"true" limit:"version" doc:"Refuse to change any other version of the order."`
}

// Pay records a payment, after which the hold does not lapse.
func (c *Client) Pay(ctx context.Context, orderID string, payment PayRequest) (Order, error) {
	return c.changeOrder(ctx, orderID, "pay", payment)
}

// Ship ships all that is left of a paid order.
func (c *Client) Ship(ctx context.Context, orderID string, options ...StepOption) (Order, error) {
	return c.changeOrder(ctx, orderID, "ship", stepRequest(options))
}

// Complete closes a shipped order.
func (c *Client) Complete(ctx context.Context, orderID string, options ...StepOption) (Order, error) {
	return c.changeOrder(ctx, orderID, "complete", stepRequest(options))
}

// A CancelRequest says why an order is cancelled.
type CancelRequest struct {
	Reason    string `json:"reason,omitzero" limit:"reason" example:"changed their mind" doc:"Kept in the event."`
	AllowPaid bool   `json:"allow_paid,omitzero" example:"false" doc:"Cancel the order even if it is paid."`

	ExpectedVersion int64 `json:"expected_version,omitzero" nonzero:"true" limit:"version" doc:"Refuse to change any other version of the order."`
}

// Cancel ends an order, and releases what it holds.
func (c *Client) Cancel(ctx context.Context, orderID string, cancellation CancelRequest) (Order, error) {
	return c.changeOrder(ctx, orderID, "cancel", cancellation)
}

// An AmendRequest replaces parts of an order. What is nil or "" stays as it is.
type AmendRequest struct {
	ExpectedVersion int64             `json:"expected_version" limit:"version" example:"1" doc:"The version of the order that you are changing."`
	Lines           []Line            `json:"lines,omitzero" limit:"lines" example:"[{\"sku\":\"MUG-01\",\"quantity\":3,\"unit_price\":1250}]" doc:"All of the order's lines, those that have shipped too."`
	Locations       []string          `json:"locations,omitzero" limit:"locations" example:"[\"default\"]" doc:"Move what the order holds to these. An empty list clears them."`
	Charges         []Charge          `json:"charges,omitzero" limit:"charges" doc:"All of the order's charges. An empty list clears them."`
	CustomerID      string            `json:"customer_id,omitzero" nonzero:"true" limit:"name" doc:"The new customer, who takes over the units that count against limits."`
	Metadata        map[string]string `json:"metadata,omitzero" doc:"All of the order's metadata. Alone, it can be amended in any status."`
	Reason          string            `json:"reason,omitzero" limit:"reason" example:"one more mug" doc:"Kept in the event."`
}

// Amend changes an open order, which keeps the units that it already holds.
func (c *Client) Amend(ctx context.Context, orderID string, amendment AmendRequest) (Order, error) {
	return c.changeOrder(ctx, orderID, "amend", amendment)
}

// A ShipmentRequest is one parcel of an order.
type ShipmentRequest struct {
	Ref      string  `json:"ref" limit:"name" example:"parcel-1" doc:"Names one shipment in its order."`
	Lines    []Units `json:"lines" limit:"lines"`
	Tracking string  `json:"tracking,omitzero" limit:"tracking" example:"JD0146000033" doc:"A repeat may set or correct it."`
	Location string  `json:"location,omitzero" nonzero:"true" limit:"name" example:"default" doc:"Where the units leave from. Left out, they leave from where they are held."`

	ExpectedVersion int64 `json:"expected_version,omitzero" nonzero:"true" limit:"version" doc:"Refuse to change any other version of the order."`
}

// AddShipment ships part of a paid order, which stays paid until nothing is left.
func (c *Client) AddShipment(ctx context.Context, orderID string, shipment ShipmentRequest) (Order, error) {
	return c.changeOrder(ctx, orderID, "shipments", shipment)
}

// A VoidRequest names a shipment that never left.
type VoidRequest struct {
	ExpectedVersion int64  `json:"expected_version" limit:"version" example:"3" doc:"The version of the order that you are changing."`
	Ref             string `json:"ref,omitzero" nonzero:"true" limit:"name" example:"parcel-1" doc:"Left out, it is the latest shipment that ship made."`
	Reason          string `json:"reason,omitzero" limit:"reason" example:"label printed by mistake" doc:"Kept in the event."`
}

// VoidShipment makes the order paid again, and has it hold the shipment's units where they left from.
func (c *Client) VoidShipment(ctx context.Context, orderID string, void VoidRequest) (Order, error) {
	return c.changeOrder(ctx, orderID, "void-shipment", void)
}

// A ReturnRequest is shipped units that come back.
type ReturnRequest struct {
	Ref      string  `json:"ref" limit:"name" example:"rma-1" doc:"Names one return in its order."`
	Lines    []Units `json:"lines" limit:"lines"`
	Restock  bool    `json:"restock" missing:"send true if the units can be sold again, or else false" example:"true" doc:"Whether the units are on hand again."`
	Reason   string  `json:"reason,omitzero" limit:"reason" example:"wrong size"`
	Location string  `json:"location,omitzero" nonzero:"true" limit:"name" example:"default" doc:"Where they are restocked. Left out, where each SKU last shipped from."`

	ExpectedVersion int64 `json:"expected_version,omitzero" nonzero:"true" limit:"version" doc:"Refuse to change any other version of the order."`
}

// AddReturn takes shipped units back. The order's status stays.
func (c *Client) AddReturn(ctx context.Context, orderID string, back ReturnRequest) (Order, error) {
	return c.changeOrder(ctx, orderID, "returns", back)
}
