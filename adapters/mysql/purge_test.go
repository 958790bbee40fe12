package mysql_test

import (
	"context"
	"strconv"
	"testing"

	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/testkit/testbed"
)

func testPurgeInStepsLeavesNoRow(t *testing.T, s *site, _ *testbed.MySQLServer) {
	store := s.open()
	must(t, apply(t.Context(), store, stocking(t, "A"), placing(t, "1", "A")))
	var change domain.Change
	for i := range 2500 { // more than two steps of a purge
		key := domain.DocumentKey{Kind: "note", Name: strconv.Itoa(i)}
		change.Documents = append(change.Documents, domain.Document{DocumentKey: key})
	}
	for _, owner := range []domain.Tenant{tenant, "other"} {
		must(t, commitChange(t.Context(), store, owner, change))
	}
	must(t, store.Purge(t.Context(), tenant, change.Documents[0].DocumentKey, func(context.Context) error { return nil }))
	for _, table := range []string{"tenants", "orders", "stock", "events", "receipts", "tallies", "documents"} {
		s.await("SELECT COUNT(*) FROM {}_"+table+" WHERE tenant = 'shop'", "0")
	}
	s.await("SELECT COUNT(*) FROM {}_documents WHERE tenant = 'other' AND kind = 'note'", "2500")
}
