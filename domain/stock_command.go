package domain

import (
	"cmp"
	"fmt"
	"time"
)

// A stockCommand is what the writes to an item share: one SKU, and a receipt
// that makes a repeat harmless even if the first changed nothing.
type stockCommand struct {
	sku       string
	identity  identity
	lifetime  time.Duration // of the receipt; 0 is as long as orders are kept
	locations []string      // those that the request names; an empty one stands for none
	removing  bool
	extraSize int

	// needMore may be nil.
	needMore func(l *Ledger, missing *Keys)
	// decide is handed the item, or nil if there is none.
	decide func(l *Ledger, item *Item) (Outcome, error)
}

func newStockCommand(action, key, sku string, payload digest, formErr error) (*stockCommand, error) {
	sku, err := CleanName("sku", sku)
	if err = cmp.Or(checkKey(key), err, formErr); err != nil {
		return nil, err
	}
	return &stockCommand{sku: sku, identity: newIdentity(action, sku, key, payload.sum())}, nil
}

func (c *stockCommand) need(l *Ledger, missing *Keys) {
	l.receipts.need(c.identity, missing)
	l.needStock(c.sku, missing)
	if c.needMore != nil {
		c.needMore(l, missing)
	}
}

func (c *stockCommand) size(l *Ledger) int {
	size := stockSize(c.sku) + c.extraSize + componentsSize(l.componentsOf(c.sku))
	item := l.items.get(c.sku)
	if item != nil {
		size += len(item.Name)
	}
	if item.watched() {
		size += watchSize(c.sku)
	}
	located := item != nil && item.Located
	switch {
	case located && c.removing:
		size += spreadSize(Units{SKU: c.sku, Quantity: MaxLocations}, l.levels.of(item))
	case located:
		size += spreadSize(Units{SKU: c.sku, Quantity: 1}, l.levels.of(item))
	}
	for _, location := range c.locations {
		if location != "" {
			size += levelSize(c.sku, location)
		}
	}
	return size
}

func (c *stockCommand) apply(l *Ledger) (Result, error) {
	if r := l.receipts.live(c.identity, l.now); r != nil {
		return c.repeat(l, r)
	}
	if err := l.directory.present().check(c.locations...); err != nil {
		return Result{}, err
	}
	outcome, err := c.decide(l, l.items.get(c.sku))
	if err != nil {
		return Result{}, err
	}
	l.receipts.issueForStock(c.identity, c.sku, l.policy.stockReceiptExpiry(c.lifetime, l.now))
	if c.removing {
		return Result{}, nil
	}
	return Result{Stock: l.stockOf(l.items.get(c.sku)), Outcome: outcome}, nil
}

func (c *stockCommand) repeat(l *Ledger, r *Receipt) (Result, error) {
	item := l.items.get(c.sku)
	switch {
	case r.Fingerprint != c.identity.fingerprint:
		return Result{}, keyReused(nil)
	case c.removing:
		return Result{Replayed: true}, nil
	case item == nil:
		return Result{}, NoSuchItem(c.sku)
	}
	return Result{Stock: l.stockOf(item), Outcome: ItemUnchanged, Replayed: true}, nil
}

// levelFor returns the location that a count or an adjustment is for: the named one, or the item's only one.
func (l *Ledger) levelFor(item *Item, named string) (string, error) {
	if named != "" || item == nil {
		return cmp.Or(named, DefaultLocation), nil
	}
	all := l.levels.of(item)
	if len(all) > 1 {
		detail := fmt.Sprintf("SKU %q is stocked at %d locations: name one as location", item.SKU, len(all))
		return "", l.refuseItem(LocationRequired, item, detail)
	}
	return all.first(), nil
}

func keyRequired(harm string) error {
	return &Refusal{Code: IdempotencyKeyRequired, Detail: "send an idempotency key, so that a retry cannot " + harm}
}
