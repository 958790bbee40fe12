package main

import (
	"context"
	"os"
	"os/signal"
	"runtime"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/orderd/orderd/app"
	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/process/telemetry"
	"github.com/orderd/orderd/internal/serving/apikey"
	"github.com/orderd/orderd/internal/serving/demo"
	"github.com/orderd/orderd/internal/serving/mirror"
	"github.com/orderd/orderd/internal/serving/operator"
	"github.com/orderd/orderd/internal/serving/webhook"
	"github.com/orderd/orderd/internal/storage/commit"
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

func serviceOptions(c *config.Serve, store *commit.Store, cache replayCache, m *mirror.Mirror) app.Options {
	return app.Options{
		MaxBatch: c.MaxBatch, Timeout: c.RequestTimeout, StaleReads: c.StaleReads, ReplayCache: cache,
		Policy: domain.Policy{ReceiptFloor: c.ReceiptFloor, Retain: c.Retain},
		Consumed: func(ctx context.Context, tenant domain.Tenant) (uint64, error) {
			sent, err := webhook.Consumed(ctx, store, tenant)
			if err != nil {
				return 0, err
			}
			if m == nil {
				return sent, mirror.CheckNone(ctx, store)
			}
			mirrored, err := m.Consumed(ctx, tenant)
			return min(sent, mirrored), err
		},
		EraseCopies: func(ctx context.Context, tenant domain.Tenant, erasure domain.Erasure) error {
			if m == nil {
				return mirror.CheckNone(ctx, store)
			}
			return m.EraseCustomer(ctx, tenant, erasure)
		},
	}
}

func newService(ctx context.Context, store *commit.Store, options app.Options) (*app.Service, func(), error) {
	service, err := app.New(ctx, store, options)
	if err != nil {
		return nil, nil, err
	}
	return service, service.Close, nil
}

// openDemo returns nil without --demo.
func openDemo(ctx context.Context, c *config.Serve, store *commit.Store) (*demo.Shop, error) {
	if !c.Demo {
		return nil, nil
	}
	return demo.Open(ctx, store)
}

// newOperator also reads the stored keys, so that they work from the first request.
func newOperator(
	ctx context.Context, c *config.Serve, keys *apikey.Ring, store *commit.Store, m *mirror.Mirror,
) (*operator.Operator, error) {
	if keys != nil {
		if err := keys.Attach(ctx, store); err != nil {
			return nil, err
		}
	}
	settings := operator.Config{Store: store, Keys: keys, Timeout: c.RequestTimeout}
	settings.Forget = func(ctx context.Context, _ domain.Tenant) error { return mirror.CheckNone(ctx, store) }
	if m != nil {
		settings.Forget = m.Forget
	}
	return operator.New(settings), nil
}
