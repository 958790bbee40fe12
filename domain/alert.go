package domain

// A StockLevel says how near a tracked item with a LowStockAt is to selling out. Holds and their lapses do not move it.
type StockLevel string

// The stock levels. Each change is announced by an event of type "stock." and the new level.
const (
	LevelSoldOut StockLevel = "sold_out"
	LevelLow     StockLevel = "low"
	LevelInStock StockLevel = "in_stock"
)

// StockLevels returns every stock level, from the lowest.
func StockLevels() []StockLevel { return []StockLevel{LevelSoldOut, LevelLow, LevelInStock} }

// Event returns the type of the event by which an item reaches the level.
func (s StockLevel) Event() EventType { return EventType("stock." + s) }

// stockLevel returns the level that the item's counts give, or "" if it has none.
func (l *Ledger) stockLevel(item *Item) StockLevel {
	if item.LowStockAt == 0 || item.Untracked {
		return ""
	}
	switch units := l.levels.of(item).ifHoldsLapsed().unclaimed(l.directory.present()); {
	case units <= 0:
		return LevelSoldOut
	case units <= item.LowStockAt:
		return LevelLow
	default:
		return LevelInStock
	}
}

// announceLevel records a change of the item's level. Nobody is told that it is back while others have first call
// on its units, so it reports false if the announcement must wait until it is known that no waiting order fits.
func (l *Ledger) announceLevel(item *Item, noneFits bool) bool {
	was, level := item.StockLevel, l.stockLevel(item)
	if level == was {
		return true
	}
	if was == LevelSoldOut && level != "" {
		if l.levels.of(item).unclaimed(l.directory.present()) <= 0 {
			return true
		}
		if !noneFits {
			return false
		}
	}
	l.editItem(item.SKU, func(item *Item) { item.StockLevel = level })
	if was != "" && level != "" {
		l.record(Event{Type: level.Event(), SKU: item.SKU, Was: was})
	}
	return true
}

// relevel judges the present counts by a new LowStockAt without a word, so that only a change of the counts is announced.
func (l *Ledger) relevel(before, item *Item) {
	if item.LowStockAt != before.LowStockAt && before.StockLevel != "" && before.StockLevel != LevelSoldOut {
		item.StockLevel = l.stockLevel(item)
	}
}
