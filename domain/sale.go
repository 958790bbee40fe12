package domain

import "time"

// A sale is the time for which some SKUs are all on sale. A zero time is no bound.
type sale struct{ starts, ends time.Time }

func (s sale) started(now time.Time) bool { return !now.Before(s.starts) }
func (s sale) ended(now time.Time) bool   { return !s.ends.IsZero() && !now.Before(s.ends) }
func (s sale) runs(now time.Time) bool    { return s.started(now) && !s.ended(now) }

func (i *Item) sale() sale { return sale{i.SaleStartsAt, i.SaleEndsAt} }

func (t *itemTable) saleOf(draws []Units) (s sale) {
	for _, u := range draws {
		item := t.get(u.SKU)
		if item == nil {
			continue
		}
		if item.SaleStartsAt.After(s.starts) {
			s.starts = item.SaleStartsAt
		}
		s.ends = earlier(s.ends, item.SaleEndsAt)
	}
	return s
}

// checkOnSale ignores no start for which orders are waiting, since they could not have the units before it.
func (l *Ledger) checkOnSale(units []Units, ignoreWindows bool) error {
	var offSale []string
	for _, u := range units {
		item := l.items.get(u.SKU)
		if sale := item.sale(); !sale.runs(l.now) && (!ignoreWindows || !sale.started(l.now) && item.lines() > 0) {
			offSale = append(offSale, u.SKU)
		}
	}
	if offSale == nil {
		return nil
	}
	return &Refusal{
		Code:    NotOnSale,
		OffSale: offSale,
		Detail:  "some SKUs are not on sale now: order them between their sale_starts_at and sale_ends_at",
	}
}
