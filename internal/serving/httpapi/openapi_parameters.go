package httpapi

import (
	"fmt"
	"math"

	"github.com/danielgtaylor/huma/v2"

	"github.com/orderd/orderd/app"
	"github.com/orderd/orderd/domain"
)

var (
	textSchema = &huma.Schema{Type: huma.TypeString}
	timeSchema = &huma.Schema{Type: huma.TypeString, Format: "date-time"}
	keySchema  = &huma.Schema{Type: huma.TypeString, MinLength: new(1), MaxLength: new(domain.MaxKeyRunes)}

	// pathParameters are found by what comes before them in the path.
	pathParameters = map[string]huma.Param{
		"/v1/orders/":        {Name: "id", Description: "The order's ID.", Example: "5f0c1d7e9a3b4c2d8e6f7a1b2c3d4e5f"},
		"/v1/public/orders/": {Name: "id", Description: "The order's ID.", Example: "5f0c1d7e9a3b4c2d8e6f7a1b2c3d4e5f"},
		"/v1/holds/":         {Name: "external_ref", Description: "Your name for the cart, percent-encoded.", Example: "cart-2001"},
		"/v1/customers/":     {Name: "customer_id", Description: "The customer's ID, percent-encoded.", Example: "c1"},
		"/v1/stock/":         {Name: "sku", Description: "The SKU, percent-encoded.", Example: "MUG-01"},
		"/v1/locations/":     {Name: "id", Description: "The location's name, percent-encoded.", Example: "north"},
		"/v1/webhooks/":      {Name: "id", Description: "The webhook's ID.", Example: "9f86d081884c7d659a2feaa0"},

		"/admin/v1/tenants/":               {Name: "tenant", Description: "The tenant's name.", Example: "acme"},
		"/admin/v1/tenants/{tenant}/keys/": {Name: "id", Description: "The key's ID.", Example: "9f86d081884c"},
	}

	parameters = map[string]huma.Param{
		keyHeader: {
			In: "header", Schema: keySchema,
			Description: "Bare, or in double quotes. Scoped to the tenant, method and path.",
			Example:     "checkout-1001",
		},
		"key":    {In: "query", Schema: textSchema, Description: "A public key, from orderd key new --public. Needed once the service has any keys."},
		"token":  {In: "query", Schema: textSchema, Description: "The order's token.", Example: "K7QJ2MZX4TB5WDLN3HVC6RAYEF"},
		"cursor": {In: "query", Schema: textSchema, Description: "The next_cursor of the previous page."},
		"limit": {
			In: "query", Schema: integerSchema(1, app.MaxPageSize),
			Description: fmt.Sprintf("The most entries in the page. Left out, it is %d.", app.DefaultPageSize),
			Example:     app.DefaultPageSize,
		},
		"last": {
			In: "query", Schema: integerSchema(1, maxLast),
			Description: "Start this many events before the end, in place of a cursor.", Example: 50,
		},
		"wait": {
			In: "query", Schema: integerSchema(0, app.MaxWait.Seconds()),
			Description: "Seconds to wait if there is no event yet.", Example: 10,
		},
		"keep_webhooks": {
			In: "query", Schema: &huma.Schema{Type: huma.TypeBoolean},
			Description: "Leave the key's webhooks running, as when it is only being rotated.", Example: true,
		},
		"expected_version": {
			In: "query", Schema: integerSchema(1, math.MaxInt32),
			Description: "Refuse to change any other version of the order.", Example: 2,
		},
		"expected_on_hand": {
			In: "query", Schema: integerSchema(0, domain.MaxUnits),
			Description: "Refuse unless this many units are on hand, in the item or at the location.",
		},
		"ignore_case": {
			In: "query", Schema: &huma.Schema{Type: huma.TypeBoolean},
			Description: "Match the prefix in capitals and small letters alike.", Example: true,
		},
		"status": {
			In: "query", Schema: vocabularies["Status"].known(),
			Description: "Only orders in this status.", Example: "paid",
		},

		"id_prefix":      filterParameter(textSchema, "Only orders whose IDs begin so. No index has these, so a page may be empty.", "5f0c1d7e"),
		"customer_id":    filterParameter(textSchema, "Only this customer's orders.", "c1"),
		"external_ref":   filterParameter(textSchema, "Only the order with this reference.", "cart-1001"),
		"payment_ref":    filterParameter(textSchema, "Only orders that this payment paid.", "p1"),
		"sku":            filterParameter(textSchema, "Only orders that have this SKU, on a line or as a component.", "MUG-01"),
		"created_from":   filterParameter(timeSchema, "Only orders created at this time or later.", "2026-03-01T00:00:00Z"),
		"created_before": filterParameter(timeSchema, "Only orders created before this time.", "2026-03-02T00:00:00Z"),
		"expires_before": filterParameter(timeSchema, "Only unpaid orders whose holds lapse before this time.", "2026-03-01T10:20:00Z"),
		"prefix":         filterParameter(textSchema, "Only items whose SKUs begin so.", "MUG-"),
		"location":       filterParameter(textSchema, "Only what is at this location: an item's level, items with a level, or orders that hold units.", "north"),
		"availability":   filterParameter(vocabularies["Availability"].known(), "Only items with this availability.", "sold_out"),
		"order":          filterParameter(wordSchema("newest", "oldest"), "Which come first. Left out, the newest do.", "oldest"),
		"backordered": {
			In: "query", Schema: &huma.Schema{Type: huma.TypeBoolean, Enum: []any{true}},
			Description: "Only orders that have yet to be given some units.", Example: true,
		},
	}

	repeatedParameters = map[string]huma.Param{
		"sku": {
			In: "query", Explode: new(true),
			Schema:      &huma.Schema{Type: huma.TypeArray, Items: textSchema, MaxItems: new(app.MaxNamedSKUs)},
			Description: "Only these items. Send it once for each.", Example: []string{"MUG-01"},
		},
		"type": {
			In: "query", Explode: new(true), Schema: &huma.Schema{Type: huma.TypeArray, Items: vocabularies["EventPattern"].known()},
			Description: "Only events of these types. Send it once for each. A page may then be empty though its cursor has moved.",
			Example:     []string{"stock.low"},
		},
	}
)

func filterParameter(schema *huma.Schema, description, example string) huma.Param {
	return huma.Param{In: "query", Schema: schema, Description: description, Example: example}
}

func wordSchema(words ...string) *huma.Schema { return vocabulary{words: words}.known() }

func integerSchema(least, most float64) *huma.Schema {
	return &huma.Schema{Type: huma.TypeInteger, Minimum: &least, Maximum: &most}
}

func (r *route) parameters() []*huma.Param {
	var params []*huma.Param
	for i, character := range r.path {
		if character != '{' {
			continue
		}
		param := pathParameters[r.path[:i]]
		param.In = "path"
		param.Required = true
		param.Schema = textSchema
		params = append(params, &param)
	}
	names := r.query
	if r.takesKey {
		names = append([]string{keyHeader}, names...)
	}
	for _, name := range names {
		param := parameters[name]
		if name == r.repeated {
			param = repeatedParameters[name]
		}
		param.Name = name
		param.Required = name == r.required || name == keyHeader && r.needsKey
		params = append(params, &param)
	}
	return params
}
