// Package fair keeps one tenant from taking what all of an instance's tenants share.
package fair

import (
	"context"
	"log/slog"
	"sync/atomic"
	"time"

	"go.opentelemetry.io/otel/metric"
	"golang.org/x/time/rate"

	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/process/metrics"
)

// A Reason counts one kind of refusal, and logs it once in a while.
type Reason struct {
	name     string
	label    metric.MeasurementOption
	log      rate.Sometimes
	unlogged atomic.Int64
}

// The reasons.
var (
	RateLimit      = newReason("rate_limit")
	Requests       = newReason("requests")
	LongPolls      = newReason("long_polls")
	Bodies         = newReason("bodies")
	Answers        = newReason("answers")
	Lists          = newReason("lists")
	Queue          = newReason("queue")
	idleConnection = newReason("idle_connection")

	PublicRateLimit = newReason("public_rate_limit")
	PublicRequests  = newReason("public_requests")
)

// StartAtZero shows each reason's counter before its first refusal.
func StartAtZero(ctx context.Context) {
	for _, r := range reasons {
		metrics.Refusals.Add(ctx, 0, r.label)
	}
}

var reasons []*Reason

func newReason(name string) *Reason {
	r := &Reason{name: name, label: metrics.Label("reason", name), log: rate.Sometimes{Interval: 10 * time.Second}}
	reasons = append(reasons, r)
	return r
}

// Note records one refusal. The tenant is empty for a connection that has shown no key.
func (r *Reason) Note(ctx context.Context, tenant domain.Tenant) {
	metrics.Refusals.Add(ctx, 1, r.label)
	r.unlogged.Add(1)
	r.log.Do(func() {
		slog.WarnContext(ctx, "a tenant has passed its share",
			"reason", r.name, "tenant", tenant, "refusals", r.unlogged.Swap(0))
	})
}
