package app

import (
	"context"
	"slices"
	"time"

	"github.com/orderd/orderd/domain"
)

var oldestCursors = seqCursors("orders from the oldest")

// oldestOrders goes up the orders' numbers in stretches, each of which it searches from the top, because stores and indexes list
// only that way. A stretch with few matches makes the next one longer, and one with too many is halved.
func (s *Service) oldestOrders(
	ctx context.Context, tenant domain.Tenant, filter OrderFilter, cursor string, limit int,
) (Page[domain.Order], error) {
	above, err := oldestCursors.Open(tenant, cursor)
	if err != nil {
		return Page[domain.Order]{}, err
	}
	filter.OldestFirst = false
	giveUpAt := s.giveUpAt()
	return read(ctx, s, tenant, func(ctx context.Context) (page Page[domain.Order], _ error) {
		found, err := s.store.Load(ctx, tenant, domain.Keys{})
		if err != nil {
			return page, err
		}
		for length := uint64(limit); above < found.Feed.Last; {
			top := min(above+length, found.Feed.Last)
			search := &orderSearch{
				store: s.store, tenant: tenant, filter: filter, wanted: limit + 1, above: above, before: top + 1, giveUpAt: giveUpAt,
			}
			orders, err := search.run(ctx)
			if err != nil {
				return page, err
			}
			if len(orders) > limit || !search.ended() {
				length = max(1, (top-above)/2)
			} else {
				slices.Reverse(orders)
				page.Items, above = append(page.Items, orders...), top
				length *= 2
			}
			switch {
			case len(page.Items) > limit:
				page.Items, page.NextCursor = page.Items[:limit], oldestCursors.Seal(tenant, page.Items[limit-1].Seq)
				return page, nil
			case above < found.Feed.Last && time.Now().After(giveUpAt):
				page.NextCursor = oldestCursors.Seal(tenant, above)
				return page, nil
			}
		}
		return page, nil
	})
}
