package main

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/orderd/orderd/internal/tools/audit"
	"github.com/orderd/orderd/internal/tools/config"
	"github.com/orderd/orderd/ports"
)

const auditName = "audit"

// An audit that has no verdict must not look like one that found a breach.
const (
	statusBreach       = 1
	statusNotAudited   = 2
	statusStoreChanged = 3
)

func newAuditCommand() *cobra.Command {
	var (
		store   config.Store
		options audit.Options
	)
	cmd := &cobra.Command{
		Use:   auditName,
		Short: "Check that a store's stock, orders and events agree",
		Long: `Check that a store's stock, orders and events agree, and name each breach.

PostgreSQL, MySQL and etcd are read as a snapshot while orders go on. Redis must be quiet, and an embedded store must be stopped.

Exit status: 0 no breach; 1 a breach; 3 the store changed while it was being read; 2 any other failure.`,
		Args: noArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			options.Progress = cmd.ErrOrStderr()
			report, err := auditStore(cmd.Context(), &store, options)
			return giveVerdict(cmd.OutOrStdout(), report, err)
		},
	}
	store.AddFlags(cmd.Flags())
	cmd.Flags().DurationVar(&options.Grace, "grace", audit.DefaultGrace,
		"how long a running service may take to release a lapsed hold")
	cmd.Flags().IntVar(&options.MaxListed, "max-listed", audit.DefaultMaxListed, "the most breaches that each check names")
	return cmd
}

func auditStore(ctx context.Context, c *config.Store, options audit.Options) (audit.Report, error) {
	if options.Grace <= 0 {
		return audit.Report{}, errors.New("--grace must be more than 0, such as 1m")
	}
	if options.MaxListed < 1 {
		return audit.Report{}, fmt.Errorf("--max-listed is %d: use 1 or more", options.MaxListed)
	}
	store, err := inspectStore(ctx, c)
	if err != nil {
		return audit.Report{}, err
	}
	defer closer(store)()
	return audit.Run(ctx, store, options)
}

func giveVerdict(out io.Writer, report audit.Report, err error) error {
	switch {
	case errors.Is(err, ports.ErrChanged):
		return exitError{fmt.Errorf("no verdict: %w; audit it when it is quiet, or audit a copy", err), statusStoreChanged}
	case errors.Is(err, ports.ErrDamaged):
		return exitError{err, statusBreach}
	case err != nil:
		return err
	}
	fmt.Fprintln(out, report)
	warnIfEmpty(report.Tenants)
	switch {
	case report.Corrupt():
		err := errors.New("the store is not sound: keep a copy of it, then repair what is named or restore a backup")
		return exitError{err, statusBreach}
	case len(report.Breaches) > 0:
		err := errors.New("the records agree, but lapsed holds are released late: " +
			"look for the cause in the log of orderd serve")
		return exitError{err, statusBreach}
	}
	return nil
}
