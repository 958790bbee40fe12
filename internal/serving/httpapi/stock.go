package httpapi

import (
	"net/http"
	"strconv"

	"github.com/orderd/orderd/app"
	"github.com/orderd/orderd/client"
	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/process/weight"
)

const staleHeader = "Orderd-Stale"

func stockRoutes() []*route {
	return []*route{{
		method: http.MethodPut, path: "/v1/stock/{sku}", id: "set-stock", tag: "Stock",
		summary: "Create an item, recount it or set its terms", description: "A field that is left out stays as it is.",
		takesKey: true, request: client.StockRequest{}, response: client.Item{}, handle: setStock,
		codes: []domain.Code{
			domain.StockChanged, domain.StockReserved, domain.NotFound, domain.UnknownSKU,
			domain.UnknownLocation, domain.LocationRequired,
		},
	}, {
		method: http.MethodPost, path: "/v1/stock/{sku}/adjustments", id: "adjust-stock", tag: "Stock",
		summary:  "Add to the units on hand, or take from them",
		takesKey: true, needsKey: true, request: client.AdjustmentRequest{}, response: client.Item{}, handle: adjustStock,
		codes: []domain.Code{
			domain.IdempotencyKeyRequired, domain.NotFound, domain.InsufficientStock,
			domain.UnknownLocation, domain.LocationRequired,
		},
	}, {
		method: http.MethodPost, path: "/v1/stock/{sku}/transfers", id: "transfer-stock", tag: "Stock",
		summary:  "Move units that no order holds to another location",
		takesKey: true, needsKey: true, request: client.TransferRequest{}, response: client.Item{}, handle: transferStock,
		codes: []domain.Code{
			domain.IdempotencyKeyRequired, domain.NotFound, domain.InsufficientStock,
			domain.UnknownLocation,
		},
	}, {
		method: http.MethodDelete, path: "/v1/stock/{sku}", id: "remove-stock", tag: "Stock",
		summary:  "Remove an item that no order holds, or one such level of it",
		takesKey: true, query: []string{"location", "expected_on_hand"}, status: http.StatusNoContent, handle: removeStock,
		codes: []domain.Code{domain.NotFound, domain.StockReserved, domain.StockChanged, domain.UnknownLocation},
	}, {
		method: http.MethodGet, path: "/v1/stock/{sku}", id: "get-stock", tag: "Stock",
		summary: "Read an item", response: client.Item{}, headers: []string{staleHeader, "Age"},
		codes: []domain.Code{domain.NotFound}, handle: getStock,
	}, {
		method: http.MethodGet, path: "/v1/stock/{sku}/bundles", id: "list-bundles", tag: "Stock",
		summary: "List the items that have this one as a component", query: []string{"cursor", "limit"},
		response: page[client.Item]{}, codes: []domain.Code{domain.NotFound}, handle: listBundles,
	}, {
		method: http.MethodGet, path: "/v1/stock", id: "list-stock", tag: "Stock",
		summary: "List items in byte order of SKU", description: "Named SKUs are read as of one moment, and one that does not exist is left out. With availability or location, a page may be short, or empty.",
		query: []string{"sku", "prefix", "ignore_case", "availability", "location", "cursor", "limit"}, repeated: "sku",
		response: page[client.Item]{}, handle: listStock,
	}}
}

func itemReply(result domain.Result, err error) (reply, error) {
	if err != nil {
		return reply{}, err
	}
	return reply{body: new(newItem(result.Stock)), replayed: result.Replayed, weight: weight.Of(&result, nil)}, nil
}

func setStock(c *call) (reply, error) {
	body, err := decode[client.StockRequest](c, plainBody)
	if err != nil {
		return reply{}, err
	}
	return itemReply(c.service.SetStock(c.ctx, c.tenant, stockRequestOf(&body, c.key, c.request.PathValue("sku"))))
}

func adjustStock(c *call) (reply, error) {
	body, err := decode[client.AdjustmentRequest](c, plainBody)
	if err != nil {
		return reply{}, err
	}
	request := domain.AdjustmentRequest{
		Key: c.key, SKU: c.request.PathValue("sku"), Delta: body.Delta, Location: body.Location, Reason: body.Reason,
	}
	return itemReply(c.service.AdjustStock(c.ctx, c.tenant, request))
}

func transferStock(c *call) (reply, error) {
	body, err := decode[client.TransferRequest](c, plainBody)
	if err != nil {
		return reply{}, err
	}
	return itemReply(c.service.TransferStock(c.ctx, c.tenant, domain.TransferRequest{
		Key: c.key, SKU: c.request.PathValue("sku"), From: body.From, To: body.To, Quantity: body.Quantity, Reason: body.Reason,
	}))
}

func removeStock(c *call) (reply, error) {
	request := domain.RemovalRequest{
		Key: c.key, SKU: c.request.PathValue("sku"), Location: c.query.filter("location"),
		ExpectedOnHand: c.query.optionalNumber("expected_on_hand", 0, domain.MaxUnits),
	}
	if c.query.err != nil {
		return reply{}, c.query.err
	}
	result, err := c.service.RemoveStock(c.ctx, c.tenant, request)
	return reply{replayed: result.Replayed}, err
}

func getStock(c *call) (reply, error) {
	reading, err := c.service.Stock(c.ctx, c.tenant, c.request.PathValue("sku"))
	if reading.Stale {
		c.header.Set(staleHeader, "true")
		c.header.Set("Age", strconv.Itoa(int(reading.Age.Seconds())))
	}
	answer, err := itemReply(domain.Result{Stock: &reading.Stock}, err)
	answer.fromMemory = reading.Stale
	return answer, err
}

func listStock(c *call) (reply, error) {
	filter := app.StockFilter{
		SKUs: c.query.Values["sku"], Prefix: c.query.filter("prefix"), IgnoreCase: c.query.yesOrNo("ignore_case"),
		Availability: domain.Availability(c.query.filter("availability")), Location: c.query.filter("location"),
	}
	return readPage(c, func(request app.PageRequest) (app.Page[domain.Stock], error) {
		return c.service.Stocks(c.ctx, c.tenant, filter, request)
	}, newItem)
}

func listBundles(c *call) (reply, error) {
	return readPage(c, func(request app.PageRequest) (app.Page[domain.Stock], error) {
		return c.service.Bundles(c.ctx, c.tenant, c.request.PathValue("sku"), request)
	}, newItem)
}
