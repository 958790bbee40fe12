package embedded

import (
	"context"
	"errors"

	"github.com/cockroachdb/pebble/v2"

	"github.com/orderd/orderd/adapters/kv"
)

// A view is a [kv.View] over a snapshot, which is nil if the store is closed.
type view struct {
	snapshot *pebble.Snapshot
	known    *knownKeys // nil for a snapshot that may be older than the filter
}

func (v view) check(ctx context.Context) error {
	if v.snapshot == nil {
		return errClosed
	}
	return ctx.Err()
}

func (v view) Get(ctx context.Context, keys []string) ([][]byte, error) {
	if err := v.check(ctx); err != nil {
		return nil, err
	}
	values := make([][]byte, len(keys))
	var key []byte
	for i := range keys {
		key = append(key[:0], keys[i]...)
		if v.known != nil && v.known.lacks(key) {
			continue
		}
		value, closer, err := v.snapshot.Get(key)
		if errors.Is(err, pebble.ErrNotFound) {
			continue
		}
		if err != nil {
			return nil, explain(err)
		}
		values[i] = append([]byte{}, value...)
		if err := closer.Close(); err != nil {
			return nil, err
		}
	}
	return values, nil
}

func (v view) Scan(ctx context.Context, r kv.Range) ([]kv.Entry, error) {
	if err := v.check(ctx); err != nil {
		return nil, err
	}
	iter, err := v.snapshot.NewIter(&pebble.IterOptions{LowerBound: []byte(r.From), UpperBound: []byte(r.To)})
	if err != nil {
		return nil, err
	}
	first, next := iter.First, iter.Next
	if r.Reverse {
		first, next = iter.Last, iter.Prev
	}
	var entries []kv.Entry
	for valid := first(); valid; valid = next() {
		entries = append(entries, kv.Entry{Name: string(iter.Key()), Value: append([]byte{}, iter.Value()...)})
		if len(entries) >= r.Limit {
			break
		}
	}
	// Close reports any error that the iterator met.
	return entries, explain(iter.Close())
}
