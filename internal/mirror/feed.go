package mirror

import (
	"context"
	"errors"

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

// unreadable is the type of what stands in for a damaged event. It has a number, and nothing else.
const unreadable domain.EventType = "unreadable"

// samePlace gives an unreadable event, whose stamp is unknown, the benefit of the doubt.
func samePlace(a, b domain.Position) bool {
	return a.Seq == b.Seq && (a.Stamp == b.Stamp || a.Stamp == 0 || b.Stamp == 0)
}

// events lists events as the store does, but with a stand-in for each that is damaged.
func (f feed) events(ctx context.Context, after uint64, limit int) ([]domain.Event, error) {
	events, err := f.store.Events(ctx, f.tenant, after, limit)
	if !errors.Is(err, ports.ErrDamaged) {
		return events, err
	}
	if limit == 1 {
		bounds, err := f.bounds(ctx)
		if seq := max(after, bounds.Trimmed.Seq) + 1; err == nil && seq <= bounds.Last {
			return []domain.Event{{Position: domain.Position{Seq: seq}, Type: unreadable}}, nil
		}
		return nil, err
	}
	half := limit / 2
	if events, err = f.events(ctx, after, half); err != nil || len(events) < half {
		return events, err
	}
	rest, err := f.events(ctx, events[half-1].Seq, limit-half)
	return append(events, rest...), err
}

// deltasPerEvent is the average size above which events count as large.
const deltasPerEvent = 4

// unread is after, read in pieces. It stops short of limit if the events are
// large, and reports whether it may have left some.
func (f feed) unread(ctx context.Context, place domain.Position, limit int) (events []domain.Event, more, intact bool, err error) {
	for room := limit * deltasPerEvent; len(events) < limit; place = events[len(events)-1].Position {
		piece, intact, err := f.after(ctx, place, recordsPerRead)
		if err != nil || !intact {
			return events, true, len(events) > 0, err
		}
		for _, e := range piece {
			if room -= len(e.Stock); room < 0 && len(events) > 0 {
				return events, true, true, nil
			}
			events = append(events, e)
		}
		if len(piece) < recordsPerRead {
			return events, false, true, nil
		}
	}
	return events, true, true, nil
}

// after returns up to limit events that follow place. If the store has trimmed
// some of them, or has lost the event at place, intact is false.
func (f feed) after(ctx context.Context, place domain.Position, limit int) (events []domain.Event, intact bool, err error) {
	events, err = f.events(ctx, max(place.Seq, 1)-1, limit+1)
	switch {
	case err != nil:
		return nil, false, err
	case len(events) > 0 && samePlace(events[0].Position, place):
		return events[1:], true, nil
	}
	bounds, err := f.bounds(ctx)
	if err != nil || !samePlace(bounds.Trimmed, place) || len(events) > 0 && events[0].Seq != place.Seq+1 {
		return nil, false, err
	}
	return events[:min(len(events), limit)], true, nil
}

// event returns the event with the given number, or nil if the store does not have it.
func (f feed) event(ctx context.Context, seq uint64) (*domain.Event, error) {
	events, err := f.events(ctx, seq-1, 1)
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
