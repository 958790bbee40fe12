package redis

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"slices"
	"time"

	goredis "github.com/redis/go-redis/v9"

	"github.com/orderd/orderd/adapters/lock"
	"github.com/orderd/orderd/adapters/redis/internal/redlock"
	"github.com/orderd/orderd/internal/storage/namespace"
	"github.com/orderd/orderd/ports"
)

// RedLockConfig says how to reach the nodes of a RedLock.
type RedLockConfig struct {
	// Nodes are the URLs of independent servers, with any passwords. Five survive
	// the loss of two. One is the plain SETNX lock.
	Nodes []string
	// Namespace is the first part of every key. The default is "orderd".
	Namespace string
	// TTL is how long a dead holder keeps a lock: at least 100 ms, and 3 s by default.
	TTL time.Duration
	// TLS, if not nil, is used for every node.
	TLS *tls.Config
}

const nodePoolSize = 16

// OpenRedLock returns a lock that a majority of the nodes grant. Only a majority need be up.
func OpenRedLock(ctx context.Context, config RedLockConfig) (ports.Lock, error) {
	name, err := namespace.Clean(config.Namespace)
	if err != nil {
		return nil, err
	}
	ttl, err := lock.TTL(config.TTL)
	if err != nil {
		return nil, err
	}
	nodes, err := config.nodeOptions()
	if err != nil {
		return nil, err
	}
	return redlock.Open(ctx, nodes, keyspace(name).locks(), ttl)
}

func (c RedLockConfig) nodeOptions() ([]*goredis.Options, error) {
	if len(c.Nodes) == 0 {
		return nil, errors.New("RedLock has no nodes: give the URLs of one, three or five Redis servers")
	}
	var nodes []*goredis.Options
	for i, url := range c.Nodes {
		options, err := clientOptions(Config{URL: url, TLS: c.TLS})
		if err != nil {
			return nil, fmt.Errorf("RedLock node %d is not a URL like redis://user:password@host:6379: %w", i+1, err)
		}
		node := options.Simple()
		if slices.ContainsFunc(nodes, func(earlier *goredis.Options) bool { return earlier.Addr == node.Addr }) {
			return nil, fmt.Errorf("RedLock node %s is listed twice: each node must be a server of its own", node.Addr)
		}
		node.PoolSize = cmp.Or(node.PoolSize, nodePoolSize)
		nodes = append(nodes, node)
	}
	return nodes, nil
}
