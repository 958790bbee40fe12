// Package httpapi serves the use cases over HTTP.
//
// One table of routes drives both the handlers and, through huma, the OpenAPI
// document. Bodies have the types of package client. Each is parsed once and
// checked by the domain, so each rule has one home.
package httpapi

import (
	"cmp"
	"context"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/orderd/orderd/app"
	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/process/syncmap"
	"github.com/orderd/orderd/internal/serving/apikey"
	"github.com/orderd/orderd/internal/serving/fair"
	"github.com/orderd/orderd/internal/serving/operator"
	"github.com/orderd/orderd/internal/serving/webhook"
)

// Options are what the handler needs beside the service.
type Options struct {
	Keys    *apikey.Ring // nil means that there are none
	Metrics http.Handler // serves /metrics; nil leaves the route out

	Operator  *operator.Operator // serves the admin routes; needed if there are keys
	Webhooks  *webhook.Service
	RateLimit float64 // requests a second for each tenant; 0 is no limit
	AccessLog bool
	Timeout   time.Duration // of the read that confirms a stored key; 0 is [app.DefaultTimeout]

	PublicRateLimit float64 // as RateLimit, for the public routes, which count apart; 0 is the same as RateLimit

	// Ready ends when shutdown begins. That makes /readyz fail, and asks clients to connect anew. It defaults to Serving.
	Ready context.Context

	// Serving ends when the listener closes. That cuts waits for events short.
	Serving context.Context
}

type api struct {
	service *app.Service
	Options
	mux     *http.ServeMux
	shares  shares
	budgets syncmap.Leased[domain.Tenant, *budget]
}

// New returns the handler of every route.
func New(service *app.Service, options Options) http.Handler {
	if options.Serving == nil {
		options.Serving = context.Background()
	}
	if options.Ready == nil {
		options.Ready = options.Serving
	}
	options.Timeout = cmp.Or(options.Timeout, app.DefaultTimeout)
	options.PublicRateLimit = cmp.Or(options.PublicRateLimit, options.RateLimit)
	a := &api{service: service, Options: options, mux: http.NewServeMux(), shares: newShares(options)}
	fair.StartAtZero(options.Serving)
	routes := allRoutes()
	for _, r := range routes {
		a.mux.Handle(r.pattern(), a.endpoint(r))
	}
	a.mux.Handle("/", a.endpoint(&route{handle: noRoute}))
	if options.Metrics != nil {
		a.mux.HandleFunc("GET /metrics", a.serveMetrics)
	}
	serveDocument(a.mux, routes)
	return a
}

func allRoutes() []*route {
	return slices.Concat(orderRoutes(), stepRoutes(), orderChangeRoutes(), summaryRoutes(), holdRoutes(), customerRoutes(),
		stockRoutes(), stockBatchRoutes(), locationRoutes(), eventRoutes(), webhookRoutes(), publicRoutes(),
		adminRoutes(), healthRoutes())
}

func (a *api) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if a.Ready.Err() != nil {
		w.Header().Set("Connection", "close")
	}
	if strings.HasPrefix(r.URL.Path, publicPrefix) {
		allowAnyOrigin(w.Header())
	}
	if err := a.keepStrangersOut(r); err != nil {
		writeProblem(r.Context(), w, err)
		return
	}
	keepSlashName(r.URL, "/v1/stock/")
	keepSlashName(r.URL, "/v1/locations/")
	keepSlashName(r.URL, "/v1/holds/")
	keepSlashName(r.URL, "/v1/customers/")
	a.mux.ServeHTTP(w, r)
}

// keepSlashName gets the name "/" past ServeMux, which takes a segment that decodes
// to it for a trailing slash. A name loses the spaces around it, so one in front does no harm.
func keepSlashName(u *url.URL, collection string) {
	if u.RawPath == "" {
		return
	}
	if rest, ok := strings.CutPrefix(u.Path, collection+"/"); ok {
		u.Path = collection + " /" + rest
		u.RawPath = strings.Replace(u.RawPath, collection, collection+"%20", 1)
	}
}

// noRoute tells a wrong method from a wrong path.
func noRoute(c *call) (reply, error) {
	var allowed []string
	for _, method := range []string{http.MethodGet, http.MethodPost, http.MethodPut, http.MethodDelete} {
		_, pattern := c.mux.Handler(&http.Request{Method: method, URL: c.request.URL})
		if pattern != "/" {
			allowed = append(allowed, method)
		}
	}
	if allowed == nil {
		return reply{}, refuse(domain.NotFound, "there is no such route: see /docs, and percent-encode a SKU in a path")
	}
	c.header.Set("Allow", strings.Join(allowed, ", "))
	return reply{}, refuse(methodNotAllowed, "this route takes only %s", strings.Join(allowed, ", "))
}
