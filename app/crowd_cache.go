package app

import (
	"context"
	"errors"
	"strings"
	"sync"
	"time"

	"github.com/hashicorp/golang-lru/v2/simplelru"
	"golang.org/x/sync/semaphore"

	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/process/syncmap"
)

const (
	crowdCacheAge  = time.Second
	crowdCacheSize = 50_000

	// crowdReaders is how many reads a cache makes at once for one tenant. Made-up names always
	// miss, and must leave the store's connections to the checkout.
	crowdReaders = 4
)

var errReadPanicked = errors.New("a read that this request shared has panicked")

// A crowdCache reads each name once a second, however many ask for it. It also remembers that a name is unknown, or that its read failed.
type crowdCache[V any] struct {
	read     crowdReader[V]
	patience time.Duration // for a turn to read
	readers  syncmap.Leased[domain.Tenant, *semaphore.Weighted]

	mu      sync.Mutex
	entries *simplelru.LRU[crowdKey, *crowdEntry[V]]
}

// A crowdReader returns the values of those names that exist.
type crowdReader[V any] func(ctx context.Context, tenant domain.Tenant, names []string) (map[string]V, error)

type crowdKey struct {
	tenant domain.Tenant
	name   string
}

// A crowdEntry does not change once its read is done.
type crowdEntry[V any] struct {
	read   *crowdRead
	value  V
	exists bool
}

// A crowdRead is one read of the store, for all the names that a request missed.
type crowdRead struct {
	done  chan struct{}
	began time.Time
	err   error
}

// isStale is never true of a read that is under way, so a slow store is not asked more often.
func (r *crowdRead) isStale(now time.Time) bool {
	select {
	case <-r.done:
		return now.Sub(r.began) >= crowdCacheAge
	default:
		return false
	}
}

func newCrowdCache[V any](read crowdReader[V], patience time.Duration) *crowdCache[V] {
	entries, _ := simplelru.NewLRU[crowdKey, *crowdEntry[V]](crowdCacheSize, nil) // It fails only for a size below 1.
	return &crowdCache[V]{read: read, patience: patience, entries: entries}
}

// get returns the values of those names that exist, in the order given.
func (c *crowdCache[V]) get(ctx context.Context, tenant domain.Tenant, names []string) ([]V, error) {
	entries, own := c.claim(tenant, names)
	if own != nil {
		// Others wait for this read, so it goes on if its caller hangs up.
		c.fill(context.WithoutCancel(ctx), tenant, own, names, entries)
	}
	values := make([]V, 0, len(entries))
	for _, entry := range entries {
		<-entry.read.done // The read has a deadline.
		if entry.read.err != nil {
			return nil, entry.read.err
		}
		if entry.exists {
			values = append(values, entry.value)
		}
	}
	return values, nil
}

// claim returns an entry for each name, and the read, if any, that the caller now owes to some of them.
func (c *crowdCache[V]) claim(tenant domain.Tenant, names []string) (entries []*crowdEntry[V], own *crowdRead) {
	entries = make([]*crowdEntry[V], len(names))
	now := time.Now()
	c.mu.Lock()
	defer c.mu.Unlock()
	for i, name := range names {
		entry, known := c.entries.Get(crowdKey{tenant, name})
		if !known || entry.read.isStale(now) {
			if own == nil {
				own = &crowdRead{done: make(chan struct{}), err: errReadPanicked}
			}
			entry = &crowdEntry[V]{read: own}
			c.entries.Add(crowdKey{tenant, strings.Clone(name)}, entry) // A name may be a piece of a long query.
		}
		entries[i] = entry
	}
	return entries, own
}

func (c *crowdCache[V]) fill(ctx context.Context, tenant domain.Tenant, own *crowdRead, names []string, entries []*crowdEntry[V]) {
	defer close(own.done)
	var missed []string
	for i, entry := range entries {
		if entry.read == own {
			missed = append(missed, strings.Clone(names[i])) // A value may keep its name.
		}
	}
	var found map[string]V
	own.err = c.inTurn(ctx, tenant, func() (err error) {
		own.began = time.Now()
		found, err = c.read(ctx, tenant, missed)
		return err
	})
	for i, entry := range entries {
		if entry.read == own {
			entry.value, entry.exists = found[names[i]]
		}
	}
}

func (c *crowdCache[V]) inTurn(ctx context.Context, tenant domain.Tenant, read func() error) error {
	readers := c.readers.Acquire(tenant, func() *semaphore.Weighted { return semaphore.NewWeighted(crowdReaders) })
	defer c.readers.Release(tenant)
	ctx, cancel := context.WithTimeout(ctx, c.patience)
	defer cancel()
	if readers.Acquire(ctx, 1) != nil {
		return ErrOverloaded
	}
	defer readers.Release(1)
	return read()
}
