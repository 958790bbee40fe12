package e2e_test

import (
	"encoding/hex"
	"strings"
	"testing"

	"github.com/orderd/orderd/internal/testkit/testbed"
)

func TestTraceSettingsAreReadAsTheSpecificationSays(t *testing.T) {
	t.Parallel()
	const b3Request = "B3: " + callersTrace + "-" + callersSpan + "-1"
	for _, tc := range []struct {
		setting, header string
		traced, joined  bool
		warns           bool
	}{
		{"OTEL_TRACES_EXPORTER=console", sampledRequest, true, true, true},
		{"OTEL_TRACES_EXPORTER=NONE", sampledRequest, false, false, false},
		{"OTEL_EXPORTER_OTLP_PROTOCOL=GRPC", sampledRequest, true, true, false},
		{"OTEL_EXPORTER_OTLP_PROTOCOL=smoke", sampledRequest, true, true, true},
		{"OTEL_RESOURCE_ATTRIBUTES=a=b,", sampledRequest, true, true, true},
		{"OTEL_PROPAGATORS=tracecontext, B3", b3Request, true, true, false},
		{"OTEL_PROPAGATORS=none", sampledRequest, true, false, false},
		{"OTEL_PROPAGATORS=smoke", sampledRequest, true, true, true},
	} {
		t.Run(tc.setting, func(t *testing.T) {
			t.Parallel()
			receiver := new(spanReceiver)
			listen := receiver.overHTTP
			if strings.HasSuffix(tc.setting, "GRPC") {
				listen = receiver.overGRPC
			}
			server := testbed.OrderdEnv(t, []string{tc.setting, "OTEL_EXPORTER_OTLP_ENDPOINT=" + listen(t)}, "--backend", "memory")
			caller{t: t, url: server.URL}.with(tc.header).get("/v1/stock").want(200)

			all, _ := receiver.drain(server)
			spans := all["GET /v1/stock"]
			traced := len(spans) == 1
			joined := traced && hex.EncodeToString(spans[0].GetTraceId()) == callersTrace
			variable, _, _ := strings.Cut(tc.setting, "=")
			warns := strings.Contains(server.Log(), variable)
			if traced != tc.traced || joined != tc.joined || warns != tc.warns {
				t.Errorf("traced: %t, in the caller's trace: %t, with a warning: %t; want %+v", traced, joined, warns, tc)
			}
		})
	}
}
