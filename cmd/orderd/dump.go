package main

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"

	"github.com/cockroachdb/pebble/v2"
	"github.com/cockroachdb/pebble/v2/vfs"
	"github.com/spf13/cobra"

	"github.com/orderd/orderd/internal/config"
	"github.com/orderd/orderd/internal/dump"
	"github.com/orderd/orderd/ports"
)

func newDumpCommand() *cobra.Command {
	var (
		store    config.Store
		adminURL string
	)
	cmd := &cobra.Command{
		Use:   "dump",
		Short: "Write a whole store to standard output",
		Long: `Write a whole store, as it stood at one moment, to standard output as JSON Lines.

MySQL and etcd are read as a snapshot while orders go on. Redis must be quiet.
An embedded store must be stopped, or else be dumped by its service through --admin-url.`,
		Example: "  orderd dump --admin-url http://127.0.0.1:8081 > backup.jsonl",
		Args:    noArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			counts, err := writeDump(cmd, &store, adminURL)
			if err != nil {
				return err
			}
			fmt.Fprintln(cmd.ErrOrStderr(), "dumped", counts)
			warnIfEmpty(counts.Tenants)
			return nil
		},
	}
	store.AddFlags(cmd.Flags())
	cmd.Flags().StringVar(&adminURL, "admin-url", "", "fetch the dump from the service whose --admin-listen this is, in place of opening the store")
	return cmd
}

func writeDump(cmd *cobra.Command, c *config.Store, adminURL string) (dump.Counts, error) {
	if adminURL != "" {
		return dump.Fetch(cmd.Context(), adminURL, cmd.OutOrStdout(), cmd.ErrOrStderr())
	}
	store, cleanup, err := openExisting(cmd.Context(), c)
	if err != nil {
		return dump.Counts{}, err
	}
	defer cleanup()
	return dump.Write(cmd.Context(), store, cmd.OutOrStdout(), cmd.ErrOrStderr())
}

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
		switch folder, err := pebble.Peek(c.DataDir, vfs.Default); {
		case errors.Is(err, fs.ErrNotExist), err == nil && !folder.Exists:
			return nil, nil, fmt.Errorf("there is no store in the data folder %s: name the right one with --data-dir, or another backend with --backend", c.DataDir)
		case err != nil:
			return nil, nil, fmt.Errorf("cannot read the data folder: %w", err)
		}
	}
	return openArchive(ctx, c)
}

func warnIfEmpty(tenants int) {
	if tenants == 0 {
		slog.Warn("the store is empty: if it should not be, check its address and --namespace")
	}
}
