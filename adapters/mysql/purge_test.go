package mysql_test

import (
	"context"
	"errors"
	"strconv"
	"testing"

	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/storage/commit"
	"github.com/orderd/orderd/internal/testkit/testbed"
	"github.com/orderd/orderd/ports"
)

func testPurgeRemovesOneTenantAtOneVersion(t *testing.T, s *site, _ *testbed.MySQLServer) {
	store := s.open()
	must(t, apply(t.Context(), store, stocking(t, "A"), placing(t, "1", "A")))
	var change domain.Change
	for i := range 2500 { // more than two steps of a purge
		key := domain.DocumentKey{Kind: "note", Name: strconv.Itoa(i)}
		change.Documents = append(change.Documents, domain.Document{DocumentKey: key})
	}
	for _, owner := range []domain.Tenant{tenant, "other"} {
		must(t, commit.On(store).Maintain(t.Context(), owner, func(ctx context.Context, load commit.Load) (domain.Change, error) {
			found, err := load(ctx, domain.Keys{})
			change.Feed = found.Feed
			return change, err
		}))
	}
	purger := store
	last := change.Documents[0].DocumentKey

	commit := func(ctx context.Context) error { return apply(ctx, store, placing(t, "2", "A")) }
	if err := purger.Purge(t.Context(), tenant, last, commit); !errors.Is(err, ports.ErrChanged) {
		t.Fatalf("a purge that a commit overtook gave %v, want ErrChanged", err)
	}
	s.await("SELECT COUNT(*) FROM {}_orders", "2")

	must(t, purger.Purge(t.Context(), tenant, last, func(context.Context) error { return nil }))
	for _, table := range []string{"tenants", "orders", "stock", "events", "receipts", "tallies", "documents"} {
		s.await("SELECT COUNT(*) FROM {}_"+table+" WHERE tenant = 'shop'", "0")
	}
	s.await("SELECT COUNT(*) FROM {}_documents WHERE tenant = 'other' AND kind = 'note'", "2500")
}
