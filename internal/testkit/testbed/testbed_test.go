package testbed_test

import (
	"context"
	"database/sql"
	"errors"
	"testing"
	"time"

	_ "github.com/go-sql-driver/mysql"
	"github.com/redis/go-redis/v9"
	clientv3 "go.etcd.io/etcd/client/v3"
	"go.uber.org/zap"

	"github.com/orderd/orderd/internal/testkit/testbed"
)

func TestRedisKeepsItsDataUnlessRestartedEmpty(t *testing.T) {
	t.Parallel()
	server := testbed.Redis(t)
	must(t, redisAt(t, server.Addr).Set(t.Context(), "k", "v", 0).Err())
	server.Restart()
	must(t, redisAt(t, server.Addr).Get(t.Context(), "k").Err())
	server.RestartEmpty()
	if err := redisAt(t, server.Addr).Get(t.Context(), "k").Err(); !errors.Is(err, redis.Nil) {
		t.Fatalf("GET after an empty restart: %v, want no key", err)
	}
}

func TestSentinelPromotesTheReplica(t *testing.T) {
	t.Parallel()
	group := testbed.RedisSentinel(t)
	group.Failover()
	must(t, redisAt(t, group.Replica.Addr).Set(t.Context(), "k", "v", 0).Err())
}

func TestRedisClusterUsesEveryShard(t *testing.T) {
	t.Parallel()
	group := testbed.RedisCluster(t)
	client := redis.NewClusterClient(&redis.ClusterOptions{Addrs: group.Addrs})
	defer client.Close()
	for _, key := range []string{"a", "b", "c"} { // Their slots are in different thirds.
		must(t, client.Set(t.Context(), key, "v", 0).Err())
	}
	for _, addr := range group.Addrs {
		if keys := redisAt(t, addr).DBSize(t.Context()).Val(); keys != 1 {
			t.Errorf("%s has %d keys, want 1", addr, keys)
		}
	}
}

func TestMySQLKeepsItsData(t *testing.T) {
	t.Parallel()
	server := testbed.MySQL(t)
	db, err := sql.Open("mysql", server.DSN)
	must(t, err)
	defer db.Close()
	db.SetMaxIdleConns(0)
	_, err = db.Exec("CREATE TABLE kept AS SELECT 7 AS n")
	must(t, err)
	server.Restart()
	must(t, db.QueryRow("SELECT n FROM kept WHERE n = 7").Scan(new(int)))
}

func TestEtcdKeepsItsData(t *testing.T) {
	t.Parallel()
	server := testbed.Etcd(t)
	must(t, put(t, server.Endpoint, "k", time.Minute))
	server.Restart()
	if !has(t, server.Endpoint, "k") {
		t.Fatal("the key did not survive a restart")
	}
}

func TestIsolatedEtcdMemberNeitherSendsNorHears(t *testing.T) {
	t.Parallel()
	group := testbed.EtcdCluster(t)
	old := group.Leader()
	group.Isolate(old)
	if put(t, group.Endpoints[old], "minority", time.Second) == nil {
		t.Fatal("an isolated leader committed a write")
	}
	leader := group.Endpoints[group.Leader()]
	must(t, put(t, leader, "majority", time.Minute))
	if has(t, leader, "minority") || has(t, group.Endpoints[old], "majority") {
		t.Fatal("a write crossed the split")
	}

	group.Heal()
	testbed.Until(t, "the old leader has the write", func() bool { return has(t, group.Endpoints[old], "majority") })
	group.Members[old].Restart()
	testbed.Until(t, "the old leader has the write", func() bool { return has(t, group.Endpoints[old], "majority") })
}

func TestProxyFaults(t *testing.T) {
	t.Parallel()
	server := testbed.Redis(t)
	for name, tc := range map[string]struct {
		strike                  func(*testbed.FaultProxy)
		appliedDuring, everSent bool
	}{
		"drop replies":  {(*testbed.FaultProxy).DropReplies, true, true},
		"delay replies": {func(p *testbed.FaultProxy) { p.DelayReplies(time.Hour) }, true, true},
		"hang":          {(*testbed.FaultProxy).Hang, false, true},
		"cut":           {(*testbed.FaultProxy).Cut, false, false},
	} {
		t.Run(name, func(t *testing.T) {
			proxy, direct := testbed.Proxy(t, server.Addr), redisAt(t, server.Addr)
			applied := func() bool { return direct.Exists(t.Context(), name).Val() == 1 }
			client := redisAt(t, proxy.Addr)
			must(t, client.Ping(t.Context()).Err())

			tc.strike(proxy)
			if client.WithTimeout(300*time.Millisecond).Set(t.Context(), name, "v", 0).Err() == nil {
				t.Fatal("the write was answered")
			}
			testbed.Until(t, "the fault has its effect", func() bool { return applied() == tc.appliedDuring })
			proxy.Heal()
			testbed.Until(t, "what was held back arrives", func() bool { return applied() == tc.everSent })
			must(t, redisAt(t, proxy.Addr).Ping(t.Context()).Err())
		})
	}
}

func redisAt(t *testing.T, addr string) *redis.Client {
	client := redis.NewClient(&redis.Options{Addr: addr, MaxRetries: -1, ReadTimeout: time.Minute})
	t.Cleanup(func() { client.Close() })
	return client
}

func etcdAt(t *testing.T, endpoint string) *clientv3.Client {
	t.Helper()
	client, err := clientv3.New(clientv3.Config{Endpoints: []string{endpoint}, Logger: zap.NewNop()})
	must(t, err)
	return client
}

func put(t *testing.T, endpoint, key string, timeout time.Duration) error {
	client := etcdAt(t, endpoint)
	defer client.Close()
	ctx, cancel := context.WithTimeout(t.Context(), timeout)
	defer cancel()
	_, err := client.Put(ctx, key, "v")
	return err
}

// has asks one member for its own copy, which takes no quorum.
func has(t *testing.T, endpoint, key string) bool {
	t.Helper()
	client := etcdAt(t, endpoint)
	defer client.Close()
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	response, err := client.Get(ctx, key, clientv3.WithSerializable())
	must(t, err)
	return response.Count == 1
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestPostgresIsPausedAndKilledWithItsChildren(t *testing.T) {
	t.Parallel()
	server := testbed.Postgres(t)
	server.Exec("CREATE TABLE kept AS SELECT 7 AS n")
	session, err := server.DB.Conn(t.Context())
	must(t, err)
	defer session.Close()

	server.Pause()
	brief, cancel := context.WithTimeout(t.Context(), 200*time.Millisecond)
	defer cancel()
	if session.PingContext(brief) == nil {
		t.Error("a paused server answered on a connection that was open")
	}
	server.Resume()
	server.Exec("INSERT INTO kept VALUES (8)")
	server.Restart()
	must(t, server.DB.QueryRow("SELECT n FROM kept WHERE n = 8").Scan(new(int)))
}

func TestAPromotedPostgresStandbyHasTheCommitsOfAPooler(t *testing.T) {
	t.Parallel()
	primary, standby := testbed.PostgresWithStandby(t)
	db, err := sql.Open("pgx", testbed.PgBouncer(t, primary, 1).URL)
	must(t, err)
	defer db.Close()
	_, err = db.Exec("CREATE TABLE kept AS SELECT 7 AS n")
	must(t, err)
	primary.Kill()
	standby.Promote()
	standby.Exec("INSERT INTO kept VALUES (8)")
}
