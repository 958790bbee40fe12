package main

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"os"
	"slices"
	"strings"

	"github.com/orderd/orderd/internal/config"
	"github.com/orderd/orderd/ports"
)

var errNotDurable = errors.New("--backend memory exists only inside a running orderd serve: choose a durable backend, or use orderd dump --admin-url")

// openExisting does not create an embedded store, because a mistyped folder would then pass for a sound and empty one.
func openExisting(ctx context.Context, c *config.Store) (ports.Archive, func(), error) {
	if err := c.Check(); err != nil {
		return nil, nil, err
	}
	switch c.Backend {
	case config.Memory:
		return nil, nil, errNotDurable
	case config.Embedded:
		if err := checkDataDir(c.DataDir); err != nil {
			return nil, nil, err
		}
	}
	return openArchive(ctx, c)
}

// checkDataDir looks for a manifest, which every embedded store has.
func checkDataDir(dir string) error {
	files, err := os.ReadDir(dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("cannot read the data folder: %w", err)
	}
	if !slices.ContainsFunc(files, func(f fs.DirEntry) bool { return strings.HasPrefix(f.Name(), "MANIFEST-") }) {
		return fmt.Errorf("there is no store in the data folder %s: name the right one with --data-dir, or another backend with --backend", dir)
	}
	return nil
}

// warnIfEmpty is for servers, where a mistyped namespace cannot be told from an empty store.
func warnIfEmpty(tenants int) {
	if tenants == 0 {
		slog.Warn("the store is empty: if it should not be, check its address and --namespace")
	}
}
