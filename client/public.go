package client

import (
	"context"
	"net/url"
	"time"

	"github.com/orderd/orderd/domain"
)

// An Offer is what anyone may know of a SKU's stock.
type Offer struct {
	SKU          string              `json:"sku" example:"MUG-01"`
	Availability domain.Availability `json:"availability" words:"Availability" example:"low"`
	LineOpen     bool                `json:"line_open" example:"false" doc:"Whether it has a line with room, and its sale has not ended."`
	Available    int64               `json:"available,omitzero" example:"3" doc:"Only if it is low."`
	SaleStartsAt time.Time           `json:"sale_starts_at,omitzero" example:"2026-03-01T09:00:00Z" doc:"Only if it is upcoming. Its components count too."`
}

// Offers are those of the SKUs that were asked for.
type Offers struct {
	Items []Offer `json:"items" doc:"In byte order of SKU, and without those that do not exist."`
}

// Offers reads up to 100 SKUs as a browser does. The key goes in the URL, so it must be a public one.
func (c *Client) Offers(ctx context.Context, publicKey string, skus ...string) ([]Offer, error) {
	r := get("/v1/public/availability")
	r.query = url.Values{"key": {publicKey}, "sku": skus}
	offers, err := call[Offers](ctx, c, r)
	return offers.Items, err
}

// Progress is what the holder of an order's token may know of the order.
type Progress struct {
	Status    domain.Status `json:"status" words:"Status" example:"waiting"`
	Ahead     *int64        `json:"ahead,omitzero" example:"12" doc:"The orders before it in its SKU's line, once it has a place: exact up to 100, and then within 10%."`
	ExpiresAt time.Time     `json:"expires_at,omitzero" example:"2026-03-01T10:15:00.250Z" doc:"When the hold or the wait lapses. Only while unpaid or waiting."`
}

// Progress reads an order that has waited as a browser does, with a public key and the order's token.
func (c *Client) Progress(ctx context.Context, publicKey, orderID, token string) (Progress, error) {
	r := get("/v1/public/orders" + segment(orderID))
	r.query = url.Values{"key": {publicKey}, "token": {token}}
	return call[Progress](ctx, c, r)
}
