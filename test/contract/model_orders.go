package contract

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
)

func (o *modelOrder) is(statuses ...string) bool { return slices.Contains(statuses, o.status) }

func (m *model) place(c move) string {
	if c.key == "" && c.ref == "" {
		return "idempotency_key_required"
	}
	lines := each(c.lines, func(l modelLine) string { return fmt.Sprint(l) })
	o := &modelOrder{
		name: "reference " + c.ref, payload: fmt.Sprintf("%q %q %q", c.customer, c.ref, sorted(lines, cmp.Compare)),
		customer: c.customer, units: map[string]int64{}, expires: m.now + c.seconds,
	}
	if c.ref == "" {
		o.name = "key " + c.key
	}
	for _, line := range c.lines {
		o.units[line.sku] += line.quantity
	}
	place := func() string {
		if i := slices.IndexFunc(m.orders, func(known *modelOrder) bool { return known.name == o.name }); i >= 0 {
			if m.orders[i].payload != o.payload {
				return "external_ref_reused"
			}
			return m.repeat(m.orders[i])
		}
		answer := m.hold(o, "created")
		if answer == "accepted" {
			m.orders = append(m.orders, o)
		}
		return answer
	}
	return m.once("place", c.key, o.payload, place, place)
}

func (m *model) repeat(o *modelOrder) string {
	if m.lapse(o); o.is("expired", "cancelled") {
		return "order_" + o.status
	}
	return "replayed"
}

// hold takes stock for an order that holds none.
func (m *model) hold(o *modelOrder, status string) string {
	someSKU := func(fails func(sku string) bool) bool {
		return slices.ContainsFunc(slices.Collect(maps.Keys(o.units)), fails)
	}
	switch {
	case someSKU(func(sku string) bool { return m.items[sku] == nil }):
		return "unknown_sku"
	case someSKU(func(sku string) bool {
		return m.items[sku].limit > 0 && m.counted(o.customer, sku)+o.units[sku] > m.items[sku].limit
	}):
		return "limit_exceeded"
	case someSKU(func(sku string) bool { return m.reserved(sku)+o.units[sku] > m.items[sku].onHand }):
		return "insufficient_stock"
	}
	o.countedBy = map[string]int{}
	for sku := range o.units {
		o.countedBy[sku] = m.items[sku].limitID
	}
	return m.record(o, status)
}

func (m *model) record(o *modelOrder, status string) string {
	o.status = status
	o.version++
	m.events++
	return "accepted"
}

func (m *model) lapse(o *modelOrder) {
	if o.is("created", "paying") && m.now >= o.expires {
		m.record(o, "expired")
	}
}

var (
	modelStatuses = strings.Fields("created paying paid shipped completed cancelled expired")
	modelSteps    = map[string]string{
		"start-payment": "paying             =                  =                  =                  =                  order_cancelled order_expired",
		"extend":        "created            paying             =                  =                  =                  order_cancelled order_expired",
		"pay":           "paid               paid               =                  =                  =                  order_cancelled order_expired",
		"ship":          "invalid_transition invalid_transition shipped            =                  =                  order_cancelled order_expired",
		"complete":      "invalid_transition invalid_transition invalid_transition completed          =                  order_cancelled order_expired",
		"cancel":        "cancelled          cancelled          order_paid         invalid_transition invalid_transition =               cancelled",
	}
)

// target returns the position of the order that a step is for, or -1 if there are no orders.
func (m *model) target(c move) int { return len(m.orders) - 1 - c.order%max(1, len(m.orders)) }

func (m *model) step(c move) string {
	if m.target(c) < 0 {
		return "not_found"
	}
	o := m.orders[m.target(c)]
	m.lapse(o)
	return m.once(c.kind+" "+o.name, c.key, fmt.Sprint(c.seconds, c.insist, c.paymentRef), func() string {
		if c.kind == "cancel" {
			return "replayed"
		}
		return m.repeat(o)
	}, func() string { return m.take(c, o) })
}

func (m *model) take(c move, o *modelOrder) string {
	cell := strings.Fields(modelSteps[c.kind])[slices.Index(modelStatuses, o.status)]
	switch {
	case c.kind == "pay" && cell == "order_expired" && c.insist:
		answer := m.hold(o, "paid")
		if answer == "accepted" {
			o.paymentRef = c.paymentRef
		}
		return answer
	case c.kind == "pay" && cell == "=" && c.paymentRef != "" && o.paymentRef != "" && c.paymentRef != o.paymentRef:
		return "order_paid"
	case c.kind == "cancel" && cell == "order_paid" && c.insist:
		cell = "cancelled"
	case cell == "=":
		return "accepted"
	case !slices.Contains(modelStatuses, cell):
		return cell
	case c.kind == "extend" && m.now+c.seconds <= o.expires:
		return "accepted"
	case c.kind == "extend":
		o.expires = m.now + c.seconds
	case cell == "paid":
		o.paymentRef = c.paymentRef
	case cell == "shipped":
		for sku, units := range o.units {
			m.items[sku].onHand = max(0, m.items[sku].onHand-units)
		}
	}
	return m.record(o, cell)
}
