package faults_test

import (
	"cmp"
	"slices"
)

// This part of the model has the levels, and where orders hold their units.

type modelItem struct {
	levels         levels
	backorderLimit int64
	backordered    int64
}

// leftToSell is negative if more is owed than the merchant allowed, as after a loss of stock.
func (it modelItem) leftToSell() int64 {
	left := it.backorderLimit
	for at, level := range it.levels {
		if location(at).sells() || level.Reserved > level.OnHand {
			left += level.OnHand - level.Reserved
		}
	}
	return left
}

func (it modelItem) available() int64 { return max(0, it.leftToSell()) }

// free returns what an order can hold at a location without a backorder.
func (it modelItem) free(at location) int64 {
	if at.sells() {
		return max(0, min(it.notGiven(at), it.spare()))
	}
	return max(0, it.notGiven(at))
}

func (m *model) item(sku int) itemState {
	state := itemState{m.stock[sku].levels, m.stock[sku].available()}
	if sku == bundle {
		state.Available = min(state.Available, m.stock[component].available()/unitsPerBundle)
	}
	return state
}

// moveStock carries out an adjustment or a transfer.
func (m *model) moveStock(r request) outcome {
	if m.applied[r.Slot] {
		return repeated
	}
	m.applied[r.Slot] = true
	it := &m.stock[r.SKU]
	if r.Verb == transfer {
		if r.SKU == preorder && m.fillDue() {
			return jumps
		}
		withdrawn := r.From.sells() && !r.At.sells()
		if r.Delta > it.notGiven(r.From) || withdrawn && r.Delta > it.spare() {
			return "insufficient_stock"
		}
		it.levels[r.From].OnHand -= r.Delta
	}
	level := &it.levels[cmp.Or(r.At, home)]
	level.OnHand += r.Delta
	if level.OnHand < 0 {
		return "insufficient_stock"
	}
	return accepted
}

// hold routes more units for an order.
func (m *model) hold(o *modelOrder, wanted units) outcome {
	candidates := o.Locations.list()
	named := len(candidates) > 0
	if !named {
		candidates = sellingLocations
	}
	whole := slices.IndexFunc(candidates, func(at location) bool { return m.hasFree(wanted, at) })
	if whole >= 0 {
		candidates = candidates[whole : whole+1]
	}
	for sku, lacking := range wanted {
		it := &m.stock[sku]
		for _, at := range candidates {
			taken := min(lacking, it.free(at))
			it.reserve(&o.Held[sku], hold{At: at, Quantity: taken})
			lacking -= taken
		}
		if lacking > 0 && named || lacking > it.available() {
			return "insufficient_stock"
		}
		if lacking > 0 {
			it.reserve(&o.Held[sku], hold{backorderedAt, lacking, lacking})
			m.backorders++
			o.backorderedAt = m.backorders
		}
	}
	return accepted
}

func (m *model) hasFree(wanted units, at location) bool {
	for sku, quantity := range wanted {
		if quantity > m.stock[sku].free(at) {
			return false
		}
	}
	return true
}

// reserve adds to what an order holds at a location, or takes from it.
func (it *modelItem) reserve(all *holds, change hold) {
	if change.Quantity == 0 {
		return
	}
	it.levels[change.At].Reserved += change.Quantity
	it.backordered += change.Backordered
	i := slices.IndexFunc(all[:], func(h hold) bool { return h.At == change.At || h.At == unnamed })
	quantity := all[i].Quantity + change.Quantity
	all[i] = hold{change.At, quantity, all[i].Backordered + change.Backordered}
	if quantity == 0 {
		copy(all[i:], all[i+1:])
		all[len(all)-1] = hold{}
	}
}

// giveUp releases backordered units first, and then from the last allocation.
func (m *model) giveUp(o *modelOrder, dropped units) {
	for sku, left := range dropped {
		for _, h := range slices.Backward(o.Held[sku].list()) {
			n := min(left, h.Backordered)
			m.stock[sku].reserve(&o.Held[sku], hold{h.At, -n, -n})
			left -= n
		}
		for _, h := range slices.Backward(o.Held[sku].list()) {
			n := min(left, h.Quantity)
			m.stock[sku].reserve(&o.Held[sku], hold{At: h.At, Quantity: -n})
			left -= n
		}
	}
}

func (m *model) releaseAll(o *modelOrder) { m.giveUp(o, o.owed()) }

// list returns a copy of the places in use.
func (all holds) list() []hold {
	return slices.DeleteFunc(all[:], func(h hold) bool { return h.At == unnamed })
}
