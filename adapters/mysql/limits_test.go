package mysql_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"golang.org/x/sync/errgroup"

	"github.com/orderd/orderd/adapters/mysql"
	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/testkit/testbed"
	"github.com/orderd/orderd/ports"
)

// becomeUser makes a user that is named after the namespace, and points the DSN at it.
func (s *site) becomeUser(server *testbed.MySQLServer, privileges, options string) {
	s.exec("CREATE USER {}@'127.0.0.1' IDENTIFIED BY '" + password + "' " + options)
	s.exec("GRANT " + privileges + " ON orderd.* TO {}@'127.0.0.1'")
	s.DSN = s.Namespace + ":" + password + "@tcp(" + server.Addr + ")/orderd"
}

func testRefusedWritesFailPing(t *testing.T, s *site, server *testbed.MySQLServer) {
	must(t, restock(t.Context(), s.open(), nil))
	s.becomeUser(server, "ALL", "")
	readOnly := "transaction_read_only"
	if strings.Contains(s.text("SELECT VERSION()"), "MariaDB") {
		readOnly = "tx_read_only"
	}
	for _, fault := range []struct{ cause, cure, advice string }{
		{"SET GLOBAL binlog_format = STATEMENT", "SET GLOBAL binlog_format = ROW", "binlog_format to ROW"},
		{"SET GLOBAL " + readOnly + " = ON", "SET GLOBAL " + readOnly + " = OFF", "transaction_read_only"},
		{"REVOKE INSERT ON orderd.* FROM {}@'127.0.0.1'", "GRANT INSERT ON orderd.* TO {}@'127.0.0.1'", "grant"},
		{"REVOKE UPDATE ON orderd.* FROM {}@'127.0.0.1'", "GRANT UPDATE ON orderd.* TO {}@'127.0.0.1'", "grant"},
	} {
		s.exec(fault.cause)
		store := s.open()
		writeErr, pingErr := restock(t.Context(), store, nil), store.Ping(t.Context())
		_, readErr := store.Items(t.Context(), tenant, "", 1)
		s.exec(fault.cure)
		if writeErr == nil || errors.Is(writeErr, ports.ErrUnknownOutcome) || readErr != nil {
			t.Errorf("after %s, a write gives %v and a read %v", fault.cause, writeErr, readErr)
		}
		if pingErr == nil || !strings.Contains(pingErr.Error(), fault.advice) {
			t.Errorf("after %s, Ping gives %v", fault.cause, pingErr)
		}
		must(t, errors.Join(store.Ping(t.Context()), restock(t.Context(), store, nil), store.Close()))
	}
	s.await("SELECT on_hand FROM {}_stock", "5")
}

func testFewConnectionsServeManyCallers(t *testing.T, s *site, server *testbed.MySQLServer) {
	s.becomeUser(server, "ALL", "WITH MAX_USER_CONNECTIONS 4")
	crowd := func(stores ...ports.Store) {
		var callers errgroup.Group
		for i := range 60 {
			store, shop, command := stores[i%len(stores)], domain.Tenant(fmt.Sprint("shop", i)), stocking(t, "A")
			callers.Go(func() error {
				_, err := store.Items(t.Context(), shop, "", 1)
				return errors.Join(err, applyFor(t.Context(), store, shop, command), store.Ping(t.Context()))
			})
		}
		must(t, callers.Wait())
	}
	alone := s.open()
	crowd(alone)
	must(t, alone.Close())

	s.MaxConnections = 2
	crowd(s.open(), s.open())
	refused(t, s.Config, "--mysql-max-connections")
	s.MaxConnections = 1
	refused(t, s.Config, "at least 2")
}

func testSmallPacketsCarryLargeCommits(t *testing.T, s *site, _ *testbed.MySQLServer) {
	s.exec("SET GLOBAL max_allowed_packet = 1048576")
	defer s.exec("SET GLOBAL max_allowed_packet = DEFAULT")
	store := s.open()

	// Each quote doubles in SQL, so the list of these SKUs alone outgrows a packet.
	skus := make([]string, 5000)
	items := make([]domain.Command, len(skus))
	for i := range skus {
		skus[i] = fmt.Sprintf("%04d%s", i, strings.Repeat("'", 124))
		items[i] = stocking(t, skus[i])
	}
	must(t, apply(t.Context(), store, items...))
	found, err := store.Load(t.Context(), tenant, domain.Keys{SKUs: skus})
	if err != nil || len(found.Items) != len(skus) {
		t.Fatalf("a load of %d items gives %d, %v", len(skus), len(found.Items), err)
	}

	orders := make([]domain.Command, 300)
	quotes := strings.Repeat(`"`, 450)
	for i := range orders {
		orders[i], err = domain.OrderRequest{
			Key: fmt.Sprint(i), CustomerID: fmt.Sprint(i), Lines: []domain.Line{{SKU: skus[0], Quantity: 1}},
			Metadata: map[string]string{"a": quotes, "b": quotes, "c": quotes, "d": quotes},
		}.Command(tenant)
		must(t, err)
	}
	// A commit that fails in a later packet leaves nothing of the earlier ones.
	s.exec("ALTER TABLE {}_orders ADD CONSTRAINT {}_last CHECK (customer_id <> '299')")
	if err := apply(t.Context(), store, orders...); err == nil || errors.Is(err, ports.ErrUnknownOutcome) {
		t.Fatalf("a refused row gives %v", err)
	}
	s.await("SELECT COUNT(*) FROM {}_orders", "0")
	s.exec("ALTER TABLE {}_orders DROP CONSTRAINT {}_last")
	must(t, apply(t.Context(), store, orders...))
	s.await("SELECT COUNT(*) FROM {}_orders", "300")
}

func testInspectNeedsOnlySelect(t *testing.T, s *site, server *testbed.MySQLServer) {
	if _, err := mysql.Inspect(t.Context(), s.Config); err == nil || !strings.Contains(err.Error(), "no store") {
		t.Errorf("Inspect of an unused namespace gives %v", err)
	}
	s.await("SELECT COUNT(*) FROM information_schema.tables WHERE table_name LIKE '{}%'", "0")

	must(t, restock(t.Context(), s.open(), nil))
	s.becomeUser(server, "SELECT", "")
	store, err := mysql.Inspect(t.Context(), s.Config)
	must(t, err)
	defer store.Close()
	must(t, store.Snapshot(t.Context(), "", func(snapshot ports.Snapshot) error {
		items, err := snapshot.Items(t.Context(), tenant, "", 10)
		if len(items) != 1 {
			t.Errorf("the snapshot has the items %v", items)
		}
		return err
	}))
}
