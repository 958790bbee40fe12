package httpapi

import (
	"cmp"
	"maps"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/danielgtaylor/huma/v2"
)

const schemaPrefix = "#/components/schemas/"

// schemas describes Go types, from their fields' tags. Beside huma's there are two: limit names
// one of the [limits], and words one of the [vocabularies].
//
// Requests and responses are described apart, even where they share a type. A request has limits,
// takes null, and has no unknown field. A response has no null, and may outgrow today's fields and limits.
type schemas struct {
	requests, responses huma.Registry
}

func newSchemas() *schemas {
	return &schemas{
		requests:  huma.NewMapRegistry(schemaPrefix, requestName),
		responses: huma.NewMapRegistry(schemaPrefix, responseName),
	}
}

func (s *schemas) ofRequest(body any) *huma.Schema {
	schema := s.requests.Schema(reflect.TypeOf(body), true, "")
	described := s.requests.SchemaFromRef(schema.Ref)
	for name, m := range membersOf(reflect.TypeOf(body)).byName {
		if m.onlyInBatch {
			delete(described.Properties, name)
			described.Required = slices.DeleteFunc(described.Required, func(required string) bool { return required == name })
		}
	}
	return schema
}

func (s *schemas) ofResponse(body any) *huma.Schema {
	return s.responses.Schema(reflect.TypeOf(body), true, "")
}

// schemaNames lists the schemas that are not named after their types.
var schemaNames = map[string]string{"Tenant": "TenantSummary", "Return": "OrderReturn"}

// requestName names Line LineRequest, since Line is the response's.
func requestName(t reflect.Type, hint string) string {
	name := huma.DefaultSchemaNamer(t, hint)
	if strings.HasSuffix(name, "Batch") || strings.HasSuffix(name, "Entry") {
		return name
	}
	return strings.TrimSuffix(name, "Request") + "Request"
}

// responseName names page[Order] OrderPage and results[orderResult] OrderResults, since generated clients inherit the names.
func responseName(t reflect.Type, hint string) string {
	name := huma.DefaultSchemaNamer(t, hint)
	if element, ok := strings.CutPrefix(name, "Page"); ok {
		return cmp.Or(schemaNames[element], element) + "Page"
	}
	if element, ok := strings.CutPrefix(name, "Results"); ok {
		return element + "s"
	}
	return cmp.Or(schemaNames[name], name)
}

// all finishes the schemas, and returns them in one registry.
func (s *schemas) all() huma.Registry {
	eachField(s.requests, finishRequestField)
	eachField(s.responses, finishResponseField)
	all := s.responses.Map()
	for _, schema := range all {
		schema.AdditionalProperties = nil
	}
	maps.Copy(all, s.requests.Map())
	for name, words := range vocabularies {
		all[name] = words.open()
	}
	all[futureWordName] = futureWord
	return s.responses
}

func eachField(registry huma.Registry, finish func(field *huma.Schema, of reflect.StructField, required bool)) {
	for name, schema := range registry.Map() {
		for _, field := range reflect.VisibleFields(registry.TypeFromRef(schemaPrefix + name)) {
			property, _, _ := strings.Cut(field.Tag.Get("json"), ",")
			if described := schema.Properties[property]; described != nil {
				finish(described, field, slices.Contains(schema.Required, property))
			}
		}
	}
}

func finishRequestField(field *huma.Schema, of reflect.StructField, required bool) {
	field.Nullable = !required
	if of.Type == reflect.TypeFor[*time.Time]() {
		field.Format = "" // The empty string, which clears it, is no time.
	}
	if name, ok := of.Tag.Lookup("limit"); ok {
		limits[name](field)
	}
	if name, ok := of.Tag.Lookup("words"); ok {
		element(field).Enum = vocabularies[name].known().Enum
	}
}

func finishResponseField(field *huma.Schema, of reflect.StructField, _ bool) {
	field.Nullable = false
	if name, ok := of.Tag.Lookup("words"); ok {
		word := element(field)
		word.Type, word.Ref = "", schemaPrefix+name
	}
}

// element returns the schema of a list's elements, or else of the field itself.
func element(field *huma.Schema) *huma.Schema {
	if field.Items != nil {
		return field.Items
	}
	return field
}

// example puts a request together from its fields' examples. Without it, a
// viewer would make up values for the other fields, and the request would be refused.
func (s *schemas) example(schema *huma.Schema) any {
	switch {
	case len(schema.Examples) > 0:
		return schema.Examples[0]
	case schema.Ref != "":
		return s.example(s.requests.SchemaFromRef(schema.Ref))
	case schema.Items != nil:
		return []any{s.example(schema.Items)}
	}
	fields := map[string]any{}
	for name, field := range schema.Properties {
		if len(field.Examples) > 0 || slices.Contains(schema.Required, name) {
			fields[name] = s.example(field)
		}
	}
	return fields
}
