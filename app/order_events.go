package app

import (
	"cmp"
	"context"

	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/storage/index"
)

// scanSize is how many events a page looks through, where no index lists them.
const scanSize = MaxPageSize

// OrderEvents lists those of an order's events that are kept, oldest first. While the
// indexes are being filled, a page may be short or empty without being the last.
func (s *Service) OrderEvents(
	ctx context.Context, tenant domain.Tenant, id domain.OrderID, page PageRequest,
) (Page[domain.Event], error) {
	var none Page[domain.Event]
	cursors := seqCursors("events of " + id.String())
	limit, limitErr := page.limit()
	after, cursorErr := cursors.Open(tenant, page.Cursor)
	if err := cmp.Or(limitErr, cursorErr); err != nil {
		return none, err
	}
	ctx, cancel := context.WithTimeout(ctx, s.options.Timeout)
	defer cancel()
	found, indexes, err := s.loadWithIndexes(ctx, tenant, domain.Keys{Orders: []domain.OrderID{id}})
	switch {
	case err != nil:
		return none, err
	case len(found.Orders) == 0:
		return none, domain.NoSuchOrder()
	}

	h := &history{Service: s, tenant: tenant, order: &found.Orders[0]}
	h.after = max(after, h.order.Seq-1, found.Feed.Trimmed.Seq)
	if h.after < indexes.Unindexed {
		err = h.scan(ctx, indexes.Unindexed)
	}
	if err == nil && h.after >= indexes.Unindexed && h.after < found.Feed.Last && !h.ended {
		err = h.readIndex(ctx, limit+1)
	}
	switch {
	case err != nil:
		return none, err
	case len(h.events) > limit:
		return Page[domain.Event]{Items: h.events[:limit], NextCursor: cursors.Seal(tenant, h.events[limit-1].Seq)}, nil
	case !h.ended && h.after < found.Feed.Last:
		return Page[domain.Event]{Items: h.events, NextCursor: cursors.Seal(tenant, h.after)}, nil
	}
	return Page[domain.Event]{Items: h.events}, nil
}

// A history gathers an order's events.
type history struct {
	*Service
	tenant domain.Tenant
	order  *domain.Order

	after  uint64 // every event up to this number has been dealt with
	events []domain.Event
	ended  bool
}

func (h *history) add(events []domain.Event) {
	for _, e := range events {
		if e.OrderVersion > 0 && e.OrderID == h.order.ID {
			h.events = append(h.events, e)
			h.ended = h.ended || e.OrderVersion >= h.order.Version
		}
	}
}

func (h *history) scan(ctx context.Context, until uint64) error {
	size := min(scanSize, until-h.after)
	events, err := h.eventsIn(ctx, h.tenant, h.after, h.after+size)
	h.add(events)
	h.after += size
	return err
}

func (h *history) readIndex(ctx context.Context, limit int) error {
	later := index.EventsAfter(h.order.ID, h.after, limit)
	found, err := h.load(ctx, h.tenant, domain.Keys{Ranges: []domain.Range{later}})
	if err != nil {
		return err
	}
	var numbers []uint64
	if h.after < h.order.Seq {
		numbers = append(numbers, h.order.Seq)
	}
	for _, document := range found.Listings[0].Documents {
		entries, err := index.History.Decode(document)
		if err != nil {
			return unavailable(err)
		}
		numbers = append(numbers, entries[0].Seq)
	}
	h.ended = len(found.Listings[0].Documents) < limit
	if len(numbers) > 0 {
		h.after = numbers[len(numbers)-1]
	}
	events, err := h.eventsNumbered(ctx, h.tenant, numbers)
	h.add(events)
	return err
}
