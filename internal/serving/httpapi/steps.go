package httpapi

import (
	"net/http"

	"github.com/orderd/orderd/client"
	"github.com/orderd/orderd/domain"
)

func plainStep(r *client.StepRequest) domain.StepRequest {
	return domain.StepRequest{ExpectedVersion: r.ExpectedVersion}
}

func extendStep(r *client.ExtendRequest) domain.StepRequest {
	return domain.StepRequest{ExpectedVersion: r.ExpectedVersion, HoldSeconds: r.HoldSeconds}
}

func payStep(r *client.PayRequest) domain.StepRequest {
	return domain.StepRequest{
		ExpectedVersion: r.ExpectedVersion, PaymentRef: r.PaymentRef, Reacquire: r.Reacquire, ExpectedTotal: r.ExpectedTotal,
	}
}

func cancelStep(r *client.CancelRequest) domain.StepRequest {
	return domain.StepRequest{ExpectedVersion: r.ExpectedVersion, Reason: r.Reason, AllowPaid: r.AllowPaid}
}

func stepRoutes() []*route {
	const expired, cancelled = domain.OrderExpired, domain.OrderCancelled
	return []*route{
		stepRoute(domain.StartPayment, plainStep, "Note that the customer has begun to pay", expired, cancelled),
		stepRoute(domain.Extend, extendStep, "Hold an unpaid order's stock for longer", expired, cancelled),
		stepRoute(domain.Pay, payStep, "Record a payment, which ends the hold's deadline", expired, cancelled,
			domain.OrderPaid, domain.UnknownLocation, domain.NotOnSale,
			domain.UnknownSKU, domain.LimitExceeded, domain.InsufficientStock),
		stepRoute(domain.Ship, plainStep, "Ship all that is left of a paid order", expired, cancelled,
			domain.InvalidTransition, domain.InsufficientStock),
		stepRoute(domain.Complete, plainStep, "Close a shipped order", expired, cancelled, domain.InvalidTransition),
		stepRoute(domain.Cancel, cancelStep, "Cancel an order and release what it holds", domain.OrderPaid, domain.InvalidTransition),
	}
}

func stepRoute[B any](step domain.Step, convert func(*B) domain.StepRequest, summary string, codes ...domain.Code) *route {
	if step != domain.Cancel {
		codes = append(codes, domain.OrderWaiting)
	}
	return &route{
		method: http.MethodPost, path: "/v1/orders/{id}/" + string(step), id: string(step) + "-order", tag: "Orders",
		summary: summary, description: "Taking a step again changes nothing.",
		takesKey: true, request: *new(B), optional: step != domain.Extend, response: client.Order{},
		codes: append(codes, domain.NotFound, domain.OrderChanged),
		handle: func(c *call) (reply, error) {
			// An extend without a body is refused for its missing field, by name.
			return changeOrder(c, optionalBody, func(id domain.OrderID, body *B) (domain.Result, error) {
				request := convert(body)
				request.OrderID = id
				request.Step = step
				request.Key = c.key
				return c.service.Advance(c.ctx, c.tenant, request)
			})
		},
	}
}
