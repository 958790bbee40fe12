package httpapi

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"time"

	"golang.org/x/time/rate"

	"github.com/orderd/orderd/app"
	"github.com/orderd/orderd/client"
	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/ports"
)

// The codes that do not come from the domain.
const (
	malformedRequest     domain.Code = "malformed_request"
	unauthenticated      domain.Code = "unauthenticated"
	forbidden            domain.Code = "forbidden"
	methodNotAllowed     domain.Code = "method_not_allowed"
	tooLarge             domain.Code = "too_large"
	unsupportedMediaType domain.Code = "unsupported_media_type"
	internal             domain.Code = "internal"
	unavailable          domain.Code = "unavailable"
	overloaded           domain.Code = "overloaded"
	rateLimited          domain.Code = "rate_limited"
)

// codeTable gives each code its status, and its description in the OpenAPI document.
var codeTable = map[domain.Code]struct {
	status int
	text   string
}{
	malformedRequest:              {http.StatusBadRequest, "The body is not JSON."},
	domain.IdempotencyKeyRequired: {http.StatusBadRequest, "The request needs an idempotency key."},
	unauthenticated:               {http.StatusUnauthorized, "The API key is missing or unknown."},
	forbidden:                     {http.StatusForbidden, "The key is read-only or of the wrong kind, or a web page or a proxy called a service that has no keys."},
	domain.NotFound:               {http.StatusNotFound, "There is no such order, shipment, SKU or route."},
	methodNotAllowed:              {http.StatusMethodNotAllowed, "The route does not take this method."},
	domain.LimitExceeded:          {http.StatusConflict, "The customer would pass a per-customer limit."},
	domain.InsufficientStock:      {http.StatusConflict, "Too few units are available."},
	domain.OrderExpired:           {http.StatusConflict, "The order's hold lapsed, and its stock was released."},
	domain.OrderCancelled:         {http.StatusConflict, "The order was cancelled."},
	domain.OrderPaid:              {http.StatusConflict, "The order is already paid."},
	domain.OrderWaiting:           {http.StatusConflict, "The order is waiting, and holds no stock yet."},
	domain.LineFull:               {http.StatusConflict, "No more can wait for the SKU."},
	domain.InvalidTransition:      {http.StatusConflict, "The order's status does not allow the step."},
	domain.StockChanged:           {http.StatusConflict, "The count is not the expected one."},
	domain.StockReserved:          {http.StatusConflict, "Orders hold some of the item or wait for it, or it is a component."},
	domain.OrderChanged:           {http.StatusConflict, "The order is not the one that the request was made for."},
	domain.QuantityExceeded:       {http.StatusConflict, "Fewer units remain to be shipped or returned."},
	domain.NotOnSale:              {http.StatusConflict, "Some SKUs are outside their sale windows."},
	domain.LocationInUse:          {http.StatusConflict, "Items have levels at the location, or it is the default one."},
	domain.OrdersOpen:             {http.StatusConflict, "The customer has an order that is under way."},
	domain.TenantDeleting:         {http.StatusConflict, "The tenant is being deleted or restored, and takes no writes."},
	rateLimited:                   {http.StatusTooManyRequests, "The tenant has passed its rate limit. Nothing was changed."},
	domain.CursorExpired:          {http.StatusGone, "The events at the cursor were trimmed or lost."},
	tooLarge:                      {http.StatusRequestEntityTooLarge, "The body is over 1 MiB, or 8 MiB for a batch."},
	unsupportedMediaType:          {http.StatusUnsupportedMediaType, "The body is not application/json."},
	domain.InvalidRequest:         {http.StatusUnprocessableEntity, "A field or a parameter is unknown, missing or past its limits."},
	domain.IdempotencyKeyReused:   {http.StatusUnprocessableEntity, "The key was used for a different request."},
	domain.ExternalRefReused:      {http.StatusUnprocessableEntity, "The reference names an order, a shipment or a return with other contents."},
	domain.UnknownSKU:             {http.StatusUnprocessableEntity, "Some SKUs are not stocked."},
	domain.UnknownLocation:        {http.StatusUnprocessableEntity, "There is no location of that name."},
	domain.LocationRequired:       {http.StatusUnprocessableEntity, "The item has several levels, and the request names none."},
	internal:                      {http.StatusInternalServerError, "orderd met a bug or a damaged record."},
	unavailable:                   {http.StatusServiceUnavailable, "The store failed or took too long. A write may have been applied: send the same request again."},
	overloaded:                    {http.StatusServiceUnavailable, "Too many requests, or earlier claims on the stock, are waiting. Nothing was changed."},
}

type problem struct {
	Title string `json:"title" example:"Conflict"`
	client.Refusal
}

func newShortage(s domain.Shortage) client.Shortage { return client.Shortage(s) }

func newExcess(e domain.Excess) client.Excess { return client.Excess(e) }

func refuse(code domain.Code, format string, args ...any) *domain.Refusal {
	return &domain.Refusal{Code: code, Detail: fmt.Sprintf(format, args...)}
}

func isRefusal(err error) bool {
	_, refused := errors.AsType[*domain.Refusal](err)
	return refused
}

func newProblem(ctx context.Context, err error) *problem {
	r, ok := errors.AsType[*domain.Refusal](err)
	if !ok {
		r = refusalFor(ctx, err)
	}
	status := codeTable[r.Code].status
	p := &problem{Title: http.StatusText(status), Refusal: client.Refusal{
		Status: status, Code: r.Code, Detail: r.Detail,
		UnknownSKUs: r.UnknownSKUs, SKUs: r.OffSale, Shortages: convertAll(r.Shortages, newShortage),
		Limits: convertAll(r.Excesses, newExcess), Remaining: convertAll(r.Remaining, newExcess),
	}}
	if r.Order != nil {
		p.Order = new(newOrder(r.Order))
	}
	if r.Stock != nil {
		p.Item = new(newItem(r.Stock))
	}
	return p
}

// An outage fails every request, and one line a second says as much as thousands.
var outageLog = rate.Sometimes{Interval: time.Second}

// refusalFor keeps a failure's cause, which names servers, for the log, and tells the caller what to do.
func refusalFor(ctx context.Context, err error) *domain.Refusal {
	switch {
	case errors.Is(err, app.ErrOverloaded):
		return refuse(overloaded, "too many requests are waiting, and this one changed nothing: send it again shortly")
	case !errors.Is(err, app.ErrUnavailable):
		slog.ErrorContext(ctx, "a request failed", "error", err)
		return refuse(internal, "orderd met a bug, which its log describes: a request with a key is safe to send again")
	}
	if ctx.Err() == nil {
		outageLog.Do(func() { slog.WarnContext(ctx, "a request found the store unavailable", "error", err) })
	}
	switch {
	case errors.Is(err, ports.ErrFull):
		return refuse(unavailable, "the store is full: its operator must make room, and then the same request can be sent again")
	case errors.Is(err, ports.ErrDamaged):
		return refuse(internal, "a stored record that this request needs is damaged: orderd's operator must run orderd audit")
	case errors.Is(err, ports.ErrUnknownOutcome):
		return refuse(unavailable, "the store did not answer in time, and the request may have been applied: send it again, with the same key")
	}
	return refuse(unavailable, "the store or its lock cannot be reached: send the same request again shortly")
}

func writeProblem(ctx context.Context, w http.ResponseWriter, err error) (status int, code domain.Code) {
	p := newProblem(ctx, err)
	switch p.Status {
	case http.StatusUnauthorized:
		w.Header().Set("WWW-Authenticate", "Bearer")
	case http.StatusServiceUnavailable:
		w.Header().Set("Retry-After", "1")
	}
	writeJSON(w, p.Status, problemHeader, p)
	return p.Status, p.Code
}
