package e2e_test

import (
	"context"
	"encoding/hex"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"

	collectorpb "go.opentelemetry.io/proto/otlp/collector/trace/v1"
	tracepb "go.opentelemetry.io/proto/otlp/trace/v1"
	"google.golang.org/grpc"
	"google.golang.org/protobuf/proto"

	"github.com/orderd/orderd/internal/testkit/testbed"
)

// A spanReceiver is an OTLP endpoint on loopback.
type spanReceiver struct {
	collectorpb.UnimplementedTraceServiceServer
	mu    sync.Mutex
	spans []*tracepb.Span
	text  string // everything that was sent
}

func (r *spanReceiver) Export(_ context.Context, request *collectorpb.ExportTraceServiceRequest) (*collectorpb.ExportTraceServiceResponse, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.text += request.String()
	for _, resource := range request.GetResourceSpans() {
		for _, scope := range resource.GetScopeSpans() {
			r.spans = append(r.spans, scope.GetSpans()...)
		}
	}
	return &collectorpb.ExportTraceServiceResponse{}, nil
}

func (r *spanReceiver) overHTTP(t *testing.T) (url string) {
	server := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, request *http.Request) {
		var export collectorpb.ExportTraceServiceRequest
		if body, err := io.ReadAll(request.Body); err != nil || request.URL.Path != "/v1/traces" || proto.Unmarshal(body, &export) != nil {
			t.Errorf("%s was sent something other than traces (%v)", request.URL, err)
		}
		_, _ = r.Export(request.Context(), &export)
	}))
	t.Cleanup(server.Close)
	return server.URL
}

func (r *spanReceiver) overGRPC(t *testing.T) (url string) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	server := grpc.NewServer()
	collectorpb.RegisterTraceServiceServer(server, r)
	go func() { _ = server.Serve(listener) }()
	t.Cleanup(server.Stop)
	return "http://" + listener.Addr().String()
}

// drain stops the service, which sends its last spans, and returns all of them by name.
func (r *spanReceiver) drain(server *testbed.OrderdServer) (spans map[string][]*tracepb.Span, text string) {
	server.Signal(syscall.SIGTERM)
	server.Wait()
	r.mu.Lock()
	defer r.mu.Unlock()
	spans = make(map[string][]*tracepb.Span)
	for _, span := range r.spans {
		spans[span.GetName()] = append(spans[span.GetName()], span)
	}
	return spans, r.text
}

const (
	callersTrace   = "0123456789abcdef0123456789abcdef"
	callersSpan    = "00000000000000aa"
	sampledRequest = "Traceparent: 00-" + callersTrace + "-" + callersSpan + "-01"
)

func wantLinksToCommits(t *testing.T, spans map[string][]*tracepb.Span, route string, commits int) *tracepb.Span {
	t.Helper()
	if len(spans[route]) != 1 || len(spans[route][0].GetLinks()) != commits {
		t.Fatalf("want one span for %s, with %d links; got %v", route, commits, spans[route])
	}
	request := spans[route][0]
	for _, link := range request.GetLinks() {
		if !slices.ContainsFunc(spans["commit"], func(commit *tracepb.Span) bool {
			return slices.Equal(commit.GetSpanId(), link.GetSpanId()) && commit.GetStartTimeUnixNano() >= request.GetStartTimeUnixNano()
		}) {
			t.Errorf("%s links to %v, which is none of the commits after it: %v", route, link, spans["commit"])
		}
	}
	return request
}

func TestTracesReachAReceiver(t *testing.T) {
	for protocol, listen := range map[string]func(*spanReceiver, *testing.T) string{
		"http/protobuf": (*spanReceiver).overHTTP, "grpc": (*spanReceiver).overGRPC,
	} {
		t.Run(protocol, func(t *testing.T) {
			receiver := new(spanReceiver)
			t.Setenv("OTEL_EXPORTER_OTLP_ENDPOINT", listen(receiver, t))
			t.Setenv("OTEL_EXPORTER_OTLP_PROTOCOL", protocol)
			t.Setenv("OTEL_SERVICE_NAME", "shop-orders")
			s, c := startKeyed(t, "--backend", "memory")
			c.put("/v1/stock/private-sku", `{"on_hand": 1}`).want(200)
			c.keyed("private-key").with(sampledRequest).post("/v1/orders", privateOrder).want(201)
			c.get("/v1/orders?customer_id=private-customer").want(200)
			c.get("/private").want(404)
			s.admit("--tenant", "first", "--public")
			s.stranger().with(sampledRequest).get("/v1/public/orders/private?token=private&key=" + s.keys[1]).want(404)

			spans, text := receiver.drain(s.OrderdServer)
			order := wantLinksToCommits(t, spans, "POST /v1/orders", 1)
			if hex.EncodeToString(order.GetTraceId()) != callersTrace || hex.EncodeToString(order.GetParentSpanId()) != callersSpan {
				t.Errorf("the span is not a child of the caller's: %v", order)
			}
			if strings.Contains(text, "private") || strings.Contains(text, s.keys[0]) || strings.Contains(text, s.keys[1]) || !strings.Contains(text, "shop-orders") {
				t.Errorf("the spans hold a caller's text or key, or lack the service's name:\n%s", text)
			}
			if visits := spans["GET /v1/public/orders/{id}"]; len(visits) != 1 || len(visits[0].GetParentSpanId()) > 0 {
				t.Errorf("want a visitor's request to begin a trace of its own: %v", visits)
			}
			if !strings.Contains(s.Log(), "trace_id="+callersTrace) {
				t.Errorf("the log lacks the trace ID:\n%s", s.Log())
			}
		})
	}
}

func TestACommitIsSampledWithItsRequests(t *testing.T) {
	t.Parallel()
	receiver := new(spanReceiver)
	env := []string{"OTEL_EXPORTER_OTLP_ENDPOINT=" + receiver.overHTTP(t), "OTEL_TRACES_SAMPLER=parentbased_always_off"}
	server := testbed.OrderdEnv(t, env, "--backend", "memory", "--max-batch", "150")
	c := caller{t: t, url: server.URL}
	c.put("/v1/stock/unsampled", `{"on_hand": 1}`).want(200)
	items := make([]string, 300)
	for i := range items {
		items[i] = fmt.Sprintf(`{"sku": "%d", "on_hand": 1}`, i)
	}
	c.with(sampledRequest).post("/v1/stock/batch", `{"items": [`+strings.Join(items, ",")+`]}`).want(200)

	spans, _ := receiver.drain(server)
	wantLinksToCommits(t, spans, "POST /v1/stock/batch", 2)
	if len(spans) != 2 || len(spans["commit"]) != 2 {
		t.Errorf("want the batch and its two commits alone; got %v", spans)
	}
}

func TestBadTraceSettingsCostNoOrderAndLeakNoToken(t *testing.T) {
	t.Parallel()
	down := testbed.FreeAddr(t)
	env := []string{
		"OTEL_EXPORTER_OTLP_ENDPOINT=http://user:private@" + down, "OTEL_EXPORTER_OTLP_HEADERS=Authorization: Bearer private",
		"OTEL_BSP_SCHEDULE_DELAY=10", "OTEL_BSP_EXPORT_TIMEOUT=100",
	}
	server := testbed.OrderdEnv(t, env, "--backend", "memory", "--log-level", "debug")
	testbed.Until(t, "orderd warns", func() bool { return strings.Contains(server.Log(), "traces were not sent") })
	caller{t: t, url: server.URL}.put("/v1/stock/A", `{"on_hand": 1}`).want(200)
	if log := server.Log(); strings.Contains(log, "private") || !strings.Contains(log, "variable is malformed") {
		t.Errorf("the log holds a secret, or lacks a warning:\n%s", log)
	}
}
