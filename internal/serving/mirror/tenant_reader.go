package mirror

import (
	"context"

	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/storage/agenda"
	"github.com/orderd/orderd/internal/storage/feed"
	"github.com/orderd/orderd/ports"
)

// A tenantReader reads one tenant's events and records from the store.
type tenantReader struct {
	store  ports.Store
	tenant domain.Tenant
}

func (r tenantReader) bounds(ctx context.Context) (domain.Feed, error) {
	return feed.Bounds(ctx, r.store, r.tenant)
}

func (r tenantReader) closure(ctx context.Context) (agenda.Closure, error) {
	found, err := r.store.Load(ctx, r.tenant, agenda.StateKeys())
	return agenda.ClosureIn(found), err
}

// deltasPerEvent is the average size above which events count as large.
const deltasPerEvent = 4

// unread returns the events after the place, which it reads in pieces.
// It stops short of limit if they are large, and reports whether it may have left some.
func (r tenantReader) unread(
	ctx context.Context, place domain.Position, limit int,
) (events []domain.Event, more, intact bool, err error) {
	deltasLeft := limit * deltasPerEvent
	for len(events) < limit {
		piece, intact, err := r.after(ctx, place, recordsPerRead)
		if err != nil || !intact {
			return events, true, len(events) > 0, err
		}
		for _, e := range piece {
			deltasLeft -= len(e.Stock)
			if deltasLeft < 0 && len(events) > 0 {
				return events, true, true, nil
			}
			events = append(events, e)
		}
		if len(piece) < recordsPerRead {
			return events, false, true, nil
		}
		place = events[len(events)-1].Position
	}
	return events, true, true, nil
}

func (r tenantReader) after(
	ctx context.Context, place domain.Position, limit int,
) (events []domain.Event, intact bool, err error) {
	return feed.After(ctx, feed.PastDamage(r.store), r.tenant, place, limit)
}

// event returns the event with the given number, or nil if the store does not have it.
func (r tenantReader) event(ctx context.Context, seq uint64) (*domain.Event, error) {
	events, err := feed.PastDamage(r.store).Events(ctx, r.tenant, seq-1, 1)
	if err != nil || len(events) == 0 || events[0].Seq != seq {
		return nil, err
	}
	return &events[0], nil
}
