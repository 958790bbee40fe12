package httpapi

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"runtime/debug"
	"sync/atomic"
	"time"

	"github.com/orderd/orderd/app"
	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/process/weight"
	"github.com/orderd/orderd/internal/serving/apikey"
	"github.com/orderd/orderd/internal/serving/fair"
)

// A call is one request to a route.
type call struct {
	*api
	service *app.Service // as the caller, once that is known
	ctx     context.Context
	request *http.Request
	header  http.Header // of the response

	caller *apikey.Key // nil until it is known
	tenant domain.Tenant
	reads  bool   // and changes nothing
	key    string // the idempotency key
	query  query
	taken  budgetUse

	keyConfirmed atomic.Bool // a lane sets it too

	slot       *fair.Pool // that which has admitted it, if any
	refusedFor *fair.Reason
}

// A reply is a route's answer, unless it refuses.
type reply struct {
	body       any
	replayed   bool
	created    bool // for a route that may create
	fromMemory bool // whether it was made without the store, which may be down
	weight     int  // the memory that the body holds, unless a list has taken room for it
}

func (a *api) endpoint(r *route) http.HandlerFunc {
	observer := newObserver(r)
	return func(w http.ResponseWriter, request *http.Request) {
		start := time.Now()
		c := &call{api: a, service: a.service, ctx: observer.begin(request), request: request, header: w.Header()}
		defer c.giveBackBudget()
		defer c.leave()

		status := cmp.Or(r.status, http.StatusOK)
		var code domain.Code
		defer func() { // Writing panics if the client has gone.
			observer.end(c.ctx, start, status)
			c.logAccess(observer.name, start, status, code)
		}()
		answer, err := c.run(r)
		err = cmp.Or(c.takeAnswerBytes(answer.weight+weight.OfRefusal(err)), err)
		if err != nil {
			c.noteRefusal(w, err)
			status, code = writeProblem(c.ctx, w, err)
			return
		}
		if r.access == publicKey {
			status = writeCacheable(w, request, answer.body)
			return
		}
		if answer.replayed {
			c.header.Set(replayedHeader, "true")
		}
		if answer.created {
			status = http.StatusCreated
		}
		writeJSON(w, status, jsonHeader, answer.body)
	}
}

func (c *call) run(r *route) (answer reply, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic: %v\n%s", cause, debug.Stack())
		}
	}()
	c.reads = r.onlyReads || c.request.Method == http.MethodGet || c.request.Method == http.MethodHead
	needed := r.access
	if r.path == "" {
		needed = accessTo(c.request.URL.Path)
	}
	switch needed {
	case anyone:
		return r.handle(c)
	case publicKey:
		return c.runPublic(r)
	}
	if err := c.authorize(needed); err != nil {
		return reply{}, err
	}
	if err := c.admit(); err != nil {
		return reply{}, err
	}
	if r.path != "" {
		if err := cmp.Or(c.query.parse(c.request.URL.RawQuery, r), c.parseKey(r.takesKey)); err != nil {
			return reply{}, err
		}
	}
	return c.withholdIfRevoked(r.handle(c))
}
