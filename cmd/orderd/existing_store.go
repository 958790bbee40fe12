package main

import (
	"context"
	"errors"
	"log/slog"

	"github.com/orderd/orderd/adapters/embedded"
	"github.com/orderd/orderd/adapters/etcd"
	"github.com/orderd/orderd/adapters/mysql"
	"github.com/orderd/orderd/adapters/postgres"
	"github.com/orderd/orderd/adapters/redis"
	"github.com/orderd/orderd/internal/tools/config"
	"github.com/orderd/orderd/ports"
)

var errNotDurable = errors.New("--backend memory exists only inside a running orderd serve: " +
	"choose a durable backend, or use orderd dump --admin-url")

// inspectStore opens the backend for a command that only reads, and must leave it as it was.
func inspectStore(ctx context.Context, c *config.Store) (ports.Store, error) {
	if err := c.Check(); err != nil {
		return nil, err
	}
	switch c.Backend {
	case config.Memory:
		return nil, errNotDurable
	case config.Redis:
		return openWith(ctx, c, redisConfig, redis.Inspect)
	case config.MySQL:
		return openWith(ctx, c, mysqlConfig, mysql.Inspect)
	case config.Postgres:
		return openWith(ctx, c, postgresConfig, postgres.Inspect)
	case config.Etcd:
		return openWith(ctx, c, etcdConfig, etcd.Inspect)
	default:
		return embedded.Inspect(ctx, c.DataDir)
	}
}

// warnIfEmpty is for Redis and etcd, where a mistyped namespace cannot be told from an empty store.
func warnIfEmpty(tenants int) {
	if tenants == 0 {
		slog.Warn("the store is empty: if it should not be, check its address and --namespace")
	}
}
