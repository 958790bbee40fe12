package mirror

import (
	"context"
	"database/sql"
	"time"

	"github.com/orderd/orderd/internal/process/metrics"
)

// recordLag asks nobody, so that the lag goes on rising while MySQL is down.
func (m *Mirror) recordLag(ctx context.Context) error {
	var lag time.Duration
	if !m.everPrepared.Load() {
		lag = time.Since(m.started) // All that is known is that nothing has been applied since.
	}
	for since := range m.behindSince.Values() {
		lag = max(lag, time.Since(since))
	}
	metrics.MirrorLag.Record(ctx, lag.Seconds())
	return nil
}

func (m *Mirror) recordTasks(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, transactionTimeout)
	defer cancel()
	for _, status := range statuses {
		var count int64
		if err := m.tasks(m.db.ORM(ctx)).Where("status = ?", status).Count(&count).Error; err != nil {
			return err
		}
		metrics.CompensationTasks.Record(ctx, count, metrics.Label("status", string(status)))
	}
	return nil
}

// recordForkSpan shows the time in which orders may be gone, for an alert to
// quote. One failover forks many tenants, so it joins the spans of a day.
func (m *Mirror) recordForkSpan(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, transactionTimeout)
	defer cancel()
	var span struct{ SpanFrom, SpanUntil sql.NullTime }
	latest := m.db.ORM(ctx).Table(m.forksTable).Select("MAX(unmirrored_until)")
	// One unknown start makes the start of the whole span unknown.
	const edges = "IF(COUNT(unmirrored_from) = COUNT(*), MIN(unmirrored_from), NULL) AS span_from, " +
		"MAX(unmirrored_until) AS span_until"
	err := m.db.ORM(ctx).Table(m.forksTable).Where("unmirrored_until >= (?) - INTERVAL 1 DAY", latest).
		Select(edges).Scan(&span).Error
	if err == nil {
		metrics.MirrorForkSpan.Record(ctx, unixSeconds(span.SpanFrom), metrics.Label("edge", "from"))
		metrics.MirrorForkSpan.Record(ctx, unixSeconds(span.SpanUntil), metrics.Label("edge", "until"))
	}
	return err
}

func unixSeconds(t sql.NullTime) float64 {
	if !t.Valid {
		return 0
	}
	return float64(t.Time.UnixMilli()) / 1000
}
