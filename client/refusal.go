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
	Status int         `json:"status"`
	Code   domain.Code `json:"code"`   // empty if something else answered, such as a proxy
	Detail string      `json:"detail"` // what went wrong and what to do, for a person

	Shortages   []Shortage `json:"shortages"`    // with domain.InsufficientStock
	Limits      []Excess   `json:"limits"`       // with domain.LimitExceeded
	Remaining   []Excess   `json:"remaining"`    // with domain.QuantityExceeded
	UnknownSKUs []string   `json:"unknown_skus"` // with domain.UnknownSKU
	SKUs        []string   `json:"skus"`         // with domain.NotOnSale
	Order       *Order     `json:"order"`        // the existing order that it is about, if any
	Item        *Item      `json:"item"`         // the existing item that it is about, if any

	retryAfter time.Duration
}

// A Shortage is a SKU of which more was asked than is available.
type Shortage struct {
	SKU       string `json:"sku"`
	Requested int64  `json:"requested"`
	Available int64  `json:"available"`
}

// An Excess is a SKU of which more was asked than remains: under a customer's limit, to be shipped, or to be returned.
type Excess struct {
	SKU       string `json:"sku"`
	Requested int64  `json:"requested"`
	Remaining int64  `json:"remaining"`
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
