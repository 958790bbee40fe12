package commit

import (
	"sync"

	"github.com/hashicorp/golang-lru/v2/simplelru"

	"github.com/orderd/orderd/domain"
)

const (
	// cacheBytes bounds what one process remembers of all its tenants, by the estimates below.
	cacheBytes = 32 << 20

	tenantBytes = 2 << 10 // a version, and empty maps
	recordBytes = 300     // an item or a document, apart from its text

	// A tenant has two generations of each of three kinds of record.
	generations = 6

	leastGeneration = 4 << 10
)

// A cache keeps what is known of the tenants that wrote last. Each may use an equal share of it.
type cache struct {
	limit int

	mu      sync.Mutex
	tenants *simplelru.LRU[domain.Tenant, *known]
	size    int // of those tenants
	lent    int // the number of tenants that writers have taken
}

func newCache(limit int) *cache {
	c := &cache{limit: limit}
	onEvict := func(_ domain.Tenant, k *known) { c.size -= k.size() }
	c.tenants, _ = simplelru.NewLRU(limit/tenantBytes, onEvict) // It fails only for a size below 1.
	return c
}

// take lends what is known of a tenant to its one writer, who puts it back.
func (c *cache) take(tenant domain.Tenant) *known {
	c.mu.Lock()
	defer c.mu.Unlock()
	k, found := c.tenants.Peek(tenant)
	if found {
		c.tenants.Remove(tenant)
	} else {
		k = new(known)
	}
	c.lent++
	room := max(c.limit/generations/(c.tenants.Len()+c.lent), leastGeneration)
	// A tenant that is alone in being busy may have all the room that the idle ones leave.
	room = max(room, (c.limit-c.size)/generations/c.lent/2)
	k.items.room, k.orders.room, k.documents.room = room, room, room
	return k
}

func (c *cache) put(tenant domain.Tenant, k *known) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.lent--
	c.size += k.size()
	c.tenants.Add(tenant, k)
	for c.size > c.limit {
		c.tenants.RemoveOldest()
	}
}

func (k *known) size() int {
	return tenantBytes + k.items.size() + k.orders.size() + k.documents.size()
}
