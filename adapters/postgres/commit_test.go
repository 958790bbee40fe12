package postgres_test

import (
	"context"
	"crypto/md5"
	"errors"
	"fmt"
	mathrand "math/rand/v2"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/orderd/orderd/adapters/postgres"
	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/testkit/testbed"
	"github.com/orderd/orderd/ports"
)

func TestTurnsLeaveAConnectionForTheAgenda(t *testing.T) {
	t.Parallel()
	store := open(t, postgres.Config{URL: testbed.PostgresURLOf(testbed.Postgres(t).Addr), MaxConnections: 4})
	for _, tenant := range []domain.Tenant{"a", "b"} {
		_, _, err := begin(t, store, tenant, true).Load(t.Context(), domain.Keys{})
		must(t, err)
	}
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	must(t, send(ctx, store, propose(t, store, "@agenda", 1))[0].Err)
}

// There is room for one turn, so one that was not given back would be the last.
func TestATurnIsGivenBackOnceHoweverItEnds(t *testing.T) {
	t.Parallel()
	store := open(t, postgres.Config{URL: testbed.Postgres(t).URL, MaxConnections: 4})
	for name, end := range map[string]func(ports.Session){
		"unused": func(ports.Session) {},
		"committed": func(s ports.Session) {
			must(t, s.Commit(t.Context(), []ports.Proposal{propose(t, store, tenant, 1)})[0].Err)
		},
		"closed": ports.Session.Close,
	} {
		turn := begin(t, store, tenant, true)
		end(turn)
		turn.Close()
		first, second := begin(t, store, "a", true), begin(t, store, "b", true)
		if first.Shares() || !second.Shares() {
			t.Errorf("after a turn that was %s, there is not room for exactly one", name)
		}
		first.Close()
	}
}

// The proxy lets nothing come back, so a commit that needed a second round trip could not apply.
func TestACommitOfManyTenantsIsOneRoundTrip(t *testing.T) {
	t.Parallel()
	server := testbed.Postgres(t)
	proxy := testbed.Proxy(t, server.Addr)
	store := open(t, postgres.Config{URL: testbed.PostgresURLOf(proxy.Addr), MaxConnections: 2})
	tenants := []domain.Tenant{"a", "b", "c"}
	proposals := func(units int64) (all []ports.Proposal) {
		for _, tenant := range tenants {
			all = append(all, propose(t, store, tenant, units))
		}
		return all
	}
	for _, tenant := range tenants {
		mustSet(t, store, tenant, 0)
	}

	var verdicts []ports.Verdict
	// A connection that has been idle for a second is first pinged, so on a slow machine this takes several tries.
	testbed.Until(t, "the commit applies unanswered", func() bool {
		send(t.Context(), store, proposals(1)...) // The connection learns the statement's types.
		all := proposals(2)
		proxy.DropReplies()
		defer proxy.Heal()
		brief, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		verdicts = send(brief, store, all...)
		return count(t, server, "orderd_stock WHERE on_hand = 2") == len(tenants)
	})
	for _, verdict := range verdicts {
		if !errors.Is(verdict.Err, ports.ErrUnknownOutcome) {
			t.Errorf("without a reply, the verdict is %+v", verdict)
		}
	}
}

func TestAStalledTurnHoldsUpNoOtherTenantAndLapses(t *testing.T) {
	t.Parallel()
	store := open(t, postgres.Config{URL: testbed.Postgres(t).URL})
	mustSet(t, store, "held", 1)
	mustSet(t, store, "free", 1)
	held, free, stale := propose(t, store, "held", 2), propose(t, store, "free", 2), propose(t, store, "held", 9)
	turn := begin(t, store, "held", true)
	_, _, err := turn.Load(t.Context(), domain.Keys{})
	must(t, err)

	verdicts := send(t.Context(), store, held, free)
	if !errors.Is(verdicts[0].Err, ports.ErrLostRace) || verdicts[1] != (ports.Verdict{Version: free.To}) {
		t.Errorf("beside a turn, the verdicts are %+v", verdicts)
	}
	if alone := send(t.Context(), store, held)[0]; alone != (ports.Verdict{Version: held.To}) {
		t.Errorf("after the turn has lapsed, the verdict is %+v", alone)
	}
	if late := turn.Commit(t.Context(), []ports.Proposal{stale})[0]; late.Err == nil {
		t.Errorf("the lapsed turn got %+v", late)
	}
	expectUnits(t, store, "held", 2)
}

func TestTextWithControlCharactersComesBackAsItWas(t *testing.T) {
	t.Parallel()
	store := open(t, postgres.Config{URL: testbed.Postgres(t).URL})
	parts := []string{"\x00", "\x01", "\x02", `\`, "u0000", "u0001", `\u0002`}
	random := mathrand.New(mathrand.NewPCG(1, 1))
	p := propose(t, store, tenant, 1)
	for seq := range uint64(500) {
		var text string
		for range 1 + random.IntN(6) {
			text += parts[random.IntN(len(parts))]
		}
		p.Change.Events = append(p.Change.Events, domain.Event{
			Position: domain.Position{Seq: seq + 1}, Type: domain.StockSet, At: time.Unix(1, 0).UTC(), Reason: text, Ref: text,
		})
	}
	must(t, send(t.Context(), store, p)[0].Err)
	events, err := store.Events(t.Context(), tenant, 0, 1000)
	must(t, err)
	if diff := cmp.Diff(p.Change.Events, events); diff != "" {
		t.Error(diff)
	}
	for _, cursor := range []string{"\x00", "0\xff"} {
		if items, err := store.Items(t.Context(), tenant, cursor, 9); err != nil || len(items) != 1 {
			t.Errorf("after %q there are %v, %v", cursor, items, err)
		}
	}
}

// The statistics know of many small tenants, and nothing of the large one. A bad plan would read all its rows.
func TestATenantThatHasOutgrownTheStatisticsIsReadByIndex(t *testing.T) {
	t.Parallel()
	const orders, calls = 20_000, 5
	server := testbed.Postgres(t, "autovacuum = off")
	store := open(t, postgres.Config{URL: server.URL})
	fill := func(tenant string, count int) {
		server.Exec(fmt.Sprintf(`INSERT INTO orderd_orders SELECT %s, n, decode(md5(n::text), 'hex'), 'c' || n, '', 'created', 1, 0, '',
			'[]', '{}', 1, 0, now(), now(), now(), NULL, '', NULL FROM generate_series(1, %d) AS n`, tenant, count))
	}
	fill("'t' || n", 2000)
	server.Exec("ANALYZE")
	fill("'shop'", orders)

	keys := domain.Keys{}
	p := propose(t, store, tenant, 1)
	for n := range uint64(200) {
		keys.Orders = append(keys.Orders, md5.Sum(fmt.Append(nil, n+1)))
		p.Change.RemovedOrders = append(p.Change.RemovedOrders, domain.Order{Seq: n + 1})
	}
	must(t, errOf(store.Load(t.Context(), tenant, keys)))
	must(t, errOf(store.Orders(t.Context(), tenant, ports.OrderQuery{}, 200)))
	must(t, errOf(store.Orders(t.Context(), tenant, ports.OrderQuery{CustomerID: "c1", Before: orders}, 200)))
	must(t, errOf(store.Holds(t.Context(), tenant, ports.Hold{}, time.Now().Add(time.Hour), 200)))
	must(t, send(t.Context(), store, p)[0].Err)
	must(t, store.Close()) // A session reports what it has read as it ends.

	testbed.Until(t, "the sessions have ended", func() bool { return count(t, server, "pg_stat_activity WHERE application_name = 'orderd'") == 0 })
	var read int
	must(t, server.DB.QueryRow(`SELECT seq_tup_read + (SELECT sum(idx_tup_read) FROM pg_stat_user_indexes WHERE relid = t.relid)
		FROM pg_stat_user_tables AS t WHERE relname = 'orderd_orders'`).Scan(&read))
	if read < 200 || read > calls*200 {
		t.Errorf("%d calls for up to 200 orders each read %d", calls, read)
	}
}
