package httpapi

import (
	"net/http"

	"github.com/orderd/orderd/client"
	"github.com/orderd/orderd/domain"
)

func orderChangeRoutes() []*route {
	codes := func(own ...domain.Code) []domain.Code {
		return append(own, domain.NotFound, domain.OrderChanged, domain.OrderExpired, domain.OrderCancelled,
			domain.OrderWaiting, domain.UnknownLocation)
	}
	return []*route{{
		method: http.MethodPost, path: "/v1/orders/{id}/amend", id: "amend-order", tag: "Orders",
		summary:     "Replace parts of an open order, or the metadata of any",
		description: "The order keeps its ID, payment, deadline and the units that it already holds. Only added units are checked.",
		takesKey:    true, request: client.AmendRequest{}, response: client.Order{}, handle: amendOrder,
		codes: codes(domain.InvalidTransition,
			domain.UnknownSKU, domain.NotOnSale, domain.LimitExceeded, domain.InsufficientStock),
	}, {
		method: http.MethodPost, path: "/v1/orders/{id}/shipments", id: "add-shipment", tag: "Orders",
		summary:     "Ship part of a paid order",
		description: "The order stays paid until nothing is left. A repeat of a ref ships nothing more.",
		takesKey:    true, request: client.ShipmentRequest{}, response: client.Order{}, handle: addShipment,
		codes: codes(domain.InvalidTransition, domain.QuantityExceeded, domain.ExternalRefReused, domain.InsufficientStock),
	}, {
		method: http.MethodPost, path: "/v1/orders/{id}/void-shipment", id: "void-shipment", tag: "Orders",
		summary:     "Say that a shipment never left",
		description: "The order is paid again, and holds the units where they left from. A repeat changes nothing.",
		takesKey:    true, request: client.VoidRequest{}, response: client.Order{}, handle: voidShipment,
		codes: codes(domain.InvalidTransition, domain.QuantityExceeded, domain.UnknownSKU),
	}, {
		method: http.MethodPost, path: "/v1/orders/{id}/returns", id: "add-return", tag: "Orders",
		summary:     "Take shipped units back",
		description: "They stop counting against the customer's limit, and the status stays. A repeat of a ref returns nothing more.",
		takesKey:    true, request: client.ReturnRequest{}, response: client.Order{}, handle: addReturn,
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
	return changeOrder(c, plainBody, func(id domain.OrderID, body *client.AmendRequest) (domain.Result, error) {
		return c.service.AmendOrder(c.ctx, c.tenant, domain.AmendmentRequest{
			Key: c.key, OrderID: id, ExpectedVersion: body.ExpectedVersion,
			Lines: convertAll(body.Lines, lineOf), Locations: body.Locations, Reason: body.Reason,
			Charges: convertAll(body.Charges, chargeOf), CustomerID: body.CustomerID, Metadata: body.Metadata,
		})
	})
}

func addShipment(c *call) (reply, error) {
	return changeOrder(c, plainBody, func(id domain.OrderID, body *client.ShipmentRequest) (domain.Result, error) {
		return c.service.AddShipment(c.ctx, c.tenant, domain.ShipmentRequest{
			Key: c.key, OrderID: id, Ref: body.Ref, Lines: convertAll(body.Lines, unitsOf),
			Tracking: body.Tracking, Location: body.Location, ExpectedVersion: body.ExpectedVersion,
		})
	})
}

func voidShipment(c *call) (reply, error) {
	return changeOrder(c, plainBody, func(id domain.OrderID, body *client.VoidRequest) (domain.Result, error) {
		return c.service.VoidShipment(c.ctx, c.tenant, domain.VoidRequest{
			Key: c.key, OrderID: id, ExpectedVersion: body.ExpectedVersion, Ref: body.Ref, Reason: body.Reason,
		})
	})
}

func addReturn(c *call) (reply, error) {
	return changeOrder(c, plainBody, func(id domain.OrderID, body *client.ReturnRequest) (domain.Result, error) {
		return c.service.AddReturn(c.ctx, c.tenant, domain.ReturnRequest{
			Key: c.key, OrderID: id, Ref: body.Ref, Lines: convertAll(body.Lines, unitsOf),
			Restock: body.Restock, Reason: body.Reason, Location: body.Location, ExpectedVersion: body.ExpectedVersion,
		})
	})
}
