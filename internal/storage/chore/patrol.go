package chore

import (
	"context"
	"errors"
	"fmt"

	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/storage/agenda"
	"github.com/orderd/orderd/internal/storage/commit"
	"github.com/orderd/orderd/internal/storage/reserved"
	"github.com/orderd/orderd/ports"
)

// seededKind has a document for each topic for which every tenant has been looked at once.
const seededKind domain.Kind = "seeded"

// seededKey names the format too, because an upgrade can leave work for any tenant.
func seededKey(topic agenda.Topic) domain.DocumentKey {
	return domain.DocumentKey{Kind: seededKind, Name: fmt.Sprintf("%s %d", topic, domain.Format)}
}

// patrol finds the needs that are not on the agenda. The first instance to serve a topic, as after an upgrade,
// looks at all tenants. From then on each looks at one tenant in each interval, for entries that a failover lost.
func (r *runner) patrol(ctx context.Context) {
	r.seed(ctx)
	r.GoRound(ctx, Round{Name: r.Name, Pause: r.Interval, Least: r.Interval, Visit: func(ctx context.Context, tenant domain.Tenant) error {
		if entered, err := r.isEntered(ctx, tenant); err == nil && !entered {
			r.beginVisit(tenant, nil)
		}
		return nil // An outage is logged by those who read the agenda.
	}})
}

func (r *runner) seed(ctx context.Context) {
	const step = "put the tenants on the agenda"
	mark := seededKey(r.Topic)
	var (
		seeded bool
		left   []domain.Tenant
	)
	r.untilSuccess(ctx, step, func(ctx context.Context) error {
		found, err := r.load(ctx, reserved.Agenda, domain.Keys{Documents: []domain.DocumentKey{mark}})
		seeded = len(found.Documents) > 0
		if err == nil && !seeded {
			left, err = r.tenants(ctx)
		}
		return err
	})
	if seeded || ctx.Err() != nil {
		return
	}
	r.untilSuccess(ctx, step, func(ctx context.Context) (err error) {
		left, err = visitAll(ctx, left, r.seedTenant)
		if err != nil {
			return err
		}
		ctx, cancel := context.WithTimeout(ctx, r.timeout)
		defer cancel()
		return r.store.Maintain(ctx, reserved.Agenda, commit.Blindly(domain.Change{Documents: []domain.Document{{DocumentKey: mark}}}))
	})
}

func (r *runner) seedTenant(ctx context.Context, tenant domain.Tenant) error {
	entered, err := r.isEntered(ctx, tenant)
	if err == nil && !entered {
		err = r.moveEntry(ctx, tenant, nil)
	}
	if errors.Is(err, ports.ErrDamaged) || errors.Is(err, errAbsent) {
		r.beginVisit(tenant, nil) // A visit reports the damage, which must not keep the others off the agenda.
		return nil
	}
	return err
}

// isEntered reports whether the agenda has all that the tenant needs.
func (r *runner) isEntered(ctx context.Context, tenant domain.Tenant) (bool, error) {
	need, err := r.readNeed(ctx, tenant)
	if err != nil || need == (agenda.Need{}) {
		return true, err
	}
	found, err := r.load(ctx, tenant, agenda.StateKeys())
	if err != nil {
		return false, err
	}
	state := agenda.StateIn(found)
	c := state.Claim(r.Topic)
	switch {
	case !c.Covers(need.At), need.OnEvent && !c.OnEvent:
		return false, nil
	case c.At == 0:
		return true, nil
	}
	key := c.Entries(tenant)[0].Key()
	found, err = r.load(ctx, reserved.Agenda, domain.Keys{Documents: []domain.DocumentKey{key}})
	return len(found.Documents) > 0, err
}

// HasBeenServed reports whether any instance has served the topic on this store.
func HasBeenServed(ctx context.Context, store ports.Reader, topic agenda.Topic) (bool, error) {
	found, err := store.Load(ctx, reserved.Agenda, domain.Keys{Documents: []domain.DocumentKey{seededKey(topic)}})
	return len(found.Documents) > 0, err
}

// Reseed makes the topics count as never served, so that the next instance to serve one looks at every tenant.
func Reseed(ctx context.Context, store *commit.Store, topics ...agenda.Topic) error {
	var change domain.Change
	for _, topic := range topics {
		change.RemovedDocuments = append(change.RemovedDocuments, seededKey(topic))
	}
	return store.Maintain(ctx, reserved.Agenda, commit.Blindly(change))
}
