package client

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strconv"

	"github.com/orderd/orderd/app"
	"github.com/orderd/orderd/domain"
)

// An Item is a SKU and its units on hand.
type Item struct {
	SKU    string `json:"sku"`
	OnHand int64  `json:"on_hand"`
}

// A Recount sets a SKU's units on hand.
type Recount struct {
	SKU            string `json:"sku"`
	OnHand         int64  `json:"on_hand"`
	ExpectedOnHand *int64 `json:"expected_on_hand,omitempty"`
}

// A Result answers a [Recount] with an outcome or a problem.
type Result struct {
	Status  int            `json:"status"`
	Outcome domain.Outcome `json:"outcome"`
	Problem *Problem       `json:"error"`
}

// EachPage hands visit all the stock, a page at a time, in byte order of SKU.
func (c *Client) EachPage(ctx context.Context, visit func([]Item) error) error {
	query := url.Values{"limit": {strconv.Itoa(app.MaxPageSize)}}
	for {
		var page struct {
			Items      []Item `json:"items"`
			NextCursor string `json:"next_cursor"`
		}
		target := c.base.JoinPath("v1/stock")
		target.RawQuery = query.Encode()
		if err := c.retry(ctx, func() error { return c.call(ctx, http.MethodGet, target, nil, &page) }); err != nil {
			return err
		}
		if page.Items == nil {
			return errors.New("the answer holds no list of stock: check that --url names orderd")
		}
		if err := visit(page.Items); err != nil || page.NextCursor == "" {
			return err
		}
		query.Set("cursor", page.NextCursor)
	}
}

// SetStock sends up to [domain.MaxBatch] recounts of distinct SKUs, and returns
// their results in order. Only the entries that got a 503 are sent again.
func (c *Client) SetStock(ctx context.Context, recounts []Recount) ([]Result, error) {
	results := make([]Result, len(recounts))
	err := c.retry(ctx, func() error {
		var places []int
		var open []Recount
		for i, result := range results {
			if result.Status == 0 || result.Status == http.StatusServiceUnavailable {
				places, open = append(places, i), append(open, recounts[i])
			}
		}
		answers, err := c.postBatch(ctx, open)
		for i, answer := range answers {
			results[places[i]] = answer
			if answer.Status == http.StatusServiceUnavailable {
				err = answer.Problem
			}
		}
		return err
	})
	return results, err
}

func (c *Client) postBatch(ctx context.Context, recounts []Recount) ([]Result, error) {
	body, err := json.Marshal(map[string][]Recount{"items": recounts})
	if err != nil {
		return nil, err
	}
	var answer struct {
		Results []Result `json:"results"`
	}
	if err := c.call(ctx, http.MethodPost, c.base.JoinPath("v1/stock/batch"), body, &answer); err != nil {
		return nil, err
	}
	if len(answer.Results) != len(recounts) {
		return nil, fmt.Errorf("%d entries got %d results: check that --url names orderd", len(recounts), len(answer.Results))
	}
	for i, result := range answer.Results {
		if result.Status != http.StatusOK {
			if result.Problem == nil {
				return nil, fmt.Errorf("entry %d got status %d and no reason: check that --url names orderd", i+1, result.Status)
			}
			result.Problem.Status = result.Status
		}
	}
	return answer.Results, nil
}
