package embedded

import (
	"archive/zip"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/cockroachdb/pebble/v2/vfs"

	"github.com/orderd/orderd/ports"
)

// crashedStore is [stoppedStore] with 20 more orders, which are only in the log of a process that was killed.
func crashedStore(t *testing.T) (orders int) {
	stoppedStore(t)
	service, store := serve(t, vfs.Default)
	for i := range 20 {
		_, err := place(t.Context(), service, fmt.Sprint("late-", i))
		must(t, err)
	}
	service.Close()
	must(t, os.CopyFS("crashed", os.DirFS("data")))
	must(t, errors.Join(store.Close(), os.RemoveAll("data"), os.Rename("crashed", "data")))
	return storedOrders + 20
}

func edit(t *testing.T, name string, change func([]byte) []byte) {
	content, err := os.ReadFile(name)
	must(t, err)
	must(t, os.WriteFile(name, change(content), 0o600))
}

func newest(t *testing.T, pattern string) string { return slices.Max(matching(t, pattern)) }

func cutBy(n int) func([]byte) []byte {
	return func(content []byte) []byte { return content[:max(0, len(content)-n)] }
}

func flipFromEnd(n int) func([]byte) []byte {
	return func(content []byte) []byte {
		content[len(content)-n] ^= 0x10
		return content
	}
}

func TestDamageLeavesEveryOrderOrIsRefused(t *testing.T) {
	stopped := func(t *testing.T) int { stoppedStore(t); return storedOrders }
	for name, prepare := range map[string]func(*testing.T) int{"stopped": stopped, "crashed": crashedStore} {
		t.Run(name, func(t *testing.T) {
			orders, random := prepare(t), rand.New(rand.NewPCG(3, 4))
			must(t, os.CopyFS("sound", os.DirFS("data")))
			for _, pattern := range []string{manifests, commitLogs, acknowledgedFile} {
				file := newest(t, pattern)
				info, err := os.Stat(file)
				must(t, err)
				size := int(info.Size())
				for _, n := range []int{1, size, 1 + random.IntN(size), 1 + random.IntN(size), 1 + random.IntN(min(size, 2000))} {
					for _, damage := range []func([]byte) []byte{cutBy(n), flipFromEnd(n)} {
						edit(t, file, damage)
						expectWholeOrRefused(t, fmt.Sprintf("%s, %d bytes from its end", file, n), orders)
						must(t, errors.Join(os.RemoveAll("data"), os.CopyFS("data", os.DirFS("sound"))))
					}
				}
			}
		})
	}
}

func expectWholeOrRefused(t *testing.T, damage string, orders int) {
	t.Helper()
	before := contents(t)
	store, err := Open(t.Context(), "data")
	if err == nil {
		if n := countOrders(t, store); n != orders {
			t.Errorf("damage to %s left %d of %d orders", damage, n, orders)
		}
		must(t, store.Close())
		return
	}
	after := contents(t)
	after["data/LOCK"] = before["data/LOCK"]
	if !strings.Contains(err.Error(), "restore a backup") || !maps.Equal(before, after) {
		t.Errorf("damage to %s gave %v, and left %v", damage, err, matching(t, "*"))
	}
}

func TestAStoppedStoreNeedsNothingFromItsLogs(t *testing.T) {
	stoppedStore(t)
	for _, log := range matching(t, commitLogs) {
		must(t, os.Truncate(log, 0))
	}
	if _, store := serve(t, vfs.Default); countOrders(t, store) != storedOrders {
		t.Errorf("found %d orders", countOrders(t, store))
	}
}

func TestATornLastWriteIsNoDamage(t *testing.T) {
	orders := crashedStore(t)
	const length = 1000
	begun := []byte{1, 2, 3, 4, length % 256, length / 256, 1, 9, 9}
	for _, pattern := range []string{manifests, commitLogs} {
		edit(t, newest(t, pattern), func(content []byte) []byte { return append(content, begun...) })
	}
	if _, store := serve(t, vfs.Default); countOrders(t, store) != orders {
		t.Errorf("found %d orders", countOrders(t, store))
	}
}

// The latest commits are all there, in the log. Those of the table that the manifest no longer lists are not.
func TestCommitsThatAreMissingFromTheMiddleAreNoticed(t *testing.T) {
	stoppedStore(t)
	s, err := openSpace(t.Context(), vfs.Default, "data", readWrite)
	must(t, err)
	must(t, s.Clear(t.Context(), "x", "y"))
	flushedLog := newest(t, commitLogs)
	must(t, s.db.Flush())
	must(t, s.Clear(t.Context(), "x", "y"))
	must(t, os.Rename("data", "running"))
	must(t, os.CopyFS("crashed", os.DirFS("running")))
	must(t, errors.Join(os.Rename("running", "data"), s.Close(), os.RemoveAll("data"), os.Rename("crashed", "data")))

	must(t, os.RemoveAll(flushedLog))
	edit(t, newest(t, manifests), cutBy(1))
	if why := refusal(t); !strings.Contains(why, errBrokenChain.Error()) {
		t.Errorf("the refusal is %q", why)
	}
}

func TestALossCanBeAcceptedOnce(t *testing.T) {
	crashedStore(t)
	must(t, os.Truncate(newest(t, commitLogs), 0))
	if why := refusal(t); !strings.Contains(why, acceptLossFile) {
		t.Fatalf("the refusal is %q", why)
	}
	must(t, os.WriteFile(filepath.Join("data", acceptLossFile), nil, 0o600))
	for _, open := range []func() (ports.Store, error){
		func() (ports.Store, error) { return Inspect(t.Context(), "data") },
		func() (ports.Store, error) { return Open(t.Context(), "data") },
		func() (ports.Store, error) { return Open(t.Context(), "data") },
	} {
		store, err := open()
		must(t, err)
		if n := countOrders(t, store); n != storedOrders {
			t.Errorf("found %d orders", n)
		}
		must(t, store.Close())
	}
	remove(t, acknowledgedFile)
	if why := refusal(t); !strings.Contains(why, acknowledgedFile+" is missing") {
		t.Errorf("the refusal is %q", why)
	}
}

func TestAnOlderStoreWithAShortManifestLosesNoTable(t *testing.T) {
	fixture, err := zip.OpenReader("../../test/formats/testdata/2/embedded.zip")
	must(t, err)
	defer fixture.Close()
	for missing := 1; missing <= 101; missing++ {
		t.Chdir(t.TempDir())
		must(t, os.CopyFS("data", fixture))
		edit(t, newest(t, manifests), cutBy(missing))
		if why := refusal(t); !strings.Contains(why, "restore a backup") {
			t.Errorf("without %d bytes, the refusal is %q", missing, why)
		}
	}
}

func TestSomebodysLogInAStoreIsNotDeleted(t *testing.T) {
	stoppedStore(t)
	must(t, os.WriteFile("data/20261225.log", []byte("level=INFO msg=serving\n"), 0o600))
	if why := refusal(t); !strings.Contains(why, "20261225.log") {
		t.Errorf("the refusal is %q", why)
	}
}
