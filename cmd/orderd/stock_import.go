package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"runtime/debug"

	"github.com/spf13/cobra"

	"github.com/orderd/orderd/internal/tools/progress"
	"github.com/orderd/orderd/internal/tools/stockfile"
)

// importMemory is where the collector starts to work harder. Left alone, it lets the heap grow to twice what the largest file needs.
const importMemory = 230 << 20

func newStockImportCommand() *cobra.Command {
	var target remoteService
	var options stockfile.Options
	var dryRun bool
	cmd := &cobra.Command{
		Use:   "import FILE",
		Short: "Set on_hand from a CSV or .xlsx file (- for standard input)",
		Long: `Set on_hand from a CSV or .xlsx file (- for standard input).

Exports from Shopify, WooCommerce, Magento, Square, Squarespace, BigCommerce,
Amazon, Etsy and spreadsheets are read as they are. The whole file is checked
before anything is written, and SKUs that it lacks are left alone. After an
interruption, run the import again.`,
		Example: "  orderd stock import --dry-run stock.csv\n" +
			"  orderd stock import --by-location --create-locations inventory.xlsx",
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
			sheet, err := readSheet(cmd, args[0], options)
			if errors.Is(err, context.Canceled) {
				return errors.New("interrupted before anything was written")
			}
			if err != nil {
				return err
			}
			fmt.Fprintln(cmd.ErrOrStderr(), sheet.Columns())
			for _, warning := range sheet.Warnings() {
				fmt.Fprintln(cmd.ErrOrStderr(), "warning:", warning)
			}
			plan, err := sheet.Plan(cmd.Context(), service)
			if err != nil {
				return fmt.Errorf("nothing was written: %w", err)
			}
			if dryRun {
				return previewPlan(cmd, plan)
			}
			return importPlan(cmd, plan, sheet)
		},
	}
	target.addFlags(cmd.Flags(), tenantKeyUsage)
	cmd.Flags().BoolVar(&dryRun, "dry-run", false, "show what would change, and write nothing")
	options.AddFlags(cmd.Flags())
	return cmd
}

func readSheet(cmd *cobra.Command, path string, options stockfile.Options) (*stockfile.Sheet, error) {
	file, err := openSheet(cmd, path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	meter := progress.Start(cmd.ErrOrStderr(), "check", file.Size(), "bytes")
	sheet, err := stockfile.Read(cmd.Context(), file.SectionReader, options, meter.Add)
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

func importPlan(cmd *cobra.Command, plan *stockfile.Plan, sheet *stockfile.Sheet) error {
	meter := progress.Start(cmd.ErrOrStderr(), "import", int64(sheet.Len()), sheet.Unit())
	summary, err := plan.Import(cmd.Context(), meter.Add)
	meter.Stop()
	if err != nil {
		return err
	}
	fmt.Fprintln(cmd.OutOrStdout(), summary)
	return summary.Err()
}

func previewPlan(cmd *cobra.Command, plan *stockfile.Plan) error {
	meter := progress.Start(cmd.ErrOrStderr(), "compare", progress.Unknown, "SKUs")
	changes, summary, err := plan.Preview(cmd.Context(), meter.Add)
	meter.Stop()
	if err != nil {
		return err
	}
	out := bufio.NewWriter(cmd.OutOrStdout())
	for _, change := range changes {
		fmt.Fprintln(out, change)
	}
	fmt.Fprintln(out, summary)
	return errors.Join(out.Flush(), summary.Err())
}
