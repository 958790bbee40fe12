package main

import (
	"context"

	"github.com/orderd/orderd/internal/serving/mirror"
	"github.com/orderd/orderd/internal/storage/agenda"
	"github.com/orderd/orderd/internal/storage/chore"
	"github.com/orderd/orderd/internal/storage/commit"
	"github.com/orderd/orderd/internal/tools/config"
)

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
