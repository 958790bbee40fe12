package httpapi

import (
	"net/http"

	"github.com/orderd/orderd/domain"
)

type amendRequest struct {
	ExpectedVersion int64        `json:"expected_version" limit:"version" example:"1" doc:"The version of the order that you are changing."`
	Lines           list[line]   `json:"lines,omitempty" limit:"lines" example:"[{\"sku\":\"MUG-01\",\"quantity\":3,\"unit_price\":1250}]" doc:"All of the order's lines, those that have shipped too."`
	Locations       list[string] `json:"locations,omitempty" limit:"locations" example:"[\"default\"]" doc:"Move what the order holds to these. An empty list clears them."`
	Reason          string       `json:"reason,omitempty" limit:"reason" example:"one more mug" doc:"Kept in the event."`
}

type shipmentRequest struct {
	Ref      string      `json:"ref" limit:"name" example:"parcel-1" doc:"Names one shipment in its order."`
	Lines    list[units] `json:"lines" limit:"lines"`
	Tracking string      `json:"tracking,omitempty" limit:"tracking" example:"JD0146000033" doc:"A repeat may set or correct it."`
	Location nonEmpty    `json:"location,omitempty" limit:"name" example:"default" doc:"Where the units leave from. Left out, they leave from where they are held."`
}

type returnRequest struct {
	Ref      string      `json:"ref" limit:"name" example:"rma-1" doc:"Names one return in its order."`
	Lines    list[units] `json:"lines" limit:"lines"`
	Restock  *bool       `json:"restock" example:"true" doc:"Whether the units are on hand again."`
	Reason   string      `json:"reason,omitempty" limit:"reason" example:"wrong size"`
	Location nonEmpty    `json:"location,omitempty" limit:"name" example:"default" doc:"Where they are restocked. Left out, where each SKU last shipped from."`
}

func orderChangeRoutes() []*route {
	codes := func(own ...domain.Code) []domain.Code {
		return append(own, domain.NotFound, domain.OrderExpired, domain.OrderCancelled, domain.UnknownLocation, domain.Unsupported)
	}
	return []*route{{
		method: http.MethodPost, path: "/v1/orders/{id}/amend", id: "amend-order", tag: "Orders",
		summary:     "Replace an open order's lines or locations",
		description: "The order keeps its ID, payment, deadline and the units that it already holds. Only added units are checked.",
		takesKey:    true, request: amendRequest{}, response: order{}, handle: amendOrder,
		codes: codes(domain.OrderChanged, domain.InvalidTransition,
			domain.UnknownSKU, domain.NotOnSale, domain.LimitExceeded, domain.InsufficientStock),
	}, {
		method: http.MethodPost, path: "/v1/orders/{id}/shipments", id: "add-shipment", tag: "Orders",
		summary:     "Ship part of a paid order",
		description: "The order stays paid until nothing is left. A repeat of a ref ships nothing more.",
		takesKey:    true, request: shipmentRequest{}, response: order{}, handle: addShipment,
		codes: codes(domain.InvalidTransition, domain.QuantityExceeded, domain.ExternalRefReused, domain.InsufficientStock),
	}, {
		method: http.MethodPost, path: "/v1/orders/{id}/returns", id: "add-return", tag: "Orders",
		summary:     "Take shipped units back",
		description: "They stop counting against the customer's limit, and the status stays. A repeat of a ref returns nothing more.",
		takesKey:    true, request: returnRequest{}, response: order{}, handle: addReturn,
		codes: codes(domain.QuantityExceeded, domain.ExternalRefReused, domain.UnknownSKU),
	}}
}

// changeOrder hands the request's body, and the order in its path, to change.
func changeOrder[B any](c *call, kind bodyKind, change func(domain.OrderID, *B) (domain.Result, error)) (reply, error) {
	body, err := decode[B](c, kind)
	if err != nil {
		return reply{}, err
	}
	id, err := c.orderID()
	if err != nil {
		return reply{}, err
	}
	return orderReply(change(id, &body))
}

func amendOrder(c *call) (reply, error) {
	return changeOrder(c, plainBody, func(id domain.OrderID, body *amendRequest) (domain.Result, error) {
		return c.service.AmendOrder(c.ctx, c.tenant, domain.AmendmentRequest{
			Key: c.key, OrderID: id, ExpectedVersion: body.ExpectedVersion,
			Lines: convertAll(body.Lines, line.toDomain), Locations: body.Locations, Reason: body.Reason,
		})
	})
}

func addShipment(c *call) (reply, error) {
	return changeOrder(c, plainBody, func(id domain.OrderID, body *shipmentRequest) (domain.Result, error) {
		return c.service.AddShipment(c.ctx, c.tenant, domain.ShipmentRequest{
			Key: c.key, OrderID: id, Ref: body.Ref, Lines: convertAll(body.Lines, units.toDomain),
			Tracking: body.Tracking, Location: string(body.Location),
		})
	})
}

func addReturn(c *call) (reply, error) {
	return changeOrder(c, plainBody, func(id domain.OrderID, body *returnRequest) (domain.Result, error) {
		if body.Restock == nil {
			return domain.Result{}, domain.Invalid("restock is missing: send true if the units can be sold again, or else false")
		}
		return c.service.AddReturn(c.ctx, c.tenant, domain.ReturnRequest{
			Key: c.key, OrderID: id, Ref: body.Ref, Lines: convertAll(body.Lines, units.toDomain),
			Restock: *body.Restock, Reason: body.Reason, Location: string(body.Location),
		})
	})
}
