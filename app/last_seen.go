package app

import (
	"sync"
	"time"

	"github.com/hashicorp/golang-lru/v2/simplelru"

	"github.com/orderd/orderd/domain"
)

const rememberedItems = 50_000

// lastSeen remembers items for stale reads. A nil lastSeen remembers nothing.
type lastSeen struct {
	maxAge    time.Duration
	mu        sync.Mutex
	sightings *simplelru.LRU[sightingKey, sighting]
}

type sightingKey struct {
	tenant domain.Tenant
	sku    string
}

type sighting struct {
	item *domain.Item // nil if the SKU was not stocked
	at   time.Time
}

func newLastSeen(maxAge time.Duration) *lastSeen {
	if maxAge <= 0 {
		return nil
	}
	sightings, _ := simplelru.NewLRU[sightingKey, sighting](rememberedItems, nil) // It fails only for a size below 1.
	return &lastSeen{maxAge: maxAge, sightings: sightings}
}

// note keeps the later of two sightings, so that a slow read cannot undo what a commit taught.
func (l *lastSeen) note(tenant domain.Tenant, sku string, item *domain.Item, at time.Time) {
	if l == nil {
		return
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	key := sightingKey{tenant, sku}
	if known, ok := l.sightings.Peek(key); !at.Before(known.at) && (ok || item != nil) {
		l.sightings.Add(key, sighting{item, at})
	}
}

func (l *lastSeen) commit(tenant domain.Tenant, change *domain.Change) {
	if l == nil {
		return
	}
	now := time.Now()
	for _, item := range change.Items {
		l.note(tenant, item.SKU, &item, now)
	}
	for _, sku := range change.RemovedSKUs {
		l.note(tenant, sku, nil, now)
	}
}

func (l *lastSeen) recall(tenant domain.Tenant, sku string) (Reading, bool) {
	if l == nil {
		return Reading{}, false
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	seen, _ := l.sightings.Get(sightingKey{tenant, sku})
	if age := time.Since(seen.at); seen.item != nil && age <= l.maxAge {
		return Reading{Item: *seen.item, Stale: true, Age: age}, true
	}
	return Reading{}, false
}
