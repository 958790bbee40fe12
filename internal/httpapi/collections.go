package httpapi

import (
	"github.com/orderd/orderd/app"
	"github.com/orderd/orderd/domain"
)

type page[T any] struct {
	Items      []T    `json:"items" nullable:"false"`
	NextCursor string `json:"next_cursor,omitzero" doc:"Opaque. Send it as cursor for the next page."`
}

func newPage[D, T any](p app.Page[D], convert func(*D) T) reply {
	items := make([]T, len(p.Items))
	for i := range p.Items {
		items[i] = convert(&p.Items[i])
	}
	return reply{body: page[T]{Items: items, NextCursor: p.NextCursor}}
}

type results[T any] struct {
	Results []T `json:"results" nullable:"false" doc:"One for each entry, in the same order."`
}

// runBatch hands the entries that are well formed to submit, and returns an answer for every entry, in order.
func runBatch[E, R, T any](
	field string, entries list[entry[E]],
	convert func(*E) (R, error), submit func([]R) ([]app.Answer, error), report func(*app.Answer) T,
) (reply, error) {
	if entries == nil {
		return reply{}, domain.Invalid("%s is missing: send an array of up to %d entries", field, domain.MaxBatch)
	}
	requests := make([]R, 0, len(entries))
	for i := range entries {
		if e := &entries[i]; e.err == nil {
			var request R
			if request, e.err = convert(&e.value); e.err == nil {
				requests = append(requests, request)
			}
		}
	}
	answers, err := submit(requests)
	if err != nil {
		return reply{}, err
	}
	reports := make([]T, len(entries))
	for i := range entries {
		if entries[i].err != nil {
			reports[i] = report(&app.Answer{Err: entries[i].err})
		} else {
			reports[i], answers = report(&answers[0]), answers[1:]
		}
	}
	return reply{body: results[T]{Results: reports}}, nil
}
