package formats_test

import (
	"archive/zip"
	"io/fs"
	"os"
	"strings"
	"testing"

	"github.com/cockroachdb/pebble/v2"

	"github.com/orderd/orderd/adapters/embedded"
	"github.com/orderd/orderd/ports"
)

// The fixture is the whole folder, so it also notices a Pebble that cannot read the files of an older one.
func TestEmbedded(t *testing.T) {
	pin(t, "embedded.zip", func(t *testing.T) rawStore {
		dir := t.TempDir()
		return rawStore{
			open: func() (ports.Store, error) { return embedded.Open(t.Context(), dir) },
			load: func(fixture string) {
				folder, err := zip.NewReader(strings.NewReader(fixture), int64(len(fixture)))
				must(t, err)
				must(t, os.CopyFS(dir, folder))
			},
			save: func() string {
				// Opening the store again moves its records from the log into a table.
				store, err := embedded.Open(t.Context(), dir)
				must(t, err)
				must(t, store.Close())
				return zipped(t, os.DirFS(dir))
			},
			advance: func() {
				db, err := pebble.Open(dir, &pebble.Options{})
				must(t, err)
				must(t, db.Set([]byte("m/format"), []byte(newerFormat), pebble.Sync))
				must(t, db.Close())
			},
		}
	})
}

func zipped(t *testing.T, folder fs.FS) string {
	var packed strings.Builder
	w := zip.NewWriter(&packed)
	must(t, w.AddFS(folder))
	must(t, w.Close())
	return packed.String()
}
