package domain

import (
	"cmp"
	"time"
)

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

// A Policy says how long records are kept.
type Policy struct {
	ReceiptFloor time.Duration // no receipt lapses sooner than this
	Retain       time.Duration // how long ended orders and events are kept; 0 is for ever
}

const (
	// holdMargin keeps a receipt past its order's hold, for retries that arrive late.
	holdMargin = 15 * time.Minute

	// slaPerMillion is the factor of 0.9998 in the documented lifetimes of receipts.
	slaPerMillion = 999_800
)

// orderReceiptExpiry gives a receipt base × risk × sla, raised to outlast an unpaid hold and to meet the floor.
func (p Policy) orderReceiptExpiry(o *Order, now time.Time) time.Time {
	ttl := baseTTL(o.Status) / 100 * riskPercent(o.RiskLevel) / 1_000_000 * slaPerMillion
	if o.Status.Unpaid() { // A wait can last for months, and its repeats are known by the order's ID.
		ttl = max(ttl, o.ExpiresAt.Sub(now)+holdMargin)
	}
	return timeAfter(now, max(ttl, p.ReceiptFloor))
}

func baseTTL(s Status) time.Duration {
	switch s {
	case Created, Waiting:
		return 1800 * time.Second
	case Paid:
		return 7200 * time.Second
	default:
		return 300 * time.Second
	}
}

func riskPercent(level int64) time.Duration {
	switch level {
	case 2:
		return 60
	case 3:
		return 30
	default:
		return 100
	}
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

// stockReceiptExpiry keeps a receipt as long as orders are kept, unless it is given
// a lifetime, because no order stands behind it to stop a late repeat.
func (p Policy) stockReceiptExpiry(lifetime time.Duration, now time.Time) time.Time {
	lifetime = cmp.Or(lifetime, p.Retain)
	if lifetime <= 0 {
		return time.Time{}
	}
	return timeAfter(now, max(lifetime, p.ReceiptFloor))
}

// timeAfter rounds up to a whole millisecond, so that nothing lapses early.
func timeAfter(now time.Time, d time.Duration) time.Time {
	return now.Add(d).Add(time.Millisecond - 1).Truncate(time.Millisecond)
}
