package redis

import (
	"context"
	"errors"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"
	goredis "github.com/redis/go-redis/v9"

	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/process/syncmap"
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
