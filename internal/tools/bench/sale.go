package bench

import (
	"bytes"
	"fmt"
	"net/http"
	"strconv"

	"github.com/orderd/orderd/domain"
)

// A sale names what one step buys, and who buys it. Its names need no escaping in JSON or in a URL.
type sale struct {
	id    string
	skus  []string
	units int64
	draws []string // of its one SKU, once that is laid out

	customers  int64
	apiKeys    []string // of the tenants that it goes round, if there are several
	referenced bool
}

// newSale returns the sale of a run's step. Steps share the plain SKUs that cannot
// run out, so that a run leaves few behind; the others start full each time.
func newSale(run string, number int, w workload, target Target) sale {
	s := sale{id: run + "-" + strconv.Itoa(number), units: w.units, customers: customers, referenced: w.referenced}
	owner := run
	switch {
	case s.scarce() || w.layout != nil:
		owner = s.id
	case w.tenants > 0:
		owner += "-each"
		s.apiKeys = target.TenantKeys[:w.tenants]
		s.customers = 1 // The count lists each customer of each tenant.
	}
	for i := range w.skus {
		s.skus = append(s.skus, owner+"-sku-"+strconv.Itoa(i))
	}
	return s
}

func (s sale) scarce() bool { return s.units < plenty }

func (s sale) sku(n int64) string { return s.skus[n%int64(len(s.skus))] }

func (s sale) customer(n int64) string {
	return s.id + "-customer-" + strconv.FormatInt(n%s.customers, 10)
}

func (s sale) key(n int64) string { return s.id + "-" + strconv.FormatInt(n, 10) }

// order returns the n-th logical request.
func (s sale) order(n int64, buffer []byte) request {
	body := s.endOrder(append(buffer, '{'), n)
	r := request{method: http.MethodPost, path: "/v1/orders", key: s.key(n), body: body}
	if s.apiKeys != nil {
		r.apiKey = s.apiKeys[n%int64(len(s.apiKeys))]
	}
	return r
}

// batch returns one request for batchSize logical ones.
func (s sale) batch(first int64, body []byte) request {
	body = append(body, `{"orders":[`...)
	for n := first; n < first+batchSize; n++ {
		body = fmt.Appendf(body, `{"idempotency_key":"%s",`, s.key(n))
		body = append(s.endOrder(body, n), ',')
	}
	body = append(bytes.TrimSuffix(body, []byte(",")), "]}"...)
	return request{method: http.MethodPost, path: "/v1/orders/batch", body: body}
}

// endOrder appends the fields of the n-th order to an object that is open, and closes that.
func (s sale) endOrder(body []byte, n int64) []byte {
	if s.referenced {
		body = fmt.Appendf(body, `"external_ref":"%s",`, s.key(n))
	}
	const fields = `"customer_id":"%s","lines":[{"sku":"%s","quantity":1}],"metadata":{"` + requestField + `":"%d"}}`
	return fmt.Appendf(body, fields, s.customer(n), s.sku(n), n)
}

// isExpectedReply reports whether a reply is one that a healthy service may give to an order.
func (s sale) isExpectedReply(r reply) bool {
	if r.status == http.StatusCreated {
		return true
	}
	return s.scarce() && r.status == http.StatusConflict && bytes.Contains(r.body, []byte(`"`+domain.InsufficientStock+`"`))
}
