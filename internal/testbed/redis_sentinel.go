package testbed

import (
	"context"
	"errors"
	"fmt"
	"net"

	"github.com/redis/go-redis/v9"
)

const sentinelCount, sentinelQuorum = 3, 2

// SentinelGroup is a Redis master and its replica, watched by three sentinels.
type SentinelGroup struct {
	MasterName    string
	Nodes         []*RedisServer // The first starts as the master.
	Sentinels     []*Process
	SentinelAddrs []string

	t TB
}

// RedisSentinel starts a group and waits until it is able to fail over, which
// it does a few seconds after its master dies.
func RedisSentinel(t TB) *SentinelGroup {
	t.Helper()
	master := Redis(t)
	replica := startRedis(t, []string{"replicaof " + loopback + " " + portOf(master.Addr)}, nil)
	// A sentinel that finds no synced replica looks again only ten seconds later.
	await(t, "the replica to sync", func() error { return contains(replica.Log(), "Finished with success") })

	g := &SentinelGroup{MasterName: "orderd", Nodes: []*RedisServer{master, replica}, t: t}
	for range sentinelCount {
		g.addSentinel(master.Addr)
	}
	for _, addr := range g.SentinelAddrs {
		g.awaitDiscovery(addr)
	}
	return g
}

// Master waits until a quorum of the sentinels names a running node as the
// master, and returns it. After the master is killed, that awaits the failover.
func (g *SentinelGroup) Master() *RedisServer {
	g.t.Helper()
	var master *RedisServer
	await(g.t, "a Redis master", func() error {
		votes := map[string]int{}
		for _, addr := range g.SentinelAddrs {
			votes[g.masterAccordingTo(addr)]++
		}
		for _, node := range g.Nodes {
			if votes[node.Addr] >= sentinelQuorum && node.Running() {
				master = node
				return nil
			}
		}
		return fmt.Errorf("the sentinels name %v", votes)
	})
	return master
}

func (g *SentinelGroup) masterAccordingTo(addr string) string {
	sentinel := redis.NewSentinelClient(&redis.Options{Addr: addr, MaxRetries: -1})
	defer sentinel.Close()
	master, err := sentinel.GetMasterAddrByName(context.Background(), g.MasterName).Result()
	if err != nil {
		return err.Error()
	}
	return net.JoinHostPort(master[0], master[1])
}

func (g *SentinelGroup) addSentinel(masterAddr string) {
	g.t.Helper()
	addr := FreeAddr(g.t)
	file := redisConfig(g.t, addr, []string{
		fmt.Sprintf("sentinel monitor %s %s %s %d", g.MasterName, loopback, portOf(masterAddr), sentinelQuorum),
		fmt.Sprintf("sentinel down-after-milliseconds %s 2000", g.MasterName),
		fmt.Sprintf("sentinel failover-timeout %s 5000", g.MasterName),
	})
	g.SentinelAddrs = append(g.SentinelAddrs, addr)
	g.Sentinels = append(g.Sentinels, Start(g.t, Command{
		Path:  Program(g.t, "redis-server"),
		Args:  []string{file, "--sentinel"},
		Ready: logged("+monitor master"),
	}))
}

// awaitDiscovery waits until a sentinel knows the replica and the other sentinels.
func (g *SentinelGroup) awaitDiscovery(addr string) {
	g.t.Helper()
	sentinel := redis.NewSentinelClient(&redis.Options{Addr: addr})
	defer sentinel.Close()
	await(g.t, "sentinel "+addr+" to find its group", func() error {
		peers, peersErr := sentinel.Sentinels(context.Background(), g.MasterName).Result()
		replicas, replicasErr := sentinel.Replicas(context.Background(), g.MasterName).Result()
		if err := errors.Join(peersErr, replicasErr); err != nil {
			return err
		}
		if len(peers) < sentinelCount-1 || len(replicas) == 0 || replicas[0]["master-link-status"] != "ok" {
			return fmt.Errorf("it knows %d other sentinels and the replicas %v", len(peers), replicas)
		}
		return nil
	})
}
