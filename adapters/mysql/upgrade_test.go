package mysql_test

import (
	"context"
	"errors"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/orderd/orderd/adapters/mysql"
	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/testkit/testbed"
	"github.com/orderd/orderd/ports"
)

// release1Guard is the statement with which release 1 begins a commit.
const release1Guard = "UPDATE {}_tenants SET version = version, commits = commits WHERE tenant = 'shop'"

// inFormat1 leaves the site with an item and an order, in tables as release 1 has them.
func (s *site) inFormat1() {
	for _, statement := range s.statements("../../test/formats/testdata/1/mysql.sql") {
		if strings.HasPrefix(statement, "CREATE") {
			s.exec(statement)
		}
	}
	s.exec("INSERT INTO {}_migrations (version_id, is_applied) VALUES (0, TRUE), (1, TRUE)")
	s.exec("INSERT INTO {}_tenants VALUES ('shop', 1, '12345678', 2, 0, 0)")
	s.exec("INSERT INTO {}_stock VALUES ('shop', 'A', 10, 2, 0, 0, 1, 0, 0)")
	s.exec(`INSERT INTO {}_orders VALUES ('shop', 2, '0123456789abcdef', 'c', '', 'created', 1, 2, '',
		'[{"sku":"A","quantity":2,"unit_price":1}]', '{ }', 900, 0, NOW(), NOW(), NOW() + INTERVAL 1 DAY, NULL, '')`)
	s.exec(`INSERT INTO {}_events VALUES ('shop', 2, 7, 'order.created', NOW(), '',
		'[{"sku":"A","on_hand_delta":0,"reserved_delta":2}]', '0123456789abcdef', 1, 'c', '')`)
}

// statements returns those of a file, with {} for the namespace.
func (s *site) statements(path string) []string {
	text, err := os.ReadFile(path)
	must(s.t, err)
	return strings.Split(strings.NewReplacer("{prefix}", "{}", "{namespace}", "{}").Replace(string(text)), ";\n")
}

func (s *site) inspect() ports.Store {
	s.t.Helper()
	store, err := mysql.Inspect(s.t.Context(), s.Config)
	must(s.t, err)
	s.t.Cleanup(func() { _ = store.Close() })
	return store
}

func (s *site) countColumns() string {
	return s.text("SELECT COUNT(*) FROM information_schema.columns WHERE table_name LIKE '{}%'")
}

func testUpgradeGoesOnFromAnyStatement(t *testing.T, first *site, server *testbed.MySQLServer) {
	statements := first.statements("migrations/002_format_2.sql")
	for done := range len(statements) + 1 {
		s := newSite(t, server.DSN)
		s.inFormat1()
		for _, statement := range statements[:done] {
			s.exec(statement)
		}
		if _, err := s.db.Exec(s.named(release1Guard)); (err == nil) != (done < len(statements)) {
			t.Errorf("after %d statements, a commit of release 1 gives %v", done, err)
		}
		columns, inspected := s.countColumns(), s.inspect()
		expectFormat1(t, inspected)
		if restock(t.Context(), inspected, nil) == nil || s.countColumns() != columns {
			t.Errorf("after %d statements, an inspected store was changed", done)
		}

		must(t, apply(t.Context(), s.open(), placing(t, "2", "A")))
		s.await("SELECT reserved FROM {}_stock", "4")
		if _, err := inspected.Load(t.Context(), tenant, domain.Keys{}); !errors.Is(err, ports.ErrChanged) {
			t.Errorf("reading the upgraded tables as format 1 gives %v", err)
		}
	}
}

// Release 2 began its migration with the fence.
func testUpgradeGoesOnFromTheFenceAlone(t *testing.T, s *site, _ *testbed.MySQLServer) {
	s.inFormat1()
	s.exec("ALTER TABLE {}_tenants RENAME COLUMN commits TO commit_ids")
	must(t, apply(t.Context(), s.open(), placing(t, "2", "A")))
	s.await("SELECT reserved FROM {}_stock", "4")
}

func testBlockedUpgradeGivesUpAndFencesNothing(t *testing.T, s *site, _ *testbed.MySQLServer) {
	s.inFormat1()
	report, err := s.db.BeginTx(t.Context(), nil)
	must(t, err)
	defer func() { _ = report.Rollback() }()
	_, err = report.Exec(s.named("SELECT COUNT(*) FROM {}_orders"))
	must(t, err)

	ctx, cancel := context.WithTimeout(t.Context(), 6*time.Second)
	defer cancel()
	if _, err := mysql.Open(ctx, s.Config); err == nil || !strings.Contains(err.Error(), "end the long transaction") {
		t.Errorf("Open gives %v", err)
	}
	s.exec(release1Guard)
	s.await("SELECT MAX(version_id) FROM {}_migrations", "1")
}

func expectFormat1(t *testing.T, store ports.Store) {
	t.Helper()
	orders, err := store.Orders(t.Context(), tenant, ports.OrderQuery{}, 10)
	must(t, err)
	found, err := store.Load(t.Context(), tenant, domain.Keys{
		Orders: []domain.OrderID{orders[0].ID}, SKUs: []string{"A"}, Events: []uint64{2},
		Documents: []domain.DocumentKey{{Kind: "index"}}, Ranges: []domain.Range{{Kind: "k", Limit: 1}},
	})
	must(t, err)
	records := len(found.Orders) + len(found.Items) + len(found.Events)
	if found.Feed.Last != 2 || records != 3 ||
		found.Documents != nil || len(found.Listings) != 1 || found.Listings[0].Documents != nil {
		t.Errorf("format 1 reads as %+v", found)
	}
}

// InnoDB gives a table a new ID when it copies the rows.
func testUpgradeCopiesNoTable(t *testing.T, s *site, _ *testbed.MySQLServer) {
	catalogue := "innodb_tables"
	if strings.Contains(s.text("SELECT VERSION()"), "MariaDB") {
		catalogue = "innodb_sys_tables"
	}
	ids := "SELECT GROUP_CONCAT(table_id ORDER BY name) FROM information_schema." + catalogue +
		" WHERE name IN ('orderd/{}_orders', 'orderd/{}_events', 'orderd/{}_stock')"
	s.inFormat1()
	before := s.text(ids)
	s.open()
	if after := s.text(ids); after != before {
		t.Errorf("the tables had the IDs %s, and have %s", before, after)
	}
}

func testMissingGrantChangesNothing(t *testing.T, s *site, server *testbed.MySQLServer) {
	s.inFormat1()
	s.becomeUser(server, "SELECT, INSERT, UPDATE, DELETE, CREATE, ALTER", "")
	columns := s.countColumns()
	for _, privilege := range []string{"ALTER", "CREATE", "INSERT", "UPDATE", "DELETE"} {
		s.exec("REVOKE " + privilege + " ON orderd.* FROM {}@'127.0.0.1'")
		refused(t, s.Config, "lacks "+privilege+" on")
		s.exec(release1Guard)
		if s.countColumns() != columns {
			t.Fatalf("without %s, the tables were changed", privilege)
		}
		s.exec("GRANT " + privilege + " ON orderd.* TO {}@'127.0.0.1'")
	}
	s.open()

	s.exec("REVOKE ALTER, CREATE ON orderd.* FROM {}@'127.0.0.1'")
	must(t, restock(t.Context(), s.open(), nil))
}

func testNewTablesNeedNoAlterAndMatchUpgradedOnes(t *testing.T, fresh *site, server *testbed.MySQLServer) {
	fresh.becomeUser(server, "SELECT, INSERT, UPDATE, DELETE, CREATE", "")
	must(t, restock(t.Context(), fresh.open(), nil))
	upgraded := newSite(t, server.DSN)
	upgraded.inFormat1()
	upgraded.open()
	const columns = `SELECT SUM(CRC32(CONCAT_WS(' ', REPLACE(table_name, '{}', ''), ordinal_position, column_name,
		column_type, is_nullable, column_default))) FROM information_schema.columns
		WHERE table_name LIKE '{}%' AND table_name <> '{}_migrations'`
	if fresh.text(columns) != upgraded.text(columns) {
		t.Error("new tables have other columns than upgraded ones")
	}
}
