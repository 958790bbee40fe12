package background

import (
	"context"
	"log/slog"
	"maps"
	"sync"
	"time"

	"github.com/orderd/orderd/domain"
)

// Failures logs for a chore that works on many tenants. An outage that hits thousands of them makes one line a minute.
type Failures struct {
	chore string

	mu       sync.Mutex
	failing  map[domain.Tenant]bool
	loggedAt time.Time
}

// NewFailures returns the log of the named chore.
func NewFailures(chore string) *Failures {
	return &Failures{chore: chore, failing: make(map[domain.Tenant]bool)}
}

// Note takes the outcome of the tenant's latest run of the chore.
func (f *Failures) Note(ctx context.Context, tenant domain.Tenant, err error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	switch {
	case err != nil && !f.failing[tenant]:
		f.failing[tenant] = true
		if len(f.failing) == 1 || time.Since(f.loggedAt) >= time.Minute {
			f.loggedAt = time.Now()
			slog.WarnContext(ctx, failedMessage,
				"chore", f.chore, "tenant", tenant, "tenants_failing", len(f.failing), "error", err)
		}
	case err == nil && f.failing[tenant]:
		delete(f.failing, tenant)
		if len(f.failing) == 0 {
			slog.InfoContext(ctx, recoveredMessage, "chore", f.chore)
		}
	}
}

// Failing returns the tenants whose latest run failed.
func (f *Failures) Failing() map[domain.Tenant]bool {
	f.mu.Lock()
	defer f.mu.Unlock()
	return maps.Clone(f.failing)
}
