package mirror

import (
	"context"
	"slices"

	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/storage/agenda"
	"github.com/orderd/orderd/internal/storage/chore"
	"github.com/orderd/orderd/internal/storage/sqldb"
)

// checkRound gives the tenants turns at the rolling check.
func (m *Mirror) checkRound() chore.Round {
	turn := max(m.delay/30, shortestInterval)
	return chore.Round{Name: "check the mirror", Pause: turn, Least: turn, Tenants: m.markedTenants, Visit: m.checkTenant}
}

// markedTenants returns the tenants that have a bookmark, with those that the store has lost altogether.
// It puts those that have none on the agenda, which knows nothing of tables that are new.
func (m *Mirror) markedTenants(ctx context.Context) ([]domain.Tenant, error) {
	if !m.prepared.Load() {
		return nil, errUnprepared
	}
	m.tablesMayBeNew.Store(false)
	listCtx, cancel := context.WithTimeout(ctx, transactionTimeout)
	defer cancel()
	var marked []domain.Tenant
	if err := m.db.ORM(listCtx).Table(m.bookmarksTable).Pluck("tenant_id", &marked).Error; err != nil {
		m.prepared.Store(false)
		return nil, sqldb.Explain(err)
	}
	slices.Sort(marked)
	stored, err := m.store.Tenants(listCtx)
	if err != nil {
		return nil, err
	}
	for _, tenant := range stored {
		if _, found := slices.BinarySearch(marked, tenant); !found {
			m.cachedBookmarks.Remove(tenant)
			m.agenda.Visit(agenda.Mirror, tenant)
		}
	}
	return marked, nil
}

// checkTenant catches up first, which lets the check go ahead on a busy tenant.
func (m *Mirror) checkTenant(ctx context.Context, tenant domain.Tenant) error {
	if m.tablesMayBeNew.Load() {
		if _, err := m.markedTenants(ctx); err != nil { // Filling new tables cannot wait for the round to end.
			return err
		}
	}
	mark, exists, err := m.readBookmark(ctx, tenant)
	if err != nil || !exists {
		return err
	}
	more, err := m.followTenant(ctx, mark)
	if err != nil {
		return err
	}
	if more {
		m.agenda.Visit(agenda.Mirror, tenant)
	}
	_, err = m.transact(ctx, tenant, skipIfBusy, (*mirrorTx).check)
	return sqldb.Explain(err)
}
