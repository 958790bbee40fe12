package bench

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"time"

	"github.com/orderd/orderd/internal/pause"
)

const (
	callTimeout = 10 * time.Second
	callTries   = 6
	firstPause  = 100 * time.Millisecond
	stockBatch  = 100
)

// A clerk does the unmeasured work around the steps: it stocks SKUs before, and counts after.
type clerk struct {
	conn    *conn
	stocked map[string]bool
}

// problem is the part of the API's error body that explains it.
type problem struct {
	Detail string `json:"detail"`
}

type stockEntry struct {
	SKU    string `json:"sku"`
	OnHand int64  `json:"on_hand"`
}

// stock creates those of the sale's SKUs that no earlier step did. At one commit
// an item, a slow store may finish only part of a batch by its deadline, so
// this goes on for as long as some get through.
func (c *clerk) stock(ctx context.Context, sale sale) error {
	for stalls := 0; stalls < callTries; {
		var batch []stockEntry
		for _, sku := range sale.skus {
			if !c.stocked[sku] && len(batch) < stockBatch {
				batch = append(batch, stockEntry{SKU: sku, OnHand: sale.units})
			}
		}
		if len(batch) == 0 {
			return nil
		}
		before := len(c.stocked)
		if err := c.put(ctx, batch); err != nil {
			return err
		}
		if len(c.stocked) == before {
			stalls++
			if err := pause.For(ctx, firstPause<<stalls); err != nil {
				return err
			}
		}
	}
	return errors.New("the service keeps answering 503: check its store")
}

func (c *clerk) put(ctx context.Context, batch []stockEntry) error {
	body, err := json.Marshal(map[string][]stockEntry{"items": batch})
	if err != nil {
		return err
	}
	answer, err := call[struct {
		Results []struct {
			Status int
			Error  *problem
		}
	}](ctx, c.conn, request{method: http.MethodPost, path: "/v1/stock/batch", body: body})
	if err != nil {
		return err
	}
	if len(answer.Results) != len(batch) {
		return fmt.Errorf("a batch of %d items got %d results: check that the service is orderd", len(batch), len(answer.Results))
	}
	for i, result := range answer.Results {
		switch {
		case result.Error == nil:
			c.stocked[batch[i].SKU] = true
		case result.Status != http.StatusServiceUnavailable:
			return fmt.Errorf("%s was refused: %q", batch[i].SKU, result.Error.Detail)
		}
	}
	return nil
}

// call makes a request that is safe to repeat, and decodes its reply. It tries
// a few times, because the service may still be working off the last step.
func call[T any](ctx context.Context, c *conn, r request) (T, error) {
	var decoded T
	answer, err := c.exchange(ctx, r, time.Now().Add(callTimeout))
	for try := 1; try < callTries && answer.status == http.StatusServiceUnavailable; try++ {
		if err := pause.For(ctx, firstPause<<try); err != nil {
			return decoded, err
		}
		answer, err = c.exchange(ctx, r, time.Now().Add(callTimeout))
	}
	if err != nil {
		return decoded, fmt.Errorf("no answer from %s: check that orderd is running there: %w", c.address, err)
	}
	if !isOK(answer) {
		return decoded, refusal(r, answer)
	}
	if err := json.Unmarshal(answer.body, &decoded); err != nil {
		return decoded, fmt.Errorf("%s %s: check that the service is orderd: %w", r.method, r.path, err)
	}
	return decoded, nil
}

func refusal(r request, answer reply) error {
	var why problem
	switch {
	case answer.status == http.StatusUnauthorized || answer.status == http.StatusForbidden:
		why.Detail = "pass --api-key with a key that may write"
	case json.Unmarshal(answer.body, &why) != nil || why.Detail == "":
		why.Detail = "check that the service is orderd"
	}
	return fmt.Errorf("%s %s got HTTP %d: %s", r.method, r.path, answer.status, why.Detail)
}
