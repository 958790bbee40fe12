package operator

import (
	"context"
	"errors"
	"log/slog"
	"time"

	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/process/fifo"
	"github.com/orderd/orderd/internal/process/pause"
	"github.com/orderd/orderd/internal/serving/apikey"
	"github.com/orderd/orderd/internal/storage/agenda"
	"github.com/orderd/orderd/internal/storage/chore"
	"github.com/orderd/orderd/ports"
)

const (
	deletionInterval = time.Second
	deletionsAtOnce  = 2

	// purgeTime bounds one attempt to purge a tenant. The next takes up what is left.
	purgeTime = 5 * time.Minute
)

// DeleteTenant closes the tenant and revokes its stored keys. [Operator.Run] does the rest, on any instance.
func (o *Operator) DeleteTenant(ctx context.Context, tenant domain.Tenant) error {
	return o.runRequest(ctx, tenant, func(ctx context.Context) error {
		if err := o.checkDeletable(ctx, tenant); err != nil {
			return err
		}
		always := func(context.Context, agenda.Closure) error { return nil }
		if err := o.agenda.Close(ctx, tenant, agenda.Deleting, always, agenda.Deletion); err != nil {
			return err
		}
		slog.InfoContext(ctx, "deleting a tenant", "tenant", tenant)
		if _, err := o.Keys.RevokeAll(ctx, tenant, o.stillDeleting(tenant)); err != nil {
			return err
		}
		return o.agenda.EndEpoch(ctx, tenant)
	})
}

func (o *Operator) checkDeletable(ctx context.Context, tenant domain.Tenant) error {
	if len(o.Keys.InFile(tenant)) > 0 {
		return domain.Invalid("the keys file names this tenant: remove its keys there, on every instance, and send SIGHUP")
	}
	return o.checkExists(ctx, tenant)
}

// Run carries out deletions until ctx ends, also those that a crash has cut short.
func (o *Operator) Run(ctx context.Context) {
	slots := fifo.NewSlots(deletionsAtOnce, purgeTime)
	o.agenda.Serve(ctx, chore.Chore{
		Topic: agenda.Deletion, Name: "delete a tenant", Interval: deletionInterval,
		Next: func(ctx context.Context, tenant domain.Tenant) (need agenda.Need, _ error) {
			closed, err := o.agenda.Closure(ctx, tenant)
			if closed == agenda.Deleting {
				need.At = agenda.AtOnce
			}
			return need, err
		},
		Work: func(ctx context.Context, tenant domain.Tenant) error {
			err := o.delete(ctx, tenant, slots)
			if errors.Is(err, errDeleted) || errors.Is(err, ports.ErrChanged) {
				return nil // The next look says whether anything is left to do.
			}
			return err
		},
	})
}

var errDeleted = &domain.Refusal{Code: domain.NotFound, Detail: "the tenant has been deleted"}

// stillDeleting guards each step. Every instance works on a deletion, and a slow one must not touch the name's next owner.
func (o *Operator) stillDeleting(tenant domain.Tenant) func(context.Context) error {
	return func(ctx context.Context) error { return o.agenda.CheckClosed(ctx, tenant, agenda.Deleting, errDeleted) }
}

func (o *Operator) delete(ctx context.Context, tenant domain.Tenant, slots *fifo.Slots) error {
	if err := o.revokeKeysEverywhere(ctx, tenant); err != nil {
		return err
	}
	return slots.Do(ctx, func() error {
		ctx, cancel := context.WithTimeout(ctx, purgeTime)
		defer cancel()
		// A follower goes first, or it would take the vanishing records for lost ones.
		if o.Forget != nil {
			if err := o.Forget(ctx, tenant); err != nil {
				return err
			}
		}
		if err := o.agenda.Purge(ctx, tenant, agenda.Deleting, errDeleted); err != nil {
			return err
		}
		slog.InfoContext(ctx, "deleted a tenant", "tenant", tenant)
		return nil
	})
}

// revokeKeysEverywhere returns once the tenant has no stored key, and the requests that had shown one have ended.
func (o *Operator) revokeKeysEverywhere(ctx context.Context, tenant domain.Tenant) error {
	revoke := func() (bool, error) {
		ctx, cancel := context.WithTimeout(ctx, o.Timeout)
		defer cancel()
		return o.keys().RevokeAll(ctx, tenant, o.stillDeleting(tenant))
	}
	if _, err := revoke(); err != nil {
		return err
	}
	for {
		if err := pause.For(ctx, apikey.SpreadTime); err != nil {
			return err
		}
		found, err := revoke()
		if err != nil || !found {
			return err
		}
	}
}

// keys lets an instance that has no keys file take part in a deletion too.
func (o *Operator) keys() *apikey.Ring {
	if o.Keys == nil {
		return apikey.NewRing(o.Store)
	}
	return o.Keys
}
