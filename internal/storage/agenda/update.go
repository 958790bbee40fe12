package agenda

import (
	"context"
	"slices"
	"time"

	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/ports"
)

// Update is the store's, and puts the tenant on the agenda for what the change will need.
// The claims ride on decide's first load. A tenant that is closed is refused.
func (a *Agenda) Update(ctx context.Context, tenant domain.Tenant, decide ports.Decide) error {
	var last *commitScheduler
	err := a.store.Update(ctx, tenant, func(ctx context.Context, load ports.Load) (domain.Change, error) {
		last = &commitScheduler{tenant: tenant, inner: load}
		change, err := decide(ctx, last.load)
		if err != nil || !last.hasAgenda {
			return change, err
		}
		if last.state.Closed != "" {
			return domain.Change{}, nil // An error here would count against the store.
		}
		return last.enter(ctx, a.writer, change)
	})
	switch {
	case err != nil || last == nil:
		return err
	case last.state.Closed != "":
		return last.state.Closed.Refusal()
	case last.hasEvents:
		a.wakeForEvents(tenant, last.state.Claims)
	}
	return nil
}

// A commitScheduler does the agenda's work for one run of a decide function.
type commitScheduler struct {
	tenant domain.Tenant
	inner  ports.Load

	loaded    bool
	hasAgenda bool
	hasEvents bool
	state     tenantState
}

func (s *commitScheduler) load(ctx context.Context, keys domain.Keys) (domain.Records, error) {
	if s.loaded {
		found, err := s.inner(ctx, keys)
		found.Epoch = s.state.Epoch
		return found, err
	}
	keys.Documents = append(slices.Clip(keys.Documents), StateKey)
	found, err := s.inner(ctx, keys)
	if err != nil {
		return found, err
	}
	s.loaded = true
	s.hasAgenda = found.Format >= domain.Format
	s.state = stateIn(found)
	found.Epoch = s.state.Epoch
	found.Documents = slices.DeleteFunc(slices.Clone(found.Documents), isState)
	return found, nil
}

// enter writes the entries that the change needs and the claims do not cover, and adds their claims to the change.
func (s *commitScheduler) enter(ctx context.Context, w *writer, change domain.Change) (domain.Change, error) {
	if change.Empty() {
		return change, nil
	}
	var entries []entry
	need := func(topic Topic, at time.Time) {
		if old := s.state.claim(topic); !old.covers(at) {
			c := s.state.set(topic, Need{At: at, OnEvent: old.OnEvent})
			entries = append(entries, c.entries(s.tenant)...)
		}
	}
	need(Holds, earliestDeadline(&change))
	need(Mirror, AtOnce)
	s.hasEvents = len(change.Events) > 0
	if s.hasEvents {
		need(Retention, change.Events[0].At)
		for _, c := range slices.Clone(s.state.Claims) {
			if c.OnEvent {
				need(c.Topic, AtOnce)
			}
		}
	}
	if len(entries) == 0 {
		return change, nil
	}
	change.Documents = append(slices.Clip(change.Documents), s.state.document())
	return change, w.add(ctx, entries)
}

func earliestDeadline(change *domain.Change) (earliest time.Time) {
	note := func(o *domain.Order) {
		if o.Status.Unpaid() && (earliest.IsZero() || o.ExpiresAt.Before(earliest)) {
			earliest = o.ExpiresAt
		}
	}
	for i := range change.NewOrders {
		note(&change.NewOrders[i])
	}
	for i := range change.RevisedOrders {
		note(&change.RevisedOrders[i].After)
	}
	return earliest
}

// wakeForEvents spares the duties that wait for an event their next reading of the agenda, if they run in this process.
func (a *Agenda) wakeForEvents(tenant domain.Tenant, claims []claim) {
	for _, c := range claims {
		if c.OnEvent {
			a.wake(tenant, c)
		}
	}
}

func (a *Agenda) wake(tenant domain.Tenant, c claim) {
	a.mu.Lock()
	r := a.runners[c.Topic]
	a.mu.Unlock()
	if r != nil {
		r.wake(tenant, c.entries(tenant))
	}
}
