package audit

import (
	"context"

	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/storage/archive"
	"github.com/orderd/orderd/internal/tools/progress"
	"github.com/orderd/orderd/internal/tools/wellformed"
)

func (p *pass) checkItems(ctx context.Context) error {
	return inPages(ctx, p, archive.EachItem, progress.Unknown, "items", func(page []domain.Item) error {
		for _, item := range page {
			p.report.Items++
			if err := wellformed.Item(&item); err != nil {
				p.breach(Records, "SKU %q: %v", item.SKU, err)
			}
			p.postItem(&item)
		}
		return nil
	})
}

func (p *pass) postItem(item *domain.Item) {
	p.balances.post(account{kind: reservedByEvents, sku: item.SKU}, item.Reserved, item.Trimmed.Reserved)
	p.balances.post(account{kind: onHandByEvents, sku: item.SKU}, item.OnHand, item.Trimmed.OnHand)
	if item.Located {
		p.balances.postStated(account{kind: reservedByLevels, sku: item.SKU}, item.Reserved)
		p.balances.postStated(account{kind: onHandByLevels, sku: item.SKU}, item.OnHand)
	} else {
		p.balances.postStated(heldAt(item.SKU, domain.DefaultLocation), item.Reserved)
		p.postParts(p.balances.postStated, item.SKU, domain.DefaultLocation, item.Parts)
	}
	p.postClaimsOn(item)
	if item.HasComponents {
		p.balances.postStated(account{kind: componentLists, sku: item.SKU}, 1)
	}
	p.balances.postStated(account{kind: usesAsComponent, sku: item.SKU}, item.UsedBy)
}
