// Package redis keeps orderd's records in Redis 7.0 or later, or Valkey:
// standalone, behind Sentinels, or as a Cluster with each tenant on one shard.
// One Lua script checks a tenant's version and commits its change.
//
// It also has a replay cache, and RedLock.
package redis

import (
	"context"
	"errors"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"

	"github.com/orderd/orderd/adapters/kv"
	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/ports"
)

// Open connects to Redis. Unless the config accepts data loss, it refuses a server whose settings can lose
// acknowledged writes, and the store takes no writes whenever it later finds such settings.
func Open(ctx context.Context, c Config) (ports.Store, error) {
	e, err := openEngine(ctx, c)
	if err != nil {
		return nil, err
	}
	if err := e.keeper.start(ctx); err != nil {
		_ = e.Close()
		return nil, err
	}
	shared, err := kv.Open(ctx, e)
	if err != nil {
		return nil, err
	}
	return &store{shared, e}, nil
}

// Inspect is [Open] for a caller that only reads, such as an audit or a dump.
// It stores nothing, and works while the server takes no writes.
func Inspect(ctx context.Context, c Config) (ports.Store, error) {
	e, err := openEngine(ctx, c)
	if err != nil {
		return nil, err
	}
	shared, err := kv.Inspect(ctx, e)
	if err != nil {
		return nil, err
	}
	return &store{shared, e}, nil
}

func openEngine(ctx context.Context, c Config) (*engine, error) {
	if c.WaitReplicas < NoWait {
		return nil, errors.New("the number of Redis replicas to wait for must not be negative")
	}
	from, err := openSource(ctx, c)
	if err != nil {
		return nil, err
	}
	listedAt, _ := lru.New[domain.Tenant, time.Time](busyTenants) // It fails only for a size below 1.
	return &engine{source: from, listedAt: listedAt, keeper: &keeper{source: from, config: c}}, nil
}

// A store is the shared key-value store, with receipts left to Redis's own expiry.
type store struct {
	ports.Store
	engine *engine
}

func (s *store) Walk(ctx context.Context, tenant domain.Tenant, table ports.Table, visit func(domain.Records) error) error {
	if table == ports.UnsweptReceipts {
		return nil
	}
	return s.Store.Walk(ctx, tenant, table, visit)
}
