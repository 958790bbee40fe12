package httpapi

import (
	"net/http"
	"strconv"

	"github.com/orderd/orderd/app"
	"github.com/orderd/orderd/domain"
)

func stockRoutes() []*route {
	return []*route{{
		method: http.MethodPut, path: "/v1/stock/{sku}", id: "set-stock", tag: "Stock",
		summary: "Create an item, recount it or set its limit", description: "A field that is left out stays as it is.",
		key: true, request: StockRequest{}, response: item{}, codes: []domain.Code{domain.StockChanged, domain.NotFound}, handle: setStock,
	}, {
		method: http.MethodPost, path: "/v1/stock/batch", id: "set-stock-batch", tag: "Stock",
		summary: "Set up to 1,000 items", description: "Entries are decided in order. Each stands alone, an invalid one too.",
		request: stockBatch{}, response: results[stockResult]{}, handle: setStocks,
	}, {
		method: http.MethodPost, path: "/v1/stock/{sku}/adjustments", id: "adjust-stock", tag: "Stock",
		summary: "Add to the units on hand, or take from them", description: "Needs an Idempotency-Key.",
		key: true, request: adjustmentRequest{}, response: item{},
		codes: []domain.Code{domain.IdempotencyKeyRequired, domain.NotFound, domain.InsufficientStock}, handle: adjustStock,
	}, {
		method: http.MethodDelete, path: "/v1/stock/{sku}", id: "remove-stock", tag: "Stock",
		summary: "Remove an item that no order holds",
		key:     true, status: http.StatusNoContent, codes: []domain.Code{domain.NotFound, domain.StockReserved}, handle: removeStock,
	}, {
		method: http.MethodGet, path: "/v1/stock/{sku}", id: "get-stock", tag: "Stock",
		summary: "Read an item", response: item{}, headers: []string{staleHeader, "Age"}, codes: []domain.Code{domain.NotFound}, handle: getStock,
	}, {
		method: http.MethodGet, path: "/v1/stock", id: "list-stock", tag: "Stock",
		summary: "List items in byte order of SKU", query: []string{"cursor", "limit"}, response: page[item]{}, handle: listStock,
	}}
}

func itemReply(result domain.Result, err error) (reply, error) {
	return reply{body: new(newItem(&result.Item)), replayed: result.Replayed}, err
}

func setStock(c *call) (reply, error) {
	body, err := decode[StockRequest](c, plainBody)
	if err != nil {
		return reply{}, err
	}
	return itemReply(c.service.SetStock(c.ctx, c.tenant, body.toDomain(c.key, c.request.PathValue("sku"))))
}

func setStocks(c *call) (reply, error) {
	body, err := decode[stockBatch](c, batchBody)
	if err != nil {
		return reply{}, err
	}
	return runBatch("items", body.Items,
		func(e *stockEntry) (domain.StockRequest, error) { return e.toDomain("", e.SKU), nil },
		func(requests []domain.StockRequest) ([]app.Answer, error) {
			return c.service.SetStocks(c.ctx, c.tenant, requests)
		},
		func(a *app.Answer) stockResult {
			if a.Err != nil {
				p := newProblem(c.ctx, a.Err)
				return stockResult{Status: p.Status, Error: p}
			}
			return stockResult{Status: http.StatusOK, Outcome: a.Outcome, Item: new(newItem(&a.Item))}
		})
}

func adjustStock(c *call) (reply, error) {
	body, err := decode[adjustmentRequest](c, plainBody)
	if err != nil {
		return reply{}, err
	}
	if body.Delta == nil {
		return reply{}, domain.Invalid("delta is missing: send the units to add, or a negative number to take away")
	}
	request := domain.AdjustmentRequest{Key: c.key, SKU: c.request.PathValue("sku"), Delta: *body.Delta, Reason: body.Reason}
	return itemReply(c.service.AdjustStock(c.ctx, c.tenant, request))
}

func removeStock(c *call) (reply, error) {
	result, err := c.service.RemoveStock(c.ctx, c.tenant, domain.RemovalRequest{Key: c.key, SKU: c.request.PathValue("sku")})
	return reply{replayed: result.Replayed}, err
}

func getStock(c *call) (reply, error) {
	reading, err := c.service.Item(c.ctx, c.tenant, c.request.PathValue("sku"))
	if reading.Stale {
		c.header.Set(staleHeader, "true")
		c.header.Set("Age", strconv.Itoa(int(reading.Age.Seconds())))
	}
	return reply{body: new(newItem(&reading.Item))}, err
}

func listStock(c *call) (reply, error) {
	request, err := c.page()
	if err != nil {
		return reply{}, err
	}
	found, err := c.service.Items(c.ctx, c.tenant, request)
	return newPage(found, newItem), err
}
