package client

import (
	"context"
	"crypto/rand"
	"net/http"
	"net/url"
	"time"

	"github.com/orderd/orderd/domain"
)

// A StockRequest creates an item, recounts it or sets its terms. What is nil stays as it is.
type StockRequest struct {
	SKU            string    `json:"sku,omitzero"`
	OnHand         *int64    `json:"on_hand,omitzero"`
	ExpectedOnHand *int64    `json:"expected_on_hand,omitzero"` // any other count is domain.StockChanged
	Location       string    `json:"location,omitzero"`         // if empty, the item's only level
	AsOf           time.Time `json:"as_of,omitzero"`            // when OnHand was counted, if not just now
	Reason         string    `json:"reason,omitzero"`

	LimitPerCustomer *int64     `json:"limit_per_customer,omitzero"` // 0 lifts the limit
	BackorderLimit   *int64     `json:"backorder_limit,omitzero"`
	Tracked          *bool      `json:"tracked,omitzero"`
	Components       []Units    `json:"components,omitzero"`     // an empty list clears them
	SaleStartsAt     *time.Time `json:"sale_starts_at,omitzero"` // the zero time clears it
	SaleEndsAt       *time.Time `json:"sale_ends_at,omitzero"`   // the zero time clears it

	IdempotencyKey string `json:"idempotency_key,omitzero"`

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

// A StockResult answers one entry of [Client.SetStocks], with an outcome and an item, or with a refusal.
type StockResult struct {
	Status   int            `json:"status"` // what it would have had on its own; 0 if its outcome is unknown
	Replayed bool           `json:"replayed"`
	Outcome  domain.Outcome `json:"outcome"`
	Item     *Item          `json:"item"`
	Refusal  *Refusal       `json:"error"`

	IdempotencyKey string `json:"-"` // the one that the entry was sent with
}

func (r StockResult) verdict() (int, *Refusal) { return r.Status, r.Refusal }

// SetStocks writes up to [domain.MaxBatch] items or levels, each of which stands alone.
// It returns a result for each, in order, and does so with an error too.
func (c *Client) SetStocks(ctx context.Context, stocks []StockRequest) ([]StockResult, error) {
	entries := make([]stockEntry, len(stocks))
	for i, stock := range stocks {
		entries[i] = stock.entry()
	}
	results, err := sendBatch[StockResult](ctx, c, "/v1/stock/batch", "items", entries)
	for i := range results {
		results[i].IdempotencyKey = entries[i].IdempotencyKey
	}
	return results, err
}

// An AdjustmentRequest adds to the units on hand, or takes from them.
type AdjustmentRequest struct {
	SKU            string `json:"-"`
	Delta          int64  `json:"delta"`
	Location       string `json:"location,omitzero"` // if empty, the item's only level
	Reason         string `json:"reason,omitzero"`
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
	From           string `json:"from"`
	To             string `json:"to"`
	Quantity       int64  `json:"quantity"`
	Reason         string `json:"reason,omitzero"`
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

// RemoveLevel removes an item's level at one location, if no order holds units there.
func (c *Client) RemoveLevel(ctx context.Context, sku, location string) error {
	r := keyed(http.MethodDelete, itemPath(sku), "", nil)
	r.query = url.Values{"location": {location}}
	return c.send(ctx, r, nil)
}
