package domain

import (
	"errors"
	"fmt"
)

// A Code names the reason for a [Refusal]. Codes are stable, and new ones may appear.
type Code string

// The reasons for which a request is refused.
const (
	InvalidRequest         Code = "invalid_request"
	IdempotencyKeyRequired Code = "idempotency_key_required"
	IdempotencyKeyReused   Code = "idempotency_key_reused"
	ExternalRefReused      Code = "external_ref_reused"
	NotFound               Code = "not_found"
	UnknownSKU             Code = "unknown_sku"
	LimitExceeded          Code = "limit_exceeded"
	InsufficientStock      Code = "insufficient_stock"
	OrderExpired           Code = "order_expired"
	OrderCancelled         Code = "order_cancelled"
	OrderPaid              Code = "order_paid"
	InvalidTransition      Code = "invalid_transition"
	StockChanged           Code = "stock_changed"
	StockReserved          Code = "stock_reserved"
	CursorExpired          Code = "cursor_expired"
	OrderChanged           Code = "order_changed"
	QuantityExceeded       Code = "quantity_exceeded"
	NotOnSale              Code = "not_on_sale"
	UnknownLocation        Code = "unknown_location"
	LocationRequired       Code = "location_required"
	LocationInUse          Code = "location_in_use"
	OrdersOpen             Code = "orders_open"
	TenantDeleting         Code = "tenant_deleting"
	LineFull               Code = "line_full"
	OrderWaiting           Code = "order_waiting"
)

// A Refusal is the error for a request that the rules do not allow. The request
// changed nothing and is not remembered.
type Refusal struct {
	Code   Code
	Detail string // what went wrong and what to do, for a person

	Order       *Order     // the existing order that the refusal is about, if any
	Stock       *Stock     // likewise, of the existing item
	UnknownSKUs []string   // with UnknownSKU
	Excesses    []Excess   // with LimitExceeded
	Shortages   []Shortage // with InsufficientStock
	OffSale     []string   // with NotOnSale
	Remaining   []Excess   // with QuantityExceeded
}

// A Shortage is a SKU of which more was asked than there is.
type Shortage struct {
	SKU       string
	Requested int64
	Available int64
}

// An Excess is a SKU of which more was asked than remains: under a customer's limit, to be shipped, or to be returned.
type Excess struct {
	SKU       string
	Requested int64
	Remaining int64
}

func (r *Refusal) Error() string { return string(r.Code) + ": " + r.Detail }

// Invalid returns an [InvalidRequest] refusal with a formatted detail.
func Invalid(format string, args ...any) error {
	return &Refusal{Code: InvalidRequest, Detail: fmt.Sprintf(format, args...)}
}

// NoSuchOrder returns the refusal for an order that the tenant does not have.
func NoSuchOrder() error {
	return &Refusal{
		Code:   NotFound,
		Detail: "there is no order with this ID: use the id that was returned when the order was placed",
	}
}

// NoSuchItem returns the refusal for a SKU that the tenant does not stock.
func NoSuchItem(sku string) error {
	detail := fmt.Sprintf("SKU %q is not stocked: check its spelling and case, or set its on_hand first", sku)
	return &Refusal{Code: NotFound, Detail: detail}
}

func (l *Ledger) refuseItem(code Code, item *Item, detail string) error {
	return &Refusal{Code: code, Detail: detail, Stock: l.stockOf(item)}
}

func keyReused(order *Order) error {
	return &Refusal{
		Code:   IdempotencyKeyReused,
		Detail: "this idempotency key was used for a different request: repeat that request unchanged, or send a new key",
		Order:  order.clone(),
	}
}

var orderRefusalDetails = map[Code]string{
	ExternalRefReused: "this external_ref names an order with other contents: repeat that order unchanged, or send a new reference",
	OrderExpired:      "the order's hold lapsed and its stock was released: hold its reference again, place a new order, or pay with reacquire",
	OrderCancelled:    "the order was cancelled and holds no stock: place a new order under a new key and reference",
	OrderWaiting:      "the order is waiting, and holds no stock yet: try again once it is created, or cancel it",
	OrderPaid:         "the order is already paid: refund a second payment, or cancel with allow_paid",
	OrderChanged:      "the order is not as the request expects: read it again, and decide anew",
	InvalidTransition: "the order's status does not allow this step: an order is paid, then shipped, then completed",
}

func (o *Order) refuse(code Code) error { return o.refuseWith(code, orderRefusalDetails[code]) }

func (o *Order) refuseWith(code Code, detail string) error {
	return &Refusal{Code: code, Detail: detail, Order: o.clone()}
}

// addToRefusal adds the order to a refusal that was made without it.
func (o *Order) addToRefusal(err error) error {
	if refusal, ok := errors.AsType[*Refusal](err); ok {
		refusal.Order = o.clone()
	}
	return err
}
