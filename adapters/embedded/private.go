package embedded

import (
	"context"
	"errors"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"

	"github.com/cockroachdb/pebble/v2/vfs"
)

// ownerOnly is the mode of the store's files, which name customers and hold the secrets of webhooks.
// The folder's own mode is not enough, since one that existed may be open to all.
const ownerOnly = 0o600

// Create makes a file that is private from its first moment. Pebble's own leaves the mode to the umask.
func (d localDisk) Create(name string, category vfs.DiskWriteCategory) (vfs.File, error) {
	if err := os.Remove(name); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	file, err := os.OpenFile(name, os.O_CREATE|os.O_EXCL|os.O_WRONLY, ownerOnly)
	if err != nil {
		return nil, err
	}
	if err := file.Close(); err != nil {
		return nil, err
	}
	return d.OpenReadWrite(name, category)
}

// makePrivate is for the files of a store that was copied, or that an older release made. It leaves others alone.
func makePrivate(ctx context.Context, dir string) {
	var failure error
	for _, pattern := range []string{tables, commitLogs, manifests, "OPTIONS-*", "marker.*", "LOCK"} {
		names, _ := fs.Glob(os.DirFS(dir), pattern) // The patterns are constants, and well formed.
		for _, name := range names {
			// Pebble may have just deleted the file.
			if err := os.Chmod(filepath.Join(dir, name), ownerOnly); err != nil && !errors.Is(err, fs.ErrNotExist) {
				failure = err
			}
		}
	}
	if failure != nil {
		slog.WarnContext(ctx, "other users may be able to read the embedded store: make orderd's user the owner of its files",
			"error", failure)
	}
}
