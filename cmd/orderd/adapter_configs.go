package main

import (
	"context"

	"github.com/orderd/orderd/adapters/etcd"
	"github.com/orderd/orderd/adapters/mysql"
	"github.com/orderd/orderd/adapters/postgres"
	"github.com/orderd/orderd/adapters/redis"
	"github.com/orderd/orderd/internal/tools/config"
)

// openWith turns the settings into an adapter's own Config, and opens the adapter.
func openWith[C, T any](
	ctx context.Context, c *config.Store,
	settings func(*config.Store) (C, error), open func(context.Context, C) (T, error),
) (T, error) {
	adapterConfig, err := settings(c)
	if err != nil {
		return *new(T), err
	}
	return open(ctx, adapterConfig)
}

func redisConfig(c *config.Store) (redis.Config, error) {
	tls, err := c.RedisTLS.Load()
	return redis.Config{
		URL: c.RedisURL, Mode: redis.Mode(c.RedisMode), Namespace: c.Namespace,
		WaitReplicas: waitReplicas(c.RedisWaitReplicas), AcceptDataLoss: c.AcceptDataLoss, TLS: tls,
	}, err
}

func waitReplicas(wanted config.ReplicaCount) int {
	if wanted.Stated && wanted.Count == 0 {
		return redis.NoWait
	}
	return wanted.Count
}

func redLockConfig(c *config.Store) (redis.RedLockConfig, error) {
	tls, err := c.RedisTLS.Load()
	return redis.RedLockConfig{Nodes: c.RedlockNodes, Namespace: c.Namespace, TTL: c.LockTTL, TLS: tls}, err
}

func mysqlConfig(c *config.Store) (mysql.Config, error) {
	tls, err := c.MySQLTLS.Load()
	return mysql.Config{
		DSN: c.MySQLDSN, Namespace: c.Namespace, TLS: tls,
		MaxConnections: c.MySQLMaxConnections, AcceptDataLoss: c.AcceptDataLoss,
	}, err
}

func postgresConfig(c *config.Store) (postgres.Config, error) {
	tls, err := c.PostgresTLS.Load()
	return postgres.Config{
		URL: c.PostgresURL, Namespace: c.Namespace, TLS: tls,
		MaxConnections: c.PostgresMaxConnections, AcceptDataLoss: c.AcceptDataLoss,
	}, err
}

func etcdConfig(c *config.Store) (etcd.Config, error) {
	tls, err := c.EtcdTLS.Load()
	return etcd.Config{
		Endpoints: c.EtcdEndpoints, Namespace: c.Namespace,
		Username: c.EtcdUsername, Password: c.EtcdPassword, LockTTL: c.LockTTL, TLS: tls,
	}, err
}
