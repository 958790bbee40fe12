package model

import "slices"

// erase stands for the request and all of the work that follows it.
func (m *Model) erase(customer string) string {
	theirs := only(m.orders, func(o *modelOrder) bool { return o.customer == customer })
	if slices.ContainsFunc(theirs, func(o *modelOrder) bool { return !o.is("shipped", "completed", "cancelled", "expired") }) {
		return "orders_open"
	}
	for _, o := range theirs {
		o.erased, o.customer, o.note, o.payload, o.counted = true, "erased", "", "", map[int]int64{}
		for _, p := range o.shipments {
			p.tracking = ""
		}
		m.record(o, "erased")
	}
	return "accepted"
}
