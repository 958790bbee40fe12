package client

import (
	"context"
	"errors"
	"net/url"
	"strconv"
	"time"

	"github.com/orderd/orderd/app"
	"github.com/orderd/orderd/domain"
)

// An Order is what a benchmark checks of an order.
type Order struct {
	Status domain.Status `json:"status"`
	Lines  []struct {
		SKU      string `json:"sku"`
		Quantity int64  `json:"quantity"`
	} `json:"lines"`
	Metadata map[string]string `json:"metadata"`
}

// ListStock hands visit all the stock, a page at a time, in byte order of SKU.
func (c *Client) ListStock(ctx context.Context, visit func([]Item) error) error {
	return list(ctx, c, "v1/stock", url.Values{}, visit)
}

// ListOrders hands visit a customer's orders, a page at a time.
func (c *Client) ListOrders(ctx context.Context, customer string, visit func([]Order) error) error {
	return list(ctx, c, "v1/orders", url.Values{"customer_id": {customer}}, visit)
}

// OldestEvent returns the time of the oldest event that the service keeps, if it keeps any.
func (c *Client) OldestEvent(ctx context.Context) (at time.Time, kept bool, err error) {
	var first page[struct {
		At time.Time `json:"at"`
	}]
	if err := c.get(ctx, "v1/events", url.Values{"limit": {"1"}}, &first); err != nil || len(first.Items) == 0 {
		return time.Time{}, false, err
	}
	return first.Items[0].At, true, nil
}

type page[T any] struct {
	Items      []T    `json:"items"`
	NextCursor string `json:"next_cursor"`
}

func list[T any](ctx context.Context, c *Client, path string, query url.Values, visit func([]T) error) error {
	query.Set("limit", strconv.Itoa(app.MaxPageSize))
	for seen := make(map[string]bool); ; {
		var p page[T]
		if err := c.get(ctx, path, query, &p); err != nil {
			return err
		}
		if p.Items == nil || seen[p.NextCursor] {
			return errors.New("the answer is no list, or one that goes round in a circle: " + checkURL)
		}
		if err := visit(p.Items); err != nil || p.NextCursor == "" {
			return err
		}
		seen[p.NextCursor] = true
		query.Set("cursor", p.NextCursor)
	}
}
