package httpapi

import (
	"fmt"
	"net/http"

	"github.com/orderd/orderd/app"
	"github.com/orderd/orderd/client"
	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/process/weight"
)

func orderRoutes() []*route {
	return []*route{{
		method: http.MethodPost, path: "/v1/orders", id: "place-order", tag: "Orders",
		summary:     "Place an order and hold its stock",
		description: "Needs an Idempotency-Key, an external_ref, or both. All lines are held, or none. With wait_seconds, the order may be waiting, and then holds nothing yet. A repeat changes nothing, and gets the order as it now stands.",
		takesKey:    true, request: client.OrderRequest{}, status: http.StatusCreated,
		response: client.Order{}, headers: []string{"Location"},
		codes: []domain.Code{
			domain.IdempotencyKeyRequired, domain.ExternalRefReused, domain.UnknownSKU,
			domain.LimitExceeded, domain.InsufficientStock, domain.OrderExpired, domain.OrderCancelled,
			domain.NotOnSale, domain.UnknownLocation, domain.LineFull, domain.OrderWaiting,
		},
		handle: placeOrder,
	}, {
		method: http.MethodPost, path: "/v1/orders/batch", id: "place-order-batch", tag: "Orders",
		summary:     fmt.Sprintf("Place up to %d orders", domain.MaxBatch),
		description: "Entries are decided in order. Each stands alone, an invalid one too.",
		request:     orderBatch{}, response: results[orderResult]{}, handle: placeOrders,
	}, {
		method: http.MethodGet, path: "/v1/orders/{id}", id: "get-order", tag: "Orders",
		summary: "Read an order", response: client.Order{}, codes: []domain.Code{domain.NotFound}, handle: getOrder,
	}, {
		method: http.MethodGet, path: "/v1/orders", id: "list-orders", tag: "Orders",
		summary:     "List orders",
		description: "Filters combine. With several, a page may be short, or empty. The list ends where there is no next_cursor.",
		query: []string{
			"id_prefix", "customer_id", "external_ref", "status", "payment_ref", "sku",
			"created_from", "created_before", "expires_before", "location", "backordered", "order", "cursor", "limit",
		},
		response: page[client.Order]{}, handle: listOrders,
	}}
}

func (c *call) orderID() (domain.OrderID, error) {
	return domain.ParseOrderID(c.request.PathValue("id"))
}

func orderReply(result domain.Result, err error) (reply, error) {
	if err != nil {
		return reply{}, err
	}
	return reply{body: new(newOrder(&result.Order)), replayed: result.Replayed, weight: weight.OfOrder(&result.Order)}, nil
}

func placeOrder(c *call) (reply, error) {
	body, err := decode[client.OrderRequest](c, plainBody)
	if err != nil {
		return reply{}, err
	}
	result, err := c.service.PlaceOrder(c.ctx, c.tenant, orderRequestOf(&body, c.key))
	if err != nil {
		return reply{}, err
	}
	placed := newOrder(&result.Order)
	c.header["Location"] = []string{"/v1/orders/" + placed.ID}
	return reply{body: &placed, replayed: result.Replayed, weight: weight.OfOrder(&result.Order)}, nil
}

func placeOrders(c *call) (reply, error) {
	body, err := decode[orderBatch](c, batchBody)
	if err != nil {
		return reply{}, err
	}
	return runBatch("orders", body.Orders, (*orderEntry).toDomain,
		func(requests []domain.OrderRequest) ([]app.Answer, error) {
			return c.service.PlaceOrders(c.ctx, c.tenant, requests)
		},
		func(a *app.Answer) orderResult {
			if a.Err != nil {
				p := newProblem(c.ctx, a.Err)
				return orderResult{Status: p.Status, Error: p}
			}
			return orderResult{Status: http.StatusCreated, Replayed: &a.Replayed, Order: new(newOrder(&a.Order))}
		})
}

func getOrder(c *call) (reply, error) {
	id, err := c.orderID()
	if err != nil {
		return reply{}, err
	}
	if err := c.awaitRoom(c.budget().orderReads, 1); err != nil {
		return reply{}, err
	}
	defer c.budget().orderReads.Release(1)
	o, err := c.service.Order(c.ctx, c.tenant, id)
	if err != nil {
		return reply{}, err
	}
	shown := newOrder(&o)
	shown.Ahead, err = c.service.Ahead(c.ctx, c.tenant, &o)
	return reply{body: &shown, weight: weight.OfOrder(&o)}, err
}
