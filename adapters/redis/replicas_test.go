package redis_test

import (
	"errors"
	"fmt"
	"io"
	"net"
	"strings"
	"testing"

	"github.com/orderd/orderd/adapters/redis"
	"github.com/orderd/orderd/internal/testkit/testbed"
	"github.com/orderd/orderd/ports"
)

const replicatedMark = "orderd:replicated:{#0}"

func mustAddUnit(t *testing.T, store ports.Store) {
	t.Helper()
	if _, err := addUnit(t, store); err != nil {
		t.Fatal(err)
	}
}

func expectToWait(t *testing.T, store ports.Store) {
	t.Helper()
	if err := store.Ping(t.Context()); err == nil || !strings.Contains(err.Error(), "DEL "+replicatedMark) {
		t.Fatalf("without its replica, Ping gives %v", err)
	}
}

func awaitMark(t *testing.T, master *testbed.RedisServer) {
	t.Helper()
	testbed.Until(t, "the replica is noticed", func() bool { return master.Do("EXISTS", replicatedMark) == int64(1) })
}

func TestAMasterThatHasHadAReplicaWaitsForOne(t *testing.T) {
	t.Parallel()
	master := testbed.Redis(t)
	config := redis.Config{URL: master.URL}
	store := mustOpen(t, config)
	mustAddUnit(t, store)
	replica := master.AddReplica()
	awaitMark(t, master) // Nothing is written meanwhile.
	replica.Kill()
	if _, err := addUnit(t, store); !errors.Is(err, ports.ErrUnknownOutcome) {
		t.Fatalf("without its replica, a write got %v", err)
	}

	_ = store.Close()
	master.Kill()
	master.Restart()
	store = mustOpen(t, config)
	expectToWait(t, store)
	mustAddUnit(t, mustOpen(t, redis.Config{URL: master.URL, WaitReplicas: redis.NoWait}))
	expectToWait(t, store)

	master.Do("DEL", replicatedMark)
	mustAddUnit(t, store)
}

func TestTheFirstWriteToANewMasterWaitsForItsReplica(t *testing.T) {
	t.Parallel()
	master := testbed.Redis(t)
	replica := master.AddReplica()
	store := mustOpen(t, redis.Config{URL: master.URL})
	replica.Kill()
	expectToWait(t, store)
}

func TestAPromotedMasterServesAtOnceAndWaitsWhenItHasAReplica(t *testing.T) {
	t.Parallel()
	old := testbed.Redis(t)
	promoted := old.AddReplica()
	onOld := mustOpen(t, redis.Config{URL: old.URL})
	mustAddUnit(t, onOld)
	promoted.Do("REPLICAOF", "NO", "ONE")
	promoted.Do("CONFIG", "REWRITE")
	expectToWait(t, onOld)

	store := mustOpen(t, redis.Config{URL: promoted.URL})
	if found, err := addUnit(t, store); found != 1 || err != nil {
		t.Fatalf("the new master had %d, and gave %v", found, err)
	}
	promoted.Kill()
	promoted.Restart()
	store = mustOpen(t, redis.Config{URL: promoted.URL})
	mustAddUnit(t, store)

	replica := promoted.AddReplica()
	awaitMark(t, promoted)
	replica.Kill()
	expectToWait(t, store)
}

func TestOneReplicaOfTwoIsEnough(t *testing.T) {
	t.Parallel()
	master := testbed.Redis(t)
	master.AddReplica()
	second := master.AddReplica()
	store := mustOpen(t, redis.Config{URL: master.URL})
	mustAddUnit(t, store)
	second.Kill()
	mustAddUnit(t, store)
}

// A backup asks for a snapshot as a replica does. This one then stays connected, which is the worst that it can do.
func TestALoneServerThatIsBackedUpNeverWaits(t *testing.T) {
	t.Parallel()
	server := testbed.Redis(t)
	store := mustOpen(t, redis.Config{URL: server.URL})
	mustAddUnit(t, store)
	backup, err := net.Dial("tcp", server.Addr)
	if err != nil {
		t.Fatal(err)
	}
	defer backup.Close()
	fmt.Fprint(backup, "SYNC\r\n")
	go func() { _, _ = io.Copy(io.Discard, backup) }()
	testbed.Until(t, "the backup passes for a replica", func() bool {
		return strings.Contains(server.Do("INFO", "replication").(string), "state=online")
	})

	mustAddUnit(t, store)
	mustAddUnit(t, mustOpen(t, redis.Config{URL: server.URL}))
	if calls := server.Do("INFO", "commandstats").(string); strings.Contains(calls, "cmdstat_wait") {
		t.Errorf("the server was asked to wait:\n%s", calls)
	}
}

func TestEachShardOfAClusterWaitsOnlyForItsOwnReplica(t *testing.T) {
	t.Parallel()
	group := testbed.RedisCluster(t)
	home := group.MasterOf("{shop}")
	other := group.Nodes[0]
	if other == home {
		other = group.Nodes[1]
	}
	config := redis.Config{URL: home.URL, Mode: redis.Cluster}
	loseReplica := func(master *testbed.RedisServer) error {
		replica := group.AddReplica(master)
		store := mustOpen(t, config)
		replica.Pause()
		defer replica.Resume()
		_, err := addUnit(t, store)
		return err
	}
	if err := loseReplica(other); err != nil {
		t.Errorf("without another shard's replica, a write got %v", err)
	}
	if err := loseReplica(home); !errors.Is(err, ports.ErrUnknownOutcome) {
		t.Errorf("without its own replica, a write got %v", err)
	}
}
