package app

import (
	"context"
	"errors"
	"time"

	"github.com/orderd/orderd/domain"
)

// SetStock creates an item, recounts it or sets its limit.
func (s *Service) SetStock(ctx context.Context, tenant domain.Tenant, request domain.StockRequest) (domain.Result, error) {
	return s.writeStock(ctx, tenant, request.Command)
}

// SetStocks sets up to [domain.MaxBatch] items. They are decided in order, and each stands alone.
func (s *Service) SetStocks(ctx context.Context, tenant domain.Tenant, requests []domain.StockRequest) ([]Answer, error) {
	return s.writeAll(ctx, tenant, len(requests), ordinary, func(i int) (domain.Command, error) { return requests[i].Command() })
}

// AdjustStock adds to an item's units on hand, or takes from them.
func (s *Service) AdjustStock(ctx context.Context, tenant domain.Tenant, request domain.AdjustmentRequest) (domain.Result, error) {
	return s.writeStock(ctx, tenant, request.Command)
}

// RemoveStock removes an item that no order holds.
func (s *Service) RemoveStock(ctx context.Context, tenant domain.Tenant, request domain.RemovalRequest) (domain.Result, error) {
	return s.writeStock(ctx, tenant, request.Command)
}

func (s *Service) writeStock(ctx context.Context, tenant domain.Tenant, prepare func() (domain.Command, error)) (domain.Result, error) {
	command, err := prepare()
	if err != nil {
		return domain.Result{}, err
	}
	return s.write(ctx, tenant, command, ordinary)
}

// A Reading is an item as the store has it or, during an outage, as it was last seen.
type Reading struct {
	domain.Item
	Stale bool          // only ever true with [Options.StaleReads]
	Age   time.Duration // of a stale reading
}

// Item returns one item.
func (s *Service) Item(ctx context.Context, tenant domain.Tenant, sku string) (Reading, error) {
	sku, err := domain.CleanName("sku", sku)
	if err != nil {
		return Reading{}, err
	}
	asked := time.Now()
	found, err := s.load(ctx, tenant, domain.Keys{SKUs: []string{sku}})
	if errors.Is(err, ErrUnavailable) {
		if reading, ok := s.lastSeen.recall(tenant, sku); ok {
			return reading, nil
		}
	}
	switch {
	case err != nil:
		return Reading{}, err
	case len(found.Items) == 0:
		s.lastSeen.note(tenant, sku, nil, asked)
		return Reading{}, domain.NoSuchItem(sku)
	}
	s.lastSeen.note(tenant, sku, &found.Items[0], asked)
	return Reading{Item: found.Items[0]}, nil
}

// Items lists items in byte order of SKU.
func (s *Service) Items(ctx context.Context, tenant domain.Tenant, page PageRequest) (Page[domain.Item], error) {
	limit, err := page.limit()
	if err != nil {
		return Page[domain.Item]{}, err
	}
	after, err := stockCursors.open(tenant, page.Cursor)
	if err != nil {
		return Page[domain.Item]{}, err
	}
	items, err := read(ctx, s, tenant, func(ctx context.Context) ([]domain.Item, error) { return s.store.Items(ctx, tenant, after, limit+1) })
	if len(items) <= limit {
		return Page[domain.Item]{Items: items}, err
	}
	return Page[domain.Item]{Items: items[:limit], NextCursor: stockCursors.seal(tenant, items[limit-1].SKU)}, nil
}
