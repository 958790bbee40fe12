package domain

import (
	"slices"
	"time"
)

// MaxStepReceipts is how many receipts an order keeps itself: enough for a life without edits or parcels.
const MaxStepReceipts = 4

// A StepReceipt is a [Receipt] inside the order that it is about. That order is written anyway,
// so the receipt costs a commit no record, and no look at whether its key is free.
type StepReceipt struct {
	Key         ReceiptKey
	Fingerprint ShortFingerprint
	ExpiresAt   time.Time // in UTC and whole milliseconds
}

// A ShortFingerprint is the start of a [Fingerprint]. It need only tell apart the requests with one key for one order.
type ShortFingerprint [8]byte

func (f Fingerprint) short() ShortFingerprint { return ShortFingerprint(f[:len(ShortFingerprint{})]) }

func (s StepReceipt) apartFrom(o *Order) *Receipt {
	r := &Receipt{Key: s.Key, OrderID: o.ID, OrderSeq: o.Seq, ExpiresAt: s.ExpiresAt}
	copy(r.Fingerprint[:], s.Fingerprint[:])
	return r
}

// keepsReceipt reports whether a write's receipt belongs inside the order, and none of its kind lies apart.
// Once false it stays so, because an order gives none up as they lapse.
func (l *Ledger) keepsReceipt(id identity, o *Order) bool {
	return !id.personal && len(o.Receipts) < MaxStepReceipts && !o.Erased && o.Seq > l.olderOrders()
}

func (l *Ledger) needStepReceipt(id identity, o *Order, missing *Keys) {
	if !l.keepsReceipt(id, o) {
		l.receipts.need(id, missing)
	}
}

// stepReceipt returns nil unless a write to the order has a receipt that still counts.
func (l *Ledger) stepReceipt(id identity, o *Order) *Receipt {
	for _, s := range o.Receipts {
		if id.keyed && s.Key == id.key && l.now.Before(s.ExpiresAt) {
			return s.apartFrom(o)
		}
	}
	if r := l.receipts.live(id, l.now); r != nil && r.OrderSeq == o.Seq {
		return r
	}
	return nil
}

// issueStepReceipt takes the order as the write has just left it. A receipt makes no new version of it.
func (l *Ledger) issueStepReceipt(id identity, o *Order) {
	if !id.keyed || !l.keepsReceipt(id, o) {
		l.receipts.issueForOrder(id, o, l.policy, l.now)
		return
	}
	receipt := StepReceipt{Key: id.key, Fingerprint: id.fingerprint.short(), ExpiresAt: l.policy.orderReceiptExpiry(o, l.now)}
	next := o.clone()
	next.Receipts = append(slices.Clip(o.Receipts), receipt)
	l.orders.put(o.ID, next)
}

// moveReceiptsOut stores the order's receipts apart from it, where they are removed once they have lapsed.
func (l *Ledger) moveReceiptsOut(o *Order) {
	for _, s := range o.Receipts {
		if l.now.Before(s.ExpiresAt) {
			l.receipts.put(s.Key, s.apartFrom(o))
		}
	}
}
