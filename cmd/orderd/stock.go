package main

import (
	"github.com/spf13/cobra"

	"github.com/orderd/orderd/internal/serving/stockfile"
	"github.com/orderd/orderd/internal/tools/progress"
)

func newStockCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "stock",
		Short: "Import and export stock files, through a running service",
		Args:  noArgs,
		RunE:  showHelp,
	}
	cmd.AddCommand(newStockImportCommand(), newStockExportCommand())
	return cmd
}

func newStockExportCommand() *cobra.Command {
	var target remoteService
	var byteOrderMark bool
	cmd := &cobra.Command{
		Use:   "export",
		Short: "Write all stock to standard output as CSV",
		Long: `Write all stock to standard output as CSV.

Edit the on_hand column and import the file again. Keep exported_on_hand as it
is: with it, the import does not undo what was shipped in between. With several
locations there is a row for each level. The last columns hold the names, terms
and location settings that the shop uses.`,
		Example: "  orderd stock export > stock.csv",
		Args:    noArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			service, err := target.connect(cmd.Context())
			if err != nil {
				return err
			}
			meter := progress.Start(cmd.ErrOrStderr(), "export", progress.Unknown, "SKUs")
			export, err := stockfile.Gather(cmd.Context(), service, meter.Add)
			meter.Stop()
			if err != nil {
				return err
			}
			defer export.Close()
			return export.WriteCSV(cmd.OutOrStdout(), byteOrderMark)
		},
	}
	target.addFlags(cmd.Flags(), tenantKeyUsage)
	cmd.Flags().BoolVar(&byteOrderMark, "bom", false,
		"begin with a byte order mark, which Excel needs to show SKUs that are not ASCII")
	return cmd
}
