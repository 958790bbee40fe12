package mirror

import (
	"context"
	"database/sql"

	"github.com/orderd/orderd/internal/metrics"
)

// recordForkSpan shows the time in which orders may be gone, for an alert to
// quote. One failover forks many tenants, so it joins the spans of a day.
func (m *Mirror) recordForkSpan(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, stepTimeout)
	defer cancel()
	var span struct{ SpanFrom, SpanUntil sql.NullTime }
	latest := m.db.ORM(ctx).Table(m.forks).Select("MAX(unmirrored_until)")
	// One unknown start makes the start of the whole span unknown.
	err := m.db.ORM(ctx).Table(m.forks).Where("unmirrored_until >= (?) - INTERVAL 1 DAY", latest).
		Select("IF(COUNT(unmirrored_from) = COUNT(*), MIN(unmirrored_from), NULL) AS span_from, MAX(unmirrored_until) AS span_until").Scan(&span).Error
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
