package mysql_test

import (
	"errors"
	"testing"

	"github.com/orderd/orderd/internal/testkit/archivetest"
	"github.com/orderd/orderd/internal/testkit/testbed"
	"github.com/orderd/orderd/ports"
)

func testUnknownFieldIsDamage(t *testing.T, s *site, _ *testbed.MySQLServer) {
	store := s.open()
	must(t, apply(t.Context(), store, stocking(t, "A"), placing(t, "1", "A")))
	s.await("SELECT COUNT(o.more) + COUNT(e.more) FROM {}_orders AS o, {}_events AS e", "0")
	for _, table := range []string{"orders", "stock", "events"} {
		s.exec("UPDATE {}_" + table + ` SET more = '{"colour":1}'`)
	}
	_, ordersErr := store.Orders(t.Context(), tenant, ports.OrderQuery{}, 1)
	_, itemsErr := store.Items(t.Context(), tenant, "", 1)
	_, eventsErr := store.Events(t.Context(), tenant, 0, 1)
	for _, err := range []error{ordersErr, itemsErr, eventsErr} {
		if !errors.Is(err, ports.ErrDamaged) {
			t.Errorf("got %v, want ErrDamaged", err)
		}
	}
}

func testSweepPassesOverDamage(t *testing.T, s *site, _ *testbed.MySQLServer) {
	store := s.open()
	must(t, apply(t.Context(), store, stocking(t, "A"), placing(t, "1", "A"), placing(t, "2", "A")))
	s.exec("ALTER TABLE {}_receipts MODIFY order_seq BIGINT")
	s.exec("UPDATE {}_receipts SET order_seq = -1 WHERE order_seq = 2")
	s.exec("UPDATE {}_receipts SET expires_at = '2000-01-01' WHERE order_seq = 3")
	must(t, archivetest.Sweep(t.Context(), store, tenant))
	s.await("SELECT GROUP_CONCAT(order_seq) FROM {}_receipts", "-1")

	// Nothing has been written since, so the plan that the sweep left spares the next one.
	s.exec("UPDATE {}_receipts SET expires_at = '2000-01-01'")
	must(t, archivetest.Sweep(t.Context(), store, tenant))
	s.await("SELECT COUNT(*) FROM {}_receipts", "1")
}
