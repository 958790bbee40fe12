package chore

import (
	"context"

	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/storage/agenda"
	"github.com/orderd/orderd/internal/storage/reserved"
)

// Closure returns why the tenant is closed, or "".
func (a *Agenda) Closure(ctx context.Context, tenant domain.Tenant) (agenda.Closure, error) {
	found, err := a.load(ctx, tenant, agenda.StateKeys())
	return agenda.ClosureIn(found), err
}

// Close makes the tenant take no writes, if check allows it, and takes it off the agenda for all but
// the given topics, which are due at once. No commit to the tenant comes between the check and that.
func (a *Agenda) Close(
	ctx context.Context, tenant domain.Tenant, reason agenda.Closure, check func(context.Context, agenda.Closure) error, topics ...agenda.Topic,
) error {
	var dropped []agenda.Entry
	err := a.summon(ctx, tenant, topics, func(ctx context.Context, state *agenda.State) error {
		if err := check(ctx, state.Closed); err != nil {
			return err
		}
		dropped = nil
		for _, c := range state.Claims {
			dropped = append(dropped, c.Entries(tenant)...)
		}
		state.Claims = nil
		state.Closed = reason
		return nil
	})
	if err == nil {
		_ = a.remove(ctx, dropped) // An entry that stays is only needless.
	}
	return err
}

// Reopen ends a restore, and asks for attention to all that it may have brought. It refuses if a deletion has begun meanwhile.
func (a *Agenda) Reopen(ctx context.Context, tenant domain.Tenant) error {
	topics := []agenda.Topic{agenda.Holds, agenda.Retention, agenda.Mirror, agenda.Indexes, agenda.Erasures, agenda.Webhooks}
	return a.summon(ctx, tenant, topics, func(_ context.Context, state *agenda.State) error {
		if state.Closed != agenda.Restoring {
			return agenda.Deleting.Refusal()
		}
		state.Closed = ""
		return nil
	})
}

// Purge removes a tenant that is closed for the reason, and its annex. The tenant stays closed until nothing else is left.
// Several may work on that at once, and a slow one must not touch the name's next owner: it gets the error reopened.
func (a *Agenda) Purge(ctx context.Context, tenant domain.Tenant, reason agenda.Closure, reopened error) error {
	allow := func(ctx context.Context) error { return a.CheckClosed(ctx, tenant, reason, reopened) }
	if err := a.store.Purge(ctx, reserved.Annex(tenant), agenda.StateKey, allow); err != nil {
		return err
	}
	return a.store.Purge(ctx, tenant, agenda.StateKey, allow)
}

// CheckClosed returns the error otherwise unless the tenant is closed for the reason.
func (a *Agenda) CheckClosed(ctx context.Context, tenant domain.Tenant, reason agenda.Closure, otherwise error) error {
	closed, err := a.Closure(ctx, tenant)
	if err == nil && closed != reason {
		return otherwise
	}
	return err
}
