package httpapi

import (
	"fmt"
	"net/http"

	"github.com/orderd/orderd/app"
	"github.com/orderd/orderd/client"
	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/serving/webhook"
)

func webhookRoutes() []*route {
	const tag = "Webhooks"
	lookupCodes := []domain.Code{domain.NotFound}
	resumeCodes := []domain.Code{domain.NotFound, domain.CursorExpired}
	return []*route{{
		method: http.MethodPost, path: "/v1/webhooks", id: "create-webhook", tag: tag,
		summary: "Have events sent to a URL",
		description: "They arrive in order, at least once, signed as Standard Webhooks lays down. " +
			fmt.Sprintf("A tenant has at most %d webhooks.", webhook.MaxEndpoints),
		request: client.WebhookRequest{}, status: http.StatusCreated, response: client.Webhook{},
		codes: []domain.Code{domain.CursorExpired}, handle: createWebhook,
	}, {
		method: http.MethodGet, path: "/v1/webhooks", id: "list-webhooks", tag: tag,
		summary: "List webhooks, oldest first", response: page[client.Webhook]{},
		handle: listWebhooks,
	}, {
		method: http.MethodGet, path: "/v1/webhooks/{id}", id: "get-webhook", tag: tag,
		summary: "Show a webhook, and how far behind it is", response: client.Webhook{}, codes: lookupCodes, handle: getWebhook,
	}, {
		method: http.MethodPut, path: "/v1/webhooks/{id}", id: "change-webhook", tag: tag,
		summary:     "Change a webhook",
		description: "A field that is left out stays as it is, and so do the cursor and the secret.",
		request:     client.WebhookChange{}, response: client.Webhook{}, codes: resumeCodes, handle: changeWebhook,
	}, {
		method: http.MethodDelete, path: "/v1/webhooks/{id}", id: "delete-webhook", tag: tag,
		summary: "Delete a webhook", status: http.StatusNoContent, codes: lookupCodes, handle: deleteWebhook,
	}, {
		method: http.MethodPost, path: "/v1/webhooks/{id}/resume", id: "resume-webhook", tag: tag,
		summary: "Enable a webhook and try it now", description: "With a cursor, it replays events or skips them.",
		request: webhookResumeRequest{}, optional: true, response: client.Webhook{}, codes: resumeCodes, handle: resumeWebhook,
	}, {
		method: http.MethodPost, path: "/v1/webhooks/{id}/rotate-secret", id: "rotate-webhook-secret", tag: tag,
		summary: "Give a webhook a new secret", description: "The old one goes on signing beside it for a day.",
		response: client.Webhook{}, codes: lookupCodes, handle: rotateWebhookSecret,
	}}
}

func (c *call) webhookID() string { return c.request.PathValue("id") }

func (c *call) webhookEditor() *webhook.Service {
	return c.Webhooks.As(webhook.Author{Key: c.caller, Confirm: c.confirmKey})
}

// showWebhook keeps from a read-only key the parts of a URL that can hold a receiver's token.
func (c *call) showWebhook(r *webhook.Report) client.Webhook {
	shown := newWebhook(r)
	if c.caller.ReadOnly {
		shown.URL = r.Origin()
	}
	return shown
}

func (c *call) webhookReply(r webhook.Report, err error) (reply, error) {
	return reply{body: c.showWebhook(&r)}, err
}

func (c *call) replyWithSecret(r webhook.Report, err error) (reply, error) {
	if err != nil {
		return reply{}, err
	}
	body := newWebhook(&r)
	body.Secret = r.Secrets[0].Reveal()
	c.header.Set("Cache-Control", "no-store")
	return reply{body: body}, nil
}

func createWebhook(c *call) (reply, error) {
	body, err := decode[client.WebhookRequest](c, plainBody)
	if err != nil {
		return reply{}, err
	}
	settings := webhook.Settings{URL: &body.URL, Types: body.Types, Batch: &body.Batch, Disabled: &body.Disabled}
	return c.replyWithSecret(c.webhookEditor().Create(c.ctx, c.tenant, settings, body.Cursor))
}

func listWebhooks(c *call) (reply, error) {
	reports, err := c.Webhooks.List(c.ctx, c.tenant)
	return newPage(app.Page[webhook.Report]{Items: reports}, c.showWebhook), err
}

func getWebhook(c *call) (reply, error) {
	return c.webhookReply(c.Webhooks.Get(c.ctx, c.tenant, c.webhookID()))
}

func changeWebhook(c *call) (reply, error) {
	body, err := decode[client.WebhookChange](c, plainBody)
	if err != nil {
		return reply{}, err
	}
	settings := webhook.Settings{URL: unlessZero(body.URL), Types: body.Types, Batch: body.Batch, Disabled: body.Disabled}
	return c.webhookReply(c.webhookEditor().Change(c.ctx, c.tenant, c.webhookID(), settings))
}

func deleteWebhook(c *call) (reply, error) {
	return reply{}, c.webhookEditor().Delete(c.ctx, c.tenant, c.webhookID())
}

func resumeWebhook(c *call) (reply, error) {
	body, err := decode[webhookResumeRequest](c, optionalBody)
	if err != nil {
		return reply{}, err
	}
	return c.webhookReply(c.webhookEditor().Resume(c.ctx, c.tenant, c.webhookID(), body.Cursor))
}

func rotateWebhookSecret(c *call) (reply, error) {
	return c.replyWithSecret(c.webhookEditor().RotateSecret(c.ctx, c.tenant, c.webhookID()))
}
