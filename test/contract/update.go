package contract

import (
	"context"
	"slices"
	"time"

	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/storage/commit"
)

var updateChecks = []check{
	{"ANewTenantIsEmpty", aNewTenantIsEmpty},
	{"DecideLoadsInSteps", decideLoadsInSteps},
	{"LoadedRecordsAreTheCallers", loadedRecordsAreTheCallers},
	{"RecordsAreReplaced", recordsAreReplaced},
	{"RecordsAreRemoved", recordsAreRemoved},
	{"AFeedAloneIsAChange", aFeedAloneIsAChange},
	{"ReceiptsShareOneStore", receiptsShareOneStore},
	{"SweepKeepsLiveReceipts", sweepKeepsLiveReceipts},
	{"HandlesAreReadyAndShareAClock", handlesAreReadyAndShareAClock},
}

func aNewTenantIsEmpty(s *scene) {
	s.view().expectNoneOf(richChange(0))
	must(s, "Sweep", s.stores[0].Sweep(s.ctx, s.tenant))
	s.commit(domain.Change{})
	s.view().expectNoneOf(richChange(0))
}

func decideLoadsInSteps(s *scene) {
	stored := richChange(0)
	s.commit(stored)
	keys := keysOf(stored)
	var steps [4]domain.Records
	must(s, "Update", s.stores[1].Update(s.ctx, s.tenant, func(ctx context.Context, load commit.Load) (_ domain.Change, err error) {
		for i, keys := range []domain.Keys{
			{},
			{Orders: append(keys.Orders, hashOf(99)), Receipts: append(keys.Receipts, hashOf(99))},
			{SKUs: append(keys.SKUs, "absent")},
			{Tallies: append(keys.Tallies, domain.TallyKey{SKU: "empty", CustomerID: "ann"})},
		} {
			if steps[i], err = load(ctx, keys); err != nil {
				break
			}
		}
		return domain.Change{}, err
	}))
	equalRecords(s, steps[0], domain.Change{Feed: stored.Feed})
	equalRecords(s, steps[1], domain.Change{Feed: stored.Feed, NewOrders: stored.NewOrders, Receipts: stored.Receipts})
	equalRecords(s, steps[2], domain.Change{Feed: stored.Feed, Items: stored.Items})
	equalRecords(s, steps[3], domain.Change{Feed: stored.Feed, Tallies: stored.Tallies})
	s.view().expect(stored) // The empty change did not reset the feed.
}

func loadedRecordsAreTheCallers(s *scene) {
	stored := richChange(0)
	s.commit(stored)
	kept, spoiled := s.view().load(keysOf(stored)), s.view().load(keysOf(stored))
	clear(spoiled.Items)
	clear(spoiled.Orders)
	s.view().expect(stored)

	s.commit(domain.Change{Feed: stored.Feed, Items: richChange(1).Items, Tallies: richChange(1).Tallies})
	s.view().load(keysOf(stored))
	equalRecords(s, kept, stored)
}

// recordsAreReplaced moves orders between statuses. Fields go back to
// zero on the way, which a store that skips zeros would miss.
func recordsAreReplaced(s *scene) {
	want := richChange(0)
	s.commit(want)
	for turn := range 3 {
		before := want.NewOrders
		want.NewOrders = listOf(len(before), func(i int) domain.Order { return revised(before[i], i+2*turn) })
		want.Items = []domain.Item{{SKU: "empty", OnHand: int64(turn), Reserved: 2, LimitPerCustomer: 3, LimitSince: 4, Since: 5}, {SKU: "full"}}
		want.Tallies = richChange(int64(turn) + 1).Tallies
		want.Tallies[1].LimitSince += uint64(turn)
		want.Receipts = listOf(len(awkwardKeys), func(i int) domain.Receipt {
			r := richReceipts(1)[(i+turn+1)%len(awkwardKeys)]
			r.Key = awkwardKeys[i]
			return r
		})
		s.commit(domain.Change{
			Feed: want.Feed, Items: want.Items, Tallies: want.Tallies, Receipts: want.Receipts,
			RevisedOrders: listOf(len(before), func(i int) domain.Revision { return domain.Revision{Before: before[i], After: want.NewOrders[i]} }),
		})
		s.view().expect(want)
	}
}

// revised changes all that a revision may.
func revised(o domain.Order, n int) domain.Order {
	o.Status = domain.Statuses()[n%len(domain.Statuses())]
	o.Version++
	o.UpdatedAt = o.UpdatedAt.Add(time.Second)
	o.ExpiresAt, o.PaidAt, o.PaymentRef = time.Time{}, o.UpdatedAt, "another payment"
	if o.Status.Lapses() {
		o.ExpiresAt, o.PaidAt, o.PaymentRef = o.UpdatedAt.Add(time.Hour), time.Time{}, ""
	}
	o.Lines = slices.Clone(o.Lines)
	for i := range o.Lines {
		o.Lines[i].LimitSince = uint64(n % 3)
	}
	return o
}

func recordsAreRemoved(s *scene) {
	stored := richChange(0)
	s.commit(stored)
	feed := domain.Feed{Trimmed: stored.Events[1].Position, Last: stored.Feed.Last}
	s.commit(domain.Change{
		Feed:          feed,
		RemovedOrders: stored.NewOrders[3:],
		RemovedSKUs:   []string{"empty"},
		Tallies: []domain.Tally{
			{TallyKey: stored.Tallies[0].TallyKey, LimitSince: 1},
			{TallyKey: domain.TallyKey{SKU: "full", CustomerID: "never stored"}, LimitSince: 1},
		},
		RemovedEvents: []uint64{stored.Events[0].Seq, stored.Events[1].Seq},
	})
	want := domain.Change{
		Feed: feed, NewOrders: stored.NewOrders[:3], Items: stored.Items[1:], Tallies: stored.Tallies[1:], Receipts: stored.Receipts, Events: stored.Events[2:],
	}
	keys := keysOf(stored)
	keys.Tallies = append(keys.Tallies, domain.TallyKey{SKU: "full", CustomerID: "never stored"})
	equalRecords(s, s.view().load(keys), want)
	s.view().expect(want)

	// An order that gets a removed order's ID inherits nothing from it.
	namesake := plainOrder(2)
	namesake.ID, namesake.ExternalRef = stored.NewOrders[3].ID, stored.NewOrders[3].ExternalRef
	s.commit(domain.Change{Feed: feed, NewOrders: []domain.Order{namesake}})
	want.NewOrders = append(slices.Clone(want.NewOrders), namesake)
	s.view().expect(want)
}

func aFeedAloneIsAChange(s *scene) {
	change := domain.Change{Feed: domain.Feed{Trimmed: domain.Position{Seq: 5, Stamp: 6}, Last: 5}}
	s.commit(change)
	s.view().expect(change)
}

func receiptsShareOneStore(s *scene) {
	committed, saved := plainReceipt(1), plainReceipt(2)
	change := domain.Change{Feed: domain.Feed{Last: 1}, Events: []domain.Event{plainEvent(1)}, Receipts: []domain.Receipt{committed}}
	s.commit(change)
	receipts := s.receipts(s.stores[1])
	receipts.expect(committed)
	equal(s, "receipts saved beside a committed one", receipts.save(refingered(committed, 2), saved), 1)
	change.Receipts = append(change.Receipts, saved)
	s.view().expect(change)
}

// sweepKeepsLiveReceipts also reuses keys in a commit, whose receipts must not inherit the old expiry.
func sweepKeepsLiveReceipts(s *scene) {
	lapse := soon()
	change := plainChange(6)
	for i := range 4 {
		change.Receipts[i].ExpiresAt = lapse
	}
	change.Receipts[4].ExpiresAt = time.Time{}
	s.commit(change)
	lapsing := each(change.Receipts[2:4], keyOf)
	renewed := []domain.Receipt{plainReceipt(1), plainReceipt(2)}
	renewed[0].ExpiresAt = time.Time{}
	s.commit(domain.Change{Feed: change.Feed, Receipts: renewed})

	receipts := s.receipts(s.stores[1])
	eventually(s, "committed receipts lapse", func() bool { return len(receipts.lookup(lapsing...)) == 0 })
	must(s, "Sweep", atOnce(instances, func(i int) error { return s.stores[i].Sweep(s.ctx, s.tenant) })...)
	change.Receipts = append(renewed, change.Receipts[4:]...)
	receipts.expect(change.Receipts...)
	s.view().expect(change)
}

func handlesAreReadyAndShareAClock(s *scene) {
	var previous time.Time
	for _, store := range s.stores {
		must(s, "Ping", store.Ping(s.ctx))
		now, err := store.Now(s.ctx)
		must(s, "Now", err)
		if now.Before(previous) || time.Since(now).Abs() > slack {
			s.Fatalf("Now is %v, after %v on another handle and at %v on this machine", now, previous, time.Now())
		}
		previous = now
	}
}
