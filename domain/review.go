package domain

import (
	"fmt"
	"time"
)

// A Review is a stored reminder to do what no request asks for: to serve the claims on an
// item, to end the waits whose sale has ended, and to announce its stock level.
type Review struct {
	SKU string    `json:"sku,omitzero"` // empty for the review of all items
	At  time.Time `json:"at,omitzero"`  // zero for at once

	// The review of all items has come to After. It began after the event Since, which tells it from an earlier one.
	After string `json:"after,omitzero"`
	Since uint64 `json:"since,omitzero"`
}

// atOnce is due by every clock, and is not the zero time, which is never.
var atOnce = time.UnixMilli(1)

// Due returns when the review is.
func (r Review) Due() time.Time {
	if r.At.IsZero() {
		return atOnce
	}
	return r.At
}

func reviewTime(t time.Time) string { return fmt.Sprintf("%012x", t.UnixMilli()) }

func (r Review) key() DocumentKey {
	return DocumentKey{Kind: ReviewKind, Name: reviewTime(r.Due()) + r.SKU}
}

func (r Review) check() error {
	if r.SKU == "" {
		return nil
	}
	return checkStoredName("sku", r.SKU)
}

// Reviews returns the range of the reviews that follow the one with the given name, the earliest first.
func Reviews(after string, limit int) Range {
	return Range{Kind: ReviewKind, From: after + "\x00", Limit: limit}
}

// ReadReview decodes a document of [ReviewKind]. Its error wraps [ErrDamaged].
func ReadReview(d Document) (Review, error) {
	r, err := readRecord[Review](d)
	return valueOr(r, Review{}), asDamage(err)
}

type reviewShelf struct{ documents[Review] }

func (*reviewShelf) deadline(d Document) time.Time {
	r, _ := ReadReview(d) // One that is damaged is due at once, and is reported then.
	return r.Due()
}

// watched is false of the items of a shop that uses no line, backorder or alert, and of a nil item.
func (i *Item) watched() bool {
	return i.claimed() || i != nil && (i.LowStockAt > 0 || i.StockLevel != "")
}

// watch follows every change to an item. Freed says that more may fit in its lines than before.
func (l *Ledger) watch(sku string, freed bool) {
	item := l.items.get(sku)
	if !item.watched() {
		return
	}
	noneFits := item.lines() == 0
	announced := l.announceLevel(item, noneFits)
	if !announced || freed && !noneFits || l.fillDue(item) {
		l.reviews.save(Review{SKU: sku})
	}
}

// frees reports whether a delta of this event can let a waiting order fit, or end its sale.
func (l *Ledger) frees(kind EventType, d *Delta) bool {
	item := l.items.get(d.SKU)
	return item.lines() > 0 && (kind == StockSet || (d.OnHand > 0 || d.Reserved < 0) && l.available(item) > 0)
}

// reviewSaleTimes keeps a review at the start and the end of an item's sale, while lines draw on it.
func (l *Ledger) reviewSaleTimes(before, after *Item) {
	timesOf := func(item *Item) (times [2]time.Time) {
		if item.lines() > 0 {
			times = [2]time.Time{item.SaleStartsAt, item.SaleEndsAt}
		}
		return times
	}
	if timesOf(before) == timesOf(after) {
		return
	}
	for _, at := range timesOf(before) {
		if at.After(l.now) {
			l.reviews.put(Review{SKU: after.SKU, At: at}.key().Name, nil)
		}
	}
	for _, at := range timesOf(after) {
		if at.After(l.now) {
			l.reviews.save(Review{SKU: after.SKU, At: at})
		}
	}
}

// Command returns the command that carries out the review of one item, and removes it.
func (r Review) Command() Command { return itemReview(r) }

type itemReview Review

func (r itemReview) need(l *Ledger, missing *Keys) { l.needItem(r.SKU, missing) }
func (r itemReview) size(*Ledger) int              { return stockSize(r.SKU) }

func (r itemReview) apply(l *Ledger) (Result, error) {
	if l.now.Before(r.At) {
		return Result{}, nil
	}
	skus := []Units{{SKU: r.SKU}}
	if err := l.yieldToClaims(skus); err != nil {
		return Result{}, err
	}
	if err := postponeFor(l.nextEndedWait(skus)); err != nil {
		return Result{}, err
	}
	if item := l.items.get(r.SKU); item != nil {
		l.announceLevel(item, true)
	}
	l.reviews.put(Review(r).key().Name, nil)
	return Result{}, nil
}
