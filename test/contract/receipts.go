package contract

import (
	"context"
	"testing"
	"time"

	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/ports"
)

// RunReceipts checks a [ports.IdempotencyStore] alone, such as a replay cache.
// It calls newStore once, for an empty store with room for 2,000 receipts.
// [Run] includes these checks.
func RunReceipts(t *testing.T, newStore func(t *testing.T) ports.IdempotencyStore) {
	runReceipts(t, newStore(t))
}

func runReceipts(t *testing.T, handles ...ports.IdempotencyStore) {
	for _, c := range []struct {
		name string
		run  func(receiptBook)
	}{
		{"EveryFieldComesBack", everyReceiptFieldComesBack},
		{"AKeyIsSavedOnce", aKeyIsSavedOnce},
		{"OneOfRacingSavesWins", oneOfRacingSavesWins},
		{"TenantsShareNoKeys", tenantsShareNoKeys},
		{"ALapsedReceiptDoesNotCount", aLapsedReceiptDoesNotCount},
		{"AReceiptLapsesOnTime", aReceiptLapsesOnTime},
		{"AThousandKeysAtOnce", aThousandKeysAtOnce},
	} {
		t.Run(c.name, func(t *testing.T) { c.run(receiptBook{t, testContext(t), handles, domain.Tenant("r" + c.name)}) })
	}
}

// A receiptBook is one tenant's receipts. It saves through its first handle, and looks up through its last.
type receiptBook struct {
	testing.TB
	ctx     context.Context
	handles []ports.IdempotencyStore
	tenant  domain.Tenant
}

func (s *scene) receipts(store ports.IdempotencyStore) receiptBook {
	return receiptBook{s.T, s.ctx, []ports.IdempotencyStore{store}, s.tenant}
}

func (b receiptBook) save(receipts ...domain.Receipt) int {
	b.Helper()
	saved, err := b.handles[0].Save(b.ctx, b.tenant, receipts...)
	must(b, "Save", err)
	return saved
}

func (b receiptBook) lookup(keys ...domain.ReceiptKey) []domain.Receipt {
	b.Helper()
	found, err := b.handles[len(b.handles)-1].Lookup(b.ctx, b.tenant, keys...)
	must(b, "Lookup", err)
	return found
}

func (b receiptBook) expect(want ...domain.Receipt) {
	b.Helper()
	equalSet(b, "the receipts looked up", b.lookup(each(want, keyOf)...), want, byReceiptKey)
}

// refingered returns the receipt of another request under the same key.
func refingered(r domain.Receipt, n int) domain.Receipt {
	r.Fingerprint[31] = byte(n)
	return r
}

// soon returns an expiry that a check can wait for.
func soon() time.Time { return time.Now().Add(500 * time.Millisecond).UTC().Truncate(time.Millisecond) }

func everyReceiptFieldComesBack(b receiptBook) {
	receipts := richReceipts(0)
	equal(b, "receipts saved of none", b.save(), 0)
	equalList(b, "receipts under no keys", b.lookup(), nil)
	equalList(b, "receipts under free keys", b.lookup(each(receipts, keyOf)...), nil)
	equal(b, "receipts saved", b.save(receipts...), len(receipts))
	b.expect(receipts...)
	equalList(b, "receipts under a free key and a taken one", b.lookup(hashOf(1), receipts[1].Key), receipts[1:2])
}

func aKeyIsSavedOnce(b receiptBook) {
	first, forever, other := plainReceipt(1), plainReceipt(2), plainReceipt(3)
	forever.ExpiresAt = time.Time{}
	b.save(first, forever)
	equal(b, "receipts saved by an exact repeat", b.save(first, forever), 0)
	equal(b, "receipts saved with one key free", b.save(refingered(first, 1), other, refingered(forever, 1)), 1)
	b.expect(first, forever, other)
}

// oneOfRacingSavesWins sends the keys in two orders, in which a store that locks each could deadlock.
func oneOfRacingSavesWins(b receiptBook) {
	const racers, rounds = 6, 4
	for round := range rounds {
		keys := []domain.ReceiptKey{hashOf(2 * round), hashOf(2*round + 1)}
		var saved [racers]int
		must(b, "Save", atOnce(racers, func(i int) (err error) {
			one, two := refingered(plainReceipt(2*round+i%2), i), refingered(plainReceipt(2*round+1-i%2), i)
			saved[i], err = b.handles[i%len(b.handles)].Save(b.ctx, b.tenant, one, two)
			return err
		})...)
		var stored [racers]int
		found := b.lookup(keys...)
		for _, r := range found {
			stored[r.Fingerprint[31]]++
		}
		equal(b, "receipts stored", len(found), len(keys))
		equal(b, "what each racer was told that it stored", saved, stored)
	}
}

func tenantsShareNoKeys(b receiptBook) {
	tenants := similarTenants(b.tenant)
	for i, tenant := range tenants {
		b.tenant = tenant
		equalList(b, "another tenant's receipts", b.lookup(hashOf(1)), nil)
		equal(b, "receipts saved", b.save(refingered(plainReceipt(1), i)), 1)
	}
	for i, tenant := range tenants {
		b.tenant = tenant
		b.expect(refingered(plainReceipt(1), i))
	}
}

func aLapsedReceiptDoesNotCount(b receiptBook) {
	lapsed := plainReceipt(1)
	lapsed.ExpiresAt = soon().Add(-time.Hour)
	b.save(lapsed, plainReceipt(2))
	equalList(b, "receipts that have not lapsed", b.lookup(lapsed.Key, hashOf(2)), []domain.Receipt{plainReceipt(2)})
	equal(b, "receipts saved under a lapsed one's key", b.save(plainReceipt(1)), 1)
	b.expect(plainReceipt(1))
}

func aReceiptLapsesOnTime(b receiptBook) {
	brief, lasting := plainReceipt(1), plainReceipt(2)
	brief.ExpiresAt = soon()
	b.save(brief, lasting)
	// A save that is turned away must not change the expiry either.
	shortened := lasting
	shortened.ExpiresAt = brief.ExpiresAt
	b.save(shortened)

	eventually(b, "the receipt lapses", func() bool { return len(b.lookup(brief.Key)) == 0 })
	if early := time.Until(brief.ExpiresAt); early > 250*time.Millisecond {
		b.Fatalf("the receipt lapsed %v early, or the store's clock is ahead of this machine's", early)
	}
	successor := refingered(plainReceipt(1), 1)
	equal(b, "receipts saved under the freed key", b.save(successor), 1)
	b.expect(successor, lasting)
}

func aThousandKeysAtOnce(b receiptBook) {
	receipts := listOf(1000, plainReceipt)
	equal(b, "receipts saved", b.save(receipts[:10]...), 10)
	equal(b, "receipts saved", b.save(receipts...), 990)
	b.expect(receipts...)
}
