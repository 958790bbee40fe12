package httpapi

import (
	"cmp"
	"context"
	"log/slog"
	"net/http"
	"strconv"
	"time"

	"go.opentelemetry.io/otel"
	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/codes"
	"go.opentelemetry.io/otel/metric"
	"go.opentelemetry.io/otel/propagation"
	"go.opentelemetry.io/otel/trace"

	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/process/metrics"
	"github.com/orderd/orderd/internal/process/syncmap"
	"github.com/orderd/orderd/internal/process/telemetry"
	"github.com/orderd/orderd/internal/serving/apikey"
)

var tracer = otel.Tracer("orderd")

// An observer traces, measures and logs one route's requests. It names them by
// the route's pattern, never by their paths, which hold SKUs and IDs.
type observer struct {
	name   string
	public bool
	span   []trace.SpanStartOption
	labels syncmap.Map[int, []metric.RecordOption] // by status
}

func newObserver(r *route) *observer {
	if r.path == "" {
		return &observer{name: "unmatched", span: []trace.SpanStartOption{trace.WithSpanKind(trace.SpanKindServer)}}
	}
	return &observer{name: r.pattern(), public: r.access == publicKey, span: []trace.SpanStartOption{
		trace.WithSpanKind(trace.SpanKindServer),
		trace.WithAttributes(attribute.String("http.request.method", r.method), attribute.String("http.route", r.path)),
	}}
}

func (o *observer) begin(r *http.Request) context.Context {
	ctx := r.Context()
	if !o.public { // A visitor must not choose what is sampled.
		ctx = otel.GetTextMapPropagator().Extract(ctx, propagation.HeaderCarrier(r.Header))
	}
	if telemetry.Tracing() {
		ctx, _ = tracer.Start(ctx, o.name, o.span...)
	}
	return ctx
}

func (o *observer) end(ctx context.Context, start time.Time, status int) {
	labels := o.labels.GetOrMake(status, func() []metric.RecordOption {
		set := attribute.NewSet(attribute.String("route", o.name), attribute.String("status", strconv.Itoa(status)))
		return []metric.RecordOption{metric.WithAttributeSet(set)}
	})
	metrics.Since(ctx, metrics.RequestDuration, start, labels...)

	if span := trace.SpanFromContext(ctx); span.IsRecording() {
		span.SetAttributes(attribute.Int("http.response.status_code", status))
		if status >= http.StatusInternalServerError {
			span.SetStatus(codes.Error, http.StatusText(status))
		}
		span.End()
	}
	if slog.Default().Enabled(ctx, slog.LevelDebug) {
		slog.DebugContext(ctx, "answered a request", "route", o.name, "status", status, "took", time.Since(start))
	}
}

// logAccess names the route by its pattern, so that no line holds what a caller typed.
func (c *call) logAccess(route string, start time.Time, status int, code domain.Code) {
	if !c.AccessLog {
		return
	}
	caller := cmp.Or(c.caller, new(apikey.Key))
	slog.InfoContext(c.ctx, "request", "tenant", caller.Tenant, "key_id", caller.ID, "key_name", caller.Name,
		"route", route, "status", status, "code", code, "seconds", time.Since(start).Round(time.Microsecond).Seconds())
}
