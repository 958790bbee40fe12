package main

import (
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/orderd/orderd/adapters/embedded"
	"github.com/orderd/orderd/internal/tools/config"
	"github.com/orderd/orderd/internal/tools/dump"
	"github.com/orderd/orderd/internal/tools/progress"
	"github.com/orderd/orderd/ports"
)

func newRestoreCommand() *cobra.Command {
	var (
		store   config.Store
		options dump.RestoreOptions
	)
	cmd := &cobra.Command{
		Use:   "restore [FILE]",
		Short: "Read a dump into an empty store, or one tenant into any",
		Long: `Read a dump, from FILE or standard input, into an empty store of any backend. No service may be using that store.

If a restore fails, the store refuses to serve. Run restore again, and it erases the store and starts afresh.

Webhooks come back disabled, so that a staging copy does not call production. With --resume-webhooks they go on from their cursors.

With --tenant it reads that tenant alone, from a dump of it or of a whole store, and the store may be serving others.
The tenant must be empty and have no stored keys. It takes no writes until the restore ends, and its keys come back last,
but for those that were revoked before the tenant was deleted.`,
		Example: "  orderd restore --data-dir restored < backup.jsonl",
		Args:    cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) == 0 || args[0] == "-" {
				return restore(cmd, &store, options, os.Stdin)
			}
			file, err := os.Open(args[0])
			if err != nil {
				return err
			}
			defer file.Close()
			return restore(cmd, &store, options, file)
		},
	}
	store.AddFlags(cmd.Flags())
	cmd.Flags().Var((*tenantValue)(&options.Tenant), "tenant",
		"restore only this tenant, into a store that may be serving others")
	cmd.Flags().BoolVar(&options.ResumeWebhooks, "resume-webhooks", false,
		"let the dump's webhooks go on sending; without this they come back disabled")
	config.OnlyTyped(cmd.Flags(), "tenant", "resume-webhooks")
	return cmd
}

// restore reads the header before it opens the store, so that the wrong file creates nothing.
func restore(cmd *cobra.Command, c *config.Store, options dump.RestoreOptions, in *os.File) error {
	switch {
	case c.Backend == config.Memory:
		return errNotDurable
	case term.IsTerminal(int(in.Fd())):
		return errors.New("no dump was given: name its file, or send it to standard input")
	}
	reader, err := dump.Open(in)
	if err != nil {
		return err
	}
	reader.RestoreOptions = options
	store, err := openToRestore(cmd.Context(), c)
	if err != nil {
		return err
	}
	defer closer(store)()
	counts, err := reader.Restore(cmd.Context(), store, cmd.ErrOrStderr(), sizeOfDump(in))
	if err == nil {
		fmt.Fprintln(cmd.ErrOrStderr(), "restored", counts)
	}
	return err
}

func openToRestore(ctx context.Context, c *config.Store) (ports.Store, error) {
	if c.Backend != config.Embedded {
		return openBackend(ctx, c)
	}
	if err := c.Check(); err != nil {
		return nil, err
	}
	return embedded.OpenToRestore(ctx, c.DataDir)
}

func sizeOfDump(file *os.File) int64 {
	if info, err := file.Stat(); err == nil && info.Mode().IsRegular() {
		return info.Size()
	}
	return progress.Unknown
}
