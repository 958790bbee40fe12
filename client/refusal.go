package client

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"strconv"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/process/pause"
)

// A Refusal is an answer other than 2xx, to a request or to one entry of a batch. Below 500, nothing was changed.
type Refusal struct {
	Status int         `json:"status" example:"409"`
	Code   domain.Code `json:"code" words:"Code" example:"insufficient_stock"` // empty if something else answered, such as a proxy
	Detail string      `json:"detail" example:"too few units are available: order fewer, or try again after a restock" doc:"What went wrong and what to do, for a person."`

	Shortages   []Shortage `json:"shortages,omitempty" doc:"Every SKU that is short, with insufficient_stock."`
	Limits      []Excess   `json:"limits,omitempty" doc:"Every SKU whose limit would be passed, with limit_exceeded."`
	UnknownSKUs []string   `json:"unknown_skus,omitempty" doc:"Every SKU that is not stocked, with unknown_sku."`
	SKUs        []string   `json:"skus,omitempty" doc:"Every SKU that is not on sale, with not_on_sale."`
	Remaining   []Excess   `json:"remaining,omitempty" doc:"Every SKU of which fewer remain, with quantity_exceeded."`
	Order       *Order     `json:"order,omitzero" doc:"The existing order that the refusal is about."`
	Item        *Item      `json:"item,omitzero" doc:"The existing item that the refusal is about."`

	retryAfter time.Duration
}

// A Shortage is a SKU of which more was asked than is available.
type Shortage struct {
	SKU       string `json:"sku" example:"MUG-01"`
	Requested int64  `json:"requested" example:"3"`
	Available int64  `json:"available" example:"2"`
}

// An Excess is a SKU of which more was asked than remains: under a customer's limit, to be shipped, or to be returned.
type Excess struct {
	SKU       string `json:"sku" example:"MUG-01"`
	Requested int64  `json:"requested" example:"3"`
	Remaining int64  `json:"remaining" example:"2" doc:"What is left: of the customer's limit, to be shipped, or to be returned."`
}

func (r *Refusal) Error() string {
	return fmt.Sprintf("the service answered %s: %s", cmp.Or(string(r.Code), strconv.Itoa(r.Status)), r.Detail)
}

// CodeOf returns the code of the [Refusal] in err's chain, or "" if there is none.
func CodeOf(err error) domain.Code {
	if refusal, ok := errors.AsType[*Refusal](err); ok {
		return refusal.Code
	}
	return ""
}

func newRefusal(response *http.Response, body []byte) *Refusal {
	var refusal Refusal
	if json.Unmarshal(body, &refusal) != nil || refusal.Code == "" {
		refusal = Refusal{Detail: errNotOrderd.Error() + ", and that orderd is running"}
	}
	refusal.Status = response.StatusCode
	refusal.retryAfter = pause.AskedIn(response.Header)
	return &refusal
}
