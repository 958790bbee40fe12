// Package demo makes up a small shop that sells coffee, so that there is something to look at in the console.
package demo

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/orderd/orderd/app"
	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/process/pause"
	"github.com/orderd/orderd/ports"
)

const (
	// tenant is the one that a service without keys serves.
	tenant domain.Tenant = "default"

	history = 3 * time.Hour
)

// A Shop is made-up customers and staff. They do one thing at a time.
type Shop struct {
	service *app.Service
	random  *rand.Rand
	now     time.Time
	plans   []plan // the soonest first
	serial  int
}

// A plan is something that a customer or the staff will do.
type plan struct {
	at time.Time
	do func(context.Context) error
}

// Open fills an empty store with the shop and its last hours. It lives through
// them on a clock of its own, so that the history obeys every rule.
func Open(ctx context.Context, store ports.Store) (*Shop, error) {
	opening := time.Now()
	s := &Shop{random: rand.New(rand.NewPCG(1, 2)), now: opening.Add(-history)}
	past, err := app.New(ctx, store, app.Options{Now: func() time.Time { return s.now }})
	if err != nil {
		return nil, err
	}
	defer past.Close()
	s.service = past
	if err := s.setOpeningStock(ctx); err != nil {
		return nil, fmt.Errorf("stock the demo shop: %w", err)
	}
	s.after(time.Second, s.placeOrder)
	s.after(deliveryInterval, s.receiveDelivery)
	s.after(history-dropStart/2, s.announceDrop)
	for s.plans[0].at.Before(opening) {
		if err := s.runNextPlan(ctx); err != nil {
			return nil, fmt.Errorf("make the demo shop's history: %w", err)
		}
	}
	return s, nil
}

// Run keeps the shop trading until ctx ends.
func (s *Shop) Run(ctx context.Context, service *app.Service) {
	s.service = service
	for pause.For(ctx, time.Until(s.plans[0].at)) == nil {
		if err := s.runNextPlan(ctx); err != nil && ctx.Err() == nil {
			slog.Warn("the demo shop could not go on with one of its plans", "error", err)
		}
	}
}

// runNextPlan drops a plan that is refused: an item may be sold out, or a person may have moved the order on.
func (s *Shop) runNextPlan(ctx context.Context) error {
	next := s.plans[0]
	s.now = next.at
	s.plans = s.plans[1:]
	err := next.do(ctx)
	refusal, refused := errors.AsType[*domain.Refusal](err)
	if refused && refusal.Code != domain.InvalidRequest {
		return nil
	}
	return err
}

func (s *Shop) after(delay time.Duration, do func(context.Context) error) {
	next := plan{at: s.now.Add(delay), do: do}
	place, _ := slices.BinarySearchFunc(s.plans, next, func(a, b plan) int { return a.at.Compare(b.at) })
	s.plans = slices.Insert(s.plans, place, next)
}

// about returns between half of d and one and a half times d.
func (s *Shop) about(d time.Duration) time.Duration {
	return d/2 + time.Duration(s.random.Int64N(int64(d)))
}

func (s *Shop) chance(percent int) bool { return s.random.IntN(100) < percent }

// newRef returns a reference that the shop has not used.
func (s *Shop) newRef(kind string) string {
	s.serial++
	return fmt.Sprintf("%s-%d", kind, 10_000+s.serial)
}
