package client

import (
	"context"
	"crypto/rand"
	"net/http"
	"net/url"
	"strconv"
	"time"
)

// A StockRequest creates an item, recounts it or sets its terms. What is nil stays as it is.
type StockRequest struct {
	SKU            string    `json:"sku,omitzero" only:"batch" required:"true" limit:"name" example:"MUG-01"`
	OnHand         *int64    `json:"on_hand,omitzero" limit:"count" example:"10" doc:"Required for a new item that is tracked. A count below reserved is accepted, and stops sales."`
	ExpectedOnHand *int64    `json:"expected_on_hand,omitzero" limit:"count" doc:"Refuse unless this is the present count. An item or a level that does not exist counts 0."`
	Location       string    `json:"location,omitzero" nonzero:"true" limit:"name" example:"default" doc:"Of the count. Left out, it is the item's only level."`
	AsOf           time.Time `json:"as_of,omitzero" nonzero:"true" format:"date-time" doc:"When on_hand was counted, within the last 7 days. What has moved since is applied to it."`
	Reason         string    `json:"reason,omitzero" limit:"reason" example:"stocktake" doc:"Kept in the event."`

	LimitPerCustomer *int64     `json:"limit_per_customer,omitzero" limit:"count" example:"5" doc:"The most units that one customer may order, over all orders. 0 lifts the limit and forgets the counts."`
	BackorderLimit   *int64     `json:"backorder_limit,omitzero" limit:"count" example:"0" doc:"The units that may be sold beyond those on hand. 0 allows none."`
	Tracked          *bool      `json:"tracked,omitzero" example:"true" doc:"If false, its own count never limits an order."`
	Components       []Units    `json:"components,omitzero" limit:"components" doc:"What one unit also holds, ships and returns. An empty list clears them."`
	SaleStartsAt     *time.Time `json:"sale_starts_at,omitzero" example:"2026-03-01T09:00:00Z" doc:"An RFC 3339 time before which it is not on sale. An empty string clears it."`
	SaleEndsAt       *time.Time `json:"sale_ends_at,omitzero" example:"2036-03-01T09:00:00Z" doc:"An RFC 3339 time from which it is not on sale. An empty string clears it."`

	Name         *string `json:"name,omitzero" limit:"title" example:"Blue mug" doc:"For people to read. An empty string clears it."`
	WaitingLimit *int64  `json:"waiting_limit,omitzero" limit:"count" example:"0" doc:"The most units that may wait in its line. 0 lets no more wait."`
	LowStockAt   *int64  `json:"low_stock_at,omitzero" limit:"count" example:"0" doc:"The count up to which it is low. 0 means never, and no alerts."`

	IdempotencyKey string `json:"idempotency_key,omitzero" nonzero:"true" only:"batch" limit:"key" example:"feed-0301" doc:"Shared with the Idempotency-Key of this SKU's PUT, and remembered for 24 hours."`

	// Keyless keeps the client from making a key, each of which the service must store. A count
	// that is sent again could then undo a shipment, unless it has AsOf or ExpectedOnHand.
	Keyless bool `json:"-"`
}

// A stockEntry is a StockRequest as it is sent. Its times are texts, since
// omitzero would leave out the zero time, and the API clears a time with "".
type stockEntry struct {
	StockRequest
	SaleStartsAt *string `json:"sale_starts_at,omitzero"`
	SaleEndsAt   *string `json:"sale_ends_at,omitzero"`
}

func (r StockRequest) entry() stockEntry {
	if r.IdempotencyKey == "" && !r.Keyless {
		r.IdempotencyKey = rand.Text()
	}
	return stockEntry{StockRequest: r, SaleStartsAt: optionalTime(r.SaleStartsAt), SaleEndsAt: optionalTime(r.SaleEndsAt)}
}

func optionalTime(t *time.Time) *string {
	if t == nil {
		return nil
	}
	return new(timeText(*t))
}

// SetStock writes one item.
func (c *Client) SetStock(ctx context.Context, stock StockRequest) (Item, error) {
	body := stock.entry()
	key := body.IdempotencyKey
	body.SKU, body.IdempotencyKey = "", "" // Only an entry of a batch has them in the body.
	return call[Item](ctx, c, request{method: http.MethodPut, path: itemPath(stock.SKU), key: key, body: body})
}

// An AdjustmentRequest adds to the units on hand, or takes from them.
type AdjustmentRequest struct {
	SKU            string `json:"-"`
	Delta          int64  `json:"delta" missing:"send the units to add, or a negative number to take away" limit:"delta" example:"-2"`
	Location       string `json:"location,omitzero" nonzero:"true" limit:"name" example:"default" doc:"Left out, it is the item's only level."`
	Reason         string `json:"reason,omitzero" limit:"reason" example:"damaged" doc:"Kept in the event."`
	IdempotencyKey string `json:"-"` // one of your own makes a second call harmless
}

// AdjustStock changes a count by a difference.
func (c *Client) AdjustStock(ctx context.Context, adjustment AdjustmentRequest) (Item, error) {
	path := itemPath(adjustment.SKU) + "/adjustments"
	return call[Item](ctx, c, keyed(http.MethodPost, path, adjustment.IdempotencyKey, adjustment))
}

// A TransferRequest moves units from one location to another.
type TransferRequest struct {
	SKU            string `json:"-"`
	From           string `json:"from" limit:"name" example:"default"`
	To             string `json:"to" limit:"name" example:"north"`
	Quantity       int64  `json:"quantity" limit:"moved" example:"3"`
	Reason         string `json:"reason,omitzero" limit:"reason" example:"weekly delivery" doc:"Kept in the event."`
	IdempotencyKey string `json:"-"` // one of your own makes a second call harmless
}

// TransferStock moves units that no order holds.
func (c *Client) TransferStock(ctx context.Context, transfer TransferRequest) (Item, error) {
	path := itemPath(transfer.SKU) + "/transfers"
	return call[Item](ctx, c, keyed(http.MethodPost, path, transfer.IdempotencyKey, transfer))
}

// RemoveItem removes an item that no order holds.
func (c *Client) RemoveItem(ctx context.Context, sku string) error {
	return c.send(ctx, keyed(http.MethodDelete, itemPath(sku), "", nil), nil)
}

// RemoveItemIf is [Client.RemoveItem], but is refused as stock_changed unless the item has that many units on hand.
func (c *Client) RemoveItemIf(ctx context.Context, sku string, onHand int64) error {
	r := keyed(http.MethodDelete, itemPath(sku), "", nil)
	r.query = url.Values{"expected_on_hand": {strconv.FormatInt(onHand, 10)}}
	return c.send(ctx, r, nil)
}

// RemoveLevel removes an item's level at one location, if no order holds units there.
func (c *Client) RemoveLevel(ctx context.Context, sku, location string) error {
	r := keyed(http.MethodDelete, itemPath(sku), "", nil)
	r.query = url.Values{"location": {location}}
	return c.send(ctx, r, nil)
}
