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
