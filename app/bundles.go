package app

import (
	"context"
	"slices"
	"time"

	"github.com/orderd/orderd/domain"
)

// Bundles lists the items that have a SKU as a component, in byte order. It looks only at items that have
// components. A page is short or empty without being the last if a third of the request's time has not filled it.
func (s *Service) Bundles(ctx context.Context, tenant domain.Tenant, sku string, page PageRequest) (Page[domain.Stock], error) {
	limit, after, placeErr := stockPlace(tenant, page)
	if placeErr != nil {
		return Page[domain.Stock]{}, placeErr
	}
	part, err := s.Stock(ctx, tenant, sku)
	if err != nil || part.Item.UsedBy == 0 {
		return Page[domain.Stock]{}, err
	}
	skus, err := read(ctx, s, tenant, func(ctx context.Context) (Page[string], error) {
		return s.bundlesWith(ctx, tenant, &part.Item, after, limit)
	})
	if err != nil {
		return Page[domain.Stock]{}, err
	}
	stocks, err := s.readStocks(ctx, tenant, skus.Items)
	return Page[domain.Stock]{Items: stocks, NextCursor: skus.NextCursor}, err
}

func (s *Service) bundlesWith(
	ctx context.Context, tenant domain.Tenant, part *domain.Item, after string, limit int,
) (Page[string], error) {
	isPart := func(u domain.Units) bool { return u.SKU == part.SKU }
	var skus []string
	for giveUpAt := s.giveUpAt(); ; {
		next := domain.Range{Kind: domain.ComponentsKind, From: after + "\x00", Limit: MaxPageSize}
		found, err := s.store.Load(ctx, tenant, domain.Keys{Ranges: []domain.Range{next}})
		if err != nil {
			return Page[string]{}, err
		}
		documents := found.Listings[0].Documents
		for _, d := range documents {
			bundle, err := domain.ReadBundle(d)
			if err != nil {
				return Page[string]{}, err
			}
			if after = d.Name; slices.ContainsFunc(bundle.Components, isPart) {
				skus = append(skus, bundle.SKU)
			}
		}
		switch {
		case len(skus) > limit || int64(len(skus)) == part.UsedBy || len(documents) < MaxPageSize:
			return skuPage(tenant, skus, limit, func(sku string) string { return sku }), nil
		case time.Now().After(giveUpAt):
			return Page[string]{Items: skus, NextCursor: stockCursors.Seal(tenant, after)}, nil
		}
	}
}
