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
	Master        *RedisServer
	Replica       *RedisServer
	SentinelAddrs []string

	t TB
}

// RedisSentinel starts a group and waits until it is able to fail over. Left to
// themselves, the sentinels wait 30 s, so they take no slow master for a dead one.
func RedisSentinel(t TB) *SentinelGroup {
	t.Helper()
	return RedisSentinelWith(t, 1)
}

// RedisSentinelWith is [RedisSentinel] with a number of replicas, of which Replica is the one that gets promoted.
func RedisSentinelWith(t TB, replicas int) *SentinelGroup {
	t.Helper()
	master := Redis(t)
	// A sentinel that finds no synced replica looks again only ten seconds later.
	replica := master.AddReplica()
	replica.Do("CONFIG", "SET", "replica-priority", 1)
	for range replicas - 1 {
		master.AddReplica()
	}

	g := &SentinelGroup{MasterName: "orderd", Master: master, Replica: replica, t: t}
	for range sentinelCount {
		g.addSentinel()
	}
	for _, addr := range g.SentinelAddrs {
		g.awaitDiscovery(addr)
	}
	return g
}

// Failover kills the master, has the sentinels promote the replica, and waits until all of them name it.
func (g *SentinelGroup) Failover() {
	g.t.Helper()
	g.Master.Kill()
	g.PlannedFailover()
}

// PlannedFailover is Failover with the master left running.
func (g *SentinelGroup) PlannedFailover() {
	g.t.Helper()
	leader := redis.NewSentinelClient(&redis.Options{Addr: g.SentinelAddrs[0]})
	defer leader.Close()
	Await(g.t, "a failover", func() error {
		if g.masterAccordingTo(g.SentinelAddrs[0]) == g.Replica.Addr {
			return nil
		}
		// This is refused while one is under way, or while the replica has not been heard from lately.
		return errors.Join(errors.New("the replica is not promoted"), leader.Failover(context.Background(), g.MasterName).Err())
	})
	for _, addr := range g.SentinelAddrs[1:] {
		Await(g.t, "sentinel "+addr+" to name the replica", func() error { return contains(g.masterAccordingTo(addr), g.Replica.Addr) })
	}
}

// KillMaster kills the master, and waits until the sentinels have noticed and promoted the replica by themselves.
func (g *SentinelGroup) KillMaster() {
	g.t.Helper()
	g.Master.Kill()
	for _, addr := range g.SentinelAddrs {
		redisDo(g.t, addr, "SENTINEL", "SET", g.MasterName, "down-after-milliseconds", 1000, "failover-timeout", 3000)
	}
	for _, addr := range g.SentinelAddrs {
		Await(g.t, "sentinel "+addr+" to name the replica", func() error {
			return contains(g.masterAccordingTo(addr), g.Replica.Addr)
		})
	}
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

func (g *SentinelGroup) addSentinel() {
	g.t.Helper()
	addr := FreeAddr(g.t)
	file := redisConfig(g.t, addr, []string{
		fmt.Sprintf("sentinel monitor %s %s %s %d", g.MasterName, loopback, portOf(g.Master.Addr), sentinelQuorum),
	})
	g.SentinelAddrs = append(g.SentinelAddrs, addr)
	Start(g.t, Command{
		Path:  Program(g.t, "redis-server"),
		Args:  []string{file, "--sentinel"},
		Ready: logged("+monitor master"),
	})
}

// awaitDiscovery waits until a sentinel knows the replica and the other sentinels.
func (g *SentinelGroup) awaitDiscovery(addr string) {
	g.t.Helper()
	sentinel := redis.NewSentinelClient(&redis.Options{Addr: addr})
	defer sentinel.Close()
	Await(g.t, "sentinel "+addr+" to find its group", func() error {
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
