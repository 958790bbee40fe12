package app

import (
	"context"
	"log/slog"
	"slices"

	"github.com/orderd/orderd/domain"
)

// cachedReplay answers a retry with plain reads. A hit is only a hint: the order
// comes from the store, and in any doubt the request goes the usual way.
func (s *Service) cachedReplay(ctx context.Context, tenant domain.Tenant, p *domain.Placement) (domain.Order, bool) {
	key, keyed := p.ReceiptKey()
	if !keyed || tenant.Check() != nil {
		return domain.Order{}, false
	}
	receipts, err := s.options.ReplayCache.Lookup(ctx, tenant, key)
	if err != nil || len(receipts) == 0 {
		return domain.Order{}, false
	}
	order, err := s.Order(ctx, tenant, receipts[0].OrderID)
	return order, err == nil && p.Repeats(receipts[0], order, s.Now())
}

// cacheReceipts saves those of a commit's receipts that belong to new orders.
func (s *Service) cacheReceipts(ctx context.Context, tenant domain.Tenant, batch []*job, receipts []domain.Receipt) {
	if s.options.ReplayCache == nil {
		return
	}
	placed := make(map[domain.ReceiptKey]bool, len(batch))
	for _, j := range batch {
		if p, ok := j.command.(*domain.Placement); ok {
			key, keyed := p.ReceiptKey()
			placed[key] = keyed
		}
	}
	receipts = slices.DeleteFunc(slices.Clone(receipts), func(r domain.Receipt) bool { return !placed[r.Key] })
	if len(receipts) == 0 {
		return
	}
	if _, err := s.options.ReplayCache.Save(ctx, tenant, receipts...); err != nil {
		slog.DebugContext(ctx, "the replay cache missed a commit", "error", err)
	}
}
