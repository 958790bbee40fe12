package app

import (
	"context"
	"errors"
	"fmt"
	"math"

	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/storage/agenda"
	"github.com/orderd/orderd/internal/storage/chore"
	"github.com/orderd/orderd/internal/storage/commit"
	"github.com/orderd/orderd/ports"
)

// eventsPerPart keeps each of retention's commits short, so that orders wait little behind it.
const eventsPerPart = 200

// Retire removes the events that are older than the policy's Retain, and the
// ended orders whose last event is among them. It never removes an open order.
// After about a second it returns, and leaves the rest to the next call.
//
// It logs and counts a damaged record, and goes on. A damaged order or item is
// left as it is. A damaged event goes once a later one is old enough to go.
func (s *Service) Retire(ctx context.Context) error {
	if s.options.Policy.Retain <= 0 {
		return nil
	}
	return s.agenda.DoNow(ctx, s.retentionChore())
}

func (s *Service) retentionChore() chore.Chore {
	return chore.Chore{
		Topic: agenda.Retention, Name: "apply retention", Interval: retireInterval, Delay: s.options.Policy.Retain,
		Next: s.oldestEventTime, Work: inParts(retireInterval, s.beginRetiring),
	}
}

// oldestEventTime enters a tenant at the time of its oldest event, so that a new Retain needs no new entries.
func (s *Service) oldestEventTime(ctx context.Context, tenant domain.Tenant) (agenda.Need, error) {
	oldest, err := s.store.Events(ctx, tenant, 0, 1)
	switch {
	case errors.Is(err, ports.ErrDamaged):
		return agenda.Need{At: agenda.AtOnce}, nil
	case err != nil || len(oldest) == 0:
		return agenda.Need{}, err
	}
	return agenda.Need{At: oldest[0].At}, nil
}

func (s *Service) beginRetiring(tenant domain.Tenant) chorePart {
	return func(ctx context.Context) (more bool, err error) {
		ctx, cancel := context.WithTimeout(ctx, s.options.Timeout)
		defer cancel()
		events, cutShort, err := s.outlivedEvents(ctx, tenant)
		if err != nil || len(events) == 0 {
			return false, err
		}
		fitted, err := s.commitRetirements(ctx, tenant, events)
		return fitted < len(events) || cutShort, err
	}
}

// outlivedEvents returns the oldest events that may go, and whether more may follow them.
func (s *Service) outlivedEvents(ctx context.Context, tenant domain.Tenant) ([]domain.Event, bool, error) {
	consumed := uint64(math.MaxUint64)
	if s.options.Consumed != nil {
		var err error
		if consumed, err = s.options.Consumed(ctx, tenant); err != nil {
			return nil, false, fmt.Errorf("ask how far the feed was read: %w", err)
		}
	}
	found, err := s.store.Load(ctx, tenant, domain.Keys{})
	if err != nil {
		return nil, false, err
	}
	events, err := s.oldestEvents(ctx, tenant, found.Feed)
	if err != nil || len(events) == 0 {
		return nil, false, err
	}
	for i, e := range events {
		if e.Seq > consumed || !s.options.Policy.Outlived(&e, s.Now()) {
			return events[:i], false, nil
		}
	}
	return events, events[len(events)-1].Seq < found.Feed.Last, nil
}

// commitRetirements stays out of the lane, because a change cannot both remove an order and create its namesake.
func (s *Service) commitRetirements(ctx context.Context, tenant domain.Tenant, events []domain.Event) (fitted int, err error) {
	commands := make([]domain.Command, len(events))
	for i, e := range events {
		commands[i] = domain.Retire(e)
	}
	var change domain.Change
	decide := func(ctx context.Context, load commit.Load) (domain.Change, error) {
		ledger := s.newLedger(len(commands))
		report := func(name string, cause error) { s.reportRetentionDamage(ctx, tenant, name, cause) }
		if fitted, err = s.applyThoseThatFit(ctx, skippingDamage(load, report), ledger, commands); err != nil {
			return domain.Change{}, err
		}
		change = ledger.Change()
		return change, nil
	}
	err = attempt(func() error { return s.store.Update(ctx, tenant, decide) })
	if err == nil {
		s.reportPlaceholders(ctx, tenant, events, change.RemovedEvents)
	}
	return fitted, err
}
