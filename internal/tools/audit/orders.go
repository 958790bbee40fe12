package audit

import (
	"context"
	"time"

	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/storage/archive"
	"github.com/orderd/orderd/internal/storage/index"
	"github.com/orderd/orderd/internal/tools/progress"
	"github.com/orderd/orderd/internal/tools/wellformed"
)

func (p *pass) checkOrders(ctx context.Context) error {
	total := p.creations
	if p.feed.Trimmed.Seq > 0 {
		total = progress.Unknown
	}
	return inPages(ctx, p, archive.EachOrder, total, "orders", func(page []domain.Order) error {
		for i := range page {
			p.checkOrder(&page[i])
		}
		if err := p.postWaitingOrders(ctx, page); err != nil {
			return err
		}
		return p.checkLimitedLines(ctx, page)
	})
}

func (p *pass) checkOrder(o *domain.Order) {
	p.report.Orders++
	if err := wellformed.Order(p.tenant, o); err != nil {
		p.breach(Records, "order %s: %v", o.ID, err)
	}
	for _, a := range o.Allocations() {
		p.balances.postImplied(heldAt(a.SKU, a.Location), a.Quantity)
	}
	p.postBackorders(o)
	p.checkUnits(o)
	p.postParcels(o)
	p.open.Note(o, p.census.Uncounted, 1)
	p.expectEntries(o.Seq, index.OfOrder(nil, o))
	if o.Status.Lapses() && !o.ExpiresAt.IsZero() {
		p.checkHold(o)
	}
	oldest := max(1, p.oldestKeptVersion(o))
	if o.Version-oldest >= p.events {
		p.breach(History, "order %s is at version %d, which takes more events than are stored", o.ID, o.Version)
		return
	}
	for i := range o.Version - oldest + 1 {
		p.balances.postStated(account{kind: eventsOfVersion, order: o.ID, number: uint64(oldest + i)}, 1)
	}
}

// checkHold blames only a service that had the grace to release the hold. Holds also
// lapse while none is running, and the next one needs time to work them off.
func (p *pass) checkHold(o *domain.Order) {
	switch {
	case !o.ExpiresAt.Add(p.grace).Before(p.now):
	case o.ExpiresAt.After(p.activity.earlier):
		p.report.Lapsed++
	default:
		p.breach(Holds, "order %s lapsed at %s, and was still held after commits %v and %v later",
			o.ID, o.ExpiresAt.Format(time.RFC3339), p.activity.earlier.Sub(o.ExpiresAt), p.activity.last.Sub(o.ExpiresAt))
	}
}
