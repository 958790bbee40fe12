package domain

import "cmp"

// An AdjustmentRequest adds to an item's units on hand, or takes from them.
type AdjustmentRequest struct {
	Key    string // the idempotency key; required, because a delta applied twice is wrong
	SKU    string
	Delta  int64
	Reason string

	Location string // if empty, the item's only level
}

// Command checks the request's form and returns the command that adjusts the stock.
func (r AdjustmentRequest) Command() (Command, error) {
	location, locationErr := cleanOptionalName("location", r.Location)
	payload := digest{}.number(r.Delta).text(r.Reason)
	if location != "" {
		payload = payload.text(location)
	}
	formErr := cmp.Or(checkRange("delta", r.Delta, -MaxUnits, MaxUnits), checkReason(r.Reason), locationErr)
	c, err := newStockCommand("adjust", r.Key, r.SKU, payload, formErr)
	if err != nil {
		return nil, err
	}
	if r.Key == "" {
		return nil, keyRequired("apply the delta twice")
	}
	r.SKU, r.Location = c.sku, location
	c.locations = []string{location}
	c.decide = r.decide
	c.extraSize = len(r.Reason) + checkpointSize(r.SKU)
	return c, nil
}

func (r AdjustmentRequest) decide(l *Ledger, item *Item) (Outcome, error) {
	if item == nil {
		return "", NoSuchItem(r.SKU)
	}
	location, err := l.levelFor(item, r.Location)
	if err := cmp.Or(err, item.checkRoom(r.Delta)); err != nil {
		return "", err
	}
	onHand := l.levels.of(item).at(location).OnHand
	switch {
	case r.Delta == 0:
		return ItemUnchanged, nil
	case onHand+r.Delta < 0:
		return "", &Refusal{
			Code: InsufficientStock, Detail: "the delta would take on_hand below 0: take away no more than is on hand",
			Shortages: []Shortage{{SKU: r.SKU, Requested: -r.Delta, Available: onHand}},
		}
	}
	delta := newDelta(r.SKU, location, Counts{OnHand: r.Delta})
	l.record(Event{Type: StockAdjusted, Reason: r.Reason, Stock: []Delta{delta}})
	return ItemChanged, nil
}
