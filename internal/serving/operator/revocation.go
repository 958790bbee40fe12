package operator

import (
	"context"
	"log/slog"
	"slices"

	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/serving/apikey"
	"github.com/orderd/orderd/internal/serving/webhook"
)

// RevokeKey removes a stored key. Unless they are to be kept, it disables the webhooks that the key made or redirected.
func (o *Operator) RevokeKey(ctx context.Context, tenant domain.Tenant, id string, keepWebhooks bool) error {
	return o.runRequest(ctx, tenant, func(ctx context.Context) error {
		if slices.ContainsFunc(o.Keys.InFile(tenant), func(key apikey.Key) bool { return key.ID == id }) {
			return domain.Invalid("this key is in the keys file: remove it there, on every instance, and send SIGHUP")
		}
		stored, err := apikey.IsStored(ctx, o.Store, tenant, id)
		switch {
		case err != nil:
			return err
		case stored:
			return o.revokeStored(ctx, tenant, id, keepWebhooks)
		}
		// This may repeat a request that failed after it had removed the key.
		if err := o.agenda.EndEpoch(ctx, tenant); err != nil {
			return err
		}
		return &domain.Refusal{Code: domain.NotFound, Detail: "this tenant has no key with this ID: list its keys"}
	})
}

// revokeStored settles the webhooks first, so that a failure leaves a key to revoke again, and last for what the key did meanwhile.
func (o *Operator) revokeStored(ctx context.Context, tenant domain.Tenant, id string, keepWebhooks bool) error {
	settleWebhooks := webhook.DisableOfKey
	if keepWebhooks {
		settleWebhooks = webhook.KeepOfKey
	}
	if err := settleWebhooks(ctx, o.Store, tenant, id); err != nil {
		return err
	}
	if err := o.Keys.Revoke(ctx, tenant, id); err != nil {
		return err
	}
	if err := o.agenda.EndEpoch(ctx, tenant); err != nil {
		return err
	}
	return settleWebhooks(ctx, o.Store, tenant, id)
}

// DisableWebhooksOf disables the webhooks of keys that have left the keys file. It only
// logs a failure, because a sender looks for a webhook's keys too before it starts.
func (o *Operator) DisableWebhooksOf(ctx context.Context, revoked []apikey.Key) {
	for _, key := range revoked {
		err := o.runRequest(ctx, key.Tenant, func(ctx context.Context) error {
			return webhook.DisableOfKey(ctx, o.Store, key.Tenant, key.ID)
		})
		if err != nil {
			slog.ErrorContext(ctx, "cannot disable a revoked key's webhooks yet", "tenant", key.Tenant, "key_id", key.ID, "error", err)
		}
	}
}
