package domain

import "fmt"

// A RemovalRequest removes an item that no order holds, or one such level of it.
type RemovalRequest struct {
	Key string // the idempotency key; optional
	SKU string

	Location string // if not empty, only the level there is removed

	ExpectedOnHand *int64 // refuse unless this many units would go
}

// Command checks the request's form and returns the command that removes the item or the level.
func (r RemovalRequest) Command() (Command, error) {
	location, locationErr := cleanOptionalName("location", r.Location)
	var payload digest
	if location != "" {
		payload = payload.text(location)
	}
	if r.ExpectedOnHand = copyOf(r.ExpectedOnHand); r.ExpectedOnHand != nil {
		payload = digest{}.text(location).optional(r.ExpectedOnHand)
	}
	c, err := newStockCommand("remove", r.Key, r.SKU, payload, locationErr)
	if err != nil {
		return nil, err
	}
	r.SKU, r.Location = c.sku, location
	c.decide = r.removeItem
	c.removing = true
	if location != "" {
		c.locations = []string{location}
		c.decide = r.removeLevel
	}
	return c, nil
}

func (r RemovalRequest) removeItem(l *Ledger, item *Item) (Outcome, error) {
	switch {
	case item == nil:
		return "", NoSuchItem(r.SKU)
	case item.Reserved > 0:
		return "", l.stillHeld(item, item.Reserved)
	case item.Waiting > 0:
		return "", l.stillAwaited(item)
	case item.UsedBy > 0:
		detail := fmt.Sprintf("this is a component of other items, %d in all: change their components first", item.UsedBy)
		return "", l.refuseItem(StockReserved, item, detail)
	}
	if err := l.expectOnHand(item, item.OnHand, r.ExpectedOnHand); err != nil {
		return "", err
	}
	if item.HasComponents {
		l.setComponents(r.SKU, nil)
	}
	all := l.levels.of(item)
	deltas := []Delta{{SKU: r.SKU}}
	if len(all) > 0 {
		deltas = emptyingDeltas(all...)
	}
	l.record(Event{Type: StockRemoved, Stock: deltas})
	if item.Located {
		for _, level := range all {
			l.directory.addToLevels(level.Location, -1)
		}
		l.levels.put(r.SKU, nil)
	}
	l.items.put(r.SKU, nil)
	return "", nil
}

func (r RemovalRequest) removeLevel(l *Ledger, item *Item) (Outcome, error) {
	if item == nil {
		return "", NoSuchItem(r.SKU)
	}
	all := l.levels.of(item)
	if !all.has(r.Location) {
		detail := fmt.Sprintf("SKU %q has no level at %q: read the item to see its levels", r.SKU, r.Location)
		return "", &Refusal{Code: NotFound, Detail: detail}
	}
	level := all.at(r.Location)
	if level.Reserved > 0 {
		return "", l.stillHeld(item, level.Reserved)
	}
	if err := l.expectOnHand(item, level.OnHand, r.ExpectedOnHand); err != nil {
		return "", err
	}
	l.record(Event{Type: LevelRemoved, Stock: emptyingDeltas(level)})
	l.dropLevel(r.SKU, r.Location)
	return "", nil
}

func emptyingDeltas(all ...Level) []Delta {
	deltas := make([]Delta, len(all))
	for i, level := range all {
		deltas[i] = newDelta(level.SKU, level.Location, Counts{OnHand: -level.OnHand})
	}
	return deltas
}

func (l *Ledger) stillHeld(item *Item, reserved int64) error {
	detail := fmt.Sprintf("open orders hold %d units: ship or cancel them first, or set on_hand to 0 to stop sales", reserved)
	return l.refuseItem(StockReserved, item, detail)
}
