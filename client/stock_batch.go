package client

import (
	"context"
	"time"

	"github.com/orderd/orderd/domain"
)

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
	results, err := sendBatch[StockResult](ctx, c, post("/v1/stock/batch"), "items", entries)
	for i := range results {
		results[i].IdempotencyKey = entries[i].IdempotencyKey
	}
	return results, err
}

// PreviewStocks returns what [Client.SetStocks] would return now. It writes nothing, and a read-only key will do.
func (c *Client) PreviewStocks(ctx context.Context, stocks []StockRequest) ([]StockResult, error) {
	entries := make([]stockEntry, len(stocks))
	for i, stock := range stocks {
		stock.Keyless = true
		entries[i] = stock.entry()
	}
	r := post("/v1/stock/preview")
	r.onlyReads = true
	return sendBatch[StockResult](ctx, c, r, "items", entries)
}

// Now reads the clock by which the service dates counts. A count that has this time as AsOf undoes no later shipment.
func (c *Client) Now(ctx context.Context) (time.Time, error) {
	answer, err := call[struct {
		Now time.Time `json:"now"`
	}](ctx, c, get("/v1/time"))
	return answer.Now, err
}
