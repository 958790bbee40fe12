package httpapi

import (
	"github.com/danielgtaylor/huma/v2"
)

// deliveries describes the requests that orderd itself sends.
func (d *describer) deliveries() map[string]*huma.PathItem {
	return map[string]*huma.PathItem{
		"event": d.delivery("receive-event", "One event, for a webhook that has no batch size", delivery{}),
		"batch": d.delivery("receive-batch", "One or more events, for a webhook that has a batch size", batchDelivery{}),
	}
}

func (d *describer) delivery(id, summary string, body any) *huma.PathItem {
	content := map[string]*huma.MediaType{jsonType: {Schema: d.schemas.ofResponse(body)}}
	return &huma.PathItem{Post: &huma.Operation{
		OperationID: id, Tags: []string{"Webhooks"}, Summary: summary,
		Description: "Events arrive in order, at least once. Check the signature with a Standard Webhooks library, " +
			"and ignore an event whose id you have handled.",
		Parameters:  signatureHeaders,
		RequestBody: &huma.RequestBody{Required: true, Content: content},
		Responses: map[string]*huma.Response{
			"2XX": {Description: "The events are delivered, and the next ones follow."},
			"410": {Description: "The webhook is disabled."},
			"default": {
				Description: "Any other answer, or none in time, has the events sent again. A redirect is not followed.",
			},
		},
	}}
}

var signatureHeaders = []*huma.Param{{
	Name: "webhook-id", In: "header", Required: true, Schema: textSchema,
	Description: "The event's ID. A batch's is made from its first and last event. A retry keeps its events and its ID.",
}, {
	Name: "webhook-timestamp", In: "header", Required: true, Schema: textSchema,
	Description: "When this attempt was made, in Unix seconds.",
}, {
	Name: "webhook-signature", In: "header", Required: true, Schema: textSchema,
	Description: "A signature for each secret that is in force, with a space between them.",
}}
