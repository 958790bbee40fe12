package simulation

import (
	"context"
	"sync"
	"time"

	"github.com/orderd/orderd/adapters/kv"
	"github.com/orderd/orderd/app"
	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/testkit/audittest"
	"github.com/orderd/orderd/ports"
)

// retain is longer than any run, until the clocks jump past it. The model's receipts never lapse before that either.
const retain = 30 * 24 * time.Hour

var policy = domain.Policy{ReceiptFloor: retain, Retain: retain}

// outliveAll makes all that has happened so far old enough to go. The model forgets nothing,
// so the traffic from here on is new orders alone, with which retention and expiry then race.
func (r *run) outliveAll() {
	r.drain()
	for _, s := range r.shops {
		s.outlived = s.model.State()
		s.unsettled = nil
	}
	r.clockAhead += int64((retain + time.Hour) / time.Second)
	r.retiring = true
}

func (r *run) sendWhileRetiring(l *lane) {
	switch {
	case r.chance(0.2):
		r.retire(l)
	case r.chance(0.1):
		r.releaseHolds(l)
	default:
		r.sendOrders(l)
	}
}

// releaseHolds leaves it to the model and the audit to judge what came of it.
func (r *run) releaseHolds(l *lane) {
	r.begin(l, nil, func(ctx context.Context, service *app.Service) []app.Answer {
		_ = service.ReleaseHolds(ctx)
		return nil
	})
}

// retire does likewise.
func (r *run) retire(l *lane) {
	r.begin(l, nil, func(ctx context.Context, service *app.Service) []app.Answer {
		_ = service.Retire(ctx)
		return nil
	})
}

// unlisted hides the tenants, so that only the agenda can lead a chore to one.
type unlisted struct{ ports.Store }

func (unlisted) Tenants(context.Context) ([]domain.Tenant, error) { return nil, nil }

// judgeAgenda has rival instances do their own chores, long after every deadline.
// What the run's commits have left on the agenda, through all their faults, must lead them to all that is due.
func (r *run) judgeAgenda() {
	later := r.shops[0].Time(r.second()).Add(12 * retain)
	ctx, stop := context.WithTimeout(context.Background(), 5*time.Second)
	defer stop()
	var running sync.WaitGroup
	for range 2 {
		service, err := app.New(ctx, unlisted{kv.New(r.engine)}, app.Options{Policy: policy, Now: func() time.Time { return later }})
		if err != nil {
			panic(err) // The engine is in memory.
		}
		running.Go(func() {
			service.Run(ctx)
			service.Close()
		})
	}
	running.Wait()

	ctx, store := context.Background(), kv.New(r.engine)
	for _, s := range r.shops {
		if holds, err := store.Holds(ctx, s.Tenant, ports.Hold{}, later, 1); err != nil || len(holds) > 0 {
			r.fail("the chores have left %v the lapsed holds %v; error %v", s, holds, err)
		}
		found, err := store.Load(ctx, s.Tenant, domain.Keys{Ranges: []domain.Range{domain.Reviews("", 1)}})
		if err != nil || len(found.Listings[0].Documents) > 0 {
			r.fail("the chores have left %v the reviews %v; error %v", s, found.Listings, err)
		}
		if events, err := store.Events(ctx, s.Tenant, 0, 1); err != nil || len(events) > 0 && policy.Outlived(&events[0], later) {
			r.fail("the chores have left %v the outlived events %v; error %v", s, events, err)
		}
	}
	if err := audittest.Verify(ctx, store); err != nil {
		r.fail("the audit after the chores: %v", err)
	}
}
