package mirror

import (
	"context"
	"slices"

	"github.com/orderd/orderd/domain"
)

const recordIsDamaged = "the store's record is damaged"

// A loadResult is what several loads found. Its feed is that of the last.
type loadResult struct {
	domain.Records
	damaged domain.Keys
	stock   stockRows
}

// load reads orders and items in pieces, and sets the damaged ones apart.
func (r tenantReader) load(ctx context.Context, orders []domain.OrderID, skus []string) (result loadResult, err error) {
	for piece := range slices.Chunk(orders, recordsPerRead) {
		if err := r.loadInto(ctx, &result, domain.Keys{Orders: piece}); err != nil {
			return result, err
		}
	}
	if err := r.loadInto(ctx, &result, domain.Keys{SKUs: skus}); err != nil {
		return result, err
	}
	result.stock.damaged = result.damaged.SKUs
	err = r.addStockRows(ctx, &result.stock, result.Items)
	return result, err
}

func (r tenantReader) loadInto(ctx context.Context, result *loadResult, keys domain.Keys) error {
	found, err := r.store.Load(ctx, r.tenant, keys)
	damaged, err := domain.DamageIn(err)
	result.Feed = found.Feed
	result.Orders = append(result.Orders, found.Orders...)
	result.Items = append(result.Items, found.Items...)
	result.damaged.Orders = append(result.damaged.Orders, damaged.Orders...)
	result.damaged.SKUs = append(result.damaged.SKUs, damaged.SKUs...)
	return err
}
