package client

import (
	"fmt"
	"io"
	"net/http"
	"strings"

	"github.com/go-json-experiment/json"
	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"
)

// maxDeliveryBytes is above the largest event with the largest order, and bounds what a stranger can make a receiver read.
const maxDeliveryBytes = 16 << 20

// A Delivery is an event that a webhook has brought. It may come again: go by the event's ID.
type Delivery struct {
	Event Event  `json:"data"`
	Order *Order `json:"order,omitzero" doc:"For an order's event: the order as it stands at this attempt, which may be newer than the event."`
}

// VerifyWebhook reads a request's body, checks that it was signed with the secret within the
// last five minutes, and returns its events in order: one, or several if the webhook has a Batch.
func VerifyWebhook(r *http.Request, secret string) ([]Delivery, error) {
	verifier, err := standardwebhooks.NewWebhook(strings.TrimSpace(secret))
	if err != nil {
		return nil, fmt.Errorf("the secret is not one that orderd made (%w): give the one that begins with whsec_", err)
	}
	body, err := io.ReadAll(http.MaxBytesReader(nil, r.Body, maxDeliveryBytes))
	if err != nil {
		return nil, fmt.Errorf("reading a webhook's body: %w", err)
	}
	if err := verifier.Verify(body, r.Header); err != nil {
		return nil, fmt.Errorf("the request is not signed by this secret, or not recently: %w", err)
	}
	deliveries, err := decodeDeliveries(body)
	if err != nil {
		return nil, fmt.Errorf("the request is signed, but its body is not one of orderd's: %w", err)
	}
	return deliveries, nil
}

func decodeDeliveries(body []byte) ([]Delivery, error) {
	var envelope struct {
		Type string `json:"type"`
	}
	if err := json.Unmarshal(body, &envelope); err != nil {
		return nil, err
	}
	if envelope.Type != "batch" {
		var one Delivery
		err := json.Unmarshal(body, &one)
		return []Delivery{one}, err
	}
	var batch struct {
		Data []Delivery `json:"data"`
	}
	err := json.Unmarshal(body, &batch)
	return batch.Data, err
}
