package domain

import (
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"maps"
	"slices"
	"time"
)

// A ReceiptKey is a hash of an idempotency key and of the action and subject that it was sent for.
type ReceiptKey [16]byte

// A Fingerprint is a hash of those parts of a request that a repeat must not change.
type Fingerprint [sha256.Size]byte

// A digest collects the fields of a hash. Texts are prefixed with their
// lengths, so that no two lists of fields give the same bytes. Hashes are
// stored, which makes this encoding, and the tags that callers put first, part
// of the storage format.
type digest []byte

func (d digest) text(s string) digest {
	return append(binary.AppendUvarint(d, uint64(len(s))), s...)
}

func (d digest) number(n int64) digest { return binary.AppendVarint(d, n) }

func (d digest) optional(n *int64) digest {
	if n == nil {
		return d.flag(false)
	}
	return d.flag(true).number(*n)
}

func (d digest) flag(set bool) digest {
	if set {
		return append(d, 1)
	}
	return append(d, 0)
}

func (d digest) optionalFlag(set *bool) digest { return d.flag(set != nil).flag(valueOr(set, false)) }

func (d digest) optionalTime(t *time.Time) digest {
	return d.flag(t != nil).number(valueOr(t, time.Time{}).UnixMilli())
}

func (d digest) texts(list []string) digest {
	d = d.number(int64(len(list)))
	for _, s := range list {
		d = d.text(s)
	}
	return d
}

func (d digest) pairs(pairs map[string]string) digest {
	d = d.number(int64(len(pairs)))
	for _, key := range slices.Sorted(maps.Keys(pairs)) {
		d = d.text(key).text(pairs[key])
	}
	return d
}

func (d digest) lines(lines []Line) digest {
	if !slices.IsSortedFunc(lines, compareLines) {
		lines = slices.SortedFunc(slices.Values(lines), compareLines)
	}
	for _, line := range lines {
		d = d.text(line.SKU).number(line.Quantity).number(line.UnitPrice)
	}
	return d
}

func (d digest) sum() Fingerprint { return sha256.Sum256(d) }

func shortHash(tag, scope, name string) [16]byte {
	sum := make(digest, 0, 256).text(tag).text(scope).text(name).sum()
	return [16]byte(sum[:16])
}

// fingerprint covers what the customer asked for when the order was placed. It leaves
// out the order of the lines, the metadata, the hold and the risk level, which a retry may change.
func (o *Order) fingerprint() Fingerprint {
	if o.Placed != (Fingerprint{}) {
		return o.Placed
	}
	d := make(digest, 0, 256).text(o.CustomerID).text(o.ExternalRef).text(o.Currency).lines(o.Lines)
	if o.Locations != nil {
		d = d.text("").texts(o.Locations) // No line has an empty SKU.
	}
	return d.charges(o.Charges).sum()
}

func compareLines(a, b Line) int {
	return cmp.Or(cmp.Compare(a.SKU, b.SKU), cmp.Compare(a.Quantity, b.Quantity), cmp.Compare(a.UnitPrice, b.UnitPrice))
}
