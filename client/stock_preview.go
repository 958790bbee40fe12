package client

import (
	"context"
	"time"
)

// PreviewStocks returns what [Client.SetStocks] would return now. It writes nothing, and a read-only key will do.
func (c *Client) PreviewStocks(ctx context.Context, stocks []StockRequest) ([]StockResult, error) {
	entries := make([]stockEntry, len(stocks))
	for i, stock := range stocks {
		stock.Keyless = true
		entries[i] = stock.entry()
	}
	return sendBatch[StockResult](ctx, c, "/v1/stock/preview", "items", entries)
}

// Now reads the clock by which the service dates counts. A count that has this time as AsOf undoes no later shipment.
func (c *Client) Now(ctx context.Context) (time.Time, error) {
	answer, err := call[struct {
		Now time.Time `json:"now"`
	}](ctx, c, get("/v1/time"))
	return answer.Now, err
}
