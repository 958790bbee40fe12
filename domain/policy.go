package domain

import (
	"cmp"
	"time"
)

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

// Outlived reports whether the event is older than the policy keeps events.
func (p Policy) Outlived(e *Event, now time.Time) bool {
	return p.Retain > 0 && now.Sub(e.At) >= p.Retain
}
