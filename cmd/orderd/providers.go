package main

import (
	"context"
	"fmt"

	"github.com/orderd/orderd/app"
	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/serving/apikey"
	"github.com/orderd/orderd/internal/serving/demo"
	"github.com/orderd/orderd/internal/serving/httpapi"
	"github.com/orderd/orderd/internal/serving/mirror"
	"github.com/orderd/orderd/internal/serving/operator"
	"github.com/orderd/orderd/internal/serving/webhook"
	"github.com/orderd/orderd/internal/storage/agenda"
	"github.com/orderd/orderd/internal/storage/chore"
	"github.com/orderd/orderd/internal/storage/commit"
	"github.com/orderd/orderd/internal/tools/config"
)

// These are the parts of a server that wire.go names, but for its stores and listeners.

func openKeys(c *config.Serve) (*apikey.Ring, error) { return apikey.Open(c.KeysFile) }

// openMirror returns nil if there is no mirror. It reads the store past the breakers, so that its failures cannot turn requests away.
func openMirror(ctx context.Context, c *config.Serve, backend backend, store *commit.Store) (*mirror.Mirror, func(), error) {
	if c.ForgetMirror {
		return nil, func() {}, chore.Reseed(ctx, store, agenda.Mirror)
	}
	if c.Mirror.DSN == "" {
		return nil, func() {}, nil
	}
	tls, err := c.Mirror.TLS.Load()
	if err != nil {
		return nil, nil, err
	}
	m, err := mirror.Open(ctx, mirror.Config{
		DSN: c.Mirror.DSN, Namespace: c.Store.Namespace, TLS: tls,
		MaxConnections: c.Mirror.MaxConnections, Delay: c.CompensationDelay, AcceptDataLoss: c.Store.AcceptDataLoss,
		Commits: store,
	}, backend)
	if err != nil {
		return nil, nil, err
	}
	return m, closer(m), nil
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

func newWebhookGuard(c *config.Serve) (*webhook.Guard, error) {
	guard, err := webhook.NewGuard(c.WebhookAllow)
	if err != nil {
		return nil, fmt.Errorf("--webhook-allow: %w", err)
	}
	return guard, nil
}

func newWebhooks(
	c *config.Serve, store *commit.Store, service *app.Service, keys *apikey.Ring, guard *webhook.Guard,
) *webhook.Service {
	return webhook.New(webhook.Config{
		Store: store, Agenda: service.Agenda(), Keys: keys, Guard: guard,
		Format: httpapi.Deliveries{}, Timeout: c.RequestTimeout,
	})
}
