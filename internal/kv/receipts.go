package kv

import (
	"context"
	"slices"
	"time"

	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/ports"
)

// The methods in this file go by this machine's clock. An engine that has a
// clock and expires receipts by itself replaces them.

func (s *store) Lookup(ctx context.Context, tenant domain.Tenant, keys ...domain.ReceiptKey) ([]domain.Receipt, error) {
	found, err := s.Load(ctx, tenant, domain.Keys{Receipts: keys})
	return slices.DeleteFunc(found.Receipts, lapsed), err
}

func (s *store) Save(ctx context.Context, tenant domain.Tenant, receipts ...domain.Receipt) (int, error) {
	var free []domain.Receipt
	err := s.rewrite(ctx, tenant, receipts, func(stored []domain.Receipt) []domain.Receipt {
		taken := make(map[domain.ReceiptKey]bool, len(stored))
		for _, r := range stored {
			taken[r.Key] = !lapsed(r)
		}
		free = slices.DeleteFunc(slices.Clone(receipts), func(r domain.Receipt) bool { return taken[r.Key] || lapsed(r) })
		return free
	})
	if err != nil {
		return 0, err
	}
	return len(free), nil
}

// Sweep reads all receipts in order. Those of orders are short-lived, so that costs less than an index of their expiries would.
func (s *store) Sweep(ctx context.Context, tenant domain.Tenant) error {
	return s.engine.Walk(ctx, tenant, Receipts, func(page []Entry) error {
		receipts, err := appendDecoded(nil, DecodeReceipt, page...)
		if receipts = onlyLapsed(receipts); err != nil || len(receipts) == 0 {
			return err
		}
		// They are read again under the guard, because a commit may have reused a key.
		return s.rewrite(ctx, tenant, receipts, onlyLapsed)
	})
}

// rewrite commits the receipts that choose returns, given those stored under the same keys as the candidates.
func (s *store) rewrite(ctx context.Context, tenant domain.Tenant, candidates []domain.Receipt, choose func(stored []domain.Receipt) []domain.Receipt) error {
	var keys domain.Keys
	for _, r := range candidates {
		keys.Receipts = append(keys.Receipts, r.Key)
	}
	return s.Update(ctx, tenant, func(ctx context.Context, load ports.Load) (domain.Change, error) {
		found, err := load(ctx, keys)
		chosen := choose(found.Receipts)
		if err != nil || len(chosen) == 0 {
			return domain.Change{}, err
		}
		return domain.Change{Feed: found.Feed, Receipts: chosen}, nil
	})
}

func lapsed(r domain.Receipt) bool { return r.Lapsed(time.Now()) }

func onlyLapsed(receipts []domain.Receipt) []domain.Receipt {
	return slices.DeleteFunc(receipts, func(r domain.Receipt) bool { return !lapsed(r) })
}
