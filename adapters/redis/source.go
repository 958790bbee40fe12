package redis

import (
	"context"
	"fmt"
	"slices"

	goredis "github.com/redis/go-redis/v9"

	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/kv"
)

// A source is a [kv.Source] on Redis.
type source struct {
	client *client
	keys   keyspace
}

// hashes are in the order that read.lua takes them.
var hashes = []kv.Table{kv.Versions, kv.Items, kv.Orders, kv.Tallies}

func (s source) Get(ctx context.Context, tenant domain.Tenant, keys []kv.Key) ([][]byte, error) {
	return s.read(ctx, s.keys.of(tenant), keys, "", false)
}

// read fails with [goredis.Nil] while it is the turn of a writer with another token.
func (s source) read(ctx context.Context, t tenantKeys, keys []kv.Key, token string, takeTurn bool) ([][]byte, error) {
	names, args := []string{t.turns()}, append(make([]any, 0, len(keys)+6), token, takeTurn)
	order := make([]int, 0, len(keys)) // for each value in the reply, its place in keys
	for _, hash := range hashes {
		names, args = append(names, t.table(hash)), append(args, nil)
		count := len(args) - 1
		for i, key := range keys {
			if table, name := field(key); table == hash {
				args, order = append(args, name), append(order, i)
			}
		}
		args[count] = len(args) - 1 - count
	}
	for i, key := range keys {
		if key.Table == kv.Receipts {
			names, order = append(names, t.receipt(key.Name)), append(order, i)
		}
	}

	reply, err := readScript.run(ctx, s.client, names, args).Slice()
	if err != nil {
		return nil, err
	}
	if len(reply) != len(keys) {
		return nil, fmt.Errorf("asked Redis for %d values and got %d", len(keys), len(reply))
	}
	values := make([][]byte, len(keys))
	for i, value := range reply {
		if text, ok := value.(string); ok {
			values[order[i]] = []byte(text)
		}
	}
	return values, nil
}

func (s source) Scan(ctx context.Context, tenant domain.Tenant, table kv.Table, r kv.Range) ([]kv.Entry, error) {
	t, span := s.keys.of(tenant), lexRange(r)
	if table == kv.Items {
		pairs, err := itemsScript.run(ctx, s.client, []string{t.skus(), t.table(kv.Items)}, span).StringSlice()
		return pairedEntries(pairs), err
	}
	members, err := s.client.Do(ctx, append([]any{"ZRANGE", t.table(table)}, span...)...).StringSlice()
	entries := make([]kv.Entry, len(members))
	for i, member := range members {
		entries[i].Name = member
		if table == kv.Events && len(member) > eventNameBytes {
			entries[i] = kv.Entry{Name: member[:eventNameBytes], Value: []byte(member[eventNameBytes:])}
		}
	}
	return entries, err
}

// lexRange returns the arguments of ZRANGE that follow its key.
func lexRange(r kv.Range) []any {
	from, to := "["+r.From, "("+r.To
	if r.To == "" {
		to = "+"
	}
	if r.Reverse {
		return []any{to, from, "BYLEX", "REV", "LIMIT", 0, r.Limit}
	}
	return []any{from, to, "BYLEX", "LIMIT", 0, r.Limit}
}

func pairedEntries(pairs []string) []kv.Entry {
	entries := make([]kv.Entry, len(pairs)/2)
	for i := range entries {
		entries[i] = kv.Entry{Name: pairs[2*i], Value: []byte(pairs[2*i+1])}
	}
	return entries
}

func (s source) Walk(ctx context.Context, tenant domain.Tenant, table kv.Table, visit func([]kv.Entry) error) error {
	t := s.keys.of(tenant)
	if table == kv.Receipts {
		return s.eachKey(ctx, t.receipt(""), func(keys []string) error {
			entries, err := getAll(ctx, s.client, t.receipt(""), keys)
			if err != nil {
				return err
			}
			return visit(entries)
		})
	}
	return eachScanPage(func(cursor uint64) *goredis.ScanCmd {
		return s.client.HScan(ctx, t.table(table), cursor, "", kv.PageSize)
	}, func(pairs []string) error { return visit(pairedEntries(pairs)) })
}

// eachKey visits the keys that start with a tenant's prefix, which holds nothing that is special in a pattern.
func (s source) eachKey(ctx context.Context, prefix string, visit func(keys []string) error) error {
	node, err := s.client.masterOf(ctx, prefix)
	if err != nil {
		return err
	}
	return eachScanPage(func(cursor uint64) *goredis.ScanCmd { return node.Scan(ctx, cursor, prefix+"*", kv.PageSize) }, visit)
}

func eachScanPage(scan func(cursor uint64) *goredis.ScanCmd, visit func([]string) error) error {
	for cursor := uint64(0); ; {
		page, next, err := scan(cursor).Result()
		if err == nil && len(page) > 0 {
			err = visit(page)
		}
		if cursor = next; err != nil || cursor == 0 {
			return err
		}
	}
}

// getAll returns those of the keys that exist, named by what follows their prefix.
func getAll(ctx context.Context, c *client, prefix string, keys []string) ([]kv.Entry, error) {
	values, err := c.MGet(ctx, keys...).Result()
	var entries []kv.Entry
	for i, value := range values {
		if text, ok := value.(string); ok {
			entries = append(entries, kv.Entry{Name: keys[i][len(prefix):], Value: []byte(text)})
		}
	}
	return entries, err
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
