package chore

import (
	"context"
	"slices"

	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/storage/agenda"
)

// Summon asks for attention to the tenant at once, for each of the topics.
func (a *Agenda) Summon(ctx context.Context, tenant domain.Tenant, topics ...agenda.Topic) error {
	return a.summon(ctx, tenant, topics, func(context.Context, *agenda.State) error { return nil })
}

func (a *Agenda) summon(
	ctx context.Context, tenant domain.Tenant, topics []agenda.Topic, edit func(context.Context, *agenda.State) error,
) error {
	var claims []agenda.Claim
	err := a.updateState(ctx, tenant, func(ctx context.Context, state *agenda.State) (entries []agenda.Entry, _ error) {
		if err := edit(ctx, state); err != nil {
			return nil, err
		}
		for _, topic := range topics {
			c := state.Set(topic, agenda.Need{At: agenda.AtOnce, OnEvent: state.Claim(topic).OnEvent})
			entries = append(entries, c.Entries(tenant)...)
		}
		claims = state.Claims
		return entries, nil
	})
	if err != nil {
		return err
	}
	for _, c := range claims {
		if slices.Contains(topics, c.Topic) {
			a.store.Wake(tenant, c)
		}
	}
	return nil
}

// SummonAfter runs a write to some other place, such as the tenant's annex, that changes what the tenant needs,
// and then summons. In case the process dies between the two, it first enters the tenant for when write's time is up.
// A tenant that is closed is refused.
func (a *Agenda) SummonAfter(
	ctx context.Context, tenant domain.Tenant, topic agenda.Topic, write func(context.Context) error,
) error {
	found, err := a.load(ctx, tenant, agenda.StateKeys())
	if err != nil {
		return err
	}
	before := agenda.StateIn(found)
	if before.Closed != "" {
		return before.Closed.Refusal()
	}
	writeCtx, cancel := context.WithTimeout(ctx, a.timeout)
	defer cancel()
	fallback := agenda.NewEntry(topic, tenant, a.now().Add(a.timeout))
	if err := a.store.AddEntries(writeCtx, []agenda.Entry{fallback}); err != nil {
		return err
	}
	if err := write(writeCtx); err != nil {
		return err
	}
	unlessDeleted := func(_ context.Context, state *agenda.State) error {
		if state.Absent && !before.Absent {
			return errAbsent
		}
		return nil
	}
	_ = a.summon(ctx, tenant, []agenda.Topic{topic}, unlessDeleted) // The write stands, and the fallback will serve.
	return nil
}

// Visit has this process look at the tenant now, if it serves the topic. It writes nothing, so a crash forgets it.
func (a *Agenda) Visit(topic agenda.Topic, tenant domain.Tenant) {
	a.store.Wake(tenant, agenda.Claim{Topic: topic})
}
