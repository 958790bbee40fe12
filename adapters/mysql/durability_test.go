package mysql_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/orderd/orderd/adapters/mysql"
	"github.com/orderd/orderd/internal/storage/durability"
	"github.com/orderd/orderd/internal/testkit/testbed"
)

const safeSettings = "SET GLOBAL innodb_flush_log_at_trx_commit = 1, GLOBAL sync_binlog = 1"

func testLossySettingsAreRefusedWithTheirRemedy(t *testing.T, s *site, _ *testbed.MySQLServer) {
	defer s.exec(safeSettings)
	for _, setting := range []string{
		"innodb_flush_log_at_trx_commit = 0", "innodb_flush_log_at_trx_commit = 2", "sync_binlog = 0", "sync_binlog = 100",
	} {
		s.exec("SET GLOBAL " + setting)
		_, refusal := mysql.Open(t.Context(), s.Config)
		if !errors.Is(refusal, durability.ErrRefused) || !strings.Contains(refusal.Error(), strings.Replace(setting, "=", "is", 1)) {
			t.Fatalf("with %s, Open gives %v", setting, refusal)
		}
		s.AcceptDataLoss = true
		must(t, restock(t.Context(), s.open(), nil))
		s.AcceptDataLoss = false
		reader, err := mysql.Inspect(t.Context(), s.Config)
		must(t, err)
		must(t, reader.Close())

		_, remedy, _ := strings.Cut(refusal.Error(), "with: ")
		s.exec(remedy)
		must(t, restock(t.Context(), s.open(), nil))
	}
}

func testLossySettingStopsWritesUntilMended(t *testing.T, s *site, _ *testbed.MySQLServer) {
	defer s.exec(safeSettings)
	store := s.open()
	must(t, restock(t.Context(), store, nil))
	s.exec("SET GLOBAL innodb_flush_log_at_trx_commit = 0")
	testbed.Until(t, "Ping fails", func() bool { return errors.Is(store.Ping(t.Context()), durability.ErrRefused) })
	if err := restock(t.Context(), store, nil); !errors.Is(err, durability.ErrRefused) {
		t.Errorf("a write got %v", err)
	}
	if items, err := store.Items(t.Context(), tenant, "", 10); err != nil || len(items) != 1 {
		t.Errorf("a read got %v, %v", items, err)
	}
	s.exec(safeSettings)
	must(t, restock(t.Context(), store, nil))
}
