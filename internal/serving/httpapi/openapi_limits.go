package httpapi

import (
	"github.com/danielgtaylor/huma/v2"

	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/serving/webhook"
)

// A limit writes the bounds of a request's field into its schema.
type limit func(field *huma.Schema)

// limits are named by a field's tag, which cannot hold a constant itself.
var limits = map[string]limit{
	"name":     length(1, domain.MaxNameBytes),
	"label":    length(0, domain.MaxNameBytes),
	"title":    length(0, domain.MaxItemNameBytes),
	"key":      length(1, domain.MaxKeyRunes),
	"reason":   length(0, domain.MaxReasonBytes),
	"tracking": length(0, domain.MaxTrackingBytes),

	"count":    between(0, domain.MaxUnits),
	"delta":    between(-domain.MaxUnits, domain.MaxUnits),
	"ordered":  between(1, domain.MaxQuantity),
	"shipped":  between(1, domain.MaxLines*domain.MaxQuantity),
	"moved":    between(1, domain.MaxUnits),
	"money":    between(0, domain.MaxMoney),
	"amount":   between(-domain.MaxMoney, domain.MaxMoney),
	"hold":     between(1, domain.MaxHoldSeconds),
	"wait":     between(1, domain.MaxWaitSeconds),
	"risk":     between(1, domain.MaxRiskLevel),
	"priority": between(-domain.MaxPriority, domain.MaxPriority),
	"version":  func(field *huma.Schema) { field.Minimum = new(1.0) },

	"lines":      entries(1, domain.MaxLines),
	"locations":  entries(0, domain.MaxLocations),
	"components": entries(0, domain.MaxComponents),
	"charges":    entries(0, domain.MaxCharges),
	"batch":      entries(0, domain.MaxBatch),

	"url":    length(1, webhook.MaxURLBytes),
	"types":  entries(0, webhook.MaxTypes),
	"cursor": func(field *huma.Schema) { field.MinLength = new(1) },
	"events": func(field *huma.Schema) {
		between(0, webhook.MaxBatch)(field)
		field.Not = integerSchema(1, webhook.MinBatch-1)
	},
}

func length(least, most int) limit {
	return func(field *huma.Schema) { field.MinLength, field.MaxLength = unlessZero(least), &most }
}

func entries(least, most int) limit {
	return func(field *huma.Schema) { field.MinItems, field.MaxItems = unlessZero(least), &most }
}

func between(least, most float64) limit {
	return func(field *huma.Schema) { field.Minimum, field.Maximum = &least, &most }
}
