package redis

import (
	"context"
	"slices"

	goredis "github.com/redis/go-redis/v9"

	"github.com/orderd/orderd/adapters/kv"
	"github.com/orderd/orderd/domain"
)

// A source is a [kv.Source] on Redis.
type source struct {
	client *client
	keys   keyspace
}

func (s source) Read(ctx context.Context, tenant domain.Tenant, query kv.Query) (kv.Reply, error) {
	return readRecords(s.keys.of(tenant), query, func(keys []string, args []any) *goredis.Cmd {
		return readScript.run(ctx, s.client, keys, args)
	})
}

func (s source) Tenants(ctx context.Context) ([]domain.Tenant, error) {
	names, err := s.client.SMembers(ctx, s.keys.tenants()).Result()
	slices.Sort(names)
	tenants := make([]domain.Tenant, len(names))
	for i, name := range names {
		tenants[i] = domain.Tenant(name)
	}
	return tenants, err
}
