package postgres_test

import (
	"context"
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/orderd/orderd/adapters/postgres"
	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/storage/durability"
	"github.com/orderd/orderd/internal/testkit/testbed"
	"github.com/orderd/orderd/ports"
)

func TestSettingsThatLoseWritesAreRefusedWithTheirRemedy(t *testing.T) {
	t.Parallel()
	server := testbed.Postgres(t)
	config := postgres.Config{URL: server.URL}
	running := open(t, config)
	for _, setting := range []string{"fsync", "full_page_writes"} {
		mustSet(t, running, tenant, 1)
		server.Exec("ALTER SYSTEM SET " + setting + " = off")
		server.Exec("SELECT pg_reload_conf()")
		testbed.Until(t, "Ping fails", func() bool { return errors.Is(running.Ping(t.Context()), durability.ErrRefused) })

		err := send(t.Context(), running, propose(t, running, tenant, 2))[0].Err
		if !errors.Is(err, durability.ErrRefused) || errors.Is(err, ports.ErrUnknownOutcome) {
			t.Errorf("with %s off, a commit got %v", setting, err)
		}
		reader, err := postgres.Inspect(t.Context(), config)
		must(t, err)
		expectUnits(t, reader, tenant, 1)
		must(t, reader.Close())
		mustSet(t, open(t, postgres.Config{URL: server.URL, AcceptDataLoss: true}), tenant, 3)

		_, refusal := postgres.Open(t.Context(), config)
		expectError(t, refusal, setting+" is off")
		_, remedy, _ := strings.Cut(refusal.Error(), "with: ")
		for statement := range strings.SplitSeq(remedy, "; ") {
			server.Exec(statement)
		}
		testbed.Until(t, "Ping passes", func() bool { return running.Ping(t.Context()) == nil })
	}
}

// With these settings a commit that does not wait stays in memory for ten seconds.
func TestACommitIsFlushedWhateverTheSessionSays(t *testing.T) {
	t.Parallel()
	server := testbed.Postgres(t, "synchronous_commit = off", "wal_writer_delay = 10s")
	config := postgres.Config{URL: server.URL + "&synchronous_commit=off"}
	store := open(t, config)
	for units := range int64(20) {
		mustSet(t, store, tenant, units)
	}
	server.Restart()
	expectUnits(t, open(t, config), tenant, 19)
}

func TestAStandbyServesNothing(t *testing.T) {
	t.Parallel()
	primary, standby := testbed.PostgresWithStandby(t)
	pooler := testbed.PgBouncer(t, primary, 4)
	store := open(t, postgres.Config{URL: pooler.URL})
	mustSet(t, store, tenant, 1)
	expectError(t, errOf(postgres.Open(t.Context(), postgres.Config{URL: standby.URL})), "is the primary")
	expectError(t, errOf(postgres.Inspect(t.Context(), postgres.Config{URL: standby.URL})), "is the primary")

	p := propose(t, store, tenant, 2)
	for _, call := range []func() error{
		func() error { return errOf(store.Items(t.Context(), tenant, "", 1)) },
		func() error { return errOf(store.Load(t.Context(), tenant, domain.Keys{})) },
		func() error { return store.Snapshot(t.Context(), "", func(ports.Snapshot) error { return nil }) },
		func() error { return store.Ping(t.Context()) },
	} {
		// The store's connections are to the pooler, and have passed their check.
		testbed.Await(t, "the primary to serve", func() error { return errors.Join(call(), store.Ping(t.Context())) })
		pooler.Redirect(primary, standby)
		testbed.Until(t, "the call is refused", func() bool {
			err := call()
			return err != nil && strings.Contains(err.Error(), "is a standby")
		})
		pooler.Redirect(standby, primary)
	}
	testbed.Await(t, "a commit", func() error { return send(t.Context(), store, p)[0].Err })
}

func TestTheStoreGetsPastAHostThatHangs(t *testing.T) {
	t.Parallel()
	primary, standby := testbed.PostgresWithStandby(t)
	store := open(t, postgres.Config{URL: testbed.PostgresURLOf(primary.Addr, standby.Addr) + "&connect_timeout=3600"})
	mustSet(t, store, tenant, 1)
	primary.Pause()
	standby.Promote()
	testbed.Await(t, "the new primary to serve", func() error {
		brief, cancel := context.WithTimeout(t.Context(), 500*time.Millisecond)
		defer cancel()
		return errors.Join(errOf(store.Now(brief)), store.Ping(brief))
	})
	mustSet(t, store, tenant, 2)
}

// cancelWaits gives up, as an operator may, each wait for the standby that begins while work runs.
func cancelWaits(server *testbed.PostgresServer, work func() error) error {
	done := make(chan error, 1)
	go func() { done <- work() }()
	for {
		select {
		case err := <-done:
			return err
		case <-time.After(10 * time.Millisecond):
			server.Exec("SELECT pg_cancel_backend(pid) FROM pg_stat_activity WHERE wait_event = 'SyncRep'")
		}
	}
}

func TestNothingIsAcknowledgedThatTheStandbyLacks(t *testing.T) {
	t.Parallel()
	primary, standby := testbed.PostgresWithStandby(t)
	store := open(t, postgres.Config{URL: primary.URL + "&client_min_messages=error&synchronous_commit=local"})
	mustSet(t, store, tenant, 1)
	p := propose(t, store, tenant, 2)
	standby.Kill()

	for _, sent := range []string{"a commit", "its copy"} {
		err := cancelWaits(primary, func() error { return send(t.Context(), store, p)[0].Err })
		if !errors.Is(err, ports.ErrUnknownOutcome) {
			t.Errorf("%s got %v", sent, err)
		}
		expectUnits(t, store, tenant, 2)
	}
	confirm := func(takeTurn bool) error {
		session := begin(t, store, tenant, takeTurn)
		_, _, err := session.Load(t.Context(), domain.Keys{})
		must(t, err)
		return cancelWaits(primary, func() error { return session.Confirm(t.Context()) })
	}
	expectError(t, confirm(false), "gave up waiting")
	expectError(t, confirm(true), "gave up waiting")
	expectError(t, store.Ping(t.Context()), "it has none")

	standby.Restart()
	testbed.Await(t, "the standby to confirm", func() error { return confirm(false) })
}

func TestALoadIsNotConfirmedByAnotherServer(t *testing.T) {
	t.Parallel()
	primary, standby := testbed.PostgresWithStandby(t)
	store := open(t, postgres.Config{URL: testbed.PostgresURLOf(primary.Addr, standby.Addr)})
	mustSet(t, store, tenant, 1)
	session := begin(t, store, tenant, false)
	_, _, err := session.Load(t.Context(), domain.Keys{})
	must(t, err)
	primary.Kill()
	standby.Promote()
	testbed.Await(t, "the new primary to serve", func() error { return store.Ping(t.Context()) })
	if err := session.Confirm(t.Context()); !errors.Is(err, ports.ErrLostRace) {
		t.Errorf("Confirm gave %v", err)
	}
}
