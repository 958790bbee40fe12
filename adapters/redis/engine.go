package redis

import (
	"context"
	"errors"
	"maps"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"
	goredis "github.com/redis/go-redis/v9"

	"github.com/orderd/orderd/adapters/kv"
	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/process/syncmap"
	"github.com/orderd/orderd/ports"
)

// An engine is a [kv.Engine] on Redis.
type engine struct {
	source
	keeper     *keeper
	listedAt   *lru.Cache[domain.Tenant, time.Time] // of the latest tenants to commit
	shardNames syncmap.Map[*goredis.Client, domain.Tenant]
}

// Now asks the master that holds the namespace's marks, so that on a Cluster all instances follow the same clock.
func (e *engine) Now(ctx context.Context) (time.Time, error) {
	node, err := e.client.masterOf(ctx, e.keys.marks())
	if err != nil {
		return time.Time{}, err
	}
	return node.Time(ctx).Result()
}

func (e *engine) Mark(ctx context.Context, name string) (string, error) {
	value, err := e.client.HGet(ctx, e.keys.marks(), name).Result()
	if errors.Is(err, goredis.Nil) {
		return "", nil
	}
	return value, err
}

func (e *engine) SetMark(ctx context.Context, name, value string) error {
	return markFull(e.client.HSet(ctx, e.keys.marks(), name, value).Err())
}

// Snapshot cannot hold Redis still, so it checks afterwards that no version moved.
func (e *engine) Snapshot(ctx context.Context, only domain.Tenant, read func(kv.Source) error) error {
	before, err := e.versions(ctx, only)
	if err != nil {
		return err
	}
	readErr := read(&walker{source: e.source})
	after, err := e.versions(ctx, only)
	switch {
	case err != nil:
		return err
	case !maps.Equal(before, after):
		return ports.ErrChanged
	}
	return readErr
}

func (e *engine) versions(ctx context.Context, only domain.Tenant) (map[domain.Tenant]string, error) {
	tenants := []domain.Tenant{only}
	if only == "" {
		var err error
		if tenants, err = e.Tenants(ctx); err != nil {
			return nil, err
		}
	}
	versions := make(map[domain.Tenant]string, len(tenants))
	for _, tenant := range tenants {
		reply, err := e.Read(ctx, tenant, kv.Query{Keys: []kv.Key{{Table: kv.Versions}}})
		if err != nil {
			return nil, err
		}
		versions[tenant] = string(reply.Values[0])
	}
	return versions, nil
}

func (e *engine) Erase(ctx context.Context) error {
	err := e.eachKey(ctx, e.keys.of("*").key("*"), func(node *goredis.Client, keys []string) error {
		pipe := node.Pipeline()
		for _, key := range keys {
			pipe.Unlink(ctx, key) // One command cannot name keys of several Cluster slots.
		}
		_, err := pipe.Exec(ctx)
		return err
	})
	if err != nil {
		return err
	}
	return e.client.Del(ctx, e.keys.tenants()).Err()
}

func (e *engine) Close() error { return e.keeper.stop() }
