package domain

import (
	"cmp"
	"fmt"
	"slices"
	"time"
)

// An Outcome says what setting an item's stock did.
type Outcome string

// The outcomes of a [StockRequest].
const (
	ItemCreated   Outcome = "created"
	ItemChanged   Outcome = "changed"
	ItemUnchanged Outcome = "unchanged"
)

// A StockRequest creates an item, recounts it or changes its terms. A nil field stays as it is.
type StockRequest struct {
	Key              string // the idempotency key; optional
	SKU              string
	OnHand           *int64 // required for a new item that is tracked
	ExpectedOnHand   *int64 // refuse unless this is the present count; a level that does not exist counts 0
	LimitPerCustomer *int64 // 0 lifts the limit

	Reason      string
	KeyLifetime time.Duration // how long Key is remembered; 0 is as long as orders are kept
	Location    string        // of the counts; if empty, the item's only level
	AsOf        *time.Time    // when OnHand was counted, if not now

	BackorderLimit *int64
	Tracked        *bool
	Components     *[]Units   // an empty list clears them
	SaleStartsAt   *time.Time // the zero time clears it
	SaleEndsAt     *time.Time // likewise

	Name         *string
	WaitingLimit *int64 // 0 lets no more orders wait
	LowStockAt   *int64 // 0 ends its alerts
}

// Command checks the request's form and returns the command that sets the stock.
func (r StockRequest) Command() (Command, error) {
	sentSKU := r.SKU // Cleaning blanks a SKU that it refuses.
	formErr := r.clean()
	c, err := newStockCommand("set", r.Key, sentSKU, r.payload(), formErr)
	if err != nil {
		return nil, err
	}
	c.locations = []string{r.Location}
	c.lifetime = r.KeyLifetime
	c.needMore = r.need
	c.decide = r.decide
	c.extraSize = len(r.Reason) + 2*len(valueOr(r.Name, "")) + newComponentsSize(valueOr(r.Components, nil))
	return c, nil
}

// clean checks the fields, and leaves the request sharing no memory with its caller.
func (r *StockRequest) clean() error {
	r.OnHand = copyOf(r.OnHand)
	r.ExpectedOnHand = copyOf(r.ExpectedOnHand)
	r.LimitPerCustomer = copyOf(r.LimitPerCustomer)
	r.BackorderLimit = copyOf(r.BackorderLimit)
	r.Tracked = copyOf(r.Tracked)
	r.Name = copyOf(r.Name)
	r.WaitingLimit = copyOf(r.WaitingLimit)
	r.LowStockAt = copyOf(r.LowStockAt)
	var skuErr, locationErr, asOfErr, startErr, endErr, componentsErr error
	r.SKU, skuErr = CleanName("sku", r.SKU)
	r.Location, locationErr = cleanOptionalName("location", r.Location)
	r.AsOf, asOfErr = cleanTime("as_of", r.AsOf)
	r.SaleStartsAt, startErr = cleanTime("sale_starts_at", r.SaleStartsAt)
	r.SaleEndsAt, endErr = cleanTime("sale_ends_at", r.SaleEndsAt)
	if r.Components != nil {
		var components []Units
		components, componentsErr = cleanComponents(r.SKU, *r.Components)
		r.Components = &components
	}
	return cmp.Or(skuErr, locationErr, asOfErr, startErr, endErr, componentsErr, checkReason(r.Reason), r.checkTimes(),
		checkOptionalRange("on_hand", r.OnHand, 0, MaxUnits),
		checkOptionalRange("expected_on_hand", r.ExpectedOnHand, 0, MaxUnits),
		checkOptionalRange("limit_per_customer", r.LimitPerCustomer, 0, MaxUnits),
		checkOptionalRange("backorder_limit", r.BackorderLimit, 0, MaxUnits),
		checkOptionalRange("waiting_limit", r.WaitingLimit, 0, MaxUnits),
		checkOptionalRange("low_stock_at", r.LowStockAt, 0, MaxUnits),
		checkText("name", valueOr(r.Name, ""), MaxItemNameBytes))
}

func cleanTime(field string, t *time.Time) (*time.Time, error) {
	if t == nil {
		return nil, nil
	}
	clean := wholeMillis(*t)
	if !clean.IsZero() && (clean.UnixMilli() <= 0 || clean.Year() > 9999) {
		return nil, Invalid("%s must be a time from 1970 to 9999", field)
	}
	return &clean, nil
}

func (r *StockRequest) checkTimes() error {
	starts, ends := valueOr(r.SaleStartsAt, time.Time{}), valueOr(r.SaleEndsAt, time.Time{})
	switch {
	case r.AsOf != nil && r.OnHand == nil:
		return Invalid("as_of says when on_hand was counted: send on_hand too, or leave as_of out")
	case !ends.IsZero() && !ends.After(starts):
		return Invalid("sale_ends_at must be later than sale_starts_at")
	}
	return nil
}

// payload is that of an earlier format for a request that has only that format's fields, whose receipts thus stay good.
func (r *StockRequest) payload() digest {
	d := digest{}.optional(r.OnHand).optional(r.ExpectedOnHand).optional(r.LimitPerCustomer)
	plain := StockRequest{
		Key: r.Key, SKU: r.SKU, KeyLifetime: r.KeyLifetime, OnHand: r.OnHand,
		ExpectedOnHand: r.ExpectedOnHand, LimitPerCustomer: r.LimitPerCustomer,
	}
	if *r == plain {
		return d
	}
	d = d.text(r.Reason).text(r.Location).optionalTime(r.AsOf).optional(r.BackorderLimit).optionalFlag(r.Tracked).
		flag(r.Components != nil).units(valueOr(r.Components, nil)).optionalTime(r.SaleStartsAt).optionalTime(r.SaleEndsAt)
	if r.Name == nil && r.WaitingLimit == nil && r.LowStockAt == nil {
		return d
	}
	return d.flag(r.Name != nil).text(valueOr(r.Name, "")).optional(r.WaitingLimit).optional(r.LowStockAt)
}

func (r *StockRequest) setTerms(item Item, event uint64) Item {
	item.setLimit(valueOr(r.LimitPerCustomer, item.LimitPerCustomer), event)
	item.BackorderLimit = valueOr(r.BackorderLimit, item.BackorderLimit)
	item.Untracked = !valueOr(r.Tracked, !item.Untracked)
	item.SaleStartsAt = valueOr(r.SaleStartsAt, item.SaleStartsAt)
	item.SaleEndsAt = valueOr(r.SaleEndsAt, item.SaleEndsAt)
	item.Name = valueOr(r.Name, item.Name)
	item.WaitingLimit = valueOr(r.WaitingLimit, item.WaitingLimit)
	item.LowStockAt = valueOr(r.LowStockAt, item.LowStockAt)
	return item
}

func (r *StockRequest) need(l *Ledger, missing *Keys) {
	for _, component := range valueOr(r.Components, nil) {
		l.needItem(component.SKU, missing)
	}
	if r.SaleStartsAt != nil {
		l.linesOn([]Units{{SKU: r.SKU}}, missing)
	}
	if r.AsOf != nil {
		l.needMovements(r.SKU, r.Location, *r.AsOf, missing)
	}
}

func (r *StockRequest) decide(l *Ledger, stored *Item) (Outcome, error) {
	before := valueOr(stored, Item{SKU: r.SKU, Since: l.nextEvent()})
	item := r.setTerms(before, l.nextEvent())
	if stored == nil && r.OnHand == nil && !item.Untracked {
		return "", Invalid("on_hand is required, because SKU %q is not stocked yet", r.SKU)
	}
	c, err := r.count(l, stored)
	if err != nil {
		return "", err
	}
	hadComponents := l.componentsOf(r.SKU)
	components := valueOr(r.Components, hadComponents)
	newComponents := !slices.Equal(components, hadComponents)
	if err := cmp.Or(before.checkRoom(c.delta.OnHand), l.checkComponents(&before, components)); err != nil {
		return "", err
	}
	if newComponents && before.Waiting > 0 {
		return "", l.stillAwaited(&before)
	}

	outcome := ItemUnchanged
	if stored == nil {
		outcome = ItemCreated
		item.Located = c.delta.Location != ""
	} else if item != before || newComponents || c.changes {
		outcome = ItemChanged
	}
	if outcome != ItemUnchanged {
		event := Event{Type: StockSet, Reason: r.Reason, Stock: []Delta{c.delta}, Terms: changedTerms(&before, &item, hadComponents, components)}
		if r.AsOf != nil {
			event.AsOf = c.takenAt
		}
		l.putItem(&before, &item, stored == nil)
		if newComponents {
			l.setComponents(r.SKU, components)
		}
		l.record(event)
	}
	l.setCountedAt(c, l.feed.Last)
	return outcome, nil
}

// count checks the expected count, and works out the new one. Without one, it picks a level for the event to name.
func (r *StockRequest) count(l *Ledger, item *Item) (count, error) {
	var all levels
	if item != nil {
		all = l.levels.of(item)
	}
	location, err := l.levelFor(item, r.Location)
	present := all.at(location).OnHand
	switch {
	case err != nil && r.OnHand != nil:
		return count{}, err
	case err != nil:
		present = item.OnHand
	}
	if err := l.expectOnHand(item, present, r.ExpectedOnHand); err != nil {
		return count{}, err
	}
	if r.OnHand != nil {
		return l.newCount(r.SKU, location, all, *r.OnHand, r.AsOf)
	}
	if item != nil && !all.has(location) {
		location = all.first()
	}
	return count{delta: newDelta(r.SKU, location, Counts{})}, nil
}

// putItem stores an item's terms. A new item has no levels in the store, so none need be loaded.
func (l *Ledger) putItem(before, item *Item, isNew bool) {
	l.relevel(before, item)
	l.setSaleTerms(before, item)
	if isNew && item.Located {
		l.levels.put(item.SKU, new(levels))
	}
}

// expectOnHand refuses a count other than the expected one, if there is such. The item may be nil.
func (l *Ledger) expectOnHand(item *Item, present int64, expected *int64) error {
	if valueOr(expected, present) == present {
		return nil
	}
	detail := fmt.Sprintf("on_hand is %d, not the expected %d: read the item again before you change it", present, *expected)
	if item == nil {
		return &Refusal{Code: StockChanged, Detail: detail}
	}
	return l.refuseItem(StockChanged, item, detail)
}
