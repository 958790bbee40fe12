package client

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"iter"
	"net/http"
	"slices"
	"time"

	"github.com/orderd/orderd/domain"
)

// An OrderRequest is a new order. With an ExternalRef or an IdempotencyKey of your own, a second call is harmless.
type OrderRequest struct {
	CustomerID     string            `json:"customer_id" limit:"name" example:"c1"`
	Lines          []Line            `json:"lines" limit:"lines" doc:"Lines of one SKU count together."`
	Charges        []Charge          `json:"charges,omitzero" limit:"charges" doc:"Tax, shipping, discounts and rounding. They are part of the total, which must be at least 0."`
	ExternalRef    string            `json:"external_ref,omitzero" nonzero:"true" limit:"name" example:"cart-1001" doc:"Your name for the order. It names one order, under any key."`
	IdempotencyKey string            `json:"idempotency_key,omitzero" nonzero:"true" only:"batch" limit:"key" example:"checkout-1001" doc:"Shared with the Idempotency-Key of POST /v1/orders."`
	Currency       string            `json:"currency,omitzero" nonzero:"true" pattern:"^[A-Z]{3}$" example:"EUR"`
	HoldSeconds    int64             `json:"hold_seconds,omitzero" nonzero:"true" limit:"hold" example:"900" doc:"How long the stock is held unpaid. Left out, it is 900."`
	RiskLevel      int64             `json:"risk_level,omitzero" nonzero:"true" limit:"risk" example:"1" doc:"A higher level shortens the time for which keys are remembered."`
	Metadata       map[string]string `json:"metadata,omitzero" example:"{\"channel\":\"web\"}" doc:"Up to 4 KiB of keys and values."`
	Locations      []string          `json:"locations,omitzero" limit:"locations" example:"[\"default\"]" doc:"Draw on these alone, in this order, whether they sell or not. One location is a pickup."`

	WaitSeconds int64 `json:"wait_seconds,omitzero" nonzero:"true" limit:"wait" doc:"If it cannot be held now, wait this long in the SKU's line. For up to 100 units of one SKU, with no locations."`
}

// PlaceOrder holds the stock of all of the lines, or of none. A repeat gets the order as it now stands.
func (c *Client) PlaceOrder(ctx context.Context, order OrderRequest) (Order, error) {
	key := order.IdempotencyKey
	order.IdempotencyKey = "" // Only an entry of a batch has it in the body.
	return call[Order](ctx, c, keyed(http.MethodPost, "/v1/orders", key, order))
}

// An OrderResult answers one entry of [Client.PlaceOrders], with an order or a refusal.
type OrderResult struct {
	Status   int      `json:"status"` // what it would have had on its own; 0 if its outcome is unknown
	Replayed bool     `json:"replayed"`
	Order    *Order   `json:"order"`
	Refusal  *Refusal `json:"error"`

	IdempotencyKey string `json:"-"` // the one that the entry was sent with
}

func (r OrderResult) verdict() (int, *Refusal) { return r.Status, r.Refusal }

// PlaceOrders places up to [domain.MaxBatch] orders, each of which stands alone.
// It returns a result for each, in order, and does so with an error too.
func (c *Client) PlaceOrders(ctx context.Context, orders []OrderRequest) ([]OrderResult, error) {
	orders = slices.Clone(orders)
	for i := range orders {
		orders[i].IdempotencyKey = cmp.Or(orders[i].IdempotencyKey, rand.Text())
	}
	results, err := sendBatch[OrderResult](ctx, c, post("/v1/orders/batch"), "orders", orders)
	for i := range results {
		results[i].IdempotencyKey = orders[i].IdempotencyKey
	}
	return results, err
}

// Order reads one order, with its place in line if it is waiting.
func (c *Client) Order(ctx context.Context, id string) (Order, error) {
	return call[Order](ctx, c, get(orderPath(id)))
}

// A Match is a string that a field must equal, or nil for no condition. It is no plain string, because an
// empty one must differ from none: a customer ID that was never set is refused, and does not list everyone's orders.
type Match any

// An OrderFilter lets through the orders that match all of its fields that are set.
type OrderFilter struct {
	IDPrefix      Match // no index has these, so the service reads the orders one by one
	CustomerID    Match
	ExternalRef   Match
	PaymentRef    Match
	SKU           Match // on a line, or held as a component
	Status        domain.Status
	CreatedFrom   time.Time // inclusive
	CreatedBefore time.Time
	ExpiresBefore time.Time // lets only unpaid orders through
	Location      Match     // holds units there
	Backordered   bool      // lets through only those that have yet to be given some units

	OldestFirst bool
}

// Orders lists orders, newest first unless the filter says otherwise.
func (c *Client) Orders(ctx context.Context, filter OrderFilter) iter.Seq2[Order, error] {
	query := queryOf(map[string]string{
		"status":         string(filter.Status),
		"created_from":   timeText(filter.CreatedFrom),
		"created_before": timeText(filter.CreatedBefore),
		"expires_before": timeText(filter.ExpiresBefore),
	})
	if filter.Backordered {
		query.Set("backordered", "true")
	}
	if filter.OldestFirst {
		query.Set("order", "oldest")
	}
	for name, match := range map[string]Match{
		"customer_id": filter.CustomerID, "external_ref": filter.ExternalRef, "payment_ref": filter.PaymentRef, "sku": filter.SKU,
		"id_prefix": filter.IDPrefix, "location": filter.Location,
	} {
		if text, _ := match.(string); text != "" {
			query.Set(name, text)
		} else if match != nil {
			err := fmt.Errorf("the filter's %s is %#v: give a string that is not empty, or leave the field out", name, match)
			return func(yield func(Order, error) bool) { yield(Order{}, err) }
		}
	}
	return list[Order](ctx, c, "/v1/orders", query)
}

func orderPath(id string) string { return "/v1/orders" + segment(id) }
