package app

import (
	"context"

	"github.com/orderd/orderd/domain"
)

// Offers returns what anyone may know of up to [MaxNamedSKUs] SKUs, in byte order, and without those
// that do not exist. Each may be a second old.
func (s *Service) Offers(ctx context.Context, tenant domain.Tenant, skus []string) ([]domain.Offer, error) {
	if len(skus) == 0 {
		return nil, domain.Invalid("sku is missing: send it once for each item")
	}
	skus, err := StockFilter{SKUs: skus}.named("")
	if err != nil {
		return nil, err
	}
	return s.offers.get(ctx, tenant, skus)
}

func (s *Service) readOffers(ctx context.Context, tenant domain.Tenant, skus []string) (map[string]domain.Offer, error) {
	stocks, err := s.readStocks(ctx, tenant, skus)
	offers := make(map[string]domain.Offer, len(stocks))
	for i := range stocks {
		offers[stocks[i].Item.SKU] = stocks[i].Offer()
	}
	return offers, err
}

// Progress shows an order to the holder of its token, as it was up to a second ago. To anyone else there is no such order.
func (s *Service) Progress(ctx context.Context, tenant domain.Tenant, id domain.OrderID, token string) (domain.Progress, error) {
	found, err := s.progress.get(ctx, tenant, []string{string(id[:])})
	switch {
	case err != nil:
		return domain.Progress{}, err
	case len(found) == 0 || !found[0].IsShownTo(token):
		return domain.Progress{}, domain.NoSuchOrder()
	}
	return found[0], nil
}

// readProgress takes the bytes of one order's ID.
func (s *Service) readProgress(ctx context.Context, tenant domain.Tenant, ids []string) (map[string]domain.Progress, error) {
	order, err := s.Order(ctx, tenant, domain.OrderID([]byte(ids[0])))
	if err != nil {
		return nil, err
	}
	ahead, err := s.Ahead(ctx, tenant, &order)
	return map[string]domain.Progress{ids[0]: order.Progress(ahead)}, err
}
