package faults_test

import (
	"cmp"
	"slices"
)

// This part of the model has the fills of backorders.

// backorderedAt is where all backorders are held, since the SKU that allows them has a level at every location.
var backorderedAt = sellingLocations[0]

// notGiven returns the units on hand at a location that no order has been given, or less than 0.
func (it modelItem) notGiven(at location) int64 {
	units := it.levels[at].OnHand - it.levels[at].Reserved
	if at == backorderedAt {
		units += it.backordered
	}
	return units
}

func (it modelItem) spare() int64 { return max(0, it.leftToSell()-it.backorderLimit+it.backordered) }

func (m *model) fillDue() bool {
	return m.stock[preorder].backordered > 0 && m.stock[preorder].spare() > 0
}

func (m *model) holdInTurn(o *modelOrder, wanted units) outcome {
	if wanted[preorder] > 0 && m.fillDue() {
		return jumps
	}
	return m.hold(o, wanted)
}

func (all holds) backordered() (sum int64) {
	for _, h := range all {
		sum += h.Backordered
	}
	return sum
}

// fill is right only for the oldest backorder.
func (m *model) fill(o *modelOrder) outcome {
	owed := slices.DeleteFunc(slices.Clone(m.orders[:]), func(other modelOrder) bool { return other.Held[preorder].backordered() == 0 })
	byAge := func(a, b modelOrder) int { return cmp.Compare(a.backorderedAt, b.backorderedAt) }
	if !m.fillDue() || slices.MinFunc(owed, byAge) != *o {
		return jumps
	}
	it, held := &m.stock[preorder], &o.Held[preorder]
	for _, at := range sellingLocations {
		n := min(held.backordered(), it.free(at))
		it.reserve(held, hold{At: at, Quantity: n})
		it.reserve(held, hold{backorderedAt, -n, -n})
	}
	o.become(o.Status)
	return accepted
}
