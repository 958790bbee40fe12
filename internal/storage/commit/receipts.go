package commit

import (
	"context"
	"slices"

	"github.com/orderd/orderd/domain"
)

// Lookup implements [ports.IdempotencyStore].
func (s *Store) Lookup(ctx context.Context, tenant domain.Tenant, keys ...domain.ReceiptKey) ([]domain.Receipt, error) {
	now, err := s.Now(ctx)
	if err != nil {
		return nil, err
	}
	found, err := s.Load(ctx, tenant, domain.Keys{Receipts: keys})
	return slices.DeleteFunc(found.Receipts, func(r domain.Receipt) bool { return r.Lapsed(now) }), err
}

// Save implements [ports.IdempotencyStore]. It is a commit like any other,
// so a decision that found a key free cannot outlive the key being taken.
func (s *Store) Save(ctx context.Context, tenant domain.Tenant, receipts ...domain.Receipt) (int, error) {
	now, err := s.Now(ctx)
	if err != nil {
		return 0, err
	}
	var keys domain.Keys
	for _, r := range receipts {
		keys.Receipts = append(keys.Receipts, r.Key)
	}
	var saved []domain.Receipt
	err = s.Maintain(ctx, tenant, func(ctx context.Context, load Load) (domain.Change, error) {
		found, err := load(ctx, keys)
		taken := make(map[domain.ReceiptKey]bool, len(found.Receipts))
		for _, r := range found.Receipts {
			taken[r.Key] = !r.Lapsed(now)
		}
		saved = slices.DeleteFunc(slices.Clone(receipts), func(r domain.Receipt) bool { return taken[r.Key] || r.Lapsed(now) })
		if len(saved) == 0 {
			return domain.Change{}, err
		}
		return domain.Change{Feed: found.Feed, Receipts: saved}, err
	})
	if err != nil {
		return 0, err
	}
	return len(saved), nil
}
