package faults_test

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/orderd/orderd/internal/testkit/testbed"
)

// These are not histories, since a read can show a commit that no replica has yet, and that the failover then loses.

func TestASentinelMasterIsKilledUnderLoad(t *testing.T) {
	t.Parallel()
	group := testbed.RedisSentinel(t)
	expectNoOrderLost(waiter{t}, sentinelFlags(group), group.KillMaster)
}

// The old master is not told, and a second replica goes on confirming its writes.
func TestAHealthySentinelMasterIsReplacedUnderLoad(t *testing.T) {
	t.Parallel()
	for _, replicas := range []int{1, 2} {
		t.Run(fmt.Sprint(replicas, " replicas"), func(t *testing.T) {
			t.Parallel()
			group := testbed.RedisSentinelWith(t, replicas)
			expectNoOrderLost(waiter{t}, sentinelFlags(group), group.PlannedFailover)
		})
	}
}

func TestAClusterMasterIsKilledUnderLoad(t *testing.T) {
	t.Parallel()
	group := testbed.RedisCluster(t)
	master := group.MasterOf("orderd:{default}:head")
	replica := group.AddReplica(master)
	flags := []string{"--backend", "redis", "--redis-mode", "cluster", "--redis-url", master.URL + "?addr=" + replica.Addr}
	expectNoOrderLost(waiter{t}, flags, func() { group.KillMaster(master, replica) })
}

// expectNoOrderLost has buyers order before, during and after a failover, each insisting until it is acknowledged.
func expectNoOrderLost(w waiter, flags []string, failOver func()) {
	const buyers, ordersEachSide = 4, 40
	s := openShop(w, flags)
	restock := message{path: "/v1/stock/A/adjustments", key: "more", body: object{"delta": 1_000_000, "reason": "delivery"}}
	s.insist(restock, http.StatusOK, "on_hand")

	ctx, stop := context.WithCancel(w.t.Context())
	var (
		buying       sync.WaitGroup
		acknowledged [buyers][]string
		placed       atomic.Int64
	)
	defer buying.Wait()
	defer stop()
	for buyer := range buyers {
		buying.Go(func() {
			for customer := fmt.Sprint(buyer, "-first"); ctx.Err() == nil; time.Sleep(pollInterval) {
				if s.place(customer).status != http.StatusCreated {
					continue
				}
				acknowledged[buyer] = append(acknowledged[buyer], customer)
				customer = fmt.Sprint(buyer, "-", placed.Add(1))
			}
		})
	}
	awaitOrders := func() {
		goal := int(placed.Load()) + ordersEachSide
		w.await("orders", func() error { return atLeast("orders", int(placed.Load()), goal) })
	}
	awaitOrders()
	failOver()
	awaitOrders()
	stop()
	buying.Wait()

	orders, err := readAll[order](w.t.Context(), s.url, "/v1/orders")
	w.must(err)
	stored := map[string]int{}
	for _, o := range orders {
		stored[o.CustomerID]++
	}
	for _, customer := range slices.Concat(acknowledged[:]...) {
		if stored[customer] != 1 {
			w.t.Errorf("the acknowledged order of %s is stored %d times", customer, stored[customer])
		}
	}
	if stdout, stderr, exitCode := testbed.Run(w.t, "", append([]string{"audit"}, flags...)...); exitCode != 0 {
		w.t.Errorf("orderd audit exited with %d:\n%s%s", exitCode, stdout, stderr)
	}
}
