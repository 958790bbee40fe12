package stockfile

import (
	"context"
	"fmt"

	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/client"
)

// A Change is what an import would do to one SKU.
type Change struct {
	SKU      string
	New      bool
	From, To int64
}

func (c Change) String() string {
	if c.New {
		return fmt.Sprintf("create %s: %d", quote(c.SKU), c.To)
	}
	return fmt.Sprintf("change %s: %d -> %d", quote(c.SKU), c.From, c.To)
}

// Preview only reads. It tells advance how many more items it has listed, and
// returns the changes and the summary that an import would make now.
func (s *Sheet) Preview(ctx context.Context, service *client.Client, advance func(items int)) ([]Change, *Summary, error) {
	const notStocked = -1
	onHand := make(map[string]int64, s.Len())
	for _, e := range s.entries {
		onHand[e.sku] = notStocked
	}
	err := service.ListStock(ctx, func(items []client.Item) error {
		for _, item := range items {
			if _, listed := onHand[item.SKU]; listed {
				onHand[item.SKU] = item.OnHand
			}
		}
		advance(len(items))
		return nil
	})
	if err != nil {
		return nil, nil, err
	}
	changes := make([]Change, 0, s.Len())
	summary := &Summary{sheet: s, dryRun: true}
	for _, e := range s.entries {
		switch now := onHand[e.sku]; {
		case now == notStocked:
			summary.count(domain.ItemCreated)
			changes = append(changes, Change{SKU: e.sku, New: true, To: e.count})
		case now != e.count && (e.exported == notExported || e.exported == now):
			summary.count(domain.ItemChanged)
			changes = append(changes, Change{SKU: e.sku, From: now, To: e.count})
		default:
			summary.leave(e, now)
		}
	}
	return changes, summary, nil
}
