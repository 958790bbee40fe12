package httpapi

import (
	"context"
	"errors"
	"reflect"

	"github.com/danielgtaylor/huma/v2"
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/orderd/orderd/app"
	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/process/weight"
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

// readPage answers with the page that the query asks for, within the tenant's budget.
func readPage[D, T any](c *call, read func(app.PageRequest) (app.Page[D], error), convert func(*D) T) (reply, error) {
	request, err := c.page()
	if err != nil {
		return reply{}, err
	}
	if err := c.takeRecords(request.Limit); err != nil {
		return reply{}, err
	}
	found, err := read(request)
	c.keepRecords(len(found.Items))
	return newPage(found, convert), err
}

// convertAll keeps a list that was left out apart from an empty one.
func convertAll[From, To any](from []From, convert func(From) To) []To {
	if from == nil {
		return nil
	}
	to := make([]To, len(from))
	for i := range from {
		to[i] = convert(from[i])
	}
	return to
}

// unlessZero returns nil for a value that was left out.
func unlessZero[T comparable](value T) *T {
	var zero T
	if value == zero {
		return nil
	}
	return new(value)
}

type results[T any] struct {
	Results stream[T] `json:"results" doc:"One for each entry, in the same order."`
}

// runBatch hands the entries that are well formed to submit, and returns an answer for every entry, in order.
func runBatch[E, R, T any](
	field string, entries []entry[E],
	convert func(*E) (R, error), submit func([]R) ([]app.Answer, error), report func(*app.Answer) T,
) (reply, error) {
	if entries == nil {
		return reply{}, domain.Invalid("%s is missing: send an array of up to %d entries", field, domain.MaxBatch)
	}
	requests := make([]R, 0, len(entries))
	for i := range entries {
		e := &entries[i]
		if e.err != nil {
			continue
		}
		request, err := convert(&e.value)
		if err != nil {
			e.err = err
			continue
		}
		requests = append(requests, request)
	}
	answers, err := submit(requests)
	if err != nil {
		return reply{}, err
	}
	bytes := weighAnswers(answers)
	result := func(i int) T {
		if entries[i].err != nil {
			return report(&app.Answer{Err: entries[i].err})
		}
		answer := &answers[0]
		answers = answers[1:]
		return report(answer)
	}
	return reply{body: results[T]{Results: stream[T]{length: len(entries), element: result}}, weight: bytes}, nil
}

var errCutShort = refuse(unavailable,
	"the batch's answers have passed %d MiB, and this entry may have been applied: send it again, with the same key", weight.MaxBatch>>20)

// weighAnswers also gives the reason to the entries that were given up for the weight of those before them.
func weighAnswers(answers []app.Answer) (bytes int) {
	for i := range answers {
		a := &answers[i]
		if bytes > weight.MaxBatch && errors.Is(a.Err, context.Canceled) {
			a.Err = errCutShort
		}
		bytes += weight.Of(&a.Result, a.Err)
	}
	return bytes
}
