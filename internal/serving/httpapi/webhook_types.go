package httpapi

import (
	"github.com/orderd/orderd/client"
	"github.com/orderd/orderd/internal/serving/webhook"
)

func newWebhook(r *webhook.Report) client.Webhook {
	return client.Webhook{
		ID: r.ID, URL: r.URL, Types: r.Types, Batch: int64(r.Batch),
		Disabled: r.Disabled != "", Status: string(r.Status()), DisabledReason: string(r.Disabled),
		Cursor: r.FeedCursor, Behind: r.Behind, LastError: client.WebhookError(r.LastError),
		FailingSince: r.Retry.Since, NextAttemptAt: r.Retry.At, LastDeliveryAt: r.LastDeliveryAt,
		CreatedAt: r.CreatedAt, CreatedBy: client.Actor(r.CreatedBy),
	}
}

type webhookResumeRequest struct {
	Cursor string `json:"cursor,omitzero" nonzero:"true" limit:"cursor" example:"oldest" doc:"Go on after this cursor of /v1/events, or after oldest or latest. Left out, it goes on from where it stopped."`
}
