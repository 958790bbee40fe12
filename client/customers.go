package client

import (
	"context"
	"net/http"
)

// EraseCustomer has the customer removed from their orders and events, in the background. Each order then gets the event order.erased.
func (c *Client) EraseCustomer(ctx context.Context, customerID string) error {
	return c.send(ctx, request{method: http.MethodDelete, path: "/v1/customers" + segment(customerID)}, nil)
}
