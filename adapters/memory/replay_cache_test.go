package memory_test

import (
	"testing"

	"github.com/orderd/orderd/adapters/memory"
	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/ports"
	"github.com/orderd/orderd/test/contract"
)

func TestReplayCacheContract(t *testing.T) {
	contract.RunReceipts(t, func(*testing.T) ports.IdempotencyStore { return memory.NewReplayCache(2000) })
}

func TestReplayCacheForgetsTheLeastRecentlyUsed(t *testing.T) {
	cache := memory.NewReplayCache(2)
	save := func(key byte) {
		if _, err := cache.Save(t.Context(), "shop", domain.Receipt{Key: domain.ReceiptKey{key}}); err != nil {
			t.Fatal(err)
		}
	}
	expect := func(key byte, want int) {
		if found, err := cache.Lookup(t.Context(), "shop", domain.ReceiptKey{key}); err != nil || len(found) != want {
			t.Fatalf("key %d has %d receipts and error %v, want %d", key, len(found), err, want)
		}
	}
	save(1)
	save(2)
	expect(1, 1)
	save(3)
	expect(2, 0)
	expect(1, 1)
	expect(3, 1)
}
