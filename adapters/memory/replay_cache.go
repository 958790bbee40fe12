package memory

import (
	"context"
	"sync"
	"time"

	"github.com/hashicorp/golang-lru/v2/simplelru"

	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/ports"
)

// NewReplayCache returns a replay cache that keeps the given number of
// receipts, at least one, and forgets the least recently used.
func NewReplayCache(size int) ports.IdempotencyStore {
	receipts, _ := simplelru.NewLRU[cacheKey, domain.Receipt](max(1, size), nil) // It fails only for a size below 1.
	return &replayCache{receipts: receipts}
}

type cacheKey struct {
	tenant domain.Tenant
	key    domain.ReceiptKey
}

type replayCache struct {
	mu       sync.Mutex
	receipts *simplelru.LRU[cacheKey, domain.Receipt]
}

func (c *replayCache) Lookup(_ context.Context, tenant domain.Tenant, keys ...domain.ReceiptKey) ([]domain.Receipt, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	var found []domain.Receipt
	for _, key := range keys {
		if r, ok := c.live(cacheKey{tenant, key}); ok {
			found = append(found, r)
		}
	}
	return found, nil
}

func (c *replayCache) Save(_ context.Context, tenant domain.Tenant, receipts ...domain.Receipt) (int, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	saved := 0
	for _, r := range receipts {
		if _, taken := c.live(cacheKey{tenant, r.Key}); !taken {
			c.receipts.Add(cacheKey{tenant, r.Key}, r)
			saved++
		}
	}
	return saved, nil
}

func (c *replayCache) live(key cacheKey) (domain.Receipt, bool) {
	r, ok := c.receipts.Get(key)
	return r, ok && !r.Lapsed(time.Now())
}
