// Package memory keeps everything in this process, behind a [sync.RWMutex]: the
// write lock to commit, the read lock to query. Nothing outlives the process,
// so it suits tests and trials.
package memory

import (
	"bytes"
	"context"
	"sync"

	"github.com/tidwall/btree"

	"github.com/orderd/orderd/adapters/kv"
	"github.com/orderd/orderd/ports"
)

// New returns an empty store. Closing it does nothing, so several services may share it.
func New() ports.Store {
	empty := &space{tree: new(btree.Map[string, []byte])}
	return kv.New(kv.Flat(empty))
}

// A space is a [kv.Space] in a B-tree.
type space struct {
	mu   sync.RWMutex
	tree *btree.Map[string, []byte]
}

func (s *space) View(_ context.Context, read func(kv.View) error) error {
	s.mu.RLock()
	defer s.mu.RUnlock()
	return read(view{s.tree})
}

func (s *space) Swap(_ context.Context, swaps []kv.Swap) ([][]byte, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	guards := make([][]byte, len(swaps))
	for i, swap := range swaps {
		guards[i], _ = s.tree.Get(swap.Guard)
		if bytes.Equal(guards[i], swap.Expected) {
			s.apply(swap.Writes)
			guards[i] = swap.Next
		}
	}
	return guards, nil
}

func (s *space) apply(writes []kv.FlatWrite) {
	for _, w := range writes {
		if w.Delete {
			s.tree.Delete(w.Key)
		} else {
			s.tree.Set(w.Key, append([]byte{}, w.Value...))
		}
	}
}

// Shares is false because a commit costs nothing that several could share.
func (*space) Shares() bool { return false }

func (s *space) Clear(_ context.Context, from, to string) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.tree.Copy().Ascend(from, func(key string, _ []byte) bool {
		if key < to {
			s.tree.Delete(key)
		}
		return key < to
	})
	return nil
}

// Snapshot is cheap, because the tree is copied on write.
func (s *space) Snapshot(_ context.Context, read func(kv.View) error) error {
	s.mu.Lock()
	frozen := view{s.tree.Copy()}
	s.mu.Unlock()
	return read(frozen)
}

func (*space) Ping(context.Context) error { return nil }
func (*space) Close() error               { return nil }

// A view is a [kv.View] over a tree that nobody writes to meanwhile.
type view struct{ tree *btree.Map[string, []byte] }

func (v view) Get(ctx context.Context, keys []string) ([][]byte, error) {
	values := make([][]byte, len(keys))
	for i, key := range keys {
		values[i], _ = v.tree.Get(key)
	}
	return values, ctx.Err()
}

func (v view) Scan(ctx context.Context, r kv.Range) ([]kv.Entry, error) {
	var entries []kv.Entry
	take := func(key string, value []byte) bool {
		entries = append(entries, kv.Entry{Name: key, Value: value})
		return len(entries) < r.Limit
	}
	if r.Reverse {
		v.tree.Descend(r.To, func(key string, value []byte) bool {
			if key == r.To {
				return true // The range leaves its end out.
			}
			return key >= r.From && take(key, value)
		})
	} else {
		v.tree.Ascend(r.From, func(key string, value []byte) bool {
			return key < r.To && take(key, value)
		})
	}
	return entries, ctx.Err()
}
