package mysql_test

import (
	"crypto/tls"
	"errors"
	"strings"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/orderd/orderd/adapters/mysql"
	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/storage/commit"
	"github.com/orderd/orderd/internal/testkit/archivetest"
	"github.com/orderd/orderd/internal/testkit/testbed"
	"github.com/orderd/orderd/ports"
)

const password = "hunter2"

// TestServer shares one server among its subtests, because one takes seconds to start.
func TestServer(t *testing.T) {
	certs := testbed.Certs(t)
	server := testbed.MySQL(t, "--ssl-ca="+certs.CA, "--ssl-cert="+certs.Cert, "--ssl-key="+certs.Key, "--default-time-zone=+09:00", "--log-bin=binlog", "--sync-binlog=1")
	for _, test := range []struct {
		name string
		run  func(*testing.T, *site, *testbed.MySQLServer)
	}{
		{"InstancesMigrateAtOnce", testInstancesMigrateAtOnce},
		{"MigrationResumesAfterACrash", testMigrationResumesAfterACrash},
		{"NewerFormatIsRefused", testNewerFormatIsRefused},
		{"UpgradeGoesOnFromAnyStatement", testUpgradeGoesOnFromAnyStatement},
		{"UpgradeGoesOnFromTheFenceAlone", testUpgradeGoesOnFromTheFenceAlone},
		{"BlockedUpgradeGivesUpAndFencesNothing", testBlockedUpgradeGivesUpAndFencesNothing},
		{"UpgradeCopiesNoTable", testUpgradeCopiesNoTable},
		{"MissingGrantChangesNothing", testMissingGrantChangesNothing},
		{"NewTablesNeedNoAlterAndMatchUpgradedOnes", testNewTablesNeedNoAlterAndMatchUpgradedOnes},
		{"ThousandsOfDocumentsCostWhatTheyReturn", testThousandsOfDocumentsCostWhatTheyReturn},
		{"UnknownFieldIsDamage", testUnknownFieldIsDamage},
		{"SweepPassesOverDamage", testSweepPassesOverDamage},
		{"TurnsLeaveAConnectionForTheAgenda", testTurnsLeaveAConnectionForTheAgenda},
		{"PurgeInStepsLeavesNoRow", testPurgeInStepsLeavesNoRow},
		{"DSNCannotChangeTheAnswers", testDSNCannotChangeTheAnswers},
		{"ClockIsTheServers", testClockIsTheServers},
		{"LossySettingsAreRefusedWithTheirRemedy", testLossySettingsAreRefusedWithTheirRemedy},
		{"LossySettingStopsWritesUntilMended", testLossySettingStopsWritesUntilMended},
		{"TLSAndPassword", func(t *testing.T, s *site, server *testbed.MySQLServer) { testTLSAndPassword(t, s, server, certs) }},
		{"EditedColumnsAreFaults", testEditedColumnsAreFaults},
		{"DeadlockIsRetried", testDeadlockIsRetried},
		{"LostCommitReplyIsSettled", testLostCommitReplyIsSettled},
		{"HungCommitEndsWithItsContext", testHungCommitEndsWithItsContext},
		{"StalledTurnIsTakenAway", testStalledTurnIsTakenAway},
		{"ErrorsHoldNoUserText", testErrorsHoldNoUserText},
		{"ReadOnlyServerFailsPing", testReadOnlyServerFailsPing},
		{"ReadOnlyServerEndsEveryConnection", testReadOnlyServerEndsEveryConnection},
		{"RefusedWritesFailPing", testRefusedWritesFailPing},
		{"FewConnectionsServeManyCallers", testFewConnectionsServeManyCallers},
		{"SmallPacketsCarryLargeCommits", testSmallPacketsCarryLargeCommits},
		{"RowTooLargeIsRefusedAlone", testRowTooLargeIsRefusedAlone},
		{"InspectNeedsOnlySelect", testInspectNeedsOnlySelect},
		{"FailedLoadLeavesNoSnapshot", testFailedLoadLeavesNoSnapshot},
		{"LongestNamespaceFits", testLongestNamespaceFits},
		{"RestartLeavesNoStaleConnection", testRestartLeavesNoStaleConnection},
	} {
		t.Run(test.name, func(t *testing.T) { test.run(t, newSite(t, server.DSN), server) })
	}
}

func testInstancesMigrateAtOnce(t *testing.T, s *site, _ *testbed.MySQLServer) {
	var instances errgroup.Group
	for range 4 {
		instances.Go(func() error {
			store, err := mysql.Open(t.Context(), s.Config)
			if err != nil {
				return err
			}
			return errors.Join(restock(t.Context(), store, nil), store.Close())
		})
	}
	must(t, instances.Wait())
	s.await("SELECT COUNT(*) FROM {}_migrations WHERE version_id = 1", "1")
	s.await("SELECT on_hand FROM {}_stock", "4")
}

func testMigrationResumesAfterACrash(t *testing.T, s *site, _ *testbed.MySQLServer) {
	s.open()
	for _, unrecorded := range []string{"version_id > 0", "TRUE"} {
		s.exec("DELETE FROM {}_migrations WHERE " + unrecorded)
		s.exec("DROP TABLE {}_events, {}_receipts, {}_tallies, {}_marks")
		must(t, apply(t.Context(), s.open(), stocking(t, "A"), placing(t, unrecorded, "A")))
	}
}

func testLongestNamespaceFits(t *testing.T, s *site, _ *testbed.MySQLServer) {
	s.Namespace = strings.Repeat("n", 32)
	must(t, apply(t.Context(), s.open(), stocking(t, "A"), placing(t, "1", "A")))
	s.await("SELECT COUNT(*) FROM {}_orders", "1")
}

func testNewerFormatIsRefused(t *testing.T, s *site, _ *testbed.MySQLServer) {
	running := s.open()
	must(t, restock(t.Context(), running, nil))
	s.exec("INSERT INTO {}_migrations (version_id, is_applied) VALUES (1000, TRUE)")
	for _, shop := range []domain.Tenant{tenant, "new"} {
		if err := applyFor(t.Context(), running, shop, stocking(t, "B")); !errors.Is(err, ports.ErrNewerFormat) {
			t.Errorf("a commit to %s gives %v, want ErrNewerFormat", shop, err)
		}
	}
	if _, err := mysql.Open(t.Context(), s.Config); !errors.Is(err, ports.ErrNewerFormat) {
		t.Fatalf("Open gives %v, want ErrNewerFormat", err)
	}
}

func testDSNCannotChangeTheAnswers(t *testing.T, s *site, _ *testbed.MySQLServer) {
	const sku = "丟\\' OR \"1\"=? -- é😀"
	s.DSN += "?charset=gbk&collation=gbk_bin&parseTime=false&loc=Asia%2FTokyo&autocommit=0&clientFoundRows=true&timeTruncate=1s&sql_select_limit=1" +
		"&sql_mode=%27ANSI_QUOTES,NO_BACKSLASH_ESCAPES%27"
	store, before := s.open(), time.Now().Truncate(time.Millisecond)
	must(t, apply(t.Context(), store, stocking(t, sku), placing(t, "1", sku), placing(t, "2", sku)))
	must(t, store.SetRestoring(t.Context(), true))
	s.await("SELECT is_set FROM {}_marks", "1")

	orders, err := store.Orders(t.Context(), tenant, ports.OrderQuery{}, 10)
	must(t, err)
	found, err := store.Load(t.Context(), tenant, domain.Keys{Orders: []domain.OrderID{orders[0].ID, orders[1].ID}, SKUs: []string{sku}})
	must(t, err)
	o := orders[0]
	if len(found.Orders) != 2 || len(found.Items) != 1 || o.Lines[0].SKU != sku || o.CreatedAt.Before(before) || o.CreatedAt.Location() != time.UTC {
		t.Fatalf("got %+v and %+v", o, found)
	}
	s.await("SELECT CONCAT(total, ' ', JSON_VALUE(order_lines, '$[0].sku'), ' ', created_at) FROM {}_orders WHERE id = UNHEX('"+o.ID.String()+"')",
		"300 "+sku+" "+o.CreatedAt.Format("2006-01-02 15:04:05.000"))
}

func testClockIsTheServers(t *testing.T, s *site, _ *testbed.MySQLServer) {
	s.DSN += "?timestamp=1000000000" // This stops the clock of each session.
	store := s.open()
	now, err := store.Now(t.Context())
	if want := time.Unix(1_000_000_000, 0).UTC(); err != nil || now != want {
		t.Fatalf("Now gives %v, %v; want %v", now, err, want)
	}
	receipt := domain.Receipt{Key: domain.ReceiptKey{1}, SKU: "A", ExpiresAt: now.Add(time.Second)}
	_, err = commit.On(store).Save(t.Context(), tenant, receipt)
	must(t, errors.Join(err, archivetest.Sweep(t.Context(), store, tenant)))
	if found, err := commit.On(store).Lookup(t.Context(), tenant, receipt.Key); err != nil || len(found) != 1 {
		t.Fatalf("a receipt that is live by the server's clock gives %v, %v", found, err)
	}
}

func testTLSAndPassword(t *testing.T, s *site, server *testbed.MySQLServer, certs testbed.CertFiles) {
	s.exec("CREATE USER guarded@'127.0.0.1' IDENTIFIED BY '" + password + "' REQUIRE SSL")
	s.exec("GRANT ALL ON orderd.* TO guarded@'127.0.0.1'")
	trusting, address := &tls.Config{RootCAs: certs.Pool}, "@tcp("+server.Addr+")/orderd"
	s.DSN, s.TLS = "guarded:"+password+address, trusting
	must(t, restock(t.Context(), s.open(), nil))

	refused(t, mysql.Config{DSN: s.DSN}, "TLS requirements")
	refused(t, mysql.Config{DSN: s.DSN, TLS: &tls.Config{}}, "certificate")
	refused(t, mysql.Config{DSN: "guarded:not" + password + address, TLS: trusting}, "user and password")
	refused(t, mysql.Config{DSN: server.DSN + "_missing"}, "create the database")
}

func TestOpenNamesTheCauseAndNeverThePassword(t *testing.T) {
	nobody := testbed.FreeAddr(t)
	for dsn, want := range map[string]string{
		"u:" + password + "@tcp(" + nobody + ")/orderd":          "check that it is running",
		"u:" + password + "@tcp(" + nobody + ")/":                "malformed",
		"u:" + password + "@tcp(" + nobody + ")/orderd?strict=1": "strict",
		"mysql://u:" + password + "@" + nobody + "/orderd":       "malformed",
		"u:" + password + "/orderd":                              "malformed",
		"u:" + password + "(" + nobody + ")/orderd":              "malformed",
	} {
		refused(t, mysql.Config{DSN: dsn}, want)
	}
	refused(t, mysql.Config{DSN: "u@tcp(" + nobody + ")/orderd", Namespace: "a; DROP"}, "namespace")
}

func refused(t *testing.T, config mysql.Config, want string) {
	t.Helper()
	_, err := mysql.Open(t.Context(), config)
	if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), password) || strings.Contains(err.Error(), "\n") {
		t.Errorf("Open(%q) gives %v, want one line with %q and no password", config.DSN, err, want)
	}
}

func testEditedColumnsAreFaults(t *testing.T, s *site, _ *testbed.MySQLServer) {
	store := s.open()
	must(t, apply(t.Context(), store, stocking(t, "A"), placing(t, "1", "A"), placing(t, "2", "A"), placing(t, "3", "A"), placing(t, "4", "A")))
	s.exec("UPDATE {}_orders SET total = 1 WHERE seq = 2")
	s.exec("UPDATE {}_orders SET expires_at = NULL WHERE seq = 3")
	s.exec("UPDATE {}_orders SET status = 'paid' WHERE seq = 4")
	var faults []string
	must(t, store.Snapshot(t.Context(), "", func(snapshot ports.Snapshot) error {
		return snapshot.EachIndexFault(t.Context(), tenant, func(fault string) error {
			faults = append(faults, fault)
			return nil
		})
	}))
	if len(faults) != 3 {
		t.Fatalf("three edited rows give the faults %q", faults)
	}
}
