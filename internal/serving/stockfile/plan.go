package stockfile

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/orderd/orderd/client"
	"github.com/orderd/orderd/domain"
)

// A Plan is what is left to write once a sheet has been compared with its shop.
type Plan struct {
	*Sheet
	writes  []entry   // in order of SKU
	present []present // what each of them would replace; only of a dry run
	summary *Summary

	ids      []string                 // the shop's names for the sheet's locations, by number
	toID     string                   // and for --to-location
	settings []client.LocationRequest // of the locations to create or change
}

// Plan only reads, and tells advance how many more items it has. It refuses a sheet of which some count has no
// place to go, or two meanings. The plan takes over the sheet's memory, so a sheet has only one.
func (s *Sheet) Plan(ctx context.Context, advance func(items int)) (*Plan, error) {
	p := &Plan{Sheet: s, writes: s.entries}
	p.summary = newSummary(p)
	if err := p.resolveLocations(); err != nil {
		return nil, err
	}
	if err := p.compare(ctx, advance); err != nil {
		return nil, err
	}
	if len(p.writes)+p.summary.done() == 0 {
		return p, s.nothingUsable()
	}
	return p, cmp.Or(p.planLocations(), p.checkComponents(ctx), s.terms.err)
}

// fillsShop reports whether an export is loaded into an empty shop, which is then to be like the one that it came from.
func (p *Plan) fillsShop() bool { return p.shop.empty && p.layout.isExport() }

// asOf returns the time of the counts.
func (p *Plan) asOf() time.Time { return cmp.Or(p.options.AsOf, p.shop.now) }

// expectsExported reports whether an entry is written only while its level holds the exported count.
// That is needless if the user has dated the counts, since the service then allows for all that has moved.
func (p *Plan) expectsExported(e entry) bool {
	return e.exported != notExported && e.isCounted() && (p.options.AsOf.IsZero() || p.options.KeepConflicts)
}

// checkComponents refuses a component that will not exist, or will have components itself.
func (p *Plan) checkComponents(ctx context.Context) error {
	if !p.layout.hasTerm(componentsHeader) {
		return nil
	}
	for from := range bySKU(p.writes) {
		bundle := p.writes[from]
		for _, part := range p.termsOf(bundle).components() {
			if err := p.checkComponent(ctx, part.SKU); err != nil {
				return &Problem{Row: int(bundle.row), Err: err}
			}
		}
	}
	return nil
}

func (p *Plan) checkComponent(ctx context.Context, sku string) error {
	var parts []client.Units
	i, isWritten := slices.BinarySearchFunc(p.writes, sku, func(e entry, sku string) int { return cmp.Compare(e.sku, sku) })
	if isWritten {
		parts = p.termsOf(p.writes[i]).components()
	} else {
		item, err := p.shop.service.Item(ctx, sku)
		if client.CodeOf(err) == domain.NotFound {
			return fmt.Errorf("the component %s is not in the shop, and no row creates it: add one", quote(sku))
		}
		if err != nil {
			return err
		}
		parts = item.Components
	}
	if len(parts) > 0 {
		return fmt.Errorf("the component %s has components itself: name those in its place", quote(sku))
	}
	return nil
}
