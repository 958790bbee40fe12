package chore_test

import (
	"context"
	"encoding/binary"
	"testing"
	"time"

	"github.com/orderd/orderd/adapters/memory"
	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/storage/chore"
	"github.com/orderd/orderd/internal/storage/commit"
	"github.com/orderd/orderd/ports"
)

type walkCounter struct {
	ports.Store
	count int
}

func (w *walkCounter) Walk(ctx context.Context, tenant domain.Tenant, table ports.Table, visit func(domain.Records) error) error {
	w.count++
	return w.Store.Walk(ctx, tenant, table, visit)
}

func TestReceiptsAreReadAgainOnlyWhenThatIsWorthIt(t *testing.T) {
	walks := &walkCounter{Store: memory.New()}
	store, start := commit.On(walks), time.Now()
	var stored []domain.Receipt
	save := func(count int, expiresAt time.Time) {
		for range count {
			r := domain.Receipt{SKU: "A", ExpiresAt: expiresAt.UTC().Truncate(time.Millisecond)}
			binary.BigEndian.PutUint64(r.Key[:], uint64(len(stored)))
			stored = append(stored, r)
		}
		if _, err := store.Save(t.Context(), "shop", stored[len(stored)-count:]...); err != nil {
			t.Fatal(err)
		}
	}
	expect := func(why string, after time.Duration, want bool) {
		t.Helper()
		walks.count = 0
		err := chore.NewAgenda(store, func() time.Time { return start.Add(after) }, time.Minute).Sweep(t.Context(), "shop")
		if swept := walks.count > 0; err != nil || swept != want {
			t.Fatalf("%s: swept is %v, with the error %v", why, swept, err)
		}
	}

	save(400, time.Time{})
	expect("at first", 0, true)
	expect("with only receipts that last for ever", 1000*time.Hour, false)
	save(100, start.Add(24*time.Hour))
	expect("after a quarter as many were written", 0, false)
	save(100, start.Add(24*time.Hour))
	expect("after more", 0, true)
	expect("before a third of them lapse", 23*time.Hour, false)
	expect("once they have", 25*time.Hour, true)
	expect("afterwards", 1000*time.Hour, false)
	if left, err := store.Load(t.Context(), "shop", domain.Keys{Receipts: []domain.ReceiptKey{stored[0].Key, stored[500].Key}}); err != nil || len(left.Receipts) != 1 {
		t.Errorf("of a lasting receipt and a lapsed one, %d are left, with the error %v", len(left.Receipts), err)
	}
}
