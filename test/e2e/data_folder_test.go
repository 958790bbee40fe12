package e2e_test

import (
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"syscall"
	"testing"

	"github.com/orderd/orderd/internal/testkit/testbed"
)

func TestADataFolderThatFallsShortIsRefusedAndKept(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		stop    syscall.Signal
		damaged string
	}{
		"a short manifest after a stop": {syscall.SIGTERM, "MANIFEST-*"},
		"a short log after a crash":     {syscall.SIGKILL, "*.log"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			dir := t.TempDir()
			store := []string{"--data-dir", dir}
			shop := serve(t, store...)
			shop.put("/v1/stock/mug", `{"on_hand": 100}`).want(http.StatusOK)
			for i := range 20 {
				shop.keyed(fmt.Sprint(i)).post("/v1/orders", orderBody("c1", "mug", 1, "")).want(http.StatusCreated)
			}
			shop.Signal(c.stop)
			shop.Wait()
			if c.stop == syscall.SIGTERM { // Until Pebble reuses the flushed log, that would make up for the damage.
				if err := os.Remove(slices.Min(privateFiles(t, dir, "*.log"))); err != nil {
					t.Fatal(err)
				}
			}
			files := privateFiles(t, dir, "*")

			damaged := slices.Max(privateFiles(t, dir, c.damaged))
			sound, err := os.ReadFile(damaged)
			if err != nil {
				t.Fatal(err)
			}
			// A kill may have caught a chore's commit before it was acknowledged, so the log loses more than its end.
			kept := len(sound) - 1
			if c.stop == syscall.SIGKILL {
				kept = len(sound) / 2
			}
			if err := os.Truncate(damaged, int64(kept)); err != nil {
				t.Fatal(err)
			}
			expectExit(t, 1, "is not whole", "", onStore(store, "serve", "--listen", testbed.FreeAddr(t))...)
			expectExit(t, 1, "is not whole", "", onStore(store, "audit")...)
			expectExit(t, 1, "is not whole", "", onStore(store, "dump")...)
			if left := privateFiles(t, dir, "*"); !slices.Equal(left, files) {
				t.Errorf("the folder had %q, and has %q", files, left)
			}

			if err := os.WriteFile(damaged, sound, 0o600); err != nil {
				t.Fatal(err)
			}
			var mug shownItem
			if serve(t, store...).get("/v1/stock/mug").into(&mug); mug.Reserved != 20 {
				t.Errorf("with the file put back, %d mugs are reserved", mug.Reserved)
			}
		})
	}
}

// privateFiles returns those that match, and fails the test if another user could read one.
func privateFiles(t *testing.T, dir, pattern string) []string {
	t.Helper()
	names, globErr := filepath.Glob(filepath.Join(dir, pattern))
	for _, name := range names {
		info, err := os.Stat(name)
		if err := errors.Join(globErr, err); err != nil {
			t.Fatal(err)
		}
		if info.Mode() != 0o600 {
			t.Errorf("%s has the mode %v", name, info.Mode())
		}
	}
	return names
}
