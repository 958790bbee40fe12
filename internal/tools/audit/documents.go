package audit

import (
	"context"

	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/serving/webhook"
	"github.com/orderd/orderd/internal/tools/progress"
	"github.com/orderd/orderd/internal/tools/wellformed"
)

// checkDocuments checks the form of every kind, and posts those kinds that other records must agree with.
func (p *pass) checkDocuments(ctx context.Context) error {
	for _, kind := range domain.DocumentKinds() {
		check := func(page []domain.Document) error { return p.checkDocumentPage(ctx, kind, page) }
		if err := inPages(ctx, p, eachDocument(kind), progress.Unknown, string(kind)+" documents", check); err != nil {
			return err
		}
	}
	return nil
}

func (p *pass) checkDocumentPage(ctx context.Context, kind domain.Kind, page []domain.Document) error {
	for _, d := range page {
		if err := wellformed.Document(d); err != nil {
			p.breach(Records, "%s document %q: %v", d.Kind, d.Name, err)
		}
	}
	switch kind {
	case domain.LevelKind:
		return p.checkLevels(ctx, decodeAll[domain.Level](page))
	case domain.LocationsKind:
		for _, locations := range decodeAll[[]domain.Location](page) {
			p.postLocations(locations)
		}
	case domain.ComponentsKind:
		p.postBundles(decodeAll[domain.Bundle](page))
	case domain.ClaimKind:
		p.postClaims(page)
	case domain.LineKind:
		return p.postLines(ctx, decodeAll[domain.WaitingLine](page))
	case domain.AwaitedKind:
		p.postAwaited(decodeAll[domain.Awaited](page))
	}
	return nil
}

func (p *pass) checkWebhooks(ctx context.Context) error {
	damage, err := webhook.Damaged(ctx, p.store, p.tenant)
	for _, fault := range damage {
		p.breach(Records, "%v", fault)
	}
	return err
}

func (p *pass) checkLevels(ctx context.Context, levels []domain.Level) error {
	items := itemLookup{}
	for _, level := range levels {
		items.want(level.SKU)
	}
	if err := p.loadItems(ctx, items); err != nil {
		return err
	}
	for _, level := range levels {
		if level.Location != domain.DefaultLocation {
			p.balances.postImplied(account{kind: levelsOfLocation, name: level.Location}, 1)
		}
		item := items[level.SKU]
		switch {
		case item == nil:
			p.breach(Levels, "SKU %q is not stored, but has a level at %q", level.SKU, level.Location)
		case !item.Located:
			p.breach(Levels, "SKU %q keeps no levels, but has one at %q", level.SKU, level.Location)
		default:
			p.postLevel(level)
		}
	}
	return nil
}

func (p *pass) postLevel(v domain.Level) {
	p.balances.postStated(heldAt(v.SKU, v.Location), v.Reserved)
	p.postParts(p.balances.postStated, v.SKU, v.Location, v.Parts)
	p.postParts(p.balances.postImplied, v.SKU, "", v.Parts)
	p.balances.post(account{kind: reservedByEvents, sku: v.SKU, name: v.Location}, v.Reserved, v.TrimmedReserved)
	p.balances.post(account{kind: onHandByEvents, sku: v.SKU, name: v.Location}, v.OnHand, v.TrimmedOnHand)
	p.balances.postImplied(account{kind: reservedByLevels, sku: v.SKU}, v.Reserved)
	p.balances.postImplied(account{kind: onHandByLevels, sku: v.SKU}, v.OnHand)
}

func (p *pass) postLocations(locations []domain.Location) {
	for _, location := range locations {
		p.balances.postStated(account{kind: levelsOfLocation, name: location.ID}, location.Levels)
	}
}

func (p *pass) postBundles(bundles []domain.Bundle) {
	for _, bundle := range bundles {
		p.balances.postImplied(account{kind: componentLists, sku: bundle.SKU}, 1)
		for _, component := range bundle.Components {
			p.balances.postImplied(account{kind: usesAsComponent, sku: component.SKU}, 1)
		}
	}
}
