package httpapi

import (
	"net/http"

	"github.com/orderd/orderd/domain"
)

func customerRoutes() []*route {
	return []*route{{
		method: http.MethodDelete, path: "/v1/customers/{customer_id}", id: "erase-customer", tag: "Orders",
		summary:     "Erase a customer from their orders and events",
		description: "In the background, each of their orders loses its customer, metadata, tracking and reasons, and gets the event order.erased.",
		status:      http.StatusAccepted, codes: []domain.Code{domain.OrdersOpen}, handle: eraseCustomer,
	}}
}

func eraseCustomer(c *call) (reply, error) {
	if err := c.awaitRoom(c.budget().orderReads, 1); err != nil {
		return reply{}, err
	}
	defer c.budget().orderReads.Release(1)
	return reply{}, c.service.EraseCustomer(c.ctx, c.tenant, c.request.PathValue("customer_id"))
}
