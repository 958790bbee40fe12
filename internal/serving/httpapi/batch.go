package httpapi

import (
	"context"
	"errors"

	"github.com/orderd/orderd/app"
	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/process/weight"
)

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
