package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"runtime/debug"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/orderd/orderd/client"
	"github.com/orderd/orderd/domain"

	"github.com/orderd/orderd/internal/serving/stockfile"
	"github.com/orderd/orderd/internal/tools/progress"
)

// importMemory is where the collector starts to work harder. Left alone, it lets the heap grow to twice what the largest file needs.
const importMemory = 230 << 20

func newStockImportCommand() *cobra.Command {
	var target remoteService
	var options stockfile.Options
	cmd := &cobra.Command{
		Use:   "import FILE",
		Short: "Set on_hand from a CSV or .xlsx file (- for standard input)",
		Long: `Set on_hand from a CSV or .xlsx file (- for standard input).

Spreadsheets, and the exports of Shopify, WooCommerce, Square and other systems,
are read as they are. The whole file is checked before anything is written, and
SKUs that it lacks are left alone. Most files need no flag.`,
		Example: "  orderd stock import --dry-run stock.csv\n" +
			"  orderd stock import --as-of 2026-03-01T18:00:00+01:00 stocktake.xlsx",
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) != 1 {
				return errors.New("name one CSV or .xlsx file to import, or - for standard input")
			}
			return nil
		},
		RunE: func(cmd *cobra.Command, args []string) error {
			debug.SetMemoryLimit(min(debug.SetMemoryLimit(-1), importMemory))
			service, err := target.connect(cmd.Context())
			if err != nil {
				return err
			}
			sheet, err := readSheet(cmd, service, args[0], options)
			if errors.Is(err, context.Canceled) {
				return errors.New("interrupted before anything was written")
			}
			if err != nil {
				return err
			}
			defer sheet.Close()
			fmt.Fprintln(cmd.ErrOrStderr(), sheet.Columns())
			warn(cmd, sheet.Warnings())
			return importSheet(cmd, sheet, options.DryRun)
		},
	}
	usual, rare := pflag.NewFlagSet("", pflag.ContinueOnError), pflag.NewFlagSet("", pflag.ContinueOnError)
	usual.SortFlags, rare.SortFlags = false, false
	usual.BoolVar(&options.DryRun, "dry-run", false, "show what would change, and write nothing")
	options.AddUsualFlags(usual)
	target.addFlags(usual, tenantKeyUsage)
	options.AddRareFlags(rare)
	cmd.Flags().AddFlagSet(usual)
	cmd.Flags().AddFlagSet(rare)
	cmd.SetUsageFunc(func(cmd *cobra.Command) error {
		const usage = "Usage:\n  %s\n\nExamples:\n%s\n\nFlags:\n%s\nFlags that a message names when a file needs them:\n%s"
		_, err := fmt.Fprintf(cmd.OutOrStderr(), usage, cmd.UseLine(), cmd.Example, usual.FlagUsages(), rare.FlagUsages())
		return err
	})
	return cmd
}

func readSheet(cmd *cobra.Command, service *client.Client, path string, options stockfile.Options) (*stockfile.Sheet, error) {
	file, err := openSheet(cmd, path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	meter := progress.Start(cmd.ErrOrStderr(), "check", file.Size(), "bytes")
	sheet, err := stockfile.Read(cmd.Context(), service, file, options, meter.Add)
	meter.Stop()
	if problems, ok := errors.AsType[*stockfile.Problems](err); ok && problems.Count > 1 {
		fmt.Fprintln(cmd.ErrOrStderr(), errors.Join(problems.First...))
	}
	return sheet, err
}

func openSheet(cmd *cobra.Command, path string) (*stockfile.Source, error) {
	if path == "-" {
		return stockfile.Spool(cmd.Context(), cmd.InOrStdin())
	}
	return stockfile.Open(cmd.Context(), path)
}

func importSheet(cmd *cobra.Command, sheet *stockfile.Sheet, dryRun bool) error {
	meter := progress.Start(cmd.ErrOrStderr(), "compare", progress.Unknown, "SKUs")
	plan, err := sheet.Plan(cmd.Context(), meter.Add)
	meter.Stop()
	if err != nil {
		return fmt.Errorf("nothing was written: %w", err)
	}
	carryOut := importPlan
	if dryRun {
		carryOut = previewPlan
	}
	summary, err := carryOut(cmd, plan)
	if err != nil {
		return err
	}
	warn(cmd, summary.Warnings())
	_, err = fmt.Fprintln(cmd.OutOrStdout(), summary)
	return errors.Join(err, summary.Err())
}

func importPlan(cmd *cobra.Command, plan *stockfile.Plan) (*stockfile.Summary, error) {
	if plan.Len() > domain.MaxBatch { // A process that is killed cannot say it afterwards.
		fmt.Fprintln(cmd.ErrOrStderr(), "if this import is cut off, run it again with", plan.Resumption())
	}
	meter := progress.Start(cmd.ErrOrStderr(), "import", int64(plan.Len()), plan.Unit())
	summary, err := plan.Import(cmd.Context(), meter.Add)
	meter.Stop()
	if err != nil {
		fmt.Fprintln(cmd.ErrOrStderr(), "to finish this import and undo no shipment, run it again with", plan.Resumption())
	}
	return summary, err
}

func previewPlan(cmd *cobra.Command, plan *stockfile.Plan) (*stockfile.Summary, error) {
	out := bufio.NewWriter(cmd.OutOrStdout())
	summary, err := plan.Preview(cmd.Context(), func(change stockfile.Change) { fmt.Fprintln(out, change) })
	return summary, errors.Join(err, out.Flush())
}

func warn(cmd *cobra.Command, warnings []string) {
	for _, warning := range warnings {
		fmt.Fprintln(cmd.ErrOrStderr(), "warning:", warning)
	}
}
