package client

import (
	"context"
	"fmt"
	"net/http"
)

// A result is the answer to one entry of a batch.
type result interface {
	// verdict returns a status of 0 until there is an answer.
	verdict() (status int, refusal *Refusal)
}

// A batch is the entries of one call, and the final results that they have so far.
type batch[E any, R result] struct {
	request request
	field   string
	entries []E
	results []R
}

// sendBatch sends again only the entries that got a 429 or a 503. A slow store may finish
// only a part of them by each deadline, so an attempt lasts for as long as some get through.
func sendBatch[R result, E any](ctx context.Context, c *Client, r request, field string, entries []E) ([]R, error) {
	b := batch[E, R]{request: r, field: field, entries: entries, results: make([]R, len(entries))}
	err := c.retry(ctx, &b.request, func() error {
		for {
			advanced, err := b.sendPending(ctx, c)
			if err == nil || !advanced {
				return err
			}
		}
	})
	return b.results, b.request.outcome(ctx, err)
}

// sendPending sends the entries that have no result yet, and returns an error if any still has none.
func (b *batch[E, R]) sendPending(ctx context.Context, c *Client) (advanced bool, err error) {
	indexes := make([]int, 0, len(b.entries))
	pending := make([]*E, 0, len(b.entries))
	for i := range b.results {
		if status, _ := b.results[i].verdict(); status == 0 {
			indexes = append(indexes, i)
			pending = append(pending, &b.entries[i])
		}
	}
	answers, err := b.post(ctx, c, pending)
	for i, answer := range answers {
		if _, refusal := answer.verdict(); refusal != nil && refusal.isTransient() {
			b.request.noteFailure(refusal)
			err = refusal
		} else {
			b.results[indexes[i]] = answer
			advanced = true
		}
	}
	return advanced, err
}

func (b *batch[E, R]) post(ctx context.Context, c *Client, entries []*E) ([]R, error) {
	answer := struct {
		Results []R `json:"results"`
	}{make([]R, 0, len(entries))}
	b.request.body = map[string][]*E{b.field: entries}
	if err := c.attempt(ctx, &b.request, &answer); err != nil {
		return nil, err
	}
	if err := checkResults(answer.Results, len(entries)); err != nil {
		b.request.noteFailure(err)
		return nil, err
	}
	return answer.Results, nil
}

func checkResults[R result](results []R, entries int) error {
	if len(results) != entries {
		return fmt.Errorf("%w (%d entries got %d results)", errNotOrderd, entries, len(results))
	}
	for i, result := range results {
		status, refusal := result.verdict()
		if status == 0 || (refusal != nil) != (status >= http.StatusMultipleChoices) {
			return fmt.Errorf("%w (result %d lacks its status or its reason)", errNotOrderd, i+1)
		}
		if refusal != nil {
			refusal.Status = status
		}
	}
	return nil
}
