package telemetry

import (
	"cmp"
	"context"
	"log/slog"
	"os"
	"strings"
	"sync/atomic"
	"time"

	"github.com/go-logr/logr"
	"go.opentelemetry.io/contrib/propagators/autoprop"
	"go.opentelemetry.io/otel"
	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/exporters/otlp/otlptrace/otlptracegrpc"
	"go.opentelemetry.io/otel/exporters/otlp/otlptrace/otlptracehttp"
	"go.opentelemetry.io/otel/propagation"
	"go.opentelemetry.io/otel/sdk/resource"
	sdktrace "go.opentelemetry.io/otel/sdk/trace"
)

const flushTimeout = 3 * time.Second

var tracing atomic.Bool

// Tracing reports whether spans are sent anywhere. Even one that is not costs its request three allocations.
func Tracing() bool { return tracing.Load() }

// StartTraces sends spans by OTLP if the standard OTEL_* variables ask for it. The returned function sends what is left.
// As the specification asks, a value that is not understood gets a warning, and is ignored.
func StartTraces(ctx context.Context, version string) (stop func(), err error) {
	otel.SetLogger(logr.FromSlogHandler(messageOnly{slog.Default().Handler()}))
	otel.SetTextMapPropagator(newPropagator())
	exporter, err := newExporter(ctx)
	if err != nil || exporter == nil {
		return func() {}, err
	}
	// The environment comes last, so OTEL_SERVICE_NAME wins.
	self, err := resource.New(ctx,
		resource.WithAttributes(attribute.String("service.name", "orderd"), attribute.String("service.version", version)),
		resource.WithTelemetrySDK(), resource.WithFromEnv())
	if err != nil {
		slog.Warn("a part of OTEL_RESOURCE_ATTRIBUTES is ignored: write name=value pairs, with commas between them")
	}
	provider := sdktrace.NewTracerProvider(sdktrace.WithBatcher(exporter), sdktrace.WithResource(self))
	otel.SetTracerProvider(provider)
	tracing.Store(true)
	otel.SetErrorHandler(otel.ErrorHandlerFunc(func(err error) { slog.Warn("traces were not sent", "error", err) }))
	return func() {
		ctx, cancel := context.WithTimeout(context.Background(), flushTimeout)
		defer cancel()
		if err := provider.Shutdown(ctx); err != nil {
			otel.Handle(err)
		}
	}, nil
}

// newExporter chooses for itself, because OpenTelemetry's autoexport would
// build in the exporters of logs and metrics too, which orderd never uses.
func newExporter(ctx context.Context) (sdktrace.SpanExporter, error) {
	if !wantsOTLP() {
		return nil, nil
	}
	protocol := strings.ToLower(strings.TrimSpace(otlpSetting("PROTOCOL")))
	switch protocol {
	case "grpc":
		return otlptracegrpc.New(ctx)
	case "", "http/protobuf", "http/json":
	default:
		slog.Warn("OTEL_EXPORTER_OTLP_PROTOCOL is ignored: set it to http/protobuf, http/json or grpc", "value", protocol)
	}
	return otlptracehttp.New(ctx)
}

// wantsOTLP is false unless that exporter or an endpoint is named, so that by default orderd calls nobody.
func wantsOTLP() bool {
	if strings.EqualFold(os.Getenv("OTEL_SDK_DISABLED"), "true") {
		return false
	}
	wanted := otlpSetting("ENDPOINT") != ""
	for _, name := range namesIn("OTEL_TRACES_EXPORTER") {
		switch name {
		case "none":
			return false
		case "otlp":
			wanted = true
		default:
			slog.Warn("an exporter in OTEL_TRACES_EXPORTER is ignored: orderd has otlp and none", "value", name)
		}
	}
	return wanted
}

// newPropagator leaves baggage out of the default, since orderd has no use for it.
func newPropagator() propagation.TextMapPropagator {
	names := namesIn("OTEL_PROPAGATORS")
	propagator, err := autoprop.TextMapPropagator(names...)
	if err != nil {
		slog.Warn("a name in OTEL_PROPAGATORS is ignored", "error", err)
	}
	if len(names) == 0 || propagator == nil {
		return propagation.TraceContext{}
	}
	return propagator
}

// namesIn returns the list that a variable holds. The specification makes such names case-insensitive.
func namesIn(variable string) []string {
	return strings.Fields(strings.ReplaceAll(strings.ToLower(os.Getenv(variable)), ",", " "))
}

func otlpSetting(name string) string {
	return cmp.Or(os.Getenv("OTEL_EXPORTER_OTLP_TRACES_"+name), os.Getenv("OTEL_EXPORTER_OTLP_"+name))
}

// messageOnly logs OpenTelemetry's complaints about its variables without their
// values, since OTEL_EXPORTER_OTLP_HEADERS usually holds a token.
type messageOnly struct{ slog.Handler }

func (messageOnly) Enabled(_ context.Context, level slog.Level) bool { return level >= slog.LevelError }

func (messageOnly) Handle(ctx context.Context, record slog.Record) error {
	slog.WarnContext(ctx, "an OTEL_* variable is malformed, and is ignored", "step", record.Message)
	return nil
}
