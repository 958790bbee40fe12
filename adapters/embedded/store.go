// Package embedded keeps orderd's records in a folder, through Pebble. It needs
// no server. Every commit is synced to disk before it is acknowledged or shown.
//
// One process at a time can open a folder. If the disk fails in the middle of a
// commit, the process exits, and the next start recovers all that was acknowledged.
package embedded

import (
	"context"
	"fmt"
	"log/slog"
	"os"

	"github.com/cockroachdb/pebble/v2/vfs"

	"github.com/orderd/orderd/adapters/kv"
	"github.com/orderd/orderd/ports"
)

// Open opens the store in the folder, which it creates if need be. It refuses a folder that is neither
// empty nor a whole store. On a full disk the store serves reads, and takes writes once there is room.
func Open(ctx context.Context, dir string) (ports.Store, error) {
	return openLocal(ctx, dir, readWrite)
}

// OpenToRestore is [Open] with a quarter of the cache, for a caller that only fills the store.
func OpenToRestore(ctx context.Context, dir string) (ports.Store, error) {
	return openLocal(ctx, dir, restoring)
}

func openLocal(ctx context.Context, dir string, access access) (ports.Store, error) {
	// Orders name customers, so the folder is its owner's alone.
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, fmt.Errorf("cannot make the data folder: %w; choose a folder that orderd may write to", err)
	}
	store, err := open(ctx, localDisk{FS: vfs.Default}, dir, access)
	if err == nil {
		makePrivate(ctx, dir)
	}
	return store, err
}

func open(ctx context.Context, disk vfs.FS, dir string, access access) (ports.Store, error) {
	found, err := findStore(disk, dir)
	if err != nil {
		return nil, err
	}
	if err := (folder{disk: disk, dir: dir}).checkRoom(); err != nil {
		if !found {
			return nil, fmt.Errorf("cannot create a store in %s: %w", dir, err)
		}
		slog.WarnContext(ctx, "the embedded store serves only reads until its disk has room", "error", err)
		access = awaitingRoom
	}
	s, err := openSpace(ctx, disk, dir, access)
	if err != nil {
		return nil, err
	}
	return kv.Open(ctx, kv.Flat(s))
}

// Inspect is [Open] for a caller that only reads. It changes nothing in the folder, which may be on a full
// or read-only disk. It refuses an empty folder, since a mistyped name would pass for a sound and empty store.
func Inspect(ctx context.Context, dir string) (ports.Store, error) {
	disk := localDisk{FS: vfs.Default, inspecting: true}
	found, err := findStore(disk, dir)
	if err != nil {
		return nil, err
	}
	if !found {
		return nil, fmt.Errorf("there is no store in the data folder %s: "+
			"name the right one with --data-dir, or another backend with --backend", dir)
	}
	s, err := openSpace(ctx, disk, dir, readOnly)
	if err != nil {
		return nil, err
	}
	return kv.Inspect(ctx, kv.Flat(s))
}
