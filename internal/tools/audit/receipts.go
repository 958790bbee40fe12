package audit

import (
	"context"

	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/storage/archive"
	"github.com/orderd/orderd/internal/tools/progress"
	"github.com/orderd/orderd/internal/tools/wellformed"
)

func (p *pass) checkReceipts(ctx context.Context) error {
	return inPages(ctx, p, archive.EachReceipt, progress.Unknown, "receipts", func(page []domain.Receipt) error {
		orders := orderLookup{}
		var needOrder []domain.Receipt
		for _, r := range page {
			if r.Lapsed(p.now) {
				continue
			}
			p.report.Receipts++
			if err := wellformed.Receipt(&r); err != nil {
				p.breach(Records, "receipt %x: %v", r.Key, err)
			}
			// A receipt can outlive an order that retention removed.
			if !p.trimmed(r.OrderSeq) {
				orders.want(r.OrderID)
				needOrder = append(needOrder, r)
			}
		}
		if err := p.loadOrders(ctx, orders); err != nil {
			return err
		}
		for _, r := range needOrder {
			o := orders[r.OrderID]
			if o == nil || o.Seq != r.OrderSeq {
				p.breach(Receipts, "receipt %x is for order %s of event %d, which is not stored",
					r.Key, r.OrderID, r.OrderSeq)
			}
		}
		return nil
	})
}
