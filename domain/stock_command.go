package domain

import "cmp"

// A stockCommand is what the three writes to an item share: one SKU, and a
// receipt that makes a repeat harmless even if the first changed nothing.
type stockCommand struct {
	sku      string
	claim    claim
	reason   string
	removing bool
	// decide is handed the item, or nil if there is none.
	decide func(l *Ledger, sku string, item *Item) (Result, error)
}

func newStockCommand(action, key, sku string, payload digest, formErr error) (*stockCommand, error) {
	sku, err := CleanName("sku", sku)
	if err = cmp.Or(checkKey(key), err, formErr); err != nil {
		return nil, err
	}
	return &stockCommand{sku: sku, claim: newClaim(action, sku, key, payload.sum())}, nil
}

func (c *stockCommand) need(l *Ledger, missing *Keys) {
	l.needClaim(c.claim, missing)
	l.items.want(c.sku, &missing.SKUs)
}

func (c *stockCommand) size(*Ledger) int { return stockSize(c.sku) + len(c.reason) }

func (c *stockCommand) apply(l *Ledger) (Result, error) {
	item := l.items.get(c.sku)
	if r := l.liveReceipt(c.claim); r != nil {
		return c.repeat(r, item)
	}
	result, err := c.decide(l, c.sku, item)
	if err == nil {
		l.receiptStock(c.claim, c.sku)
	}
	return result, err
}

func (c *stockCommand) repeat(r *Receipt, item *Item) (Result, error) {
	switch {
	case r.Fingerprint != c.claim.fingerprint:
		return Result{}, keyReused(nil)
	case c.removing:
		return Result{Replayed: true}, nil
	case item == nil:
		return Result{}, NoSuchItem(c.sku)
	}
	return Result{Item: *item, Outcome: ItemUnchanged, Replayed: true}, nil
}

func (l *Ledger) recordStock(kind EventType, reason, sku string, onHandDelta int64) {
	l.record(Event{Type: kind, Reason: reason, Stock: []Delta{{SKU: sku, Counts: Counts{OnHand: onHandDelta}}}})
}
