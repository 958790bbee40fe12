package domain

import (
	"cmp"
	"fmt"
)

// An Outcome says what setting an item's stock did.
type Outcome string

// The outcomes of a [StockRequest].
const (
	ItemCreated   Outcome = "created"
	ItemChanged   Outcome = "changed"
	ItemUnchanged Outcome = "unchanged"
)

// A StockRequest creates an item, recounts it or sets its limit. A nil field stays as it is.
type StockRequest struct {
	Key              string // the idempotency key; optional
	SKU              string
	OnHand           *int64 // required for a new item
	ExpectedOnHand   *int64 // refuse unless this is the present count; an item that does not exist counts 0
	LimitPerCustomer *int64 // 0 lifts the limit
}

// Command checks the request's form and returns the command that sets the stock.
func (r StockRequest) Command() (Command, error) {
	c, err := newStockCommand("set", r.Key, r.SKU,
		digest{}.optional(r.OnHand).optional(r.ExpectedOnHand).optional(r.LimitPerCustomer),
		cmp.Or(
			checkOptionalRange("on_hand", r.OnHand, 0, MaxUnits),
			checkOptionalRange("expected_on_hand", r.ExpectedOnHand, 0, MaxUnits),
			checkOptionalRange("limit_per_customer", r.LimitPerCustomer, 0, MaxUnits)))
	if err != nil {
		return nil, err
	}
	c.decide = r.decide
	return c, nil
}

func (r StockRequest) decide(l *Ledger, sku string, stored *Item) (Result, error) {
	before, outcome := Item{SKU: sku, Since: l.nextEvent()}, ItemCreated
	if stored != nil {
		before, outcome = *stored, ItemChanged
	} else if r.OnHand == nil {
		return Result{}, Invalid("on_hand is required, because SKU %q is not stocked yet", sku)
	}
	if expected := valueOr(r.ExpectedOnHand, before.OnHand); expected != before.OnHand {
		refusal := &Refusal{Code: StockChanged, Detail: fmt.Sprintf("on_hand is %d, not the expected %d: read the item again before you set it", before.OnHand, expected)}
		if stored != nil {
			refusal.Item = &before
		}
		return Result{}, refusal
	}
	item := before
	item.OnHand = valueOr(r.OnHand, item.OnHand)
	item.setLimit(valueOr(r.LimitPerCustomer, item.LimitPerCustomer), l.nextEvent())
	if stored != nil && item == before {
		return Result{Item: item, Outcome: ItemUnchanged}, nil
	}
	l.items.put(sku, &item)
	l.recordStock(StockSet, "", sku, item.OnHand-before.OnHand)
	return Result{Item: item, Outcome: outcome}, nil
}

// An AdjustmentRequest adds to an item's units on hand, or takes from them.
type AdjustmentRequest struct {
	Key    string // the idempotency key; required, because a delta applied twice is wrong
	SKU    string
	Delta  int64
	Reason string
}

// Command checks the request's form and returns the command that adjusts the stock.
func (r AdjustmentRequest) Command() (Command, error) {
	c, err := newStockCommand("adjust", r.Key, r.SKU, digest{}.number(r.Delta).text(r.Reason),
		cmp.Or(checkRange("delta", r.Delta, -MaxUnits, MaxUnits), checkReason(r.Reason)))
	if err != nil {
		return nil, err
	}
	if r.Key == "" {
		return nil, &Refusal{Code: IdempotencyKeyRequired, Detail: "send an idempotency key, so that a retry cannot apply the delta twice"}
	}
	c.decide, c.reason = r.decide, r.Reason
	return c, nil
}

func (r AdjustmentRequest) decide(l *Ledger, sku string, stored *Item) (Result, error) {
	if stored == nil {
		return Result{}, NoSuchItem(sku)
	}
	item := *stored
	item.OnHand += r.Delta
	switch {
	case r.Delta == 0:
		return Result{Item: item, Outcome: ItemUnchanged}, nil
	case item.OnHand < 0:
		return Result{}, &Refusal{
			Code: InsufficientStock, Detail: "the delta would take on_hand below 0: take away no more than is on hand",
			Shortages: []Shortage{{SKU: sku, Requested: -r.Delta, Available: stored.OnHand}},
		}
	case item.OnHand > MaxUnits:
		return Result{}, Invalid("delta would take on_hand to %d: a SKU holds at most %d units", item.OnHand, int64(MaxUnits))
	}
	l.items.put(sku, &item)
	l.recordStock(StockAdjusted, r.Reason, sku, r.Delta)
	return Result{Item: item, Outcome: ItemChanged}, nil
}

// A RemovalRequest removes an item that no order holds.
type RemovalRequest struct {
	Key string // the idempotency key; optional
	SKU string
}

// Command checks the request's form and returns the command that removes the item.
func (r RemovalRequest) Command() (Command, error) {
	c, err := newStockCommand("remove", r.Key, r.SKU, nil, nil)
	if err != nil {
		return nil, err
	}
	c.decide, c.removing = removeItem, true
	return c, nil
}

func removeItem(l *Ledger, sku string, item *Item) (Result, error) {
	if item == nil {
		return Result{}, NoSuchItem(sku)
	}
	if item.Reserved > 0 {
		return Result{}, &Refusal{
			Code: StockReserved, Item: new(*item),
			Detail: fmt.Sprintf("open orders hold %d units: ship or cancel them first, or set on_hand to 0 to stop sales", item.Reserved),
		}
	}
	l.items.put(sku, nil)
	l.recordStock(StockRemoved, "", sku, -item.OnHand)
	return Result{}, nil
}
