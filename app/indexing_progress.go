package app

import (
	"context"
	"log/slog"
	"sync"
	"time"

	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/process/metrics"
)

// indexLogInterval is how often the log says how far a tenant has come.
const indexLogInterval = 30 * time.Second

// indexingProgress keeps the log and the metric in step with the tenants whose indexes are being filled.
type indexingProgress struct {
	mu      sync.Mutex
	tenants map[domain.Tenant]tenantProgress
}

type tenantProgress struct {
	left     uint64
	loggedAt time.Time
}

func (p *indexingProgress) note(ctx context.Context, tenant domain.Tenant, left uint64) {
	if left == 0 {
		if p.end(ctx, tenant) {
			slog.InfoContext(ctx, "the indexes are filled", "tenant", tenant)
		}
		return
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	progress := p.tenants[tenant]
	metrics.Unindexed.Add(ctx, int64(left)-int64(progress.left))
	progress.left = left
	if time.Since(progress.loggedAt) >= indexLogInterval {
		progress.loggedAt = time.Now()
		slog.InfoContext(ctx, "filling the indexes in the background", "tenant", tenant, "events_left", left)
	}
	p.tenants[tenant] = progress
}

// end reports whether the tenant's indexes were being filled.
func (p *indexingProgress) end(ctx context.Context, tenant domain.Tenant) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	progress, filling := p.tenants[tenant]
	if filling {
		metrics.Unindexed.Add(ctx, -int64(progress.left))
		delete(p.tenants, tenant)
	}
	return filling
}
