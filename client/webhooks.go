package client

import (
	"context"
	"iter"
	"net/http"
	"time"
)

// A Webhook is a URL that gets a tenant's events, and how far it has come.
type Webhook struct {
	ID             string       `json:"id" example:"9f86d081884c7d659a2feaa0" doc:"Opaque."`
	URL            string       `json:"url" example:"https://shop.example/hooks/orderd" doc:"A read-only key sees only the scheme and the host."`
	Types          []string     `json:"types" words:"EventPattern" example:"[\"order.paid\",\"stock.*\"]" doc:"Empty for all."`
	Batch          int64        `json:"batch,omitzero" example:"100" doc:"The most events in a request. Left out if they come one by one."`
	Disabled       bool         `json:"disabled" example:"false"`
	Status         string       `json:"status" words:"WebhookStatus" example:"active"` // "active", "failing" or "disabled"
	DisabledReason string       `json:"disabled_reason,omitzero" words:"DisabledReason" example:"gone"`
	Cursor         string       `json:"cursor" example:"QaLqY0c2pX7d" doc:"How far it has come, as a cursor of /v1/events."`
	Behind         uint64       `json:"behind" example:"0" doc:"The events that it has not passed yet, whether it wants them or not."`
	LastError      WebhookError `json:"last_error,omitzero" doc:"It stays after the receiver has recovered."`
	FailingSince   time.Time    `json:"failing_since,omitzero" example:"2026-03-01T10:00:00.250Z"`
	NextAttemptAt  time.Time    `json:"next_attempt_at,omitzero" example:"2026-03-01T10:00:04.250Z" doc:"Only while it is failing."`
	LastDeliveryAt time.Time    `json:"last_delivery_at,omitzero" example:"2026-03-01T09:59:00.250Z"`
	CreatedAt      time.Time    `json:"created_at" example:"2026-03-01T09:00:00.250Z"`
	CreatedBy      Actor        `json:"created_by,omitzero" doc:"The API key that made it, if one did."`
	Secret         string       `json:"secret,omitzero" example:"whsec_RVhBTVBMRQ==" doc:"Only in the answer that makes it."`
}

// A WebhookError is a delivery that failed.
type WebhookError struct {
	At      time.Time `json:"at" example:"2026-03-01T10:00:00.250Z"`
	Message string    `json:"message" example:"the receiver answered 500, and only a 2xx is a delivery"`
	Status  int       `json:"status,omitzero" example:"500" doc:"Of the receiver's answer, if it gave one."`
}

// A WebhookRequest describes a new webhook.
type WebhookRequest struct {
	URL      string   `json:"url" missing:"send the http or https URL of the receiver" limit:"url" example:"https://shop.example/hooks/orderd"`
	Types    []string `json:"types,omitzero" limit:"types" words:"EventPattern" example:"[\"order.paid\",\"stock.*\"]" doc:"Left out or empty, it is all."`
	Batch    int64    `json:"batch,omitzero" limit:"events" example:"100" doc:"Send up to so many events in a request, from 2. Left out or 0, they come one by one."`
	Disabled bool     `json:"disabled,omitzero" example:"false"`
	Cursor   string   `json:"cursor,omitzero" nonzero:"true" limit:"cursor" example:"latest" doc:"Send the events after this cursor of /v1/events, or after oldest or latest. Left out, it is latest."`
}

// CreateWebhook has events sent to a URL. A repeat would make a second
// webhook, so it is not sent again after an attempt whose outcome is unknown.
func (c *Client) CreateWebhook(ctx context.Context, webhook WebhookRequest) (Webhook, error) {
	return call[Webhook](ctx, c, request{method: http.MethodPost, path: webhooksPath, body: webhook, unrepeatable: true})
}

// Webhook reads one webhook.
func (c *Client) Webhook(ctx context.Context, id string) (Webhook, error) {
	return call[Webhook](ctx, c, get(webhookPath(id)))
}

// Webhooks lists the tenant's webhooks, oldest first.
func (c *Client) Webhooks(ctx context.Context) iter.Seq2[Webhook, error] {
	return list[Webhook](ctx, c, webhooksPath, nil)
}

// A WebhookChange is new settings for a webhook. What is zero stays as it is.
type WebhookChange struct {
	URL      string   `json:"url,omitzero" nonzero:"true" limit:"url" example:"https://shop.example/hooks/orderd"`
	Types    []string `json:"types,omitzero" limit:"types" words:"EventPattern" example:"[\"order.*\"]" doc:"Empty for all."`
	Batch    *int64   `json:"batch,omitzero" limit:"events" example:"100" doc:"From 2, or 0 for one by one."`
	Disabled *bool    `json:"disabled,omitzero" example:"false"`
}

// ChangeWebhook keeps a webhook's cursor and secret.
func (c *Client) ChangeWebhook(ctx context.Context, id string, change WebhookChange) (Webhook, error) {
	return call[Webhook](ctx, c, request{method: http.MethodPut, path: webhookPath(id), body: change})
}

// ResumeWebhook enables a webhook and tries it now: from a cursor, or from where it stopped if that is empty.
// A repeat would move the cursor again, so with one it is not sent again after an attempt whose outcome is unknown.
func (c *Client) ResumeWebhook(ctx context.Context, id, cursor string) (Webhook, error) {
	r := post(webhookPath(id) + "/resume")
	if cursor != "" {
		r.body = map[string]string{"cursor": cursor}
		r.unrepeatable = true
	}
	return call[Webhook](ctx, c, r)
}

// RotateWebhookSecret makes a new secret, beside which the old one signs for a day. A repeat
// would retire the old one, so it is not sent again after an attempt whose outcome is unknown.
func (c *Client) RotateWebhookSecret(ctx context.Context, id string) (Webhook, error) {
	r := request{method: http.MethodPost, path: webhookPath(id) + "/rotate-secret", unrepeatable: true}
	return call[Webhook](ctx, c, r)
}

// DeleteWebhook ends a webhook's deliveries.
func (c *Client) DeleteWebhook(ctx context.Context, id string) error {
	return c.send(ctx, request{method: http.MethodDelete, path: webhookPath(id)}, nil)
}

const webhooksPath = "/v1/webhooks"

func webhookPath(id string) string { return webhooksPath + segment(id) }
