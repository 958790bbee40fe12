package embedded

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"

	"github.com/cockroachdb/pebble/v2/vfs"
	"github.com/cockroachdb/pebble/v2/vfs/errorfs"

	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/storage/archive"
	"github.com/orderd/orderd/internal/testkit/testbed"
	"github.com/orderd/orderd/ports"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

const storedOrders = 200

// stoppedStore fills the folder "data" of a new working folder. Each half of its orders is in a table.
func stoppedStore(t *testing.T) {
	t.Chdir(t.TempDir())
	for half := range 2 {
		service, store := serve(t, vfs.Default)
		if half == 0 {
			stock(t, service)
		}
		for i := range storedOrders / 2 {
			_, err := place(t.Context(), service, fmt.Sprint(half, "-", i))
			must(t, err)
		}
		service.Close()
		must(t, store.Close())
	}
}

// contents returns the time and the bytes of each file in the data folder.
func contents(t *testing.T) map[string]string {
	files := map[string]string{}
	for _, name := range matching(t, "*") {
		info, statErr := os.Stat(name)
		text, readErr := os.ReadFile(name)
		must(t, errors.Join(statErr, readErr))
		files[name] = fmt.Sprint(info.ModTime(), string(text))
	}
	return files
}

func matching(t *testing.T, pattern string) []string {
	names, err := filepath.Glob(filepath.Join("data", pattern))
	must(t, err)
	return names
}

func remove(t *testing.T, pattern string) {
	for _, name := range matching(t, pattern) {
		must(t, os.Remove(name))
	}
}

func countOrders(t *testing.T, store ports.Reader) int {
	t.Helper()
	orders, err := store.Orders(t.Context(), "shop", ports.OrderQuery{}, 1000)
	must(t, err)
	return len(orders)
}

// refusal returns why Open refuses the data folder, once it has seen that neither Open nor Inspect changes it.
func refusal(t *testing.T) string {
	t.Helper()
	before := contents(t)
	_, inspectErr := Inspect(t.Context(), "data")
	_, openErr := Open(t.Context(), "data")
	after := contents(t)
	delete(before, "data/LOCK") // Open may get as far as locking, which touches that file.
	delete(after, "data/LOCK")
	if inspectErr == nil || openErr == nil || !maps.Equal(before, after) {
		t.Fatalf("Inspect gave %v and Open %v, and they left %v", inspectErr, openErr, matching(t, "*"))
	}
	return openErr.Error()
}

func TestAStoreThatLacksAFileLosesNoOtherAndCanBeMended(t *testing.T) {
	for _, lost := range []string{manifestMarkers, "marker.*", "*.log"} {
		t.Run(lost, func(t *testing.T) {
			stoppedStore(t)
			remove(t, lost)
			for _, name := range regexp.MustCompile(`marker\.\S+|\d+\.log`).FindAllString(refusal(t), -1) {
				must(t, os.WriteFile(filepath.Join("data", name), nil, 0o600))
			}
			if _, store := serve(t, vfs.Default); countOrders(t, store) != storedOrders {
				t.Errorf("the mended store has %d orders, want %d", countOrders(t, store), storedOrders)
			}
		})
	}
}

func TestSomebodysFolderIsRefused(t *testing.T) {
	t.Chdir(t.TempDir())
	must(t, errors.Join(os.Mkdir("data", 0o700), os.WriteFile("data/20261225.log", []byte("mine"), 0o600)))
	if why := refusal(t); !strings.Contains(why, "20261225.log") || !strings.Contains(why, "empty folder") {
		t.Errorf("the refusal is %q", why)
	}
}

func TestAFirstStartThatIsCutShortCanBeRepeated(t *testing.T) {
	disk := vfs.NewMem()
	must(t, disk.MkdirAll("data/lost+found", 0o700))
	var (
		mu      sync.Mutex // The store also writes in the background.
		moments []vfs.FS
		opened  bool
	)
	store, err := open(t.Context(), errorfs.Wrap(disk, errorfs.InjectorFunc(func(op errorfs.Op) error {
		mu.Lock()
		defer mu.Unlock()
		if opened || op.Kind.ReadOrWrite() != errorfs.OpIsWrite {
			return nil
		}
		moment := vfs.NewMem()
		moments = append(moments, moment)
		_, err := vfs.Clone(disk, moment, "data", "data")
		return err
	})), "data", readWrite)
	must(t, err)
	mu.Lock()
	opened = true
	mu.Unlock()
	for _, moment := range moments {
		service, _ := serve(t, moment)
		stock(t, service)
	}
	must(t, store.Close())
}

func TestInspectChangesNothingAndKeepsWritersOut(t *testing.T) {
	stoppedStore(t)
	for _, lost := range []string{"nothing", "LOCK"} {
		remove(t, lost)
		before := contents(t)
		store, err := Inspect(t.Context(), "data")
		must(t, err)
		if n := countOrders(t, store); n != storedOrders {
			t.Errorf("found %d orders", n)
		}
		if err := store.SetRestoring(t.Context(), true); !errors.Is(err, errReadOnly) {
			t.Errorf("a write gave %v", err)
		}
		if _, err := Open(t.Context(), "data"); err == nil || !strings.Contains(err.Error(), "locked") {
			t.Errorf("Open gave %v", err)
		}
		must(t, store.Close())
		if !maps.Equal(before, contents(t)) {
			t.Errorf("without %s, the folder has changed", lost)
		}
	}
}

// refusingWrites fails every write to a file while full is set.
func refusingWrites(full *atomic.Bool) vfs.FS {
	return errorfs.Wrap(vfs.Default, errorfs.InjectorFunc(func(op errorfs.Op) error {
		if full.Load() && op.Kind == errorfs.OpFileWrite {
			return syscall.ENOSPC
		}
		return nil
	}))
}

func TestAStartOnAFullDiskServesReadsAndRecovers(t *testing.T) {
	stoppedStore(t)
	var full atomic.Bool
	full.Store(true)
	disk := &meteredDisk{FS: refusingWrites(&full)}
	service, store := serve(t, disk)
	if _, err := place(t.Context(), service, "new"); !errors.Is(err, ports.ErrFull) || countOrders(t, store) != storedOrders {
		t.Fatalf("an order got %v, beside %d stored", err, countOrders(t, store))
	}

	must(t, store.Snapshot(t.Context(), "", func(snapshot ports.Snapshot) error {
		full.Store(false)
		disk.free.Store(maxReserve)
		if err := store.Ping(t.Context()); !errors.Is(err, errDumping) || countOrders(t, snapshot) != storedOrders {
			t.Errorf("during a dump, Ping gave %v", err)
		}
		return nil
	}))
	if _, err := place(t.Context(), service, "new"); err != nil || countOrders(t, store) != storedOrders+1 {
		t.Fatalf("with room again, an order got %v, beside %d stored", err, countOrders(t, store))
	}
}

// A quota is such a disk.
func TestAStartOnADiskThatOnlyClaimsToHaveRoomFails(t *testing.T) {
	stoppedStore(t)
	var full atomic.Bool
	full.Store(true)
	dir, err := filepath.Abs("data")
	must(t, err)
	if _, err := open(t.Context(), refusingWrites(&full), dir, readWrite); !errors.Is(err, syscall.ENOSPC) {
		t.Fatalf("got %v, want the disk's error", err)
	}
	full.Store(false)
	var store ports.Store
	testbed.Await(t, "the folder to be free", func() error {
		store, err = open(t.Context(), vfs.Default, dir, readWrite)
		return err
	})
	defer store.Close()
	if n := countOrders(t, store); n != storedOrders {
		t.Errorf("found %d orders", n)
	}
}

func TestAFlippedByteInATableIsDamageAndEndsNothing(t *testing.T) {
	stoppedStore(t)
	table := matching(t, "*.sst")[0]
	sound, err := os.ReadFile(table)
	must(t, err)
	for _, at := range []int{10, len(sound) / 2, len(sound) - 200, len(sound) - 1} {
		flipped := slices.Clone(sound)
		flipped[at] ^= 0xff
		must(t, os.WriteFile(table, flipped, 0o600))
		store, err := Inspect(t.Context(), "data")
		if err == nil {
			_, ordersErr := store.Orders(t.Context(), "shop", ports.OrderQuery{}, 1000)
			_, eventsErr := store.Events(t.Context(), "shop", 0, 1000)
			receiptsErr := store.Snapshot(t.Context(), "", func(snapshot ports.Snapshot) error {
				return archive.EachReceipt(t.Context(), snapshot, "shop", func(domain.Receipt) error { return nil })
			})
			err = errors.Join(ordersErr, eventsErr, receiptsErr, store.Close())
		}
		if !errors.Is(err, ports.ErrDamaged) || !strings.Contains(err.Error(), "restore a backup") {
			t.Errorf("with byte %d of %d flipped, got %v", at, len(sound), err)
		}
	}
}
