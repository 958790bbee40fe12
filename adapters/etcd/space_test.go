package etcd_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	clientv3 "go.etcd.io/etcd/client/v3"

	"github.com/orderd/orderd/adapters/etcd"
	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/testkit/testbed"
	"github.com/orderd/orderd/ports"
)

func itemsOf(n int, onHand int64) (items []domain.Item, skus []string) {
	for i := range n {
		skus = append(skus, fmt.Sprintf("sku-%05d", i))
		items = append(items, domain.Item{SKU: skus[i], OnHand: onHand})
	}
	return items, skus
}

// The sizes lie on both sides of each change in the shape of the Txn, which holds three more writes.
func TestCommitsOfEverySizeFitDefaultLimits(t *testing.T) {
	t.Parallel()
	store := open(t, etcd.Config{Endpoints: []string{testbed.Etcd(t).Endpoint}, Namespace: strings.Repeat("n", 32)})
	for _, n := range []int{125, 126, 3069, 3070, 7000} {
		items, skus := itemsOf(n, int64(n))
		must(t, restock(t.Context(), store, 1, items...))
		found, err := store.Load(t.Context(), tenant, domain.Keys{SKUs: skus})
		must(t, err)
		if len(found.Items) != n || found.Items[0].OnHand != int64(n) || found.Items[n-1].OnHand != int64(n) {
			t.Fatalf("stored %d items and read %d, from %v to %v", n, len(found.Items), found.Items[0], found.Items[len(found.Items)-1])
		}
	}
}

func TestLongReadIsOfOneRevision(t *testing.T) {
	t.Parallel()
	store := open(t, etcd.Config{Endpoints: []string{testbed.Etcd(t).Endpoint}})
	_, skus := itemsOf(2000, 0)
	written := make(chan error, 1)
	go func() {
		var err error
		for round := int64(1); round <= 50 && err == nil; round++ {
			err = restock(t.Context(), store, 1, domain.Item{SKU: skus[0], OnHand: round}, domain.Item{SKU: skus[1999], OnHand: round})
		}
		written <- err
	}()
	for len(written) == 0 {
		found, err := store.Load(t.Context(), tenant, domain.Keys{SKUs: skus})
		must(t, err)
		if items := found.Items; len(items) == 1 || len(items) == 2 && items[0].OnHand != items[1].OnHand {
			t.Fatalf("read parts of two commits: %v", items)
		}
	}
	must(t, <-written)
}

func TestCompactedSnapshotSaysSo(t *testing.T) {
	t.Parallel()
	ctx, endpoints := t.Context(), []string{testbed.Etcd(t).Endpoint}
	store, admin := open(t, etcd.Config{Endpoints: endpoints}), adminOf(t, clientv3.Config{Endpoints: endpoints})
	must(t, restock(ctx, store, 1))
	err := store.Snapshot(ctx, "", func(snapshot ports.Snapshot) error {
		must(t, restock(ctx, store, 1))
		if got := onHand(t, snapshot); got != 1 {
			t.Errorf("the snapshot has %d on hand, want 1", got)
		}
		compact(t, admin)
		_, _ = snapshot.Tenants(ctx) // The snapshot must fail even if its reader hides the error.
		return nil
	})
	if !errors.Is(err, ports.ErrChanged) || !strings.Contains(err.Error(), "compacted") {
		t.Fatalf("got %v, want ErrChanged and its cause", err)
	}
}

func TestFullEtcdSaysWhatToDoAndRecovers(t *testing.T) {
	t.Parallel()
	ctx, endpoints := t.Context(), []string{testbed.Etcd(t, "--quota-backend-bytes=2000000").Endpoint}
	store, admin := open(t, etcd.Config{Endpoints: endpoints}), adminOf(t, clientv3.Config{Endpoints: endpoints})
	items, skus := itemsOf(200, 1)
	var err error
	for i := 0; err == nil && i < 10_000; i++ {
		err = restock(ctx, store, 1, items...)
	}
	// More failures than would open a breaker must not hide the cause.
	errs := []error{err, store.Ping(ctx)}
	for range 5 {
		errs = append(errs, restock(ctx, store, 1))
	}
	for i, err := range errs {
		if !errors.Is(err, ports.ErrFull) || !strings.Contains(err.Error(), "alarm disarm") {
			t.Fatalf("call %d: got %v, want ErrFull and the remedy", i, err)
		}
	}
	before := onHand(t, open(t, etcd.Config{Endpoints: endpoints}))
	inspected, err := etcd.Inspect(ctx, etcd.Config{Endpoints: endpoints})
	must(t, err)
	defer inspected.Close()
	must(t, inspected.Snapshot(ctx, "", func(snapshot ports.Snapshot) error {
		found, loadErr := snapshot.Load(ctx, tenant, domain.Keys{SKUs: skus})
		listed, listErr := snapshot.Items(ctx, tenant, "A", 1000)
		if len(found.Items) != len(skus) || len(listed) != len(skus) {
			t.Errorf("of %d items, a full etcd loads %d and lists %d", len(skus), len(found.Items), len(listed))
		}
		return errors.Join(loadErr, listErr)
	}))

	compact(t, admin)
	must(t, errOf(admin.Defragment(ctx, endpoints[0])))
	must(t, errOf(admin.AlarmDisarm(ctx, &clientv3.AlarmMember{})))
	must(t, store.Ping(ctx))
	must(t, restock(ctx, store, 1))
	if got := onHand(t, store); got != before+1 {
		t.Errorf("%d on hand, want %d", got, before+1)
	}
}

func compact(t testing.TB, admin *clientv3.Client) {
	t.Helper()
	newest, err := admin.Get(context.Background(), "any")
	must(t, err)
	must(t, errOf(admin.Compact(context.Background(), newest.Header.Revision, clientv3.WithCompactPhysical())))
}
