package app

import (
	"cmp"
	"context"
	"encoding/binary"
	"slices"

	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/storage/cursor"
	"github.com/orderd/orderd/internal/storage/index"
)

// A Movement is an event that changed a SKU's units on hand at some location.
type Movement struct {
	domain.Event
	OnHand int64 // the SKU's, at all locations, after the event
}

// A movementPlace is a place in a SKU's movements. Counts are worked out backwards from
// the present one, so that no event need store its result, and the cursor carries the sum.
type movementPlace struct {
	before uint64 // every event from this number up has been dealt with
	onHand int64  // just before that event
}

func movementCursors(sku string) cursor.Kind[movementPlace] {
	return cursor.Kind[movementPlace]{
		List: "movements of " + sku,
		Encode: func(p movementPlace) []byte {
			return binary.BigEndian.AppendUint64(binary.BigEndian.AppendUint64(nil, p.before), uint64(p.onHand))
		},
		Decode: func(b []byte) (movementPlace, bool) {
			if len(b) != 16 {
				return movementPlace{}, false
			}
			return movementPlace{before: binary.BigEndian.Uint64(b), onHand: int64(binary.BigEndian.Uint64(b[8:]))}, true
		},
	}
}

// Movements lists those of a SKU's movements that are kept, newest first. While the indexes
// are being filled, a page may be short or empty without being the last.
func (s *Service) Movements(ctx context.Context, tenant domain.Tenant, sku string, page PageRequest) (Page[Movement], error) {
	var result Page[Movement]
	sku, skuErr := domain.CleanName("sku", sku)
	limit, limitErr := page.limit()
	place, cursorErr := movementCursors(sku).Open(tenant, page.Cursor)
	if err := cmp.Or(skuErr, limitErr, cursorErr); err != nil {
		return result, err
	}
	ctx, cancel := context.WithTimeout(ctx, s.options.Timeout)
	defer cancel()
	found, indexes, err := s.loadWithIndexes(ctx, tenant, domain.Keys{SKUs: []string{sku}})
	switch {
	case err != nil:
		return result, err
	case page.Cursor != "":
		place.before = min(place.before, found.Feed.Last+1)
	case len(found.Items) == 0:
		return result, domain.NoSuchItem(sku)
	default:
		place = movementPlace{before: found.Feed.Last + 1, onHand: found.Items[0].OnHand}
	}

	events, next, err := s.eventsOfSKU(ctx, tenant, sku, place.before, found.Feed, indexes, limit+1)
	if err != nil {
		return result, err
	}
	for _, e := range slices.Backward(events) {
		change, moved := onHandChange(&e, sku)
		if !moved {
			continue
		}
		if len(result.Items) == limit {
			next = result.Items[limit-1].Seq
			break
		}
		result.Items = append(result.Items, Movement{Event: e, OnHand: place.onHand})
		place.onHand -= change
	}
	if next > found.Feed.Trimmed.Seq+1 {
		result.NextCursor = movementCursors(sku).Seal(tenant, movementPlace{before: next, onHand: place.onHand})
	}
	return result, nil
}

// eventsOfSKU returns, oldest first, events below before that include all the SKU's movements from next on.
func (s *Service) eventsOfSKU(
	ctx context.Context, tenant domain.Tenant, sku string, before uint64, feed domain.Feed, indexes index.State, limit int,
) (events []domain.Event, next uint64, err error) {
	next = before
	if next > indexes.Unindexed+1 {
		var entries []index.Entry
		entries, next, err = readBelow(ctx, s.store, tenant, index.Movements, sku, before, indexes.Unindexed, limit)
		if err != nil {
			return nil, 0, unavailable(err)
		}
		events, err = s.eventsNumbered(ctx, tenant, numbersOf(entries))
		if err != nil || len(entries) == limit {
			return events, next, err
		}
	}
	if next <= feed.Trimmed.Seq+1 {
		return events, next, nil
	}
	after := next - 1 - min(scanSize, next-1-feed.Trimmed.Seq)
	scanned, err := s.eventsIn(ctx, tenant, after, next-1)
	return append(scanned, events...), after + 1, err
}

func onHandChange(e *domain.Event, sku string) (change int64, moved bool) {
	for _, delta := range e.Stock {
		if delta.SKU == sku && delta.OnHand != 0 {
			change += delta.OnHand
			moved = true
		}
	}
	return change, moved
}
