package dump

import (
	"context"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/serving/apikey"
	"github.com/orderd/orderd/internal/storage/agenda"
	"github.com/orderd/orderd/internal/storage/archive"
	"github.com/orderd/orderd/internal/storage/chore"
	"github.com/orderd/orderd/internal/storage/commit"
	"github.com/orderd/orderd/ports"
)

// A tenantRestore keeps one tenant closed while its records come back.
type tenantRestore struct {
	store  *commit.Store
	agenda *chore.Agenda
	tenant domain.Tenant
}

func (r *Reader) restoreTenant(ctx context.Context, store *commit.Store, display io.Writer, size int64) (Counts, error) {
	t := tenantRestore{store: store, agenda: chore.NewAgenda(store, time.Now, commitTimeout), tenant: r.Tenant}
	if err := t.prepare(ctx); err != nil {
		return Counts{}, err
	}
	b := &batch{store: store, closed: agenda.Restoring}
	counts, err := r.copyRecords(ctx, b, display, size)
	if err == nil && counts.Tenants == 0 {
		absent := fmt.Errorf("the dump has no tenant %q: check its spelling and case", t.tenant)
		return Counts{}, errors.Join(absent, t.erase(ctx))
	}
	if err == nil {
		err = t.finish(ctx, &b.access, r.ResumeWebhooks, &counts, display)
	}
	if err != nil {
		return Counts{}, fmt.Errorf("%w (tenant %s takes no writes until a restore of it finishes, or it is deleted)",
			err, t.tenant)
	}
	return counts, nil
}

// finish fills the tenant's indexes, restores its webhooks and keys, and opens it.
func (t tenantRestore) finish(
	ctx context.Context, access *pendingAccess, resume bool, counts *Counts, display io.Writer,
) error {
	if err := fillTenant(ctx, t.store, t.tenant, display); err != nil {
		return err
	}
	if err := access.restoreWebhooks(ctx, t.store, resume); err != nil {
		return err
	}
	// A sender that found the tenant open would disable a webhook whose key is still missing.
	if err := access.restoreKeys(ctx, t.store, counts); err != nil {
		return err
	}
	return t.agenda.Reopen(ctx, t.tenant)
}

// prepare leaves the tenant empty and closed. It first erases what an earlier restore left.
func (t tenantRestore) prepare(ctx context.Context) error {
	if err := t.tenant.Check(); err != nil {
		return err
	}
	if err := archive.CheckWhole(ctx, t.store); err != nil {
		return err
	}
	closed, err := t.agenda.Closure(ctx, t.tenant)
	if err != nil {
		return err
	}
	if closed == agenda.Restoring {
		if _, err := apikey.Restore(ctx, t.store, t.tenant, nil); err != nil {
			return err
		}
		if err := t.erase(ctx); err != nil {
			return err
		}
	}
	return t.agenda.Close(ctx, t.tenant, agenda.Restoring, t.checkUnused)
}

func (t tenantRestore) checkUnused(ctx context.Context, closed agenda.Closure) error {
	if closed != "" {
		return closed.Refusal()
	}
	used, dataErr := hasData(ctx, t.store, t.tenant)
	keys, keysErr := apikey.StoredOf(ctx, t.store, t.tenant)
	if err := errors.Join(dataErr, keysErr); err != nil {
		return err
	}
	if !used && len(keys) == 0 {
		return nil
	}
	return fmt.Errorf("tenant %s already has data or stored keys: remove it first with orderd tenant delete", t.tenant)
}

// erase tries again if a serving instance moves the tenant's entries on the agenda meanwhile.
func (t tenantRestore) erase(ctx context.Context) (err error) {
	const tries = 10
	for range tries {
		err = t.agenda.Purge(ctx, t.tenant, agenda.Restoring, errOtherWriter)
		if !errors.Is(err, ports.ErrChanged) {
			break
		}
	}
	return err
}
