package domain

import "time"

// A Receipt says that a request with an idempotency key was carried out.
type Receipt struct {
	Key         ReceiptKey
	Fingerprint Fingerprint

	// A receipt is about an order, or else about the SKU or location in SKU. OrderSeq tells
	// the order from a later one that got the same ID after retention removed the first.
	OrderID  OrderID
	OrderSeq uint64
	SKU      string

	ExpiresAt time.Time // in UTC and whole milliseconds; zero means never
}

// Lapsed reports whether the receipt has ceased to count at the given time.
func (r *Receipt) Lapsed(now time.Time) bool {
	return !r.ExpiresAt.IsZero() && !now.Before(r.ExpiresAt)
}

// An identity tells the repeat of a request from another request. A repeat has
// the same idempotency key, and must have the same fingerprint.
type identity struct {
	keyed       bool
	key         ReceiptKey
	fingerprint Fingerprint

	// personal marks a kind of request that can name a customer. Its fingerprint must not stay in an order that can pass to another.
	personal bool
}

func newIdentity(action, subject, key string, fingerprint Fingerprint) identity {
	if key == "" {
		return identity{fingerprint: fingerprint}
	}
	return identity{keyed: true, key: shortHash(action, subject, key), fingerprint: fingerprint}
}

type receiptTable struct{ table[ReceiptKey, Receipt] }

func (t *receiptTable) need(id identity, missing *Keys) {
	if id.keyed {
		t.want(id.key, &missing.Receipts)
	}
}

// live returns nil unless the request has a receipt that still counts.
func (t *receiptTable) live(id identity, now time.Time) *Receipt {
	if !id.keyed {
		return nil
	}
	if r := t.get(id.key); r != nil && !r.Lapsed(now) {
		return r
	}
	return nil
}

// issueForOrder takes the order as the request has just left it.
func (t *receiptTable) issueForOrder(id identity, o *Order, policy Policy, now time.Time) {
	if id.keyed {
		t.put(id.key, &Receipt{
			Key: id.key, Fingerprint: id.fingerprint, OrderID: o.ID, OrderSeq: o.Seq,
			ExpiresAt: policy.orderReceiptExpiry(o, now),
		})
	}
}

func (t *receiptTable) issueForStock(id identity, sku string, expiresAt time.Time) {
	if id.keyed {
		t.put(id.key, &Receipt{Key: id.key, Fingerprint: id.fingerprint, SKU: sku, ExpiresAt: expiresAt})
	}
}
