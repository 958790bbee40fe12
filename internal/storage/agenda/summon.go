package agenda

import (
	"context"
	"math/rand/v2"
	"slices"

	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/ports"
)

// updateState commits what edit makes of the tenant's state, after writing the entries that edit returns.
// It commits even if nothing differs, because that defeats the attempts that are under way.
func (a *Agenda) updateState(
	ctx context.Context, tenant domain.Tenant, edit func(context.Context, *tenantState) ([]entry, error),
) error {
	ctx, cancel := context.WithTimeout(ctx, a.timeout)
	defer cancel()
	var editErr error
	err := a.store.Update(ctx, tenant, func(ctx context.Context, load ports.Load) (domain.Change, error) {
		found, err := load(ctx, StateKeys())
		if err != nil {
			return domain.Change{}, err
		}
		state := stateIn(found)
		var entries []entry
		entries, editErr = edit(ctx, &state)
		if editErr != nil {
			return domain.Change{}, nil // An error here would count against the store.
		}
		change := domain.Change{Feed: found.Feed, Documents: []domain.Document{state.document()}}
		return change, a.writer.add(ctx, entries)
	})
	if err != nil {
		return err
	}
	return editErr
}

// Summon asks for attention to the tenant at once, for each of the topics.
func (a *Agenda) Summon(ctx context.Context, tenant domain.Tenant, topics ...Topic) error {
	return a.summon(ctx, tenant, topics, func(context.Context, *tenantState) error { return nil })
}

func (a *Agenda) summon(
	ctx context.Context, tenant domain.Tenant, topics []Topic, edit func(context.Context, *tenantState) error,
) error {
	var claims []claim
	err := a.updateState(ctx, tenant, func(ctx context.Context, state *tenantState) (entries []entry, _ error) {
		if err := edit(ctx, state); err != nil {
			return nil, err
		}
		for _, topic := range topics {
			c := state.set(topic, Need{At: AtOnce, OnEvent: state.claim(topic).OnEvent})
			entries = append(entries, c.entries(tenant)...)
		}
		claims = state.Claims
		return entries, nil
	})
	if err != nil {
		return err
	}
	for _, c := range claims {
		if slices.Contains(topics, c.Topic) {
			a.wake(tenant, c)
		}
	}
	return nil
}

// SummonAfter runs a write to some other place, such as the tenant's annex, that changes what the tenant needs,
// and then summons. In case the process dies between the two, it first enters the tenant for when write's time is up.
// A tenant that is closed is refused.
func (a *Agenda) SummonAfter(
	ctx context.Context, tenant domain.Tenant, topic Topic, write func(context.Context) error,
) error {
	found, err := a.load(ctx, tenant, StateKeys())
	if err != nil {
		return err
	}
	before := stateIn(found)
	if before.Closed != "" {
		return before.Closed.Refusal()
	}
	writeCtx, cancel := context.WithTimeout(ctx, a.timeout)
	defer cancel()
	fallback := entry{topic: topic, at: entryTime(a.now().Add(a.timeout)), nonce: rand.Uint64(), tenant: tenant}
	if err := a.writer.add(writeCtx, []entry{fallback}); err != nil {
		return err
	}
	if err := write(writeCtx); err != nil {
		return err
	}
	unlessDeleted := func(_ context.Context, state *tenantState) error {
		if before.absent {
			return nil
		}
		return state.checkPresent()
	}
	_ = a.summon(ctx, tenant, []Topic{topic}, unlessDeleted) // The write stands, and the fallback will serve.
	return nil
}

// Visit has this process look at the tenant now, if it serves the topic. It writes nothing, so a crash forgets it.
func (a *Agenda) Visit(topic Topic, tenant domain.Tenant) { a.wake(tenant, claim{Topic: topic}) }
