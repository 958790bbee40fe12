// Package embedded keeps orderd's records in a folder, through Pebble. It needs
// no server. Every commit is synced to disk before it is acknowledged or shown.
//
// One process at a time can open a folder. If the disk fails in the middle of a
// commit, the process exits, and the next start recovers all that was acknowledged.
package embedded

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"syscall"

	"github.com/cockroachdb/pebble/v2"
	"github.com/cockroachdb/pebble/v2/bloom"
	"github.com/cockroachdb/pebble/v2/vfs"

	"github.com/orderd/orderd/internal/kv"
	"github.com/orderd/orderd/ports"
)

// Open opens the store in the folder, which it creates if need be.
func Open(ctx context.Context, dir string) (ports.Archive, error) {
	// Orders name customers, so the folder is its owner's alone.
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, fmt.Errorf("cannot make the data folder: %w; choose a folder that orderd may write to", err)
	}
	return open(ctx, vfs.Default, dir)
}

func open(ctx context.Context, fs vfs.FS, dir string) (ports.Archive, error) {
	db, err := pebble.Open(dir, options(fs))
	switch {
	case errors.Is(err, syscall.EAGAIN):
		return nil, fmt.Errorf("the data folder %s is locked by a running orderd: stop that one first, or choose another folder", dir)
	case err != nil:
		return nil, fmt.Errorf("cannot open the data folder %s: %w; check its permissions and free space", dir, err)
	}
	return kv.Open(ctx, kv.Flat(newSpace(db, fs, dir)), nil)
}

func options(fs vfs.FS) *pebble.Options {
	o := &pebble.Options{
		FS:     fs,
		Logger: logger{},
		// The version is named, so that an upgrade of Pebble does not change what is on disk.
		FormatMajorVersion: pebble.FormatTableFormatV6,
		CacheSize:          256 << 20,
		MemTableSize:       32 << 20,
		// A burst may run ahead of compaction for a while before it is slowed.
		MemTableStopWritesThreshold: 4,
		L0CompactionThreshold:       4,
		L0StopWritesThreshold:       24,
		LBaseMaxBytes:               256 << 20,
	}
	for i := range o.Levels {
		// Most lookups are for orders and receipts that do not exist.
		o.Levels[i].FilterPolicy = bloom.FilterPolicy(10)
	}
	o.ApplyCompressionSettings(func() pebble.DBCompressionSettings { return pebble.DBCompressionFastest })
	return o
}

type logger struct{}

func (logger) Infof(format string, args ...any) {
	slog.Debug("pebble", "detail", fmt.Sprintf(format, args...))
}

func (logger) Errorf(format string, args ...any) {
	slog.Error("the embedded store reports an error", "detail", fmt.Sprintf(format, args...))
}

// Fatalf must not return: Pebble would carry on as if a failed commit had been synced.
func (logger) Fatalf(format string, args ...any) {
	slog.Error("the embedded store cannot go on: check the disk and its free space, then start orderd again", "detail", fmt.Sprintf(format, args...))
	os.Exit(1)
}
