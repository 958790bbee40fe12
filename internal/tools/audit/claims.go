package audit

import (
	"context"
	"fmt"

	"github.com/orderd/orderd/domain"
)

// claimCount names one of the numbers that a SKU keeps about the claims on it, in the words that a breach ends with.
func claimCount(sku, format string, args ...any) account {
	return account{kind: claimsByOrders, sku: sku, name: fmt.Sprintf(format, args...)}
}

func waitingUnits(sku string) account     { return claimCount(sku, "as waiting") }
func linesOnComponent(sku string) account { return claimCount(sku, "as lines of bundles") }
func ordersOfSize(sku string, quantity int64) account {
	return claimCount(sku, "as orders that wait for %d", quantity)
}
func ordersInDraw(sku string, draw uint64) account {
	return claimCount(sku, "as orders in draw %d", draw)
}
func ordersInSection(sku string, i int) account {
	return claimCount(sku, "as orders in section %d of its line", i)
}
func lineOfBundle(sku, bundle string) account { return claimCount(sku, "as the line of %q", bundle) }

func claimAccount(c *domain.Claim) account {
	return claimCount(c.SKU, "as the claim of order %s at %q", c.Order, c.Key().Name)
}

// postParts takes an empty location for the sums of an item's levels.
func (p *pass) postParts(post func(account, int64), sku, location string, parts domain.Parts) {
	where := "at its levels"
	if location != "" {
		where = fmt.Sprintf("at %q", location)
	}
	for name, units := range map[string]int64{
		"unpaid": parts.Unpaid, "backordered": parts.Backordered, "unpaid and backordered": parts.UnpaidBackordered,
	} {
		if units != 0 {
			post(claimCount(sku, "as %s %s", name, where), units)
		}
	}
}

func (p *pass) postClaimsOn(item *domain.Item) {
	if item.Located {
		p.postParts(p.balances.postStated, item.SKU, "", item.Parts)
	}
	p.balances.postStated(waitingUnits(item.SKU), item.Waiting)
	p.balances.postStated(linesOnComponent(item.SKU), item.AwaitedBy)
}

func (p *pass) postBackorders(o *domain.Order) {
	if o.Seq <= p.unlisted {
		return
	}
	for _, a := range o.Allocations() {
		if parts := o.Parts(a); parts != (domain.Parts{}) {
			p.postParts(p.balances.postImplied, a.SKU, a.Location, parts)
		}
	}
	for _, c := range o.BackorderClaims() {
		p.balances.postImplied(claimAccount(&c), 1)
	}
}

func (p *pass) postWaitingOrders(ctx context.Context, page []domain.Order) error {
	var waiting []*domain.Order
	lines := lookup[string, domain.WaitingLine]{}
	for i := range page {
		if o := &page[i]; o.Status == domain.Waiting && len(o.Lines) > 0 {
			waiting = append(waiting, o)
			lines.want(o.Lines[0].SKU)
		}
	}
	err := lines.fill(func(skus []string) ([]domain.WaitingLine, error) {
		found, err := p.loadNamed(ctx, domain.LineKind, skus)
		return decodeAll[domain.WaitingLine](found), err
	}, func(line *domain.WaitingLine) string { return line.SKU })
	if err != nil {
		return err
	}
	for _, o := range waiting {
		if line := lines[o.Lines[0].SKU]; line != nil {
			p.postWaitingOrder(o, line)
		} else {
			p.breach(Claims, "order %s waits for SKU %q, which has no line", o.ID, o.Lines[0].SKU)
		}
	}
	return nil
}

func (p *pass) postWaitingOrder(o *domain.Order, line *domain.WaitingLine) {
	c := line.ClaimOf(o)
	p.balances.postImplied(claimAccount(&c), 1)
	p.balances.postImplied(waitingUnits(c.SKU), c.Quantity)
	p.balances.postImplied(ordersOfSize(c.SKU, c.Quantity), 1)
	p.balances.postImplied(ordersInSection(c.SKU, line.Sections.Of(&c)), 1)
	if c.Draw != 0 {
		p.balances.postImplied(ordersInDraw(c.SKU, c.Draw), 1)
	}
}

// postClaims passes over one that cannot be read, which the check of form reports.
func (p *pass) postClaims(page []domain.Document) {
	for _, d := range page {
		if c, err := domain.ReadClaim(d); err == nil {
			p.balances.postStated(claimAccount(&c), 1)
		}
	}
}

// postLines also posts that each component of a bundle must list its line.
func (p *pass) postLines(ctx context.Context, lines []domain.WaitingLine) error {
	var skus []string
	for _, line := range lines {
		skus = append(skus, line.SKU)
		for _, size := range line.Sizes {
			p.balances.postStated(ordersOfSize(line.SKU, size.Quantity), size.Orders)
		}
		for _, draw := range line.Draws {
			p.balances.postStated(ordersInDraw(line.SKU, draw.Number), draw.Orders)
		}
		for i, section := range line.Sections {
			p.balances.postStated(ordersInSection(line.SKU, i), section.Orders)
		}
	}
	if skus == nil {
		return nil
	}
	bundles, err := p.loadNamed(ctx, domain.ComponentsKind, skus)
	for _, bundle := range decodeAll[domain.Bundle](bundles) {
		for _, component := range bundle.Components {
			p.balances.postImplied(lineOfBundle(component.SKU, bundle.SKU), 1)
			p.balances.postImplied(linesOnComponent(component.SKU), 1)
		}
	}
	return err
}

func (p *pass) postAwaited(lists []domain.Awaited) {
	for _, list := range lists {
		for _, bundle := range list.By {
			p.balances.postStated(lineOfBundle(list.SKU, bundle), 1)
		}
	}
}
