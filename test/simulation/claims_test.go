package simulation

import (
	"context"
	"crypto/rand"
	"slices"

	"github.com/orderd/orderd/app"
	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/testkit/model"
)

// rankOf returns the rank that every draw gives a customer.
func rankOf(customer string) uint64 {
	line := domain.WaitingLine{Draws: []domain.Draw{{Number: 1, Secret: rand.Text()}}}
	return line.ClaimOf(&domain.Order{CustomerID: customer, Lines: []domain.Line{{Quantity: 1}}, Wait: domain.Wait{Draw: 1}}).Rank
}

// serveClaims leaves it to the model and the audit to judge what came of it.
func (r *run) serveClaims(l *lane) {
	r.begin(l, nil, func(ctx context.Context, service *app.Service) []app.Answer {
		_ = service.ServeClaims(ctx)
		return nil
	})
}

// Load turns the reviews that are due into moves of the request that is about to carry them out. A request joins
// the lane once, so it reads them once, and sees no review of all items, which takes several turns.
func (i *instance) Load(ctx context.Context, tenant domain.Tenant, keys domain.Keys) (domain.Records, error) {
	if len(keys.Ranges) == 0 || keys.Ranges[0].Kind != domain.ReviewKind {
		return i.Store.Load(ctx, tenant, keys)
	}
	request := requestOf(ctx)
	if request.reviewed {
		return domain.Records{}, errRefused
	}
	request.reviewed = true
	found, err := i.Store.Load(ctx, tenant, keys)
	if err != nil {
		return found, err
	}
	i.run.mu.Lock()
	defer i.run.mu.Unlock()
	shop := i.run.shopOf(tenant)
	now := shop.Time(i.second())
	found.Listings[0].Documents = slices.DeleteFunc(found.Listings[0].Documents, func(d domain.Document) bool {
		review, err := domain.ReadReview(d)
		if err != nil || review.SKU == "" || review.Due().After(now) {
			return true
		}
		request.add(model.Move{Kind: "review", SKU: review.SKU, Seconds: shop.Second(review.At)})
		return false
	})
	return found, nil
}

// countClaims notes what a shop's history says of the line and the backorders.
func (r *run) countClaims(m *model.Model) {
	for _, kind := range m.State().Events {
		if kind == "order.waiting" || kind == "order.backorder_filled" || kind == "stock.sold_out" {
			r.counts[kind]++
		}
	}
	r.counts["admission"] += m.Admissions()
}
