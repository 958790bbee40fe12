package faults_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/orderd/orderd/internal/testkit/testbed"
)

func sentinelFlags(group *testbed.SentinelGroup, more ...string) []string {
	addrs := group.SentinelAddrs
	url := fmt.Sprintf("redis://%s/0?master_name=%s&addr=%s", addrs[0], group.MasterName, strings.Join(addrs[1:], "&addr="))
	return append([]string{"--backend", "redis", "--redis-mode", "sentinel", "--redis-url", url}, more...)
}

// redisSentinel lets the replica catch up before the master dies, so that every promise must hold.
func redisSentinel(r *run) []fault {
	group := testbed.RedisSentinel(r.t)
	r.storeFlags = sentinelFlags(group)
	for range instanceCount {
		r.addInstance(r.storeFlags)
	}
	master, replica := r.connect(group.Master), r.connect(group.Replica)
	return []fault{
		{"SCRIPT FLUSH", func(r *run) { master.flushScripts(r) }},
		{"a Sentinel failover", func(r *run) {
			r.must(master.client.Do(r.t.Context(), "CLIENT", "PAUSE", patience.Milliseconds(), "WRITE").Err())
			r.awaitReplication(master, replica)
			master.Kill()
			r.awaitMore(turnedAway, r.instances...)
			group.Failover()
			master = replica
		}},
	}
}

func (w waiter) awaitReplication(master, replica redisNode) {
	offset := func(n redisNode) (bytes int) {
		_, err := fmt.Sscan(n.client.InfoMap(w.t.Context(), "replication").Item("Replication", "master_repl_offset"), &bytes)
		w.must(err)
		return bytes
	}
	written := offset(master)
	w.await("the replica to catch up", func() error { return atLeast("bytes", offset(replica), written) })
}

// Two services share a master whose replica falls behind before it dies.
func TestAFailoverLosesOnlyWritesThatDidNotWait(t *testing.T) {
	t.Parallel()
	w, group := waiter{t}, testbed.RedisSentinel(t)
	master, replica := w.connect(group.Master), w.connect(group.Replica)
	hasty := openShop(w, sentinelFlags(group, "--namespace", "hasty", "--redis-wait-replicas", "0"))
	careful := openShop(w, sentinelFlags(group, "--namespace", "careful"))
	hasty.buy("early")
	careful.buy("early")
	w.awaitReplication(master, replica)
	safeCursor := hasty.endOfFeed()

	w.must(master.client.Do(t.Context(), "ACL", "SETUSER", "default", "-psync", "-sync").Err())
	w.must(master.client.Do(t.Context(), "CLIENT", "KILL", "TYPE", "replica").Err())
	hasty.buy("late")
	lostCursor := hasty.endOfFeed()
	// The second is a repeat of an order that the master has, and still is not acknowledged.
	for range 2 {
		if got := careful.place("late"); got.status != http.StatusServiceUnavailable {
			t.Fatalf("with no replica to wait for, an order was answered %v", got)
		}
	}
	group.Failover()

	hasty.expectOrders("early") // The late one was acknowledged, and is gone.
	careful.expectOrders("early")
	careful.buy("late")
	careful.expectOrders("late", "early")

	hasty.expectFeed(lostCursor, http.StatusGone, "cursor_expired")
	// New events take the numbers of the lost ones, and must not pass for them.
	hasty.buy("next")
	hasty.buy("last")
	hasty.expectFeed(lostCursor, http.StatusGone, "cursor_expired")
	hasty.expectFeed(safeCursor, http.StatusOK, "next")
}
