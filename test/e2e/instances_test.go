package e2e_test

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	goredis "github.com/redis/go-redis/v9"
	clientv3 "go.etcd.io/etcd/client/v3"
	"go.uber.org/zap"

	"github.com/orderd/orderd/internal/testkit/testbed"
)

// fleetServers are what several instances share.
type fleetServers struct {
	stores    map[string]string // a backend's name to its host:port
	lockNodes []*testbed.RedisServer
	etcd      *testbed.EtcdServer
}

func startFleetServers(t *testing.T) fleetServers {
	s := fleetServers{lockNodes: testbed.RedlockNodes(t), etcd: testbed.Etcd(t)}
	s.stores = map[string]string{"redis": testbed.Redis(t).Addr, "etcd": s.etcd.Endpoint}
	return s
}

// A fleet is the instances of one setup, on one namespace.
type fleet struct {
	fleetServers
	t                        *testing.T
	backend, lock, namespace string
	lockTTL                  string
}

func (s fleetServers) fleet(t *testing.T, setup string) fleet {
	backend, lock, _ := strings.Cut(setup, "+")
	return fleet{fleetServers: s, t: t, backend: backend, lock: lock, namespace: testbed.Namespace(), lockTTL: "3s"}
}

type fleetMember struct{ service }

// start runs one more instance, which reaches its store at addr.
func (f fleet) start(addr string) fleetMember {
	args := []string{"--backend", f.backend, "--namespace", f.namespace, "--lock-ttl", f.lockTTL}
	args = append(args, map[string]string{
		"redis":    "--redis-url=redis://" + addr,
		"mysql":    "--mysql-dsn=root@tcp(" + addr + ")/orderd",
		"postgres": "--postgres-url=" + testbed.PostgresURLOf(addr),
		"etcd":     "--etcd-endpoints=" + addr,
	}[f.backend])
	switch f.lock {
	case "etcd":
		args = append(args, "--lock=etcd", "--etcd-endpoints="+f.etcd.Endpoint)
	case "redlock":
		args = append(args, "--lock=redlock")
		for _, node := range f.lockNodes {
			args = append(args, "--redlock-nodes="+node.URL)
		}
	}
	return fleetMember{serve(f.t, args...)}
}

func (f fleet) startThree() []fleetMember {
	addr := f.stores[f.backend]
	return []fleetMember{f.start(addr), f.start(addr), f.start(addr)}
}

// locked reports whether any instance holds the lock, or asks for it.
func (f fleet) locked() bool {
	if f.lock == "redlock" {
		return slices.ContainsFunc(f.lockNodes, func(node *testbed.RedisServer) bool {
			client := goredis.NewClient(&goredis.Options{Addr: node.Addr})
			defer client.Close()
			return client.Exists(f.t.Context(), f.namespace+":lock:default").Val() == 1
		})
	}
	client, err := clientv3.New(clientv3.Config{Endpoints: []string{f.etcd.Endpoint}, Logger: zap.NewNop()})
	if err != nil {
		f.t.Fatal(err)
	}
	defer client.Close()
	keys, err := client.Get(f.t.Context(), f.namespace+"/lock/", clientv3.WithPrefix())
	return err == nil && keys.Count > 0
}

func (m fleetMember) stock(units int) {
	m.put("/v1/stock/A", fmt.Sprintf(`{"on_hand":%d}`, units)).want(http.StatusOK)
}

func (m fleetMember) order(key string, holdSeconds int) response {
	return m.keyed(key).post("/v1/orders", fmt.Sprintf(`{"customer_id":"c","hold_seconds":%d,"lines":[{"sku":"A","quantity":1}]}`, holdSeconds))
}

func (m fleetMember) reserved() int {
	var item struct{ Reserved int }
	m.get("/v1/stock/A").want(http.StatusOK).into(&item)
	return item.Reserved
}

// wantEvents ends the test unless each of so many orders has exactly one event of the type.
func (m fleetMember) wantEvents(kind string, orders int) {
	m.t.Helper()
	var page struct {
		Items []struct {
			Type    string
			OrderID string `json:"order_id"`
		}
	}
	m.get("/v1/events?limit=1000").want(http.StatusOK).into(&page)
	events, distinct := 0, map[string]bool{}
	for _, event := range page.Items {
		if event.Type == kind {
			events, distinct[event.OrderID] = events+1, true
		}
	}
	if events != orders || len(distinct) != orders {
		m.t.Fatalf("%d %s events for %d orders, want %d of each", events, kind, len(distinct), orders)
	}
}

func TestInstances(t *testing.T) {
	t.Parallel()
	servers := startFleetServers(t)
	servers.stores["mysql"] = testbed.MySQL(t).Addr
	servers.stores["postgres"] = testbed.Postgres(t).Addr
	locked := []string{"etcd", "redis+redlock", "redis+etcd", "mysql+redlock", "mysql+etcd", "postgres+redlock", "postgres+etcd"}
	all := append([]string{"redis", "mysql", "postgres"}, locked...)
	t.Run("NoOversellAndNoDuplicate", func(t *testing.T) {
		for _, setup := range all {
			t.Run(setup, func(t *testing.T) { fleetSellsOut(servers.fleet(t, setup)) })
		}
	})
	// These wait for a hold or a lock to lapse.
	t.Run("AHoldEndsOnce", func(t *testing.T) {
		for some := range slices.Chunk(all, 4) {
			testbed.Together(t, some, func(t *testing.T, setup string) { fleetReleasesHoldsOnce(servers.fleet(t, setup)) })
		}
	})
	t.Run("APausedHolderOverwritesNothing", func(t *testing.T) {
		for some := range slices.Chunk(locked, 4) {
			testbed.Together(t, some, func(t *testing.T, setup string) { fleetOutlivesAPausedHolder(servers.fleet(t, setup)) })
		}
	})
}

func fleetSellsOut(f fleet) {
	const units, buyers, eachBuys = 75, 24, 5
	f.lockTTL = "15s" // Nobody dies here, and a lock that lapsed on a busy machine would cost a 503.
	members := f.startThree()
	members[0].stock(units)

	answers := make([][2]response, buyers*eachBuys)
	var buying sync.WaitGroup
	for buyer := range buyers {
		buying.Go(func() {
			for i := buyer; i < len(answers); i += buyers {
				var copies sync.WaitGroup
				for c := range answers[i] {
					copies.Go(func() { answers[i][c] = members[(i+c)%len(members)].order(fmt.Sprint(i), 900) })
				}
				copies.Wait()
			}
		})
	}
	buying.Wait()

	sold := 0
	for _, pair := range answers {
		if pair[0].status != http.StatusCreated {
			pair[0].refused(http.StatusConflict, "insufficient_stock")
			pair[1].refused(http.StatusConflict, "insufficient_stock")
			continue
		}
		sold++
		pair[1].want(http.StatusCreated, pair[0].field("id"))
		if pair[0].replayed() == pair[1].replayed() {
			f.t.Fatalf("want exactly one copy of order %s replayed", pair[0].field("id"))
		}
	}
	for _, m := range members {
		if reserved := m.reserved(); sold != units || reserved != units {
			f.t.Fatalf("sold %d and reserved %d, want %d", sold, reserved, units)
		}
	}
	members[1].wantEvents("order.created", units)
}

// fleetReleasesHoldsOnce kills the instance that made the holds when the first of them has been released, and more are to lapse.
func fleetReleasesHoldsOnce(f fleet) {
	const orders = 60
	members := f.startThree()
	members[0].stock(orders)
	answers := make([]response, orders)
	var buying sync.WaitGroup
	for i := range answers {
		buying.Go(func() {
			for range 5 { // A lock that lapses on a busy machine costs a 503, and the order may have been placed.
				if answers[i] = members[0].order(fmt.Sprint(i), 1+i%2); answers[i].status != http.StatusServiceUnavailable {
					return
				}
			}
		})
	}
	buying.Wait()
	for _, answer := range answers {
		if answer.status != http.StatusCreated {
			answer.refused(http.StatusConflict, "order_expired")
		}
	}
	testbed.Until(f.t, "a hold is released", func() bool { return members[1].reserved() < orders })
	members[0].Kill()
	testbed.Until(f.t, "all holds are released", func() bool { return members[1].reserved() == 0 })
	members[2].wantEvents("order.expired", orders)
}

// fleetOutlivesAPausedHolder keeps an instance inside its lock by holding its store's replies back. It wakes to find them, out of date.
func fleetOutlivesAPausedHolder(f fleet) {
	proxy := testbed.Proxy(f.t, f.stores[f.backend])
	holder, rival := f.start(proxy.Addr), f.start(f.stores[f.backend])
	holder.stock(1)
	testbed.Until(f.t, "the lock is free", func() bool { return !f.locked() })

	proxy.DelayReplies(time.Hour)
	late := make(chan response, 1)
	go func() { late <- holder.order("late", 900) }()
	testbed.Until(f.t, "the lock is taken", f.locked)
	holder.Pause()
	proxy.Heal()
	rival.order("rival", 900).want(http.StatusCreated)
	holder.Resume()

	if answer := <-late; answer.status != http.StatusServiceUnavailable {
		answer.refused(http.StatusConflict, "insufficient_stock")
	}
	testbed.Until(f.t, "the holder serves again", func() bool { return holder.order("late", 900).status == http.StatusConflict })
	if reserved := holder.reserved(); reserved != 1 {
		f.t.Fatalf("%d reserved, want 1", reserved)
	}
	holder.wantEvents("order.created", 1)
}

func TestWithoutALockQuorumWritesAreRefusedAndReadsGoOn(t *testing.T) {
	t.Parallel()
	servers := startFleetServers(t)
	for setup, quorum := range map[string][]*testbed.Process{
		"redis+redlock": {servers.lockNodes[0].Process, servers.lockNodes[2].Process, servers.lockNodes[4].Process},
		"redis+etcd":    {servers.etcd.Process},
	} {
		t.Run(setup, func(t *testing.T) {
			m := servers.fleet(t, setup).start(servers.stores["redis"])
			m.stock(10)
			m.awaitReady()
			m.get("/metrics").want(http.StatusOK, "orderd_lock_wait_seconds_count")
			for _, server := range quorum {
				server.Kill()
			}
			for range 5 { // more than it takes to open a breaker
				m.order("k", 900).refused(http.StatusServiceUnavailable, "unavailable")
			}
			m.get("/v1/stock/A").want(http.StatusOK, `"reserved":0`)
			m.get("/readyz").want(http.StatusServiceUnavailable)

			quorum[0].Restart()
			m.awaitReady()
			testbed.Until(t, "it takes the order", func() bool { return m.order("k", 900).status == http.StatusCreated })
			m.wantEvents("order.created", 1)
		})
	}
}
