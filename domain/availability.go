package domain

// An Availability says in one word whether a SKU can be ordered, components included. New ones may appear.
type Availability string

// The first of these that applies is a SKU's availability.
const (
	SaleEnded    Availability = "ended"
	SaleUpcoming Availability = "upcoming"
	OnBackorder  Availability = "backorder" // a new order for one unit would be backordered
	LowStock     Availability = "low"       // no more are available than its LowStockAt
	Available    Availability = "available"
	AllHeld      Availability = "held" // one would be available if every unpaid hold lapsed and nobody waited
	SoldOut      Availability = "sold_out"
)

// Availabilities returns them all.
func Availabilities() []Availability {
	return []Availability{SaleEnded, SaleUpcoming, OnBackorder, LowStock, Available, AllHeld, SoldOut}
}

// leastOver returns how many units of a SKU its draws allow, if count says how many each tracked one has.
func (t *itemTable) leastOver(draws []Units, count func(*Item) int64) int64 {
	var least int64 = MaxUnits
	for i, u := range draws {
		switch item := t.get(u.SKU); {
		case item == nil:
			return 0
		case i == 0 && !item.Untracked:
			least = count(item) // It may be more than MaxUnits, with backorders.
		case !item.Untracked:
			least = min(least, count(item)/u.Quantity)
		}
	}
	return max(0, least)
}

func (l *Ledger) availability(s *Stock, draws []Units, sale sale) Availability {
	locations := l.directory.present()
	onHand := func(item *Item) int64 { return l.levels.of(item).unclaimed(locations) }
	ifHoldsLapsed := func(item *Item) int64 { return l.levels.of(item).ifHoldsLapsed().available(item, locations) }
	switch {
	case sale.ended(l.now):
		return SaleEnded
	case !sale.started(l.now):
		return SaleUpcoming
	case s.Available == 0 && l.items.leastOver(draws, ifHoldsLapsed) > 0:
		return AllHeld
	case s.Available == 0:
		return SoldOut
	case l.items.leastOver(draws, onHand) == 0:
		return OnBackorder
	case s.Available <= s.Item.LowStockAt:
		return LowStock
	default:
		return Available
	}
}
