package e2e_test

import (
	"strings"
	"testing"

	"github.com/orderd/orderd/internal/testkit/testbed"
)

func TestAStockRedisIsWrittenToOnlyIfLossIsAccepted(t *testing.T) {
	t.Parallel()
	const remedy = "CONFIG SET appendonly yes appendfsync always"
	redis := testbed.Redis(t, "--appendonly", "no", "--appendfsync", "everysec")
	stockAndOrder(serve(t, onRedis(redis.URL, "--accept-data-loss")...).caller)
	backup, _, _ := testbed.Run(t, "", onStore(onRedis(redis.URL), "dump")...)

	elsewhere := onRedis(redis.URL, "--namespace", "copy")
	for _, command := range []string{"serve", "restore"} {
		if _, stderr, exitCode := testbed.Run(t, backup, onStore(elsewhere, command)...); exitCode == 0 || !strings.Contains(stderr, remedy) {
			t.Errorf("%s exited with %d: %s", command, exitCode, stderr)
		}
	}
	expectExit(t, 0, "", backup, onStore(append(elsewhere, "--accept-data-loss"), "restore")...)
	expectExit(t, 0, `"first"`, "", onStore(elsewhere, "dump")...)
}

func TestTheLogSaysHowToCarryOnWithoutAReplica(t *testing.T) {
	t.Parallel()
	master := testbed.Redis(t)
	replica := master.AddReplica()
	api := serve(t, onRedis(master.URL)...)
	order := stockAndOrder(api.caller)[0]
	replica.Kill()
	orderOneA(api.caller, "second").refused(503, "unavailable")
	api.get(order).want(200)
	api.get("/readyz").refused(503, "unavailable")
	orderOneA(serve(t, onRedis(master.URL, "--redis-wait-replicas", "0")...).caller, "hasty").want(201)

	const mark = "orderd:replicated:{#0}"
	testbed.Until(t, "the log has the remedy", func() bool { return strings.Contains(api.Log(), "DEL "+mark) })
	master.Do("DEL", mark)
	testbed.Until(t, "orders go on", func() bool { return orderOneA(api.caller, "second").status == 201 })
}

func TestAMySQLThatDoesNotSyncIsWrittenToOnlyIfLossIsAccepted(t *testing.T) {
	t.Parallel()
	const remedy = "SET GLOBAL innodb_flush_log_at_trx_commit = 1"
	dsn := testbed.MySQL(t, "--innodb-flush-log-at-trx-commit=0").DSN
	store, elsewhere := sharedStore("mysql", "--mysql-dsn", dsn), sharedStore("mysql", "--mysql-dsn", dsn)
	expectExit(t, 1, remedy, "", onStore(store, "serve", "--listen", testbed.FreeAddr(t))...)
	stockAndOrder(serve(t, onStore(store, "--accept-data-loss")...).caller)
	backup := expectExit(t, 0, `"first"`, "", onStore(store, "dump")...)

	expectExit(t, 1, remedy, backup, onStore(elsewhere, "restore")...)
	expectExit(t, 0, "", backup, onStore(elsewhere, "restore", "--accept-data-loss")...)
	expectExit(t, 0, `"first"`, "", onStore(elsewhere, "dump")...)
}
