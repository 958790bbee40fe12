package domain

import "cmp"

// A TransferRequest moves units that no order holds from one location to another.
type TransferRequest struct {
	Key      string // the idempotency key; required, because units moved twice are wrong
	SKU      string
	From, To string
	Quantity int64
	Reason   string
}

// Command checks the request's form and returns the command that moves the units.
func (r TransferRequest) Command() (Command, error) {
	from, fromErr := CleanName("from", r.From)
	to, toErr := CleanName("to", r.To)
	formErr := cmp.Or(fromErr, toErr, checkRange("quantity", r.Quantity, 1, MaxUnits), checkReason(r.Reason))
	payload := digest{}.text(from).text(to).number(r.Quantity).text(r.Reason)
	c, err := newStockCommand("transfer", r.Key, r.SKU, payload, formErr)
	switch {
	case err != nil:
		return nil, err
	case from == to:
		return nil, Invalid("from and to are the same location: name two")
	case r.Key == "":
		return nil, keyRequired("move the units twice")
	}
	r.SKU, r.From, r.To = c.sku, from, to
	c.locations = []string{from, to}
	c.decide = r.decide
	c.extraSize = len(r.Reason)
	return c, nil
}

func (r TransferRequest) decide(l *Ledger, item *Item) (Outcome, error) {
	if item == nil {
		return "", NoSuchItem(r.SKU)
	}
	moved := Units{SKU: r.SKU, Quantity: r.Quantity}
	if err := l.yieldToClaims([]Units{moved}); err != nil {
		return "", err
	}
	movable := l.levels.of(item).at(r.From).Free()
	locations := l.directory.present().byID
	if locations[r.From].Sells && !locations[r.To].Sells && !item.Untracked {
		movable = min(movable, l.demand(moved, nil).spare) // Free units may be owed to orders that are held elsewhere.
	}
	if r.Quantity > movable {
		return "", &Refusal{
			Code: InsufficientStock, Detail: "too few units are free to move: move fewer, or release the orders that hold them",
			Shortages: []Shortage{{SKU: r.SKU, Requested: r.Quantity, Available: movable}},
		}
	}
	l.record(Event{Type: StockTransferred, Reason: r.Reason, Stock: []Delta{
		newDelta(r.SKU, r.From, Counts{OnHand: -r.Quantity}),
		newDelta(r.SKU, r.To, Counts{OnHand: r.Quantity}),
	}})
	return ItemChanged, nil
}
