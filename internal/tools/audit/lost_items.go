package audit

import (
	"context"
	"errors"
	"hash/maphash"
	"maps"
	"slices"

	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/storage/archive"
)

// maxAbsentItems bounds the SKUs that one search for lost items remembers.
var maxAbsentItems = 100_000

var errTooManyAbsent = errors.New("too many SKUs for one search")

// findLostItems reports the SKUs that have no item, though their last event is not their removal.
func (p *pass) findLostItems(ctx context.Context) error {
	if !p.absentItems {
		return nil
	}
	return p.findLostItemsIn(ctx, partition{seed: maphash.MakeSeed(), count: 1})
}

// A partition is one of count equal parts of all SKUs.
type partition struct {
	seed         maphash.Seed
	index, count uint64
}

func (part partition) holds(sku string) bool {
	return maphash.String(part.seed, sku)%part.count == part.index
}

func (part partition) halves() (first, second partition) {
	first = partition{seed: part.seed, index: part.index, count: 2 * part.count}
	second = first
	second.index += part.count
	return first, second
}

func (p *pass) findLostItemsIn(ctx context.Context, part partition) error {
	lastEvents, err := p.lastEventsOfLostItems(ctx, part)
	if errors.Is(err, errTooManyAbsent) {
		first, second := part.halves()
		if err := p.findLostItemsIn(ctx, first); err != nil {
			return err
		}
		return p.findLostItemsIn(ctx, second)
	}
	if err != nil {
		return err
	}
	for _, sku := range slices.Sorted(maps.Keys(lastEvents)) {
		p.breach(Counts, "SKU %q is not stored, though its last event, %d, did not remove it", sku, lastEvents[sku])
	}
	return nil
}

// lastEventsOfLostItems returns the events' numbers, by SKU.
func (p *pass) lastEventsOfLostItems(ctx context.Context, part partition) (map[string]uint64, error) {
	lastEvents := make(map[string]uint64)
	err := inPages(ctx, p, archive.EachEvent, p.keptEvents(), "events", func(page []domain.Event) error {
		items, err := p.itemsOf(ctx, page)
		if err != nil {
			return err
		}
		for _, e := range page {
			for _, delta := range e.Stock {
				if e.Type == domain.StockRemoved {
					delete(lastEvents, delta.SKU)
				} else if items[delta.SKU] == nil && part.holds(delta.SKU) {
					lastEvents[delta.SKU] = e.Seq
				}
			}
		}
		if len(lastEvents) > maxAbsentItems {
			return errTooManyAbsent
		}
		return nil
	})
	return lastEvents, err
}
