package model

import "slices"

type modelItem struct {
	modelTerms
	components []Line
	levels     map[string]*modelLevel

	stockLevel string              // as it was last announced
	counts     map[string][5]int64 // by location, when that was last looked at
}

type modelTerms struct {
	limit, backorders   int64
	limitID             int // tells the limit from all earlier ones; 0 without one
	untracked           bool
	starts, ends        int64
	waitingLimit, lowAt int64
}

type modelLevel struct {
	onHand, countedAt int64
	movements         []*modelMovement

	count       int64 // the latest, as it was sent
	beforeCount int   // how many movements there were when it came in
}

type modelMovement struct {
	at, units int64
	counted   bool // whether a count has been taken after it
}

// replay works out on_hand, which stops at 0, from the latest count and the movements.
func (l *modelLevel) replay() {
	onHand := l.count
	for _, movement := range l.movements[:l.beforeCount] {
		if !movement.counted {
			onHand += movement.units
		}
	}
	l.onHand = max(0, onHand)
	for _, movement := range l.movements[l.beforeCount:] {
		l.onHand = max(0, l.onHand+movement.units)
	}
}

// level returns the item's level at a location, which it thereby has used.
func (i *modelItem) level(location string) *modelLevel {
	if i.levels[location] == nil {
		i.levels[location] = &modelLevel{}
	}
	return i.levels[location]
}

func (i *modelItem) firstLevel() string { return append(namesIn(i.levels), "default")[0] }

// meant returns the location that a count or an adjustment is for, or "" if it must name one.
func (i *modelItem) meant(named string) string {
	if named == "" && len(i.levels) < 2 {
		return i.firstLevel()
	}
	return named
}

// shift remembers a movement in full, even if the level stops at 0.
func (m *Model) shift(sku, location string, units int64) *modelMovement {
	if units == 0 {
		return nil
	}
	level := m.items[sku].level(location)
	movement := &modelMovement{at: m.Now, units: units}
	level.movements = append(level.movements, movement)
	level.replay()
	return movement
}

func (m *Model) writeStock(c Move, write func(Move, *modelItem) string) string {
	item := m.items[c.SKU]
	return m.once(c.Kind+" "+c.SKU, c, func() string {
		if item == nil && c.Kind != "delete" {
			return "not_found"
		}
		return "replayed"
	}, func() string {
		switch {
		case m.unknown(c.Location, c.To):
			return "unknown_location"
		case item == nil && c.Kind != "put":
			return "not_found"
		}
		return write(c, item)
	})
}

func (m *Model) put(c Move, stored *modelItem) string {
	before := givenOr(stored, modelItem{levels: map[string]*modelLevel{}})
	item := before
	m.setTerms(c, &item)
	location := item.meant(c.Location)
	var present int64
	for name, level := range item.levels {
		if name == location || location == "" {
			present += level.onHand
		}
	}
	switch {
	case stored == nil && c.OnHand == nil && !item.untracked:
		return "invalid_request"
	case location == "" && c.OnHand != nil:
		return "location_required"
	case givenOr(c.Expected, present) != present:
		return "stock_changed"
	case givenOr(c.AsOf, m.Now) > m.Now:
		return "invalid_request"
	case c.AsOf != nil && givenOr(item.levels[location], modelLevel{}).countedAt <= *c.AsOf && m.lastLost[[2]string{c.SKU, location}] > *c.AsOf:
		return "invalid_request"
	}
	if refusal := m.checkComponents(c); refusal != "" {
		return refusal
	}
	if len(m.waitersFor(c.SKU)) > 0 && !slices.Equal(item.components, before.components) {
		return "stock_reserved"
	}

	m.replaceItem(c.SKU, &before, &item)
	changed := stored == nil || item.modelTerms != before.modelTerms || !slices.Equal(item.components, before.components)
	if c.OnHand != nil && m.count(c, &item, location) {
		changed = true
	}
	if !changed {
		return "accepted"
	}
	// The event has to name a level.
	if stored == nil {
		item.level(location)
	}
	item.level(item.firstLevel())
	item.counts = nil
	return m.emit("stock.set")
}

// replaceItem lets no change of the start move a draw that has begun, and no change of low_stock_at make an alert.
func (m *Model) replaceItem(sku string, before, item *modelItem) {
	var waiters []*modelOrder
	if item.starts != before.starts {
		waiters = m.waitersOn(amounts{sku: 1})
	}
	m.closeDraws(waiters, m.placeOf)
	m.items[sku] = item
	write := modelPlace{uint64(m.timeBehind(waiters)), uint64(len(m.events) + 1)}
	m.closeDraws(waiters, func(*modelOrder) modelPlace { return write })
	if item.lowAt != before.lowAt && item.stockLevel != "" && item.stockLevel != "sold_out" {
		item.stockLevel = m.stockLevel(sku, item.lowAt)
	}
}

func (m *Model) setTerms(c Move, item *modelItem) {
	item.limit = givenOr(c.Limit, item.limit)
	switch {
	case item.limit == 0:
		item.limitID = 0
	case item.limitID == 0:
		m.limits++
		item.limitID = m.limits
	}
	item.backorders = givenOr(c.Backorders, item.backorders)
	item.untracked = !givenOr(c.Tracked, !item.untracked)
	item.starts, item.ends = givenOr(c.Starts, item.starts), givenOr(c.Ends, item.ends)
	item.waitingLimit, item.lowAt = givenOr(c.WaitingLimit, item.waitingLimit), givenOr(c.LowAt, item.lowAt)
	if c.Components != nil {
		item.components = c.Components
	}
}

func (m *Model) checkComponents(c Move) string {
	parts := amountsOf(c.Components)
	switch {
	case len(parts) > 0 && m.isComponent(c.SKU):
		return "invalid_request"
	case parts.some(m.unstocked):
		return "unknown_sku"
	case parts.some(func(sku string) bool { return len(m.items[sku].components) > 0 }):
		return "invalid_request"
	}
	return ""
}

func (m *Model) unstocked(sku string) bool { return m.items[sku] == nil }

func (m *Model) isComponent(sku string) bool {
	return slices.ContainsFunc(namesIn(m.items), func(bundle string) bool { return amountsOf(m.items[bundle].components)[sku] > 0 })
}

// count reports whether it changed the level, or made it.
func (m *Model) count(c Move, item *modelItem, location string) bool {
	isNew := item.levels[location] == nil
	level := item.level(location)
	takenAt, before := givenOr(c.AsOf, m.Now), level.onHand
	if c.AsOf != nil && level.countedAt > takenAt {
		return false
	}
	for _, movement := range level.movements {
		movement.counted = c.AsOf == nil || movement.at <= takenAt
	}
	level.count, level.beforeCount, level.countedAt = *c.OnHand, len(level.movements), takenAt
	level.replay()
	return isNew || level.onHand != before
}

func (m *Model) adjust(c Move, item *modelItem) string {
	location := item.meant(c.Location)
	switch {
	case location == "":
		return "location_required"
	case m.onHand(c.SKU, location)+c.Units < 0:
		return "insufficient_stock"
	case c.Units == 0:
		return "accepted"
	}
	m.shift(c.SKU, location, c.Units)
	return m.emit("stock.adjusted")
}

func (m *Model) transfer(c Move, item *modelItem) string {
	if m.serveOne(amounts{c.SKU: 1}) {
		return again
	}
	offSale := m.locations[c.Location].sells && !m.locations[c.To].sells
	if c.Units > m.free(c.SKU, c.Location) || offSale && !item.untracked && c.Units > m.spare(c.SKU) {
		return "insufficient_stock"
	}
	m.shift(c.SKU, c.Location, -c.Units)
	m.shift(c.SKU, c.To, c.Units)
	return m.emit("stock.transferred")
}

func (m *Model) delete(c Move, item *modelItem) string {
	holds := func(location string) bool { return m.reserved(c.SKU, location) > 0 }
	switch {
	case c.Location == "" && (slices.ContainsFunc(namesIn(item.levels), holds) || m.isComponent(c.SKU) || m.waiting(c.SKU) > 0):
		return "stock_reserved"
	case c.Location == "":
		for location := range item.levels {
			m.dropLevel(c.SKU, location)
		}
		delete(m.items, c.SKU)
		return m.emit("stock.removed")
	case item.levels[c.Location] == nil:
		return "not_found"
	case holds(c.Location):
		return "stock_reserved"
	}
	m.dropLevel(c.SKU, c.Location)
	return m.emit("stock.level_removed")
}

// dropLevel remembers when the level last moved, since no count from before that can be brought up to date.
func (m *Model) dropLevel(sku, location string) {
	if m.lastLost == nil {
		m.lastLost = map[[2]string]int64{}
	}
	for _, movement := range m.items[sku].levels[location].movements {
		m.lastLost[[2]string{sku, location}] = max(m.lastLost[[2]string{sku, location}], movement.at)
	}
	delete(m.items[sku].levels, location)
}
