package faults_test

import (
	"net/http"
	"testing"

	"github.com/orderd/orderd/internal/testkit/testbed"
)

func postgresFlags(addrs ...string) []string {
	return []string{"--backend", "postgres", "--postgres-url", testbed.PostgresURLOf(addrs...)}
}

func postgresStore(r *run) store {
	server := testbed.Postgres(r.t)
	return store{
		addr:   server.Addr,
		flags:  func(addr string) []string { return postgresFlags(addr) },
		holder: func() string { return rowHolder(server.DB) },
		faults: []fault{crash("PostgreSQL", server.Process), freeze("PostgreSQL", server.Process), lateResend},
	}
}

// pooledPostgres has fewer connections to the server than the instances have to the pooler.
func pooledPostgres(r *run) []fault {
	server := testbed.Postgres(r.t)
	pooler := testbed.PgBouncer(r.t, server, 6)
	r.serve(
		store{addr: pooler.Addr, flags: func(addr string) []string { return postgresFlags(addr) }},
		lock{holder: func() string { return rowHolder(server.DB) }})
	return []fault{crash("PgBouncer", pooler.Process), {"the reply to a commit is lost", loseReply}, freezeHolder}
}

// postgresFailover first lets commits wait for a standby that is frozen, and then kills the primary under load.
func postgresFailover(r *run) []fault {
	primary, standby := testbed.PostgresWithStandby(r.t)
	r.storeFlags = postgresFlags(standby.Addr, primary.Addr)
	for range instanceCount {
		r.addInstance(r.storeFlags)
	}
	return []fault{{"the standby freezes and thaws, the primary is killed, and the standby is promoted", func(r *run) {
		standby.Pause()
		r.awaitMore(turnedAway, r.instances...)
		standby.Resume()
		r.awaitMore(committed, r.instances...)
		primary.Kill()
		r.awaitMore(turnedAway, r.instances...)
		standby.Promote()
	}}}
}

// A wait for the standby that is given up leaves the commit visible on the primary alone. A repeat finds it there.
func TestAnOrderThatTheStandbyLacksIsNeverAcknowledged(t *testing.T) {
	t.Parallel()
	primary, standby := testbed.PostgresWithStandby(t)
	s := openShop(waiter{t}, append(postgresFlags(primary.Addr, standby.Addr), "--request-timeout", "2s"))
	s.buy("early")
	standby.Kill()

	s.await("the order to be visible on the primary", func() error {
		s.expectUnavailable("late")
		return primary.DB.QueryRow("SELECT 1 FROM orderd_orders WHERE customer_id = 'late'").Scan(new(int))
	})
	s.expectUnavailable("late")
	primary.Kill()
	standby.Restart()
	standby.Promote()

	s.expectOrders("early")
	s.buy("late")
	s.expectOrders("late", "early")
}

func (s shop) expectUnavailable(customer string) {
	s.t.Helper()
	if got := s.place(customer); got.status != http.StatusServiceUnavailable {
		s.t.Fatalf("the order of %s was answered %v, want 503", customer, got)
	}
}
