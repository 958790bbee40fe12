package app

import (
	"context"
	"time"

	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/storage/feed"
)

// MaxWait is the longest that [Service.Events] waits for an event.
const MaxWait = 30 * time.Second

// LatestCursor asks [Service.Events] for no events, and a cursor at the end of the feed.
const LatestCursor = "latest"

// maxStarts bounds how often a reader with no cursor starts again because retention moved the start.
const maxStarts = 5

// Events lists the tenant's changes in commit order, from the cursor or else
// from the oldest event kept. If there are none it waits for one, until wait has
// passed or ctx ends. The page always has a NextCursor to resume from. A reader
// never silently misses an event: a cursor whose place was trimmed or lost is
// refused as [domain.CursorExpired].
func (s *Service) Events(
	ctx context.Context, tenant domain.Tenant, page PageRequest, wait time.Duration,
) (Page[domain.Event], error) {
	var none Page[domain.Event]
	limit, err := page.limit()
	if err != nil {
		return none, err
	}
	if wait < 0 || wait > MaxWait {
		return none, domain.Invalid("wait must be 0 to %.0f seconds", MaxWait.Seconds())
	}
	if page.Cursor == LatestCursor {
		end, err := s.CursorBeforeLast(ctx, tenant, 0)
		return Page[domain.Event]{NextCursor: end}, err
	}
	place, err := feed.Cursors.Open(tenant, page.Cursor)
	if err != nil {
		return none, err
	}

	// Ending ctx ends the wait, and the reader still gets its cursor.
	waiting, stop := context.WithTimeout(ctx, wait)
	defer stop()
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), wait+s.options.Timeout)
	defer cancel()
	starts := 0
	for {
		events, oldest, intact, err := s.eventsAfter(ctx, tenant, place, limit)
		switch {
		case err != nil:
			return none, err
		case !intact && (page.Cursor != "" || starts == maxStarts):
			return none, &domain.Refusal{
				Code:   domain.CursorExpired,
				Detail: "the events at this cursor were trimmed or lost: read the orders and stock that you follow again, then start without a cursor",
			}
		case !intact:
			place = oldest
			starts++
		case len(events) > 0:
			last := events[len(events)-1].Position
			return Page[domain.Event]{Items: events, NextCursor: feed.Cursors.Seal(tenant, last)}, nil
		case !s.awaitEvent(waiting, tenant, place):
			return Page[domain.Event]{NextCursor: feed.Cursors.Seal(tenant, place)}, nil
		}
	}
}

// CursorBeforeLast returns a cursor for [Service.Events] after which the feed has
// count events now, or all that it keeps if those are fewer.
func (s *Service) CursorBeforeLast(ctx context.Context, tenant domain.Tenant, count uint64) (string, error) {
	return read(ctx, s, tenant, func(ctx context.Context) (string, error) {
		place, err := feed.BeforeLast(ctx, s.store, tenant, count)
		return feed.Cursors.Seal(tenant, place), err
	})
}

// eventsAfter is [feed.After]. If the place is not intact, oldest is the place before the oldest event kept.
func (s *Service) eventsAfter(
	ctx context.Context, tenant domain.Tenant, place domain.Position, limit int,
) (events []domain.Event, oldest domain.Position, intact bool, err error) {
	events, err = read(ctx, s, tenant, func(ctx context.Context) (events []domain.Event, err error) {
		events, intact, err = feed.After(ctx, s.store, tenant, place, limit)
		return events, err
	})
	if err != nil || intact {
		return events, oldest, intact, err
	}
	found, err := s.load(ctx, tenant, domain.Keys{})
	return nil, found.Feed.Trimmed, false, err
}
