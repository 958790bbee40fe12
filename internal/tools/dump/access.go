package dump

import (
	"context"
	"fmt"
	"log/slog"
	"time"

	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/serving/apikey"
	"github.com/orderd/orderd/internal/serving/webhook"
	"github.com/orderd/orderd/internal/storage/agenda"
	"github.com/orderd/orderd/internal/storage/chore"
	"github.com/orderd/orderd/internal/storage/commit"
)

// pendingAccess holds the keys and webhooks that a restore has read. They would open a tenant to callers and
// send its events out, so they wait in memory until the dump has proved whole. A tenant has few.
type pendingAccess struct {
	tenants []tenantAccess
}

type tenantAccess struct {
	tenant   domain.Tenant
	webhooks []domain.Document
	keys     []apikey.Key
}

func (p *pendingAccess) add(tenant domain.Tenant, l *line) error {
	if len(p.tenants) == 0 || p.tenants[len(p.tenants)-1].tenant != tenant {
		p.tenants = append(p.tenants, tenantAccess{tenant: tenant})
	}
	a := &p.tenants[len(p.tenants)-1]
	if len(a.webhooks)+len(a.keys) >= maxBatchRecords {
		return fmt.Errorf("the dump is damaged: tenant %s has more keys and webhooks than any can", tenant)
	}
	if l.Annex != nil {
		a.webhooks = append(a.webhooks, l.Annex.Domain())
		return nil
	}
	key, err := l.Key.Key(tenant)
	a.keys = append(a.keys, key)
	return err
}

func (p *pendingAccess) restoreWebhooks(ctx context.Context, store *commit.Store, resume bool) error {
	storeAgenda := chore.NewAgenda(store, time.Now, commitTimeout)
	return p.each(ctx, "webhooks", func(ctx context.Context, a tenantAccess) error {
		if len(a.webhooks) == 0 {
			return nil
		}
		if err := webhook.Restore(ctx, store, a.tenant, a.webhooks, resume); err != nil {
			return err
		}
		return storeAgenda.Summon(ctx, a.tenant, agenda.Webhooks) // That also lists a tenant that has nothing else.
	})
}

// restoreKeys comes after the webhooks. It takes the keys that stay revoked off the counts.
func (p *pendingAccess) restoreKeys(ctx context.Context, store *commit.Store, counts *Counts) error {
	return p.each(ctx, "keys", func(ctx context.Context, a tenantAccess) error {
		if len(a.keys) == 0 {
			return nil
		}
		revoked, err := apikey.Restore(ctx, store, a.tenant, a.keys)
		if err != nil {
			return err
		}
		for _, key := range revoked {
			counts.Keys--
			slog.InfoContext(ctx, "a key of the dump stays revoked", "tenant", a.tenant, "key_id", key.ID)
			if err := webhook.DisableOfKey(ctx, store, a.tenant, key.ID); err != nil {
				return err
			}
		}
		return nil
	})
}

func (p *pendingAccess) each(ctx context.Context, what string, restore func(context.Context, tenantAccess) error) error {
	for _, a := range p.tenants {
		ctx, cancel := context.WithTimeout(ctx, commitTimeout)
		err := restore(ctx, a)
		cancel()
		if err != nil {
			return fmt.Errorf("restore the %s of tenant %s: %w", what, a.tenant, err)
		}
	}
	return nil
}
