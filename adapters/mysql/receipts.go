package mysql

import (
	"context"
	"slices"

	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/sqldb"
	"github.com/orderd/orderd/ports"
)

func (s *store) Lookup(ctx context.Context, tenant domain.Tenant, keys ...domain.ReceiptKey) ([]domain.Receipt, error) {
	if len(keys) == 0 {
		return nil, nil
	}
	var b sqldb.Batch
	var found []domain.Receipt
	s.receipts.fetch(&b, tenant, "PRIMARY", both(byReceiptKey(keys), "(expires_at IS NULL OR expires_at > UTC_TIMESTAMP(6))"), &found)
	if err := s.db.Query(ctx, &b); err != nil {
		return nil, err
	}
	return found, nil
}

// Save is a commit like any other, so that a decision that found a key free cannot outlive the key being taken.
func (s *store) Save(ctx context.Context, tenant domain.Tenant, receipts ...domain.Receipt) (int, error) {
	var keys domain.Keys
	for _, r := range receipts {
		keys.Receipts = append(keys.Receipts, r.Key)
	}
	var free []domain.Receipt
	err := s.Update(ctx, tenant, func(ctx context.Context, load ports.Load) (domain.Change, error) {
		now, err := s.Now(ctx)
		if err != nil {
			return domain.Change{}, err
		}
		found, err := load(ctx, keys)
		taken := make(map[domain.ReceiptKey]bool, len(found.Receipts))
		for _, r := range found.Receipts {
			taken[r.Key] = !r.Lapsed(now)
		}
		free = slices.DeleteFunc(slices.Clone(receipts), func(r domain.Receipt) bool { return taken[r.Key] || r.Lapsed(now) })
		if err != nil || len(free) == 0 {
			return domain.Change{}, err
		}
		return domain.Change{Feed: found.Feed, Receipts: free}, nil
	})
	if err != nil {
		return 0, err
	}
	return len(free), nil
}

// Sweep reads all receipts in order. They are short-lived, so that costs less than an index of their expiries would.
func (s *store) Sweep(ctx context.Context, tenant domain.Tenant) error {
	now, err := s.Now(ctx)
	if err != nil {
		return err
	}
	return s.receiptPages(ctx, tenant, func(page []domain.Receipt) error {
		var lapsed []domain.ReceiptKey
		for _, r := range page {
			if r.Lapsed(now) {
				lapsed = append(lapsed, r.Key)
			}
		}
		return s.removeLapsed(ctx, tenant, lapsed)
	})
}

// removeLapsed checks the expiries again, because a commit may have reused a key.
func (s *store) removeLapsed(ctx context.Context, tenant domain.Tenant, keys []domain.ReceiptKey) error {
	if len(keys) == 0 {
		return nil
	}
	tx, err := s.db.Begin(ctx)
	if err != nil {
		return err
	}
	defer tx.Close(ctx)
	var b sqldb.Batch
	s.receipts.remove(&b, tenant, both(byReceiptKey(keys), "expires_at <= UTC_TIMESTAMP(6)"))
	if err := tx.Commit(ctx, &b); !sqldb.IsConflict(err) {
		return err
	}
	return nil // They are left for the next sweep.
}

func both(where match, condition string) match {
	return func(b *sqldb.Batch) {
		where(b)
		b.Add(" AND " + condition)
	}
}
