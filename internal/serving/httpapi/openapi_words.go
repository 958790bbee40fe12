package httpapi

import (
	"maps"
	"slices"

	"github.com/danielgtaylor/huma/v2"

	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/serving/webhook"
	"github.com/orderd/orderd/internal/storage/agenda"
)

// A vocabulary is the values that a field has today. A later release may add to them.
type vocabulary struct {
	description string
	words       []string
}

// vocabularies are named by a field's tag, and that is also their schemas' name.
var vocabularies = map[string]vocabulary{
	"Status":    {"A stage in an order's life.", texts(domain.Statuses()...)},
	"EventType": {"The kind of change that an event records.", texts(domain.EventTypes()...)},
	"Code": {
		"Why a request was refused. It is stable, and meant for programs.",
		texts(slices.Sorted(maps.Keys(codeTable))...),
	},
	"Availability": {"Whether a SKU can be ordered, components included.", texts(domain.Availabilities()...)},
	"StockLevel":   {"How near an item with a low_stock_at is to selling out, whatever unpaid orders hold.", texts(domain.StockLevels()...)},
	"Outcome":      {"What a write did to an item.", texts(domain.ItemCreated, domain.ItemChanged, domain.ItemUnchanged)},

	"TenantStatus": {"Only an active tenant takes writes.", texts(activeTenant, agenda.Deleting, agenda.Restoring)},
	"KeySource":    {"Where a key lives. One in the keys file cannot be revoked here.", texts(storedKey, fileKey)},

	"EventPattern": {
		"A type of event, a family of them, or all.",
		texts(append(domain.EventTypes(), "order.*", "stock.*", "*")...),
	},
	"WebhookStatus": {
		"A failing webhook is still tried, and a disabled one is not.",
		texts(webhook.Active, webhook.Failing, webhook.Disabled),
	},
	"DisabledReason": {
		"Why a webhook is disabled: by request, by a 410, after days of failing, for events that were lost, or by a restore.",
		texts(webhook.Reasons()...),
	},
}

func texts[Word ~string](words ...Word) []string {
	return convertAll(words, func(word Word) string { return string(word) })
}

// known describes a word in a request, where any other is refused.
func (v vocabulary) known() *huma.Schema {
	return &huma.Schema{Type: huma.TypeString, Enum: convertAll(v.words, func(word string) any { return word })}
}

// open describes a word in a response, where a client that refused a new one would break with the next release.
func (v vocabulary) open() *huma.Schema {
	return &huma.Schema{
		Description: v.description + " New values may appear.",
		AnyOf:       []*huma.Schema{v.known(), {Ref: schemaPrefix + futureWordName}},
	}
}

const futureWordName = "FutureValue"

// futureWord is any text, to a validator. Written plainly it would be string in TypeScript, which swallows the
// known words beside it, and lets a typo compile. Of a list of types whose oneOf repeats them, openapi-typescript
// makes never, so the known words stay. The check of examples/typescript fails if that should change.
var futureWord = &huma.Schema{
	Description: "A value that a later release adds. Validators accept it, and TypeScript's types leave it out, so that a typo does not compile.",
	Extensions:  map[string]any{"type": []string{huma.TypeString}},
	OneOf:       []*huma.Schema{{Type: huma.TypeString, AllOf: []*huma.Schema{{MinLength: new(1)}}}},
}
