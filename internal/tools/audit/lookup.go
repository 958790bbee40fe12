package audit

import (
	"context"
	"maps"
	"slices"

	"github.com/go-json-experiment/json"

	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/storage/archive"
)

// A lookup collects keys, and then holds the records under them: nil where there is none.
type lookup[K comparable, V any] map[K]*V

func (l lookup[K, V]) want(key K) { l[key] = nil }

func (l lookup[K, V]) fill(load func([]K) ([]V, error), keyOf func(*V) K) error {
	for keys := range slices.Chunk(slices.Collect(maps.Keys(l)), archive.PageSize) {
		found, err := load(keys)
		if err != nil {
			return err
		}
		for i := range found {
			l[keyOf(&found[i])] = &found[i]
		}
	}
	return nil
}

type (
	orderLookup = lookup[domain.OrderID, domain.Order]
	itemLookup  = lookup[string, domain.Item]
	tallyLookup = lookup[domain.TallyKey, domain.Tally]
	levelLookup = lookup[domain.DocumentKey, domain.Level]
)

func (p *pass) loadOrders(ctx context.Context, orders orderLookup) error {
	return orders.fill(func(ids []domain.OrderID) ([]domain.Order, error) {
		found, err := p.store.Load(ctx, p.tenant, domain.Keys{Orders: ids})
		return found.Orders, err
	}, func(o *domain.Order) domain.OrderID { return o.ID })
}

func (p *pass) loadItems(ctx context.Context, items itemLookup) error {
	return items.fill(func(skus []string) ([]domain.Item, error) {
		found, err := p.store.Load(ctx, p.tenant, domain.Keys{SKUs: skus})
		return found.Items, err
	}, func(i *domain.Item) string { return i.SKU })
}

func (p *pass) loadTallies(ctx context.Context, tallies tallyLookup) error {
	return tallies.fill(func(keys []domain.TallyKey) ([]domain.Tally, error) {
		found, err := p.store.Load(ctx, p.tenant, domain.Keys{Tallies: keys})
		return found.Tallies, err
	}, func(t *domain.Tally) domain.TallyKey { return t.TallyKey })
}

func (p *pass) itemsOf(ctx context.Context, page []domain.Event) (itemLookup, error) {
	items := itemLookup{}
	for _, e := range page {
		for _, delta := range e.Stock {
			items.want(delta.SKU)
		}
	}
	return items, p.loadItems(ctx, items)
}

func levelKey(d domain.Delta) domain.DocumentKey {
	return domain.DocumentKey{Kind: domain.LevelKind, Name: d.SKU + "\x00" + d.Where()}
}

// levelsOf passes over a level that cannot be read, which the walk over all levels reports.
func (p *pass) levelsOf(ctx context.Context, page []domain.Event, items itemLookup) (levelLookup, error) {
	levels := levelLookup{}
	for _, e := range page {
		for _, delta := range e.Stock {
			if item := items[delta.SKU]; item != nil && item.Located {
				levels.want(levelKey(delta))
			}
		}
	}
	return levels, p.loadLevels(ctx, levels)
}

func (p *pass) loadLevels(ctx context.Context, levels levelLookup) error {
	return levels.fill(func(keys []domain.DocumentKey) ([]domain.Level, error) {
		found, err := p.store.Load(ctx, p.tenant, domain.Keys{Documents: keys})
		return decodeAll[domain.Level](found.Documents), err
	}, func(v *domain.Level) domain.DocumentKey {
		return levelKey(domain.Delta{SKU: v.SKU, Location: v.Location})
	})
}

func (p *pass) loadNamed(ctx context.Context, kind domain.Kind, names []string) ([]domain.Document, error) {
	var keys domain.Keys
	for _, name := range names {
		keys.Documents = append(keys.Documents, domain.DocumentKey{Kind: kind, Name: name})
	}
	found, err := p.store.Load(ctx, p.tenant, keys)
	return found.Documents, err
}

func decodeAll[T any](documents []domain.Document) []T {
	var values []T
	for _, d := range documents {
		var value T
		if json.Unmarshal(d.Value, &value) == nil {
			values = append(values, value)
		}
	}
	return values
}
