package httpapi

import (
	"reflect"

	"github.com/danielgtaylor/huma/v2"
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/orderd/orderd/app"
)

// A stream is an array whose elements are made as they are written. A thousand
// refusals that each carry the same large order then cost the memory of one.
type stream[T any] struct {
	length  int
	element func(i int) T // called once for each, in order
}

func (s stream[T]) MarshalJSONTo(encoder *jsontext.Encoder) error {
	err := encoder.WriteToken(jsontext.BeginArray)
	var element T
	for i := 0; i < s.length && err == nil; i++ {
		element = s.element(i)
		err = json.MarshalEncode(encoder, &element)
	}
	if err != nil {
		return err
	}
	return encoder.WriteToken(jsontext.EndArray)
}

// Schema implements [huma.SchemaProvider].
func (stream[T]) Schema(registry huma.Registry) *huma.Schema {
	return &huma.Schema{Type: huma.TypeArray, Items: registry.Schema(reflect.TypeFor[T](), true, "")}
}

type page[T any] struct {
	Items      stream[T] `json:"items"`
	NextCursor string    `json:"next_cursor,omitzero" example:"QaLqY0c2pX7d" doc:"Opaque. Send it as cursor for the next page."`
}

func newPage[D, T any](p app.Page[D], convert func(*D) T) reply {
	items := stream[T]{len(p.Items), func(i int) T { return convert(&p.Items[i]) }}
	return reply{body: page[T]{Items: items, NextCursor: p.NextCursor}}
}

// readPage answers with the page that the query asks for, within the tenant's budget. It refuses a query that has a fault.
func readPage[D, T any](c *call, read func(app.PageRequest) (app.Page[D], error), convert func(*D) T) (reply, error) {
	request := c.query.page()
	if c.query.err != nil {
		return reply{}, c.query.err
	}
	if err := c.takeRecords(request.Limit); err != nil {
		return reply{}, err
	}
	found, err := read(request)
	c.keepRecords(len(found.Items))
	return newPage(found, convert), err
}
