package httpapi

import (
	"net/http"

	"github.com/orderd/orderd/domain"
)

// A route is a handler, and all that the OpenAPI document says about it.
type route struct {
	method, path         string
	id, tag              string
	summary, description string
	access               access

	onlyReads bool     // though it is a POST
	takesKey  bool     // whether it takes an Idempotency-Key
	needsKey  bool     // whether it refuses every request that has none
	query     []string // the names of its query parameters
	repeated  string   // the one of them that may be sent more than once, if any
	required  string   // the one of them that must be sent, if any
	headers   []string // the names of its own response headers
	request   any      // a value of the body's type, if it takes one
	optional  bool     // whether the body may be left out
	status    int      // 200 if 0
	mayCreate bool     // whether it is 201 at times
	response  any      // a value of the response's type, if it has one
	codes     []domain.Code

	handle func(*call) (reply, error)
}

func (r *route) writes() bool { return r.method != http.MethodGet && !r.onlyReads }

func (r *route) pattern() string { return r.method + " " + r.path }
