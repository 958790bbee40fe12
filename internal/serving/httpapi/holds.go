package httpapi

import (
	"math"
	"net/http"

	"github.com/orderd/orderd/client"
	"github.com/orderd/orderd/domain"
)

func holdRoutes() []*route {
	return []*route{{
		method: http.MethodPut, path: "/v1/holds/{external_ref}", id: "hold-cart", tag: "Orders",
		summary:     "Make the order of a reference match a cart",
		description: "Places the order, amends an unpaid one, or revives an expired one. What is left out is cleared. A refusal leaves held what was held.",
		request:     client.HoldRequest{}, mayCreate: true, response: client.Order{}, headers: []string{"Location"}, handle: holdCart,
		codes: []domain.Code{
			domain.OrderChanged, domain.OrderPaid, domain.OrderCancelled, domain.OrderExpired, domain.OrderWaiting,
			domain.UnknownSKU, domain.UnknownLocation,
			domain.NotOnSale, domain.LimitExceeded, domain.InsufficientStock,
		},
	}, {
		method: http.MethodDelete, path: "/v1/holds/{external_ref}", id: "release-cart", tag: "Orders",
		summary:     "Let the hold of a reference lapse now",
		description: "Succeeds also if there is nothing to release. An order that is paying needs expected_version.",
		query:       []string{"expected_version"}, status: http.StatusNoContent, handle: releaseCart,
		codes: []domain.Code{domain.OrderChanged, domain.OrderPaid},
	}}
}

func holdCart(c *call) (reply, error) {
	body, err := decode[client.HoldRequest](c, plainBody)
	if err != nil {
		return reply{}, err
	}
	cart := client.OrderRequest{
		ExternalRef: c.request.PathValue("external_ref"), CustomerID: body.CustomerID, Lines: body.Lines, Charges: body.Charges,
		Currency: body.Currency, HoldSeconds: body.HoldSeconds, RiskLevel: body.RiskLevel, Metadata: body.Metadata, Locations: body.Locations,
	}
	request := domain.HoldRequest{Cart: orderRequestOf(&cart, ""), ExpectedVersion: body.ExpectedVersion}
	result, err := c.service.HoldCart(c.ctx, c.tenant, request)
	if err != nil {
		return reply{}, err
	}
	c.header.Set("Location", "/v1/orders/"+result.Order.ID.String())
	answer, err := orderReply(result, nil)
	answer.created = result.Placed
	return answer, err
}

func releaseCart(c *call) (reply, error) {
	c.query.filter("expected_version") // An empty one must not pass for none.
	version := c.query.number("expected_version", 1, math.MaxInt32)
	if c.query.err != nil {
		return reply{}, c.query.err
	}
	request := domain.ReleaseRequest{ExternalRef: c.request.PathValue("external_ref"), ExpectedVersion: int64(version)}
	_, err := c.service.ReleaseCart(c.ctx, c.tenant, request)
	return reply{}, err
}
