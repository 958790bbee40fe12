package mirror

import (
	"context"

	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/ports"
)

// A feed is one tenant's events in the store.
type feed struct {
	store  ports.Store
	tenant domain.Tenant
}

func (f feed) bounds(ctx context.Context) (domain.Feed, error) {
	found, err := f.store.Load(ctx, f.tenant, domain.Keys{})
	return found.Feed, err
}

// after returns up to limit events that follow place. If the store has trimmed
// some of them, or has lost the event at place, intact is false.
func (f feed) after(ctx context.Context, place domain.Position, limit int) (events []domain.Event, intact bool, err error) {
	events, err = f.store.Events(ctx, f.tenant, max(place.Seq, 1)-1, limit+1)
	switch {
	case err != nil:
		return nil, false, err
	case len(events) > 0 && events[0].Position == place:
		return events[1:], true, nil
	}
	bounds, err := f.bounds(ctx)
	if err != nil || bounds.Trimmed != place || len(events) > 0 && events[0].Seq != place.Seq+1 {
		return nil, false, err
	}
	return events[:min(len(events), limit)], true, nil
}

// event returns the event with the given number, or nil if the store does not have it.
func (f feed) event(ctx context.Context, seq uint64) (*domain.Event, error) {
	events, err := f.store.Events(ctx, f.tenant, seq-1, 1)
	if err != nil || len(events) == 0 || events[0].Seq != seq {
		return nil, err
	}
	return &events[0], nil
}

// A footprint is the records that some events changed.
type footprint struct {
	orders map[domain.OrderID]*domain.Event // the latest event of each
	skus   map[string]bool
}

func footprintOf(events []domain.Event) footprint {
	f := footprint{orders: make(map[domain.OrderID]*domain.Event, len(events)), skus: make(map[string]bool)}
	for i, e := range events {
		if e.OrderVersion > 0 {
			f.orders[e.OrderID] = &events[i]
		}
		for _, delta := range e.Stock {
			f.skus[delta.SKU] = true
		}
	}
	return f
}
