package mirror

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/ports"
)

// itemsPerSurvey is small, because an item can lead to thousands of levels through its components.
const itemsPerSurvey = 10

// stockRows are the rows of some items.
type stockRows struct {
	rows    []stockRow // one for each item, in the same order
	damaged []string   // the SKUs whose levels or components cannot be read, so that their rows mean nothing
	levels  int        // how many the rows hold
}

func (r tenantReader) loader(ctx context.Context) func(domain.Keys) (domain.Records, error) {
	return func(keys domain.Keys) (domain.Records, error) { return r.store.Load(ctx, r.tenant, keys) }
}

// addStockRows adds the rows of items that have just been read. Plain items cost no further read.
func (r tenantReader) addStockRows(ctx context.Context, into *stockRows, items []domain.Item) error {
	var skus []string
	for i := range items {
		if items[i].Located || items[i].HasComponents {
			skus = append(skus, items[i].SKU)
		}
	}
	surveyed := make(map[string]*domain.Stock, len(skus))
	for piece := range slices.Chunk(skus, itemsPerSurvey) {
		stocks, damaged, err := r.surveySKUs(ctx, piece)
		if err != nil {
			return err
		}
		into.damaged = append(into.damaged, damaged...)
		for i := range stocks {
			surveyed[stocks[i].Item.SKU] = &stocks[i]
		}
	}
	for _, item := range items {
		// An item that has been removed meanwhile keeps its place, and its event is yet to come.
		stock := surveyed[item.SKU]
		if stock == nil {
			stock = &domain.Stock{Item: item}
		}
		into.rows = append(into.rows, newStockRow(r.tenant, stock))
		into.levels += len(stock.Levels)
	}
	return nil
}

// surveySKUs takes the SKUs singly if it meets damage, since a damaged component spoils the rows of other items.
func (r tenantReader) surveySKUs(ctx context.Context, skus []string) (stocks []domain.Stock, damaged []string, err error) {
	stocks, err = domain.Survey(skus, time.Time{}, r.loader(ctx))
	if !errors.Is(err, ports.ErrDamaged) {
		return stocks, nil, err
	}
	for _, sku := range skus {
		one, err := domain.Survey([]string{sku}, time.Time{}, r.loader(ctx))
		if errors.Is(err, ports.ErrDamaged) {
			damaged = append(damaged, sku)
		} else if err != nil {
			return nil, nil, err
		}
		stocks = append(stocks, one...)
	}
	return stocks, damaged, nil
}

func (s *stockRows) undamagedRows() []stockRow {
	return slices.DeleteFunc(slices.Clone(s.rows), func(row stockRow) bool {
		return slices.Contains(s.damaged, row.SKU)
	})
}

func (s *stockRows) damageTasks() (tasks []taskRow) {
	for _, sku := range s.damaged {
		tasks = append(tasks, stockRow{SKU: sku}.mismatchTask(recordIsDamaged))
	}
	return tasks
}
