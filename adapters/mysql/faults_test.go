package mysql_test

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/testkit/testbed"
	"github.com/orderd/orderd/ports"
)

// blockedCommit starts to restock A, and returns once that commit has passed
// its guard and waits for the item's row, which the rival holds.
func blockedCommit(ctx context.Context, s *site, store ports.Store) (rival *sql.Tx, decisions *int, result <-chan error) {
	must(s.t, restock(ctx, store, nil))
	rival = s.holdRows("SELECT 1 FROM {}_stock WHERE tenant = 'shop' AND sku = 'A' FOR UPDATE")

	decisions, done := new(0), make(chan error, 1)
	go func() { done <- restock(ctx, store, func() { *decisions++ }) }()
	s.awaitStatement("INSERT INTO {}_stock")
	return rival, decisions, done
}

// holdRows returns an open transaction that has run the locking query.
func (s *site) holdRows(query string) *sql.Tx {
	s.t.Helper()
	tx, err := s.db.Begin()
	must(s.t, err)
	s.t.Cleanup(func() { _ = tx.Rollback() })
	_, err = tx.Exec(s.named(query))
	must(s.t, err)
	return tx
}

func (s *site) throughProxy(server *testbed.MySQLServer) *testbed.FaultProxy {
	proxy := testbed.Proxy(s.t, server.Addr)
	s.DSN = strings.Replace(s.DSN, server.Addr, proxy.Addr, 1)
	return proxy
}

func testDeadlockIsRetried(t *testing.T, s *site, _ *testbed.MySQLServer) {
	rival, decisions, result := blockedCommit(t.Context(), s, s.open())
	// InnoDB rolls back the transaction that has written less.
	for i := range 20 {
		_, err := rival.Exec(s.named("INSERT INTO {}_marks VALUES (?, TRUE)"), i)
		must(t, err)
	}
	_, err := rival.Exec(s.named("SELECT 1 FROM {}_tenants FOR UPDATE"))
	must(t, errors.Join(err, rival.Rollback(), <-result))
	if *decisions < 2 {
		t.Error("the commit was not decided again")
	}
	s.await("SELECT on_hand FROM {}_stock", "2")
}

func testLostCommitReplyIsSettled(t *testing.T, s *site, server *testbed.MySQLServer) {
	proxy := s.throughProxy(server)
	rival, decisions, result := blockedCommit(t.Context(), s, s.open())
	proxy.DropReplies()
	must(t, rival.Rollback())
	s.await("SELECT on_hand FROM {}_stock", "2")
	proxy.Heal()
	must(t, <-result)
	if version := s.text("SELECT version FROM {}_tenants"); *decisions != 1 || version != "2" {
		t.Errorf("the commit was decided %d times and left version %s, want once and 2", *decisions, version)
	}
}

func testHungCommitEndsWithItsContext(t *testing.T, s *site, server *testbed.MySQLServer) {
	proxy := s.throughProxy(server)
	ctx, cancel := context.WithCancel(t.Context())
	_, _, result := blockedCommit(ctx, s, s.open())
	proxy.Hang()
	cancel()
	if err := <-result; !errors.Is(err, ports.ErrUnknownOutcome) {
		t.Fatalf("got %v, want ErrUnknownOutcome", err)
	}
}

// A decision that stands still looks to the server just like a paused process.
func testStalledTurnIsTakenAway(t *testing.T, s *site, _ *testbed.MySQLServer) {
	slow, other := s.open(), s.open()
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	var waits []time.Duration
	must(t, restock(ctx, slow, func() {
		// The first run loses a race, so the second takes a turn.
		if len(waits) < 2 {
			start := time.Now()
			must(t, restock(ctx, other, nil))
			waits = append(waits, time.Since(start))
		}
	}))
	if waits[1] < 500*time.Millisecond {
		t.Errorf("the turn kept the other writer out for only %v", waits[1])
	}
	s.await("SELECT on_hand FROM {}_stock", "3")
}

func TestFullTableIsErrFull(t *testing.T) {
	server := testbed.MySQL(t, "--innodb-file-per-table=OFF", "--innodb-data-file-path=ibdata1:12M:autoextend:max:13M")
	s := newSite(t, server.DSN)
	store := s.open()
	var err error
	var stored int
	for ; stored < 100_000; stored += 500 {
		var commands []domain.Command
		for i := range 500 {
			commands = append(commands, stocking(t, fmt.Sprintf("%0128d", stored+i)))
		}
		if err = apply(t.Context(), store, commands...); err != nil {
			break
		}
	}
	if !errors.Is(err, ports.ErrFull) || errors.Is(err, ports.ErrUnknownOutcome) {
		t.Fatalf("got %v, want ErrFull alone", err)
	}
	s.await("SELECT COUNT(*) FROM {}_stock", strconv.Itoa(stored))
}

func testErrorsHoldNoUserText(t *testing.T, s *site, _ *testbed.MySQLServer) {
	store := s.open()
	s.exec("ALTER TABLE {}_orders ADD UNIQUE (total, customer_id(4))")
	err := apply(t.Context(), store, stocking(t, "A"), placing(t, "zq1", "A"), placing(t, "zq2", "A"))
	if err == nil || strings.Contains(err.Error(), "zq") || errors.Is(err, ports.ErrUnknownOutcome) {
		t.Fatalf("got %v, want a plain failure that does not quote the customer", err)
	}
	s.await("SELECT COUNT(*) FROM {}_stock", "0")
}

func testReadOnlyServerFailsPing(t *testing.T, s *site, _ *testbed.MySQLServer) {
	store := s.open()
	s.exec("SET GLOBAL read_only = ON")
	err := store.Ping(t.Context())
	s.exec("SET GLOBAL read_only = OFF")
	if err == nil || !strings.Contains(err.Error(), "read-only") {
		t.Errorf("Ping on a read-only server gives %v", err)
	}
	must(t, store.Ping(t.Context()))
}

func testReadOnlyServerEndsEveryConnection(t *testing.T, s *site, server *testbed.MySQLServer) {
	s.open()
	s.exec("CREATE USER plain@'127.0.0.1' IDENTIFIED BY '" + password + "'") // Root may write to a read-only server.
	s.exec("GRANT ALL ON orderd.* TO plain@'127.0.0.1'")
	s.DSN = "plain:" + password + "@tcp(" + server.Addr + ")/orderd"
	store := s.open()
	write := func(ctx context.Context) error { return restock(ctx, store, nil) }
	for _, findOut := range []func(context.Context) error{write, store.Ping} {
		must(t, write(t.Context()))
		old := slices.DeleteFunc(s.sessions(), func(p session) bool { return p.User != "plain" })
		if len(old) == 0 {
			t.Fatal("the store has no session")
		}
		s.exec("SET GLOBAL read_only = ON")
		err := findOut(t.Context())
		s.exec("SET GLOBAL read_only = OFF")
		if err == nil {
			t.Fatal("a read-only server gives no error")
		}
		must(t, write(t.Context()))
		testbed.Until(t, "the old sessions are gone", func() bool {
			return !slices.ContainsFunc(s.sessions(), func(p session) bool {
				return slices.ContainsFunc(old, func(o session) bool { return o.ID == p.ID })
			})
		})
	}
}

func testFailedLoadLeavesNoSnapshot(t *testing.T, s *site, _ *testbed.MySQLServer) {
	store := s.open()
	must(t, restock(t.Context(), store, nil))
	s.exec("DROP TABLE {}_receipts")
	if _, err := store.Load(t.Context(), tenant, domain.Keys{Receipts: []domain.ReceiptKey{{1}}}); err == nil {
		t.Fatal("a load from a missing table gives no error")
	}
	s.exec("UPDATE {}_stock SET on_hand = 7")
	if items, err := store.Items(t.Context(), tenant, "", 1); err != nil || items[0].OnHand != 7 {
		t.Errorf("got %+v, %v; want 7 on hand", items, err)
	}
}

func testRestartLeavesNoStaleConnection(t *testing.T, s *site, server *testbed.MySQLServer) {
	store := s.open()
	must(t, restock(t.Context(), store, nil))
	server.Kill()
	server.Restart()
	must(t, restock(t.Context(), store, nil))
	must(t, store.Ping(t.Context()))
	s.await("SELECT on_hand FROM {}_stock", "2")
}
