package mysql

import (
	"context"

	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/guard"
	"github.com/orderd/orderd/internal/sqldb"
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

func (s *store) Save(ctx context.Context, tenant domain.Tenant, receipts ...domain.Receipt) (int, error) {
	now, err := s.Now(ctx)
	if err != nil {
		return 0, err
	}
	return guard.SaveOnce(ctx, s, tenant, receipts, now)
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
