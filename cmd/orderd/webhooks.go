package main

import (
	"fmt"

	"github.com/orderd/orderd/app"
	"github.com/orderd/orderd/internal/serving/apikey"
	"github.com/orderd/orderd/internal/serving/httpapi"
	"github.com/orderd/orderd/internal/serving/webhook"
	"github.com/orderd/orderd/internal/storage/commit"
	"github.com/orderd/orderd/internal/tools/config"
)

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
