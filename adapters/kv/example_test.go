package kv_test

import (
	"bytes"
	"context"
	"fmt"
	"log"
	"slices"
	"sync"
	"testing"

	"github.com/tidwall/btree"

	"github.com/orderd/orderd/adapters/kv"
	"github.com/orderd/orderd/app"
	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/ports"
	"github.com/orderd/orderd/test/contract"
)

// A tree is a whole backend. Put your own database's calls in place of the B-tree's.
type tree struct {
	mu   sync.Mutex
	keys btree.Map[string, []byte]
}

func (t *tree) Snapshot(_ context.Context, read func(kv.View) error) error {
	t.mu.Lock()
	frozen := view{t.keys.Copy()}
	t.mu.Unlock()
	return read(frozen)
}

func (t *tree) View(ctx context.Context, read func(kv.View) error) error {
	return t.Snapshot(ctx, read)
}

func (t *tree) Swap(_ context.Context, swaps []kv.Swap) (guards [][]byte, _ error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, swap := range swaps {
		if found, _ := t.keys.Get(swap.Guard); !bytes.Equal(found, swap.Expected) {
			guards = append(guards, found)
			continue
		}
		for _, w := range swap.Writes {
			if w.Delete {
				t.keys.Delete(w.Key)
			} else {
				t.keys.Set(w.Key, append([]byte{}, w.Value...))
			}
		}
		guards = append(guards, swap.Next)
	}
	return guards, nil
}

func (t *tree) Clear(_ context.Context, from, to string) error {
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, key := range t.keys.Keys() {
		if from <= key && key < to {
			t.keys.Delete(key)
		}
	}
	return nil
}

func (*tree) Shares() bool               { return true }
func (*tree) Ping(context.Context) error { return nil }
func (*tree) Close() error               { return nil }

type view struct{ keys *btree.Map[string, []byte] }

func (v view) Get(_ context.Context, keys []string) (values [][]byte, _ error) {
	for _, key := range keys {
		value, _ := v.keys.Get(key)
		values = append(values, value)
	}
	return values, nil
}

func (v view) Scan(_ context.Context, r kv.Range) (entries []kv.Entry, _ error) {
	v.keys.Ascend(r.From, func(key string, value []byte) bool {
		if key < r.To {
			entries = append(entries, kv.Entry{Name: key, Value: value})
		}
		return key < r.To
	})
	if r.Reverse {
		slices.Reverse(entries)
	}
	return entries[:min(len(entries), r.Limit)], nil
}

// A space that is opened through Flat has every feature of orderd.
func Example() {
	ctx := context.Background()
	store, err := kv.Open(ctx, kv.Flat(new(tree)))
	if err != nil {
		log.Fatal(err)
	}
	service, err := app.New(ctx, store, app.Options{})
	if err != nil {
		log.Fatal(err)
	}
	defer service.Close()
	result, err := service.SetStock(ctx, "shop", domain.StockRequest{SKU: "MUG-01", OnHand: new(int64(3))})
	fmt.Println(result.Stock.Available, err)
	// Output: 3 <nil>
}

func TestContract(t *testing.T) {
	contract.Run(t, func(t *testing.T) func() (ports.Store, error) {
		shared := new(tree)
		store, err := kv.Open(t.Context(), kv.Flat(shared))
		return func() (ports.Store, error) { return store, err }
	})
}
