package e2e_test

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/orderd/orderd/internal/testkit/testbed"
)

func onRedis(url string, more ...string) []string {
	return append([]string{"--backend", "redis", "--redis-url", url}, more...)
}

func orderOneA(api caller, key string) response {
	return api.keyed(key).post("/v1/orders", orderBody(key, "A", 1, ""))
}

// stockAndOrder returns a path for each kind of read. The first is the order's.
func stockAndOrder(api caller) []string {
	api.t.Helper()
	api.put("/v1/stock/A", `{"on_hand": 1000000}`).want(200)
	order := orderOneA(api, "first").want(201).header.Get("Location")
	return []string{order, "/v1/stock/A", "/v1/stock", "/v1/orders", "/v1/events"}
}

func TestReadsAndDumpsGoOnWhileRedisTakesNoWrites(t *testing.T) {
	t.Parallel()
	for name, refuseWrites := range map[string]func(*testing.T, *testbed.RedisServer){
		"too few replicas": func(_ *testing.T, redis *testbed.RedisServer) {
			redis.Do("CONFIG", "SET", "min-replicas-to-write", 1)
		},
		"a failed snapshot": func(t *testing.T, redis *testbed.RedisServer) {
			dir := redis.Do("CONFIG", "GET", "dir").([]any)[1].(string)
			if err := os.Mkdir(filepath.Join(dir, "dump.rdb"), 0o700); err != nil {
				t.Fatal(err)
			}
			redis.Do("CONFIG", "SET", "save", "3600 1")
			redis.Do("BGSAVE")
			testbed.Until(t, "the snapshot fails", func() bool { return redisInfo(redis, "rdb_last_bgsave_status") == "err" })
		},
		"a user who may not write": func(_ *testing.T, redis *testbed.RedisServer) {
			redis.Do("ACL", "SETUSER", "default", "-hset")
		},
	} {
		t.Run(name, func(t *testing.T) {
			redis := testbed.Redis(t)
			api := serve(t, onRedis(redis.URL)...).caller
			reads := stockAndOrder(api)
			refuseWrites(t, redis)

			orderOneA(api, "second").refused(503, "unavailable")
			for _, path := range reads {
				api.get(path).want(200, `"A"`)
			}
			api.get("/readyz").refused(503, "unavailable")
			expectExit(t, 0, `"first"`, "", onStore(onRedis(redis.URL), "dump")...)
		})
	}
}

func redisInfo(redis *testbed.RedisServer, field string) string {
	return regexp.MustCompile(field + `:(\S+)`).FindStringSubmatch(redis.Do("INFO").(string))[1]
}

func TestAFullRedisThatEvictsIsNotReady(t *testing.T) {
	t.Parallel()
	redis := testbed.Redis(t, "--maxmemory-policy", "volatile-lru", "--appendonly", "no")
	api := serve(t, onRedis(redis.URL, "--accept-data-loss")...).caller
	stockAndOrder(api)
	api.awaitReady()
	used, _ := strconv.Atoi(redisInfo(redis, "used_memory"))
	redis.Do("CONFIG", "SET", "maxmemory", used+200_000)

	const refusalsWhenFull = 20
	for i, refusals := 0, 0; refusals < refusalsWhenFull; i++ {
		if orderOneA(api, fmt.Sprint(i)).status == 201 {
			continue
		}
		refusals++
		api.get("/readyz").refused(503, "unavailable")
	}
	redis.Do("CONFIG", "SET", "maxmemory", 0)
	api.awaitReady()
}

func TestAStepThatRedisForbidsInPartLeavesNothing(t *testing.T) {
	t.Parallel()
	redis := testbed.Redis(t)
	api := serve(t, onRedis(redis.URL)...)
	order := stockAndOrder(api.caller)[0]
	before := api.get(order).want(200).text

	redis.Do("ACL", "SETUSER", "default", "-zrem")
	api.post(order+"/pay", "").refused(503, "unavailable")
	api.get(order).want(200, before)
	expectExit(t, 0, "no breach", "", onStore(onRedis(redis.URL), "audit")...)
	testbed.Until(t, "the log names the command", func() bool {
		return strings.Contains(api.Log(), "may not run ZREM")
	})

	redis.Do("ACL", "SETUSER", "default", "+zrem")
	testbed.Until(t, "the payment goes through", func() bool { return api.post(order+"/pay", "").status == 200 })
}

func TestAClusterIsReadyWhileAnyShardTakesWrites(t *testing.T) {
	t.Parallel()
	group := testbed.RedisCluster(t)
	api := serve(t, onRedis(group.Nodes[0].URL, "--redis-mode", "cluster")...).caller
	for _, survivor := range group.Nodes {
		for _, node := range group.Nodes {
			node.Do("CONFIG", "SET", "min-replicas-to-write", 1)
		}
		api.get("/readyz").refused(503, "unavailable")
		survivor.Do("CONFIG", "SET", "min-replicas-to-write", 0)
		api.awaitReady()
	}

	home := group.MasterOf("orderd:{default}:head")
	for _, node := range group.Nodes {
		node.Do("CONFIG", "SET", "min-replicas-to-write", 0, "cluster-require-full-coverage", "no")
	}
	stockAndOrder(api)
	for _, node := range group.Nodes {
		if node != home {
			node.Kill()
		}
	}
	testbed.Until(t, "the last shard serves", func() bool {
		return api.get("/readyz").status == 200 && orderOneA(api, "second").status == 201
	})
}
