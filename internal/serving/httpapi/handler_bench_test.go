package httpapi_test

import (
	"io"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/orderd/orderd/adapters/memory"
	"github.com/orderd/orderd/app"
	"github.com/orderd/orderd/internal/process/telemetry"
	"github.com/orderd/orderd/internal/serving/httpapi"
)

// A bareCaller calls a handler with no socket, and allocates next to nothing itself.
type bareCaller struct {
	b       *testing.B
	handler http.Handler
	request *http.Request
	body    strings.Reader
	header  http.Header
	status  int
}

func newBareCaller(b *testing.B, handler http.Handler) *bareCaller {
	c := &bareCaller{b: b, handler: handler, header: http.Header{}}
	c.request = httptest.NewRequestWithContext(b.Context(), http.MethodGet, "http://127.0.0.1/", nil)
	c.request.Header = http.Header{"Content-Type": {"application/json"}, "Idempotency-Key": {""}}
	c.request.Body = io.NopCloser(&c.body)
	return c
}

func (c *bareCaller) Header() http.Header         { return c.header }
func (c *bareCaller) Write(p []byte) (int, error) { return len(p), nil }
func (c *bareCaller) WriteHeader(status int)      { c.status = status }

var benchKeys atomic.Int64

func (c *bareCaller) send(method, path, body string, want int) {
	clear(c.header)
	c.body.Reset(body)
	c.request.Method, c.request.URL.Path, c.request.ContentLength = method, path, int64(len(body))
	c.request.Header["Idempotency-Key"][0] = strconv.FormatInt(benchKeys.Add(1), 10)
	c.handler.ServeHTTP(c, c.request)
	if c.status != want {
		c.b.Errorf("%s %s got %d", method, path, c.status)
	}
}

func (c *bareCaller) order(sku string, want int) {
	c.send(http.MethodPost, "/v1/orders", `{"customer_id": "c", "lines": [{"sku": "`+sku+`", "quantity": 1}]}`, want)
}

// BenchmarkHandler gives the allocations of a request from the router down, with metrics on and the store in memory.
func BenchmarkHandler(b *testing.B) {
	if _, err := telemetry.StartMetrics(); err != nil {
		b.Fatal(err)
	}
	for _, load := range []struct {
		name string
		act  func(*bareCaller)
	}{
		{"order", func(c *bareCaller) { c.order("A", http.StatusCreated) }},
		{"sold-out", func(c *bareCaller) { c.order("B", http.StatusConflict) }},
		{"read", func(c *bareCaller) { c.send(http.MethodGet, "/v1/stock/A", "", http.StatusOK) }},
		{"life-cycle", func(c *bareCaller) {
			c.order("A", http.StatusCreated)
			path := c.header.Get("Location")
			c.send(http.MethodPost, path+"/pay", "{}", http.StatusOK)
			c.send(http.MethodPost, path+"/ship", "{}", http.StatusOK)
		}},
	} {
		b.Run(load.name, func(b *testing.B) {
			service, err := app.New(b.Context(), memory.New(), app.Options{})
			if err != nil {
				b.Fatal(err)
			}
			defer service.Close()
			handler := httpapi.New(service, httpapi.Options{})
			const stock = `{"items": [{"sku": "A", "on_hand": 1000000000}, {"sku": "B", "on_hand": 0}]}`
			newBareCaller(b, handler).send(http.MethodPost, "/v1/stock/batch", stock, http.StatusOK)
			b.ReportAllocs()
			b.SetParallelism(32)
			b.ResetTimer()
			b.RunParallel(func(pb *testing.PB) {
				for c := newBareCaller(b, handler); pb.Next(); {
					load.act(c)
				}
			})
		})
	}
}
