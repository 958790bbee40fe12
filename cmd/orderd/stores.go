package main

import (
	"context"
	"io"
	"log/slog"

	"github.com/orderd/orderd/adapters/embedded"
	"github.com/orderd/orderd/adapters/etcd"
	"github.com/orderd/orderd/adapters/lock"
	"github.com/orderd/orderd/adapters/memory"
	"github.com/orderd/orderd/adapters/mysql"
	"github.com/orderd/orderd/adapters/postgres"
	"github.com/orderd/orderd/adapters/redis"
	"github.com/orderd/orderd/internal/storage/archive"
	"github.com/orderd/orderd/internal/storage/breaker"
	"github.com/orderd/orderd/internal/storage/commit"
	"github.com/orderd/orderd/internal/tools/config"
	"github.com/orderd/orderd/ports"
)

// localReceipts is the size of the replay cache in memory: about 30 MiB when full.
const localReceipts = 100_000

// A backend is the store with no breaker, lock or cache. It has a type of its own so that wire can tell it from that.
type backend ports.Store

func ownBackend(ctx context.Context, c *config.Store) (backend, func(), error) {
	store, err := openBackend(ctx, c)
	if err != nil {
		return nil, nil, err
	}
	return store, closer(store), nil
}

func openBackend(ctx context.Context, c *config.Store) (ports.Store, error) {
	if err := c.Check(); err != nil {
		return nil, err
	}
	switch c.Backend {
	case config.Memory:
		return memory.New(), nil
	case config.Redis:
		return openWith(ctx, c, redisConfig, redis.Open)
	case config.MySQL:
		return openWith(ctx, c, mysqlConfig, mysql.Open)
	case config.Postgres:
		return openWith(ctx, c, postgresConfig, postgres.Open)
	case config.Etcd:
		return openWith(ctx, c, etcdConfig, etcd.Open)
	default:
		return embedded.Open(ctx, c.DataDir)
	}
}

// guardStore returns the store that serves requests. The lock goes outside the
// breakers, so that reads go on while the lock service is down.
func guardStore(ctx context.Context, c *config.Store, backend backend) (*commit.Store, func(), error) {
	if err := archive.CheckWhole(ctx, backend); err != nil {
		return nil, nil, err
	}
	store := breaker.Store(borrowed{backend})
	l, err := openLock(ctx, c)
	if err != nil {
		return nil, nil, err
	}
	if l != nil {
		store = lock.Wrap(store, l)
	}
	return commit.On(store), closer(store), nil
}

// A borrowed store is closed by its owner, not by what wraps it.
type borrowed struct{ ports.Store }

func (borrowed) Close() error { return nil }

func openLock(ctx context.Context, c *config.Store) (ports.Lock, error) {
	switch {
	case c.Lock == config.RedLock:
		return openWith(ctx, c, redLockConfig, redis.OpenRedLock)
	case c.Lock == config.Etcd && c.Backend != config.Etcd:
		return openWith(ctx, c, etcdConfig, etcd.OpenLock)
	}
	return nil, nil
}

// A replayCache has a type of its own so that wire can tell it from the store. It may be nil.
type replayCache ports.IdempotencyStore

func openReplayCache(ctx context.Context, c *config.Store) (replayCache, func(), error) {
	switch c.ReplayCache {
	case config.Memory:
		return memory.NewReplayCache(localReceipts), func() {}, nil
	case config.Redis:
		shared, err := openWith(ctx, c, redisConfig, redis.OpenReplayCache)
		if err != nil {
			return nil, nil, err
		}
		cache := breaker.NewCache(shared, memory.NewReplayCache(localReceipts))
		cleanup := func() {
			cache.Close()
			closer(shared)()
		}
		return cache, cleanup, nil
	}
	return nil, func() {}, nil
}

func closer(c io.Closer) func() {
	return func() {
		if err := c.Close(); err != nil {
			slog.Warn("a connection to the store did not close cleanly", "error", err)
		}
	}
}
