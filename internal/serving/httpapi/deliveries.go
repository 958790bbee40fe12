package httpapi

import (
	"bytes"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/orderd/orderd/client"
	"github.com/orderd/orderd/domain"
)

// A delivery is the body of a webhook's request.
type delivery struct {
	Type      domain.EventType `json:"type" words:"EventType" example:"order.created"`
	Timestamp time.Time        `json:"timestamp" example:"2026-03-01T10:00:00.250Z" doc:"The event's time."`
	client.Delivery
}

// A batchDelivery is the body of every request of a webhook that has a batch size.
type batchDelivery struct {
	Type      string     `json:"type" enum:"batch" example:"batch"`
	Timestamp time.Time  `json:"timestamp" example:"2026-03-01T10:00:00.250Z" doc:"The first event's time."`
	Data      []delivery `json:"data"`
}

// Deliveries writes the bodies of webhooks, with events and orders as the routes show them.
type Deliveries struct{}

func (Deliveries) WriteEvent(out *bytes.Buffer, e *domain.Event, o *domain.Order) error {
	body := delivery{Type: e.Type, Timestamp: e.At, Delivery: client.Delivery{Event: newEvent(e)}}
	if o != nil {
		body.Order = new(newOrder(o))
	}
	return json.MarshalWrite(out, &body, responseOptions)
}

// BatchEnvelope cuts an empty batch in two, inside its list.
func (Deliveries) BatchEnvelope(at time.Time) (head, tail []byte) {
	empty, _ := json.Marshal(batchDelivery{Type: "batch", Timestamp: at}) // The first event's body has the same time.
	cut := len(empty) - len("]}")
	return empty[:cut], empty[cut:]
}
