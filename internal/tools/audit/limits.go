package audit

import (
	"context"
	"maps"

	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/storage/archive"
	"github.com/orderd/orderd/internal/tools/progress"
	"github.com/orderd/orderd/internal/tools/wellformed"
)

// A customer's count must equal their orders under the item's present limit. But
// once the event that set the limit is trimmed, retention may have removed
// shipped orders that still count, and then the count can only be too low.

func (p *pass) checkTallies(ctx context.Context) error {
	return inPages(ctx, p, archive.EachTally, progress.Unknown, "counts", func(page []domain.Tally) error {
		items := itemLookup{}
		for _, t := range page {
			items.want(t.SKU)
		}
		if err := p.loadItems(ctx, items); err != nil {
			return err
		}
		for _, t := range page {
			if err := wellformed.Tally(&t); err != nil {
				p.breach(Records, "the count of customer %q for SKU %q: %v", t.CustomerID, t.SKU, err)
			}
			if hasLimit(items[t.SKU], t.LimitSince) && !p.trimmed(t.LimitSince) {
				p.balances.postStated(unitsAccount(t.TallyKey), t.Units)
			}
		}
		return nil
	})
}

// A purchase is a customer's units of a SKU under one limit.
type purchase struct {
	domain.TallyKey
	limitSince uint64
}

func (p *pass) checkLimitedLines(ctx context.Context, page []domain.Order) error {
	units, err := p.countedUnits(ctx, page)
	if err != nil {
		return err
	}
	tallies := tallyLookup{}
	for bought, n := range units {
		if p.trimmed(bought.limitSince) {
			tallies.want(bought.TallyKey)
		} else {
			p.balances.postImplied(unitsAccount(bought.TallyKey), n)
			delete(units, bought)
		}
	}
	if err := p.loadTallies(ctx, tallies); err != nil {
		return err
	}
	for bought, n := range units {
		var counted int64
		t := tallies[bought.TallyKey]
		if t != nil && t.LimitSince == bought.limitSince {
			counted = t.Units
		}
		if counted < n {
			p.breach(Limits, "customer %q is counted %d of SKU %q, and has ordered at least %d",
				bought.CustomerID, counted, bought.SKU, n)
		}
	}
	return nil
}

// countedUnits adds up the units that count against their items' present limits.
func (p *pass) countedUnits(ctx context.Context, page []domain.Order) (map[purchase]int64, error) {
	units := make(map[purchase]int64)
	items := itemLookup{}
	for _, o := range page {
		for _, c := range o.CountedUnits() {
			key := domain.TallyKey{SKU: c.SKU, CustomerID: o.CustomerID}
			units[purchase{key, c.LimitSince}] += c.Quantity
			items.want(c.SKU)
		}
	}
	err := p.loadItems(ctx, items)
	maps.DeleteFunc(units, func(bought purchase, _ int64) bool {
		return !hasLimit(items[bought.SKU], bought.limitSince)
	})
	return units, err
}

func hasLimit(item *domain.Item, since uint64) bool {
	return item != nil && item.LimitSince == since
}

func unitsAccount(key domain.TallyKey) account {
	return account{kind: unitsByOrders, sku: key.SKU, name: key.CustomerID}
}
