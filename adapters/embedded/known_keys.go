package embedded

import (
	"cmp"
	"context"
	"log/slog"
	"sync"

	"github.com/cockroachdb/pebble/v2"

	"github.com/orderd/orderd/adapters/kv"
)

const (
	leastCapacity = 1 << 20
	mostCapacity  = 64 << 20
)

// knownKeys is a Bloom filter of the keys that are often absent. Each new order asks for two that do not
// exist, and Pebble takes longer to find that out than to store the order. Only one process
// opens a folder, so every write passes through here. The zero value knows nothing, and rules nothing out.
type knownKeys struct {
	mu       sync.RWMutex
	filter   *keyFilter // nil until the stored keys have been read
	next     *keyFilter // the one that is being built, if any
	added    uint       // to the newer of them
	capacity uint
}

// lacks reports whether the key is certainly not in the latest snapshot.
func (k *knownKeys) lacks(key []byte) bool {
	k.mu.RLock()
	defer k.mu.RUnlock()
	return k.filter != nil && kv.IsOftenAbsent(key) && !k.filter.mayHave(key)
}

// add comes before the writes are shown.
func (k *knownKeys) add(writes []*kv.FlatWrite) {
	k.mu.Lock()
	defer k.mu.Unlock()
	var key []byte
	for _, w := range writes {
		key = append(key[:0], w.Key...)
		if w.Delete || !kv.IsOftenAbsent(key) {
			continue
		}
		known := false
		for _, filter := range [...]*keyFilter{k.filter, k.next} {
			if filter != nil {
				known = filter.add(key)
			}
		}
		if !known { // A key that is written again takes no more room.
			k.added++
		}
	}
}

// beginRebuild starts a new filter, with room to grow, if there is none or it is full. No write may be under way.
func (k *knownKeys) beginRebuild() bool {
	k.mu.Lock()
	defer k.mu.Unlock()
	hasRoom := k.filter != nil && k.added <= k.capacity
	if k.next != nil || hasRoom || k.added > mostCapacity {
		return false
	}
	k.capacity = min(max(leastCapacity, 4*k.added), mostCapacity)
	k.next = newKeyFilter(k.capacity)
	k.added = 0
	return true
}

// finishRebuild adds the keys that were stored when the new filter was begun, and puts it to use.
func (k *knownKeys) finishRebuild(ctx context.Context, stored *pebble.Snapshot) {
	err := k.addStored(ctx, stored)
	k.mu.Lock()
	defer k.mu.Unlock()
	if err == nil {
		k.filter, k.next = k.next, nil
		return
	}
	k.next = nil
	k.added = mostCapacity + 1 // It is not tried again. Lookups are slower without it, and as right.
	if ctx.Err() == nil {
		slog.WarnContext(ctx, "the embedded store could not read all of its keys, and takes orders more slowly",
			"error", err)
	}
}

// addStored skips the other tables, because all that it reads goes through Pebble's cache, and so sets the peak of memory.
func (k *knownKeys) addStored(ctx context.Context, stored *pebble.Snapshot) error {
	iter, err := stored.NewIter(nil)
	if err != nil {
		return err
	}
	for valid := iter.First(); valid && ctx.Err() == nil; {
		if !kv.IsOftenAbsent(iter.Key()) {
			valid = iter.SeekGE(kv.AfterTable(iter.Key()))
			continue
		}
		k.mu.Lock()
		k.next.add(iter.Key())
		k.added++
		k.mu.Unlock()
		valid = iter.Next()
	}
	return cmp.Or(iter.Close(), ctx.Err())
}
