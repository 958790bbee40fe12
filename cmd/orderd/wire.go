//go:build wireinject

package main

import (
	"context"
	"net/http"

	"github.com/google/wire"

	"github.com/orderd/orderd/internal/tools/config"
)

func newServer(ctx context.Context, settings *config.Serve, metrics http.Handler) (*server, func(), error) {
	panic(wire.Build(
		wire.FieldsOf(new(*config.Serve), "Store"),
		openKeys, newWebhookGuard, openListeners,
		ownBackend, guardStore, openReplayCache, openMirror, openDemo,
		serviceOptions, newService, newOperator, newWebhooks,
		wire.Struct(new(server), "*"),
	))
}
