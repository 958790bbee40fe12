package client

import (
	"context"
	"net/http"
	"net/url"
	"strconv"
)

// A HoldRequest is all of a cart. What is left out is cleared.
type HoldRequest struct {
	CustomerID  string            `json:"customer_id" limit:"name" example:"c1"`
	Lines       []Line            `json:"lines" limit:"lines" doc:"Lines of one SKU count together."`
	Charges     []Charge          `json:"charges,omitzero" limit:"charges" doc:"Tax, shipping, discounts and rounding. They are part of the total, which must be at least 0."`
	Currency    string            `json:"currency,omitzero" nonzero:"true" pattern:"^[A-Z]{3}$" example:"EUR"`
	HoldSeconds int64             `json:"hold_seconds,omitzero" nonzero:"true" limit:"hold" example:"900" doc:"Hold until at least this long from now. Left out, it is 900."`
	RiskLevel   int64             `json:"risk_level,omitzero" nonzero:"true" limit:"risk" example:"1" doc:"A higher level shortens the time for which keys are remembered."`
	Metadata    map[string]string `json:"metadata,omitzero" example:"{\"channel\":\"web\"}" doc:"Up to 4 KiB of keys and values."`
	Locations   []string          `json:"locations,omitzero" limit:"locations" example:"[\"default\"]" doc:"Draw on these alone, in this order, whether they sell or not."`

	ExpectedVersion int64 `json:"expected_version,omitzero" nonzero:"true" limit:"version" doc:"Refuse to change any other version of the order."`
}

// Hold makes the order of a reference match the cart: it places, amends or revives that order. A refusal leaves held what was held.
func (c *Client) Hold(ctx context.Context, externalRef string, cart HoldRequest) (Order, error) {
	return call[Order](ctx, c, request{method: http.MethodPut, path: holdPath(externalRef), body: cart})
}

// Release lets the hold of a reference lapse now, if there is one. An order that is being paid needs [AtVersion].
func (c *Client) Release(ctx context.Context, externalRef string, options ...StepOption) error {
	r := request{method: http.MethodDelete, path: holdPath(externalRef)}
	if version := stepRequest(options).ExpectedVersion; version != 0 {
		r.query = url.Values{"expected_version": {strconv.FormatInt(version, 10)}}
	}
	return c.send(ctx, r, nil)
}

func holdPath(externalRef string) string { return "/v1/holds" + segment(externalRef) }
