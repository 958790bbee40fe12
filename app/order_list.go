package app

import (
	"context"
	"math"

	"github.com/orderd/orderd/domain"
)

// Orders lists orders, newest first unless the filter says otherwise.
//
// With one filter, a page is full unless it is the last. It may be short, or empty, without
// being the last if filters are combined, or the indexes are still being filled.
// Such a page passes over up to [MaxPageSize] orders.
func (s *Service) Orders(
	ctx context.Context, tenant domain.Tenant, filter OrderFilter, page PageRequest,
) (Page[domain.Order], error) {
	var none Page[domain.Order]
	limit, err := page.limit()
	if err != nil {
		return none, err
	}
	if err := filter.clean(); err != nil {
		return none, err
	}
	if filter.OldestFirst {
		return s.oldestOrders(ctx, tenant, filter, page.Cursor, limit)
	}
	before, err := orderCursors.Open(tenant, page.Cursor)
	if err != nil {
		return none, err
	}
	if before == 0 {
		before = math.MaxUint64
	}
	search := &orderSearch{
		store: s.store, tenant: tenant, filter: filter, wanted: limit + 1, before: before,
		giveUpAt: s.giveUpAt(),
	}
	orders, err := read(ctx, s, tenant, search.run)
	switch {
	case err != nil:
		return none, err
	case len(orders) > limit:
		return Page[domain.Order]{Items: orders[:limit], NextCursor: orderCursors.Seal(tenant, orders[limit-1].Seq)}, nil
	case !search.ended():
		return Page[domain.Order]{Items: orders, NextCursor: orderCursors.Seal(tenant, search.before)}, nil
	}
	return Page[domain.Order]{Items: orders}, nil
}
