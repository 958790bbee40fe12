package embedded

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/cockroachdb/pebble/v2/vfs"
	"github.com/cockroachdb/pebble/v2/vfs/errorfs"

	"github.com/orderd/orderd/app"
	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/ports"
	"github.com/orderd/orderd/test/contract"
)

// A sharedStore is open while it has handles, because a folder can be opened only once at a time.
type sharedStore struct {
	dir string

	mu      sync.Mutex
	store   ports.Store
	handles int
}

type handle struct {
	ports.Store
	shared *sharedStore
}

func (s *sharedStore) open() (_ ports.Store, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.handles == 0 {
		if s.store, err = Open(context.Background(), s.dir); err != nil {
			return nil, err
		}
	}
	s.handles++
	return handle{s.store, s}, nil
}

func (h handle) Close() error {
	h.shared.mu.Lock()
	defer h.shared.mu.Unlock()
	h.shared.handles--
	if h.shared.handles > 0 {
		return nil
	}
	return h.Store.Close()
}

func TestContract(t *testing.T) {
	backend := func(t *testing.T) func() (ports.Store, error) {
		return (&sharedStore{dir: t.TempDir()}).open
	}
	contract.Run(t, backend)
}

func TestAFolderOpensOnce(t *testing.T) {
	dir := t.TempDir()
	store, err := Open(t.Context(), dir)
	if err != nil {
		t.Fatal(err)
	}
	if _, err := Open(t.Context(), dir); err == nil || !strings.Contains(err.Error(), dir) {
		t.Errorf("a second Open gave %v", err)
	}
	if err := store.Close(); err != nil {
		t.Fatal(err)
	}
	if _, err := store.Load(t.Context(), "shop", domain.Keys{}); !errors.Is(err, errClosed) {
		t.Errorf("a closed store gave %v", err)
	}
}

func serve(t *testing.T, fs vfs.FS) (*app.Service, ports.Store) {
	t.Helper()
	must(t, fs.MkdirAll("data", 0o700))
	store, err := open(t.Context(), fs, "data", readWrite)
	if err != nil {
		t.Fatal(err)
	}
	service, err := app.New(t.Context(), store, app.Options{Timeout: time.Minute})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { service.Close(); _ = store.Close() })
	return service, store
}

func stock(t *testing.T, service *app.Service) {
	t.Helper()
	if _, err := service.SetStock(t.Context(), "shop", domain.StockRequest{SKU: "A", OnHand: new(int64(1e9))}); err != nil {
		t.Fatal(err)
	}
}

func place(ctx context.Context, service *app.Service, key string) (domain.Result, error) {
	return service.PlaceOrder(ctx, "shop", domain.OrderRequest{Key: key, CustomerID: "c", Lines: []domain.Line{{SKU: "A", Quantity: 1}}})
}

func TestNothingAcknowledgedIsLostInAPowerCut(t *testing.T) {
	disk := vfs.NewCrashableMem()
	service, _ := serve(t, disk)
	stock(t, service)

	ctx, stop := context.WithCancel(t.Context())
	acknowledged := make(chan string)
	var clients sync.WaitGroup
	defer clients.Wait()
	defer stop()
	for client := range 8 {
		clients.Go(func() {
			for i := 0; ctx.Err() == nil; i++ {
				key := fmt.Sprint(client, "-", i)
				if _, err := place(ctx, service, key); err == nil {
					select {
					case acknowledged <- key:
					case <-ctx.Done():
					}
				}
			}
		})
	}

	var keys []string
	random := rand.New(rand.NewPCG(1, 2))
	for cut := range 12 {
		for range 1 + random.IntN(40) {
			keys = append(keys, <-acknowledged)
		}
		// Every third cut keeps only what was synced. The others keep random pieces of the rest too.
		survivor := disk.CrashClone(vfs.CrashCloneCfg{UnsyncedDataPercent: cut % 3 * 40, RNG: random})
		t.Run(fmt.Sprint("cut ", cut), func(t *testing.T) { checkSurvivor(t, survivor, keys) })
	}
}

func checkSurvivor(t *testing.T, disk vfs.FS, acknowledged []string) {
	service, store := serve(t, disk)
	for _, key := range acknowledged {
		if result, err := place(t.Context(), service, key); err != nil || !result.Replayed {
			t.Fatalf("order %s was acknowledged, and is gone: %v", key, err)
		}
	}
	found, loadErr := store.Load(t.Context(), "shop", domain.Keys{SKUs: []string{"A"}})
	orders, listErr := store.Orders(t.Context(), "shop", ports.OrderQuery{}, 1000)
	if err := errors.Join(loadErr, listErr); err != nil {
		t.Fatal(err)
	}
	if n := len(orders); found.Items[0].Reserved != int64(n) || found.Feed.Last != uint64(n+1) {
		t.Errorf("%d orders, %d units reserved, %d events", n, found.Items[0].Reserved, found.Feed.Last)
	}
}

func TestACommitIsNotShownBeforeItIsSynced(t *testing.T) {
	var stall atomic.Bool
	syncing, release := make(chan struct{}), make(chan struct{})
	service, _ := serve(t, errorfs.Wrap(vfs.NewMem(), errorfs.InjectorFunc(func(op errorfs.Op) error {
		isSync := op.Kind == errorfs.OpFileSync || op.Kind == errorfs.OpFileSyncData
		if isSync && strings.HasSuffix(op.Path, ".log") && stall.Swap(false) {
			close(syncing)
			<-release
		}
		return nil
	})))
	stock(t, service)

	stall.Store(true)
	placed := make(chan error)
	go func() {
		_, err := place(t.Context(), service, "k")
		placed <- err
	}()
	<-syncing
	for range 1000 {
		if stock, err := service.Stock(t.Context(), "shop", "A"); err != nil || stock.Item.Reserved != 0 {
			t.Errorf("before the sync: %+v, %v", stock, err)
			break
		}
	}
	close(release)
	if err := <-placed; err != nil {
		t.Fatal(err)
	}
}

type meteredDisk struct {
	vfs.FS
	free atomic.Uint64
}

func (d *meteredDisk) GetDiskUsage(string) (vfs.DiskUsage, error) {
	return vfs.DiskUsage{AvailBytes: d.free.Load(), TotalBytes: 1 << 40}, nil
}

func TestAFullDiskRefusesWritesServesReadsAndRecovers(t *testing.T) {
	disk := &meteredDisk{FS: vfs.NewMem()}
	disk.free.Store(maxReserve)
	service, _ := serve(t, disk)
	stock(t, service)

	disk.free.Store(maxReserve - 1)
	if _, err := place(t.Context(), service, "k"); !errors.Is(err, ports.ErrFull) || !errors.Is(service.Ready(t.Context()), ports.ErrFull) {
		t.Fatalf("an order got %v, and Ready gave %v", err, service.Ready(t.Context()))
	}
	if stock, err := service.Stock(t.Context(), "shop", "A"); err != nil || stock.Item.Reserved != 0 {
		t.Fatalf("a read got %+v, %v", stock, err)
	}

	disk.free.Store(maxReserve)
	if result, err := place(t.Context(), service, "k"); err != nil || result.Replayed {
		t.Fatalf("with room again: %+v, %v", result, err)
	}
}
