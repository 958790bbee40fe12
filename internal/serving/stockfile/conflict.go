package stockfile

import (
	"context"

	"github.com/orderd/orderd/client"
	"github.com/orderd/orderd/domain"
)

// maxConflictsListed is high, since each needs a person's decision.
const maxConflictsListed = 20_000

// A conflict is an edited row whose count has moved to a third value since the export.
type conflict struct {
	entry
	onHand int64
}

// settle adds a batch's conflicts to the summary, except those that their count would
// not change: an earlier try has written them, or a later count has outdated them.
func (p *Plan) settle(ctx context.Context, conflicts []conflict) error {
	if conflicts == nil {
		return nil
	}
	var requests []client.StockRequest
	for _, c := range conflicts {
		requests = append(requests, p.countRequest(c.entry))
	}
	results, err := p.shop.service.PreviewStocks(ctx, requests)
	if err != nil {
		return err
	}
	for i, c := range conflicts {
		if results[i].Outcome == domain.ItemUnchanged {
			p.summary.addUnchanged(c.entry, c.onHand)
		} else {
			p.summary.addConflict(c)
		}
	}
	return nil
}
