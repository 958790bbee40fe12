package domain

import "time"

// Stock is all that is known about a SKU: its item, and what other records add to that.
type Stock struct {
	Item       Item
	Levels     []Level // in byte order of location
	Components []Units

	Available int64 // the units that a new order can take, as far as counts go
	Shortfall int64 // the units that levels owe to orders and do not have

	Availability Availability
	SaleStartsAt time.Time // the latest start among the item and its components
	LineOpen     bool      // whether an order for one unit that cannot be held could wait
}

// Free returns the units of one of the levels that an order can take there.
func (s *Stock) Free(level Level) int64 {
	if s.Item.Untracked {
		return MaxUnits
	}
	return level.Free()
}

// needItem returns the item if it is loaded.
func (l *Ledger) needItem(sku string, missing *Keys) *Item {
	item := l.items.get(sku)
	if item == nil {
		l.items.want(sku, &missing.SKUs)
	} else {
		l.levels.need(item, missing)
	}
	return item
}

func (l *Ledger) needStock(sku string, missing *Keys) {
	l.needItem(sku, missing)
	l.needComponents(sku, missing)
	for _, component := range l.componentsOf(sku) {
		l.needItem(component.SKU, missing)
	}
}

func (l *Ledger) available(item *Item) int64 {
	return l.levels.of(item).available(item, l.directory.present())
}

func (l *Ledger) stockOf(item *Item) *Stock {
	draws := l.drawsOf(item.SKU)
	sale := l.items.saleOf(draws)
	s := &Stock{
		Item: *item, Levels: l.levels.of(item), Components: l.componentsOf(item.SKU),
		Available: l.items.leastOver(draws, l.available), SaleStartsAt: sale.starts,
		LineOpen: item.Waiting < item.WaitingLimit && !sale.ended(l.now),
	}
	s.Availability = l.availability(s, draws, sale)
	for _, level := range s.Levels {
		if !item.Untracked {
			s.Shortfall += max(0, level.Reserved-level.OnHand)
		}
	}
	return s
}

// Stock returns the stock of an item that a command has changed. It returns nil for
// an item with components, which that command may not have loaded.
func (l *Ledger) Stock(sku string) *Stock {
	if item := l.items.get(sku); item != nil && !item.HasComponents {
		return l.stockOf(item)
	}
	return nil
}
