package main

import (
	"fmt"
	"log/slog"
	"os"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/tools/config"
	"github.com/orderd/orderd/internal/tools/dump"
)

// A dumpSource holds the settings of orderd dump.
type dumpSource struct {
	store      config.Store
	storeFlags pflag.FlagSet
	adminURL   string
	tenant     domain.Tenant

	storeNamed bool // whether a store flag was on the command line
}

func newDumpCommand() *cobra.Command {
	var source dumpSource
	cmd := &cobra.Command{
		Use:   "dump",
		Short: "Write a store, or one tenant, to standard output",
		Long: `Write a whole store, as it stood at one moment, to standard output as JSON Lines.

PostgreSQL, MySQL and etcd are read as a snapshot while orders go on. Redis must be quiet, or with --tenant, that tenant.
An embedded store must be stopped, or else be dumped by its service through --admin-url.`,
		Example: "  orderd dump --admin-url http://127.0.0.1:8081 > backup.jsonl",
		Args:    source.readCommandLine,
		RunE: func(cmd *cobra.Command, _ []string) error {
			makePrivate(os.Stdout)
			counts, err := source.write(cmd)
			if err != nil {
				return err
			}
			fmt.Fprintln(cmd.ErrOrStderr(), "dumped", counts)
			warnIfEmpty(counts.Tenants)
			return nil
		},
	}
	source.store.AddFlags(&source.storeFlags)
	cmd.Flags().AddFlagSet(&source.storeFlags)
	cmd.Flags().StringVar(&source.adminURL, "admin-url", "",
		"fetch the dump from the service whose --admin-listen this is, in place of opening the store")
	cmd.Flags().Var((*tenantValue)(&source.tenant), "tenant", "dump only this tenant, with its stored keys and webhooks")
	config.OnlyTyped(cmd.Flags(), "tenant")
	return cmd
}

// makePrivate closes a file that the shell has made to other users, before any secret is in it.
func makePrivate(out *os.File) {
	const groupAndOthers = 0o077
	info, err := out.Stat()
	if err != nil || !info.Mode().IsRegular() || info.Mode()&groupAndOthers == 0 {
		return
	}
	if err := out.Chmod(info.Mode() &^ groupAndOthers); err != nil {
		slog.Warn("other users may be able to read the dump, which holds secrets: keep it in a private folder", "error", err)
	}
}

// readCommandLine runs before variables and the config file are applied, so that
// a URL from either cannot stand in for the store that somebody has typed.
func (s *dumpSource) readCommandLine(cmd *cobra.Command, args []string) error {
	var typed string
	s.storeFlags.VisitAll(func(f *pflag.Flag) {
		if f.Changed {
			typed = f.Name
		}
	})
	s.storeNamed = typed != ""
	if s.storeNamed && s.adminURL != "" {
		return fmt.Errorf("--admin-url dumps a running service, and --%s is for a store that dump opens itself: "+
			"give one or the other", typed)
	}
	return noArgs(cmd, args)
}

func (s *dumpSource) write(cmd *cobra.Command) (dump.Counts, error) {
	if s.adminURL != "" && !s.storeNamed {
		return dump.FetchTenant(cmd.Context(), s.adminURL, s.tenant, cmd.OutOrStdout(), cmd.ErrOrStderr())
	}
	store, err := inspectStore(cmd.Context(), &s.store)
	if err != nil {
		return dump.Counts{}, err
	}
	defer closer(store)()
	return dump.WriteTenant(cmd.Context(), store, s.tenant, cmd.OutOrStdout(), cmd.ErrOrStderr())
}
