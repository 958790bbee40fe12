package app

import (
	"context"
	"fmt"
	"math"

	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/ports"
)

// eventsPerStep keeps each of retention's commits short, so that orders wait little behind it.
const eventsPerStep = 200

// Retire removes the events that are older than the policy's Retain, and the
// ended orders whose last event is among them. It never removes an open order.
// After about a second it returns, and leaves the rest to the next call.
func (s *Service) Retire(ctx context.Context) error {
	if s.options.Policy.Retain <= 0 {
		return nil
	}
	return s.eachTenant(ctx, func(tenant domain.Tenant) step {
		return func(ctx context.Context) (more bool, err error) {
			ctx, cancel := context.WithTimeout(ctx, s.options.Timeout)
			defer cancel()
			commands, err := s.retirements(ctx, tenant)
			if err != nil || len(commands) == 0 {
				return false, err
			}
			fitted, err := s.commitRetirements(ctx, tenant, commands)
			return fitted < len(commands) || len(commands) == eventsPerStep, err
		}
	})
}

// retirements returns a command for each of the oldest events that may go.
func (s *Service) retirements(ctx context.Context, tenant domain.Tenant) ([]domain.Command, error) {
	consumed := uint64(math.MaxUint64)
	if s.options.Consumed != nil {
		var err error
		if consumed, err = s.options.Consumed(ctx, tenant); err != nil {
			return nil, fmt.Errorf("ask how far the feed was read: %w", err)
		}
	}
	found, err := s.store.Load(ctx, tenant, domain.Keys{})
	if err != nil {
		return nil, err
	}
	events, err := s.store.Events(ctx, tenant, found.Feed.Trimmed.Seq, eventsPerStep)
	var commands []domain.Command
	for i, e := range events {
		next := e.Seq == found.Feed.Trimmed.Seq+uint64(i)+1
		if !next || e.Seq > consumed || !s.options.Policy.Outlived(&e, s.now()) {
			break
		}
		commands = append(commands, domain.Retire(e))
	}
	return commands, err
}

// commitRetirements stays out of the lane, because a change cannot both remove an order and create its namesake.
func (s *Service) commitRetirements(ctx context.Context, tenant domain.Tenant, commands []domain.Command) (fitted int, err error) {
	err = s.update(ctx, tenant, func(ctx context.Context, load ports.Load) (domain.Change, error) {
		var ledger *domain.Ledger
		if ledger, fitted, err = s.loadLedger(ctx, load, commands); err != nil {
			return domain.Change{}, err
		}
		for _, c := range commands[:fitted] {
			if _, err := ledger.Apply(c); err != nil {
				return domain.Change{}, err
			}
		}
		return ledger.Change(), nil
	})
	return fitted, err
}

func (s *Service) sweepReceipts(ctx context.Context) error {
	return s.eachTenant(ctx, func(tenant domain.Tenant) step {
		return func(ctx context.Context) (bool, error) {
			ctx, cancel := context.WithTimeout(ctx, sweepInterval)
			defer cancel()
			return false, s.store.Sweep(ctx, tenant)
		}
	})
}
