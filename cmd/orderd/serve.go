package main

import (
	"context"
	"os"
	"os/signal"
	"runtime"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/orderd/orderd/internal/process/telemetry"
	"github.com/orderd/orderd/internal/tools/config"
)

func newServeCommand() *cobra.Command {
	var settings config.Serve
	cmd := &cobra.Command{
		Use:   "serve",
		Short: "Run the service",
		Args:  noArgs,
		RunE:  func(cmd *cobra.Command, _ []string) error { return serve(cmd.Context(), &settings) },
	}
	settings.AddFlags(cmd.Flags())
	return cmd
}

func serve(ctx context.Context, settings *config.Serve) error {
	// Opening a store can take long. A SIGHUP meanwhile waits here, where by default it would end the process.
	hangups := make(chan os.Signal, 1)
	signal.Notify(hangups, syscall.SIGHUP)

	if err := settings.Check(); err != nil {
		return err
	}
	defer runtime.KeepAlive(raiseHeapFloor())
	metricsPage, err := telemetry.StartMetrics()
	if err != nil {
		return err
	}
	stopTraces, err := telemetry.StartTraces(ctx, version())
	if err != nil {
		return err
	}
	defer stopTraces()

	s, cleanup, err := newServer(ctx, settings, metricsPage)
	if err != nil {
		return err
	}
	defer cleanup()
	return s.run(ctx, hangups)
}
