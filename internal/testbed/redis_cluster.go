package testbed

import (
	"context"

	"github.com/redis/go-redis/v9"
)

const shardCount, slotCount = 3, 16384

// ShardGroup is a Redis Cluster of three masters with no replicas.
type ShardGroup struct {
	Nodes []*RedisServer
	Addrs []string
}

// RedisCluster starts a cluster and waits until every node serves its slots.
func RedisCluster(t TB) *ShardGroup {
	t.Helper()
	ctx := context.Background()
	g := &ShardGroup{}
	var clients []*redis.Client
	for i := range shardCount {
		busPort := portOf(FreeAddr(t))
		node := Redis(t, "--cluster-enabled", "yes", "--cluster-port", busPort)
		client := redis.NewClient(&redis.Options{Addr: node.Addr})
		defer client.Close()

		must(t, client.Do(ctx, "cluster", "set-config-epoch", i+1).Err())
		must(t, client.ClusterAddSlotsRange(ctx, i*slotCount/shardCount, (i+1)*slotCount/shardCount-1).Err())
		for _, earlier := range clients {
			must(t, earlier.Do(ctx, "cluster", "meet", loopback, portOf(node.Addr), busPort).Err())
		}
		g.Nodes, g.Addrs, clients = append(g.Nodes, node), append(g.Addrs, node.Addr), append(clients, client)
	}
	for _, client := range clients {
		Await(t, "the Redis Cluster to form", func() error {
			return contains(client.ClusterInfo(ctx).String(), "cluster_state:ok")
		})
	}
	return g
}
