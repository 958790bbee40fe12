package audit

import (
	"cmp"
	"fmt"
	"hash/maphash"
	"maps"
	"slices"

	"github.com/orderd/orderd/domain"
)

// An account is a number that the store states in one place and implies in others.
type account struct {
	kind     accountKind
	sku      string
	customer string
	order    domain.OrderID
	version  int64
}

type accountKind int

const (
	reservedByOrders accountKind = iota
	reservedByEvents
	onHandByEvents
	unitsByOrders
	eventsOfVersion
	accountKinds
)

// An entry is an account's two sides.
type entry struct {
	account
	stated, implied int64
}

func (e entry) describe() (Check, string) {
	switch e.kind {
	case reservedByOrders:
		return Reserved, fmt.Sprintf("SKU %q has %d reserved, and its open orders hold %d", e.sku, e.stated, e.implied)
	case reservedByEvents:
		return Counts, fmt.Sprintf("SKU %q has %d reserved, and its events add up to %d", e.sku, e.stated, e.implied)
	case onHandByEvents:
		return Counts, fmt.Sprintf("SKU %q has %d on hand, and its events add up to %d", e.sku, e.stated, e.implied)
	case unitsByOrders:
		return Limits, fmt.Sprintf("customer %q is counted %d of SKU %q, and has ordered %d", e.customer, e.stated, e.sku, e.implied)
	default:
		return History, fmt.Sprintf("order %s has %d events for its version %d", e.order, e.implied, e.version)
	}
}

// Books find the accounts whose sides differ, without holding every account.
//
// Each account is hashed to one of 65,536 buckets, and to a random odd weight.
// A bucket adds up its accounts' weighted differences, so it is zero if they all
// balance, never zero if exactly one does not, and zero by a chance of about one
// in 2^60 if several are a few units out. If any bucket is not zero, the same
// amounts are posted again, and the accounts of a few such buckets are kept whole.
type books struct {
	bucketSeed, weightSeed maphash.Seed

	buckets map[uint16]uint64
	entries map[account]entry // nil until focus has found something
}

func newBooks() *books {
	return &books{bucketSeed: maphash.MakeSeed(), weightSeed: maphash.MakeSeed(), buckets: make(map[uint16]uint64)}
}

func (b *books) state(a account, amount int64) { b.post(a, amount, 0) }
func (b *books) imply(a account, amount int64) { b.post(a, 0, amount) }

func (b *books) post(a account, stated, implied int64) {
	bucket := uint16(maphash.Comparable(b.bucketSeed, a))
	switch {
	case b.entries == nil:
		b.buckets[bucket] += uint64(stated-implied) * (maphash.Comparable(b.weightSeed, a) | 1)
	case b.buckets[bucket] != 0:
		e := b.entries[a]
		b.entries[a] = entry{a, e.stated + stated, e.implied + implied}
	}
}

// focus reports whether any account is out of balance, and if so gets ready for the second
// posting. It examines enough buckets that, if it leaves any out, some check overflows its list.
func (b *books) focus(maxListed int) bool {
	suspects := make(map[uint16]uint64)
	for bucket, sum := range b.buckets {
		if sum != 0 && len(suspects)/int(accountKinds) < maxListed {
			suspects[bucket] = sum
		}
	}
	b.buckets, b.entries = suspects, make(map[account]entry)
	return len(suspects) > 0
}

func (b *books) unbalanced() []entry {
	maps.DeleteFunc(b.entries, func(_ account, e entry) bool { return e.stated == e.implied })
	return slices.SortedFunc(maps.Values(b.entries), func(x, y entry) int {
		return cmp.Or(cmp.Compare(x.kind, y.kind), cmp.Compare(x.sku, y.sku), cmp.Compare(x.customer, y.customer),
			slices.Compare(x.order[:], y.order[:]), cmp.Compare(x.version, y.version))
	})
}
