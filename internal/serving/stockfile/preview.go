package stockfile

import (
	"context"
	"fmt"
	"slices"
	"unique"

	"github.com/orderd/orderd/client"
	"github.com/orderd/orderd/domain"
)

// A Change is what an import would do to one count, or to an item that has none in the file.
type Change struct {
	SKU       string `json:"sku"`
	Location  string `json:"location"` // empty if the shop has only one
	New       bool   `json:"new"`      // the SKU, or this level of it
	From      int64  `json:"from"`
	To        int64  `json:"to"`
	Untracked bool   `json:"untracked"` // it is created so, and has no count
}

func (c Change) String() string {
	name := quote(c.SKU) + at(c.Location)
	switch {
	case c.Untracked:
		return fmt.Sprintf("create %s: untracked", name)
	case c.New:
		return fmt.Sprintf("create %s: %d", name, c.To)
	case c.From == c.To:
		return fmt.Sprintf("change %s: its name or terms", name)
	}
	return fmt.Sprintf("change %s: %d -> %d", name, c.From, c.To)
}

// present is a level as a dry run found it. There may be two million.
type present struct {
	location                   unique.Handle[string]
	onHand                     int64
	exists, stocked, untracked bool
}

// Preview only reads. It shows the changes, and returns the summary, that an import would make now.
// The plan must be of a dry run.
func (p *Plan) Preview(ctx context.Context, show func(Change)) (*Summary, error) {
	for from := 0; from < len(p.writes); from += domain.MaxBatch {
		some := p.writes[from:min(from+domain.MaxBatch, len(p.writes))]
		counts, err := p.countsNow(ctx, some)
		if err != nil {
			return nil, err
		}
		var conflicts []conflict
		for i, e := range some {
			before := p.present[from+i]
			if p.expectsExported(e) && e.exported != before.onHand {
				conflicts = append(conflicts, conflict{e, before.onHand})
			} else if change, changes := p.foresee(e, before, counts[i]); changes {
				show(change)
			}
		}
		if err := p.settle(ctx, conflicts); err != nil {
			return nil, err
		}
	}
	return p.summary, nil
}

// countsNow asks the service what counts that were taken earlier have come to. At a new location, nothing has moved.
func (p *Plan) countsNow(ctx context.Context, entries []entry) ([]int64, error) {
	counts := make([]int64, len(entries))
	var asked []int
	var requests []client.StockRequest
	for i, e := range entries {
		counts[i] = e.count
		if e.isCounted() && !p.options.AsOf.IsZero() && !slices.Contains(p.summary.newLocations, p.location(e)) {
			asked = append(asked, i)
			requests = append(requests, p.countRequest(e))
		}
	}
	if asked == nil {
		return counts, nil
	}
	results, err := p.shop.service.PreviewStocks(ctx, requests)
	if err != nil {
		return nil, err
	}
	for n, i := range asked {
		if refusal := results[n].Refusal; refusal != nil {
			return nil, p.refused(entries[i], refusal)
		}
		level, _ := levelAt(results[n].Item, p.location(entries[i]))
		counts[i] = level.OnHand
	}
	return counts, nil
}

// foresee adds a write to the summary, given what its count comes to.
func (p *Plan) foresee(e entry, before present, count int64) (_ Change, changes bool) {
	change := Change{SKU: e.sku, New: !before.stocked, From: before.onHand, To: count}
	if p.shop.hasSeveralLocations() || p.location(e) != "" {
		change.Location = before.location.Value()
	}
	if !e.isCounted() {
		change.To, change.New, change.Untracked = change.From, !before.exists, !before.exists
	}
	outcome := domain.ItemUnchanged
	switch {
	case !before.exists:
		outcome = domain.ItemCreated
	case change.New || change.From != change.To || e.terms != 0 || !e.isCounted():
		outcome = domain.ItemChanged
	}
	p.summary.addOutcome(e, outcome, change.To, before.untracked)
	return change, outcome != domain.ItemUnchanged
}
