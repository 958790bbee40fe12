package mirror

import (
	"context"
	"maps"
	"slices"

	"github.com/orderd/orderd/domain"
)

// A rota gives the tenants turns at the rolling check.
type rota struct {
	mirror *Mirror
	turn   domain.Tenant

	// failures holds each tenant's last outcome, so that a sound tenant's turn does not pass for the end of another's outage.
	failures map[domain.Tenant]error
}

func newRota(m *Mirror) *rota { return &rota{mirror: m, failures: make(map[domain.Tenant]error)} }

// checkNext takes one step for the tenant whose turn it is.
func (r *rota) checkNext(ctx context.Context) (more bool, err error) {
	if !r.mirror.prepared.Load() {
		return false, errUnprepared
	}
	marks := r.mirror.lastSeen.Load()
	if marks == nil || len(*marks) == 0 {
		return false, nil
	}
	tenants := slices.Sorted(maps.Keys(*marks))
	r.turn = tenants[(slices.Index(tenants, r.turn)+1)%len(tenants)]
	r.failures[r.turn] = ofTenant(r.turn, r.mirror.checkTenant(ctx, (*marks)[r.turn]))
	for _, tenant := range tenants {
		if err := r.failures[tenant]; err != nil {
			return false, err
		}
	}
	return false, nil
}

// checkTenant catches up first, which lets the check go ahead on a busy tenant.
func (m *Mirror) checkTenant(ctx context.Context, mark bookmark) error {
	if _, err := m.followTenant(ctx, mark); err != nil {
		return err
	}
	_, err := m.step(ctx, mark.Tenant, skipIfBusy, (*step).check)
	return err
}
