package telemetry

import (
	"context"
	"fmt"
	"net/http"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promhttp"
	"go.opentelemetry.io/otel"
	otelprometheus "go.opentelemetry.io/otel/exporters/prometheus"
	"go.opentelemetry.io/otel/metric"
	sdkmetric "go.opentelemetry.io/otel/sdk/metric"
	"go.opentelemetry.io/otel/sdk/metric/exemplar"

	"github.com/orderd/orderd/internal/process/metrics"
)

// maxScrapes bounds the work that the page, which needs no key, can be made to do at once.
const maxScrapes = 8

// StartMetrics turns the instruments on, once for the process, and returns the page that Prometheus reads.
func StartMetrics() (http.Handler, error) {
	registry := prometheus.NewRegistry()
	registry.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	exporter, err := otelprometheus.New(
		otelprometheus.WithRegisterer(registry), otelprometheus.WithoutScopeInfo(), otelprometheus.WithoutTargetInfo())
	if err != nil {
		return nil, fmt.Errorf("start metrics: %w", err)
	}
	provider := sdkmetric.NewMeterProvider(
		sdkmetric.WithReader(exporter), sdkmetric.WithExemplarFilter(exemplar.AlwaysOffFilter))
	otel.SetMeterProvider(provider)

	startAtZero(context.Background())
	return promhttp.HandlerFor(registry, promhttp.HandlerOpts{MaxRequestsInFlight: maxScrapes}), nil
}

// startAtZero shows the counters before their first event, which rate and
// increase would miss in a series that first appears at 1.
func startAtZero(ctx context.Context) {
	metrics.QueueDepth.Add(ctx, 0)
	metrics.Unindexed.Add(ctx, 0)
	metrics.KeysReloadFailed.Record(ctx, 0)
	for _, counter := range []metric.Int64Counter{metrics.Replays, metrics.Conflicts, metrics.MirrorForks} {
		counter.Add(ctx, 0)
	}
	for _, outcome := range []string{"accepted", "replayed", "insufficient_stock", "overloaded", "unavailable"} {
		metrics.Orders.Add(ctx, 0, metrics.Label("outcome", outcome))
	}
	for _, reason := range []string{"conflict", "unknown_outcome"} {
		metrics.Retries.Add(ctx, 0, metrics.Label("reason", reason))
	}
	for _, chore := range []string{"expiry", "retention"} {
		metrics.SkippedRecords.Add(ctx, 0, metrics.Label("chore", chore))
	}
	metrics.RenewalFailures.Add(ctx, 0, metrics.Label("lock", "redlock"))
}
