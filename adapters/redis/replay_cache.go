package redis

import (
	"context"

	"github.com/orderd/orderd/adapters/kv"
	"github.com/orderd/orderd/domain"
)

// A ReplayCache is a [ports.IdempotencyStore] that instances share in front of
// their store. Nothing is lost if Redis evicts or forgets what it holds.
type ReplayCache struct{ source }

// OpenReplayCache connects to Redis. It takes any settings, and does not wait for replicas.
func OpenReplayCache(ctx context.Context, c Config) (*ReplayCache, error) {
	from, err := openSource(ctx, c)
	if err != nil {
		return nil, err
	}
	return &ReplayCache{from}, nil
}

func (c *ReplayCache) Lookup(ctx context.Context, tenant domain.Tenant, keys ...domain.ReceiptKey) ([]domain.Receipt, error) {
	if len(keys) == 0 {
		return nil, nil
	}
	entries, err := getReceipts(ctx, c.client, c.keys.of(tenant).key(cachedReceipts), keys)
	found := make([]domain.Receipt, len(entries))
	for i := 0; i < len(entries) && err == nil; i++ {
		found[i], err = kv.DecodeReceipt(entries[i])
	}
	return found, err
}

func (c *ReplayCache) Save(ctx context.Context, tenant domain.Tenant, receipts ...domain.Receipt) (int, error) {
	if len(receipts) == 0 {
		return 0, nil
	}
	prefix := c.keys.of(tenant).key(cachedReceipts)
	names := make([]string, len(receipts))
	args := make([]any, 0, 2*len(receipts))
	for i := range receipts {
		names[i] = prefix + string(receipts[i].Key[:])
		args = append(args, kv.EncodeReceipt(&receipts[i]), expiryArg(receipts[i].ExpiresAt))
	}
	saved, err := saveOnceScript.run(ctx, c.client, names, args).Int()
	return saved, markFull(err)
}

// Close releases the connections.
func (c *ReplayCache) Close() error { return c.client.Close() }
