package stockfile

import (
	"context"
	"fmt"
	"slices"

	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/client"
)

// Import writes the sheet in batches, and tells advance how many more SKUs are
// done. After an error, the summary covers what is known to have been done.
func (s *Sheet) Import(ctx context.Context, service *client.Client, advance func(skus int)) (*Summary, error) {
	summary := &Summary{sheet: s}
	for batch := range slices.Chunk(s.entries, domain.MaxBatch) {
		// To the service a missing SKU counts 0, like one that has sold out. So each
		// row first expects its exported count, and the refusal tells the two apart.
		missing, err := summary.write(ctx, service, batch, entry.recount)
		if err == nil && len(missing) > 0 {
			_, err = summary.write(ctx, service, missing, entry.creation)
		}
		if err != nil {
			return summary, err
		}
		advance(len(batch))
	}
	return summary, nil
}

func (e entry) recount() client.Recount {
	recount := client.Recount{SKU: e.sku, OnHand: e.count}
	if e.exported != notExported {
		recount.ExpectedOnHand = &e.exported
	}
	return recount
}

func (e entry) creation() client.Recount {
	return client.Recount{SKU: e.sku, OnHand: e.count, ExpectedOnHand: new(int64(0))}
}

// write sends one batch, and returns the entries that were refused because their SKU is not stocked.
func (s *Summary) write(ctx context.Context, service *client.Client, batch []entry, request func(entry) client.Recount) (missing []entry, err error) {
	recounts := make([]client.Recount, len(batch))
	for i, e := range batch {
		recounts[i] = request(e)
	}
	results, err := service.SetStock(ctx, recounts)
	if err != nil {
		return nil, err
	}
	for i, result := range results {
		switch e, problem := batch[i], result.Problem; {
		case problem == nil:
			s.count(result.Outcome)
		case problem.Code != domain.StockChanged:
			return nil, fmt.Errorf("row %d, SKU %s: %w", e.row, quote(e.sku), problem)
		case problem.Item == nil:
			missing = append(missing, e)
		default:
			s.leave(e, problem.Item.OnHand)
		}
	}
	return missing, nil
}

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
	err := service.EachPage(ctx, func(items []client.Item) error {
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
