package redis

import (
	"context"
	"slices"

	goredis "github.com/redis/go-redis/v9"

	"github.com/orderd/orderd/adapters/kv"
	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/storage/namespace"
)

// A source is a [kv.Source] on Redis.
type source struct {
	client *client
	keys   keyspace
}

func openSource(ctx context.Context, c Config) (source, error) {
	name, err := namespace.Clean(c.Namespace)
	if err != nil {
		return source{}, err
	}
	client, err := connect(ctx, c)
	return source{client, keyspace(name)}, err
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

// getReceipts returns those of the receipts that exist under the prefix.
func getReceipts(ctx context.Context, c *client, prefix string, keys []domain.ReceiptKey) ([]kv.Entry, error) {
	names := make([]string, len(keys))
	for i, key := range keys {
		names[i] = prefix + string(key[:])
	}
	values, err := c.MGet(ctx, names...).Result()
	var entries []kv.Entry
	for i, value := range values {
		if text, ok := value.(string); ok {
			entries = append(entries, kv.Entry{Name: string(keys[i][:]), Value: []byte(text)})
		}
	}
	return entries, err
}
