package contract

func (m *model) writeStock(c move, payload string, write func(move, *modelItem) string) string {
	if c.kind == "adjust" && c.key == "" {
		return "idempotency_key_required"
	}
	item := m.items[c.sku]
	return m.once(c.kind+" "+c.sku, c.key, payload, func() string {
		if item == nil && c.kind != "delete" {
			return "not_found"
		}
		return "replayed"
	}, func() string { return write(c, item) })
}

func (m *model) put(c move, item *modelItem) string {
	var next modelItem
	switch {
	case item != nil:
		next = *item
	case c.onHand < 0:
		return "invalid_request"
	}
	if c.expected >= 0 && c.expected != next.onHand {
		return "stock_changed"
	}
	if c.onHand >= 0 {
		next.onHand = c.onHand
	}
	if c.limit > 0 && next.limit == 0 {
		m.limits++
		next.limitID = m.limits
	}
	if c.limit >= 0 {
		next.limit = c.limit
	}
	if item == nil || next != *item {
		m.items[c.sku] = &next
		m.events++
	}
	return "accepted"
}

func (m *model) adjust(c move, item *modelItem) string {
	switch {
	case item == nil:
		return "not_found"
	case item.onHand+c.delta < 0:
		return "insufficient_stock"
	case c.delta != 0:
		item.onHand += c.delta
		m.events++
	}
	return "accepted"
}

func (m *model) delete(c move, item *modelItem) string {
	switch {
	case item == nil:
		return "not_found"
	case m.reserved(c.sku) > 0:
		return "stock_reserved"
	}
	delete(m.items, c.sku)
	m.events++
	return "accepted"
}

func (m *model) reserved(sku string) (units int64) {
	for _, o := range m.orders {
		if o.is("created", "paying", "paid") {
			units += o.units[sku]
		}
	}
	return units
}

func (m *model) counted(customer, sku string) (units int64) {
	for _, o := range m.orders {
		if o.customer == customer && o.countedBy[sku] == m.items[sku].limitID && !o.is("cancelled", "expired") {
			units += o.units[sku]
		}
	}
	return units
}
