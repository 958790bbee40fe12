package httpapi

import (
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/orderd/orderd/app"
	"github.com/orderd/orderd/domain"
)

type serviceTime struct {
	Now time.Time `json:"now" example:"2026-03-01T09:00:00Z"`
}

func stockBatchRoutes() []*route {
	return []*route{{
		method: http.MethodPost, path: "/v1/stock/batch", id: "set-stock-batch", tag: "Stock",
		summary: fmt.Sprintf("Set up to %d items", domain.MaxBatch),
		description: "Entries are decided in order. Each stands alone, an invalid one too. An item in the answer has " +
			"only the level that its entry is about. The Idempotency-Key covers the entries that have no key of their own.",
		takesKey: true, request: stockBatch{}, response: results[stockResult]{}, handle: setStocks,
	}, {
		method: http.MethodPost, path: "/v1/stock/preview", id: "preview-stock-batch", tag: "Stock",
		summary: "Show what a batch would be answered now", description: "Nothing is written, and a read-only key will do.",
		onlyReads: true, request: stockBatch{}, response: results[stockResult]{}, handle: previewStocks,
	}, {
		method: http.MethodGet, path: "/v1/time", id: "get-time", tag: "Stock",
		summary: "Read the clock by which counts and events are dated", response: serviceTime{}, handle: getTime,
	}}
}

func getTime(c *call) (reply, error) {
	return reply{body: serviceTime{Now: c.service.Now().UTC().Truncate(time.Millisecond)}}, nil
}

func setStocks(c *call) (reply, error) {
	return runStockBatch(c, func(requests []domain.StockRequest) ([]app.Answer, error) {
		if err := domain.ShareKey(c.key, requests); err != nil {
			return nil, err
		}
		return c.service.SetStocks(c.ctx, c.tenant, requests)
	})
}

func previewStocks(c *call) (reply, error) {
	return runStockBatch(c, func(requests []domain.StockRequest) ([]app.Answer, error) {
		return c.service.PreviewStocks(c.ctx, c.tenant, requests)
	})
}

func runStockBatch(c *call, decide func([]domain.StockRequest) ([]app.Answer, error)) (reply, error) {
	body, err := decode[stockBatch](c, batchBody)
	if err != nil {
		return reply{}, err
	}
	return runBatch("items", body.Items, (*stockEntry).toDomain,
		func(requests []domain.StockRequest) ([]app.Answer, error) {
			answers, err := decide(requests)
			for i := range answers {
				keepLevel(&answers[i], strings.TrimSpace(requests[i].Location))
			}
			return answers, err
		},
		func(a *app.Answer) stockResult {
			if a.Err != nil {
				p := newProblem(c.ctx, a.Err)
				return stockResult{Status: p.Status, Error: p}
			}
			return stockResult{Status: http.StatusOK, Outcome: a.Outcome, Replayed: &a.Replayed, Item: new(newItem(a.Stock))}
		})
}

// keepLevel drops the levels that an entry is not about. An item's 250 entries would otherwise each repeat its 250 levels.
func keepLevel(a *app.Answer, location string) {
	stock := a.Stock
	if refusal, ok := errors.AsType[*domain.Refusal](a.Err); ok {
		stock = refusal.Stock
	}
	if stock == nil || location == "" && len(stock.Levels) == 1 {
		return
	}
	all := stock.Levels
	stock.Levels = []domain.Level{}
	if i := slices.IndexFunc(all, func(level domain.Level) bool { return level.Location == location }); i >= 0 {
		stock.Levels = append(stock.Levels, all[i])
	}
}
