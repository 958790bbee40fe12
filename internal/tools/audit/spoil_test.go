package audit_test

import (
	"context"
	"testing"
	"time"

	"github.com/orderd/orderd/adapters/memory"
	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/storage/commit"
	"github.com/orderd/orderd/internal/testkit/archivetest"
	"github.com/orderd/orderd/internal/tools/audit"
	"github.com/orderd/orderd/ports"
)

// A victim builds a commit that no rule would allow. Its methods return records to edit in place.
type victim struct {
	t      *testing.T
	store  ports.Store
	tenant domain.Tenant
	change domain.Change
}

func spoil(t *testing.T, store ports.Store, tenant domain.Tenant, edit func(*victim)) {
	t.Helper()
	v := &victim{t: t, store: store, tenant: tenant}
	v.change.Feed = v.load(domain.Keys{}).Feed
	edit(v)
	must(t, commit.On(store).Maintain(t.Context(), tenant, func(ctx context.Context, load commit.Load) (domain.Change, error) {
		_, err := load(ctx, domain.Keys{})
		return v.change, err
	}))
}

func (v *victim) load(keys domain.Keys) domain.Records {
	found, err := v.store.Load(v.t.Context(), v.tenant, keys)
	must(v.t, err)
	return found
}

func appended[T any](list *[]T, record T) *T {
	*list = append(*list, record)
	return &(*list)[len(*list)-1]
}

func (v *victim) item(sku string) *domain.Item {
	return appended(&v.change.Items, v.load(domain.Keys{SKUs: []string{sku}}).Items[0])
}

func (v *victim) stored(ref string) domain.Order {
	return v.load(domain.Keys{Orders: []domain.OrderID{domain.OrderIDForRef(v.tenant, ref)}}).Orders[0]
}

func (v *victim) order(ref string) *domain.Order {
	return &appended(&v.change.RevisedOrders, domain.Revision{Before: v.stored(ref), After: v.stored(ref)}).After
}

func (v *victim) tally(sku, customer string) *domain.Tally {
	return appended(&v.change.Tallies, v.load(domain.Keys{Tallies: []domain.TallyKey{{SKU: sku, CustomerID: customer}}}).Tallies[0])
}

func (v *victim) event(seq uint64) *domain.Event {
	events, err := v.store.Events(v.t.Context(), v.tenant, seq-1, 1)
	must(v.t, err)
	return appended(&v.change.Events, events[0])
}

func (v *victim) repeatEvent(seq uint64) {
	v.change.Feed.Last++
	v.event(seq).Seq = v.change.Feed.Last
}

func TestEachKindOfBreachIsNamed(t *testing.T) {
	const whole, trimmed, awkward = archivetest.Main, archivetest.Trimmed, archivetest.Awkward
	for _, c := range []struct {
		name   string
		tenant domain.Tenant
		edit   func(*victim)
		check  audit.Check
		text   string
	}{
		{"a leaked hold", whole, func(v *victim) { v.item("mug").Reserved++ }, audit.Reserved, `"mug" has 16 reserved, and its open orders hold 15`},
		{"a larger order", whole, func(v *victim) { v.order("paying").Lines[0].Quantity++ }, audit.Reserved, "hold 16"},
		{"units from nowhere", whole, func(v *victim) { v.item("mug").OnHand++ }, audit.Counts, `"mug" has 94 on hand, and its events add up to 93`},
		{"units moved between SKUs", whole, func(v *victim) { v.item("mug").OnHand++; v.item(awkward).OnHand-- }, audit.Counts, "has 7 on hand"},
		{"a wrong delta", whole, func(v *victim) { v.event(3).Stock[0].Reserved++ }, audit.Counts, "15 reserved, and its events add up to 16"},
		{"a wrong trimmed sum", trimmed, func(v *victim) { v.item("mug").Trimmed.OnHand-- }, audit.Counts, "48 on hand, and its events add up to 47"},
		{"a lost item", whole, func(v *victim) { v.change.RemovedSKUs = []string{"mug"} }, audit.Counts, `"mug" is not stored`},
		{"a gap", whole, func(v *victim) { v.change.RemovedEvents = []uint64{6, 7} }, audit.Feed, "events 6 to 7 are missing"},
		{"a lost first event", trimmed, func(v *victim) { v.change.RemovedEvents = []uint64{7} }, audit.Feed, "event 7 is missing"},
		{"a lost tail", whole, func(v *victim) { v.change.RemovedEvents = []uint64{22} }, audit.Feed, "event 22 is missing"},
		{"an event past the end", whole, func(v *victim) { v.change.Feed.Last-- }, audit.Feed, "event 22 is outside the feed"},
		{"an event before the start", trimmed, func(v *victim) { v.change.Feed.Trimmed.Seq++ }, audit.Feed, "event 7 is outside the feed"},
		{"crossed bounds", trimmed, func(v *victim) { v.change.Feed.Trimmed.Seq = 99 }, audit.Feed, "trimmed past its end"},
		{"a lost order", whole, func(v *victim) { v.change.RemovedOrders = []domain.Order{v.stored("completed")} }, audit.History, "which is not stored"},
		{"an order made twice", whole, func(v *victim) { v.repeatEvent(6) }, audit.History, "was created by event 6, but event 23"},
		{"a hold ended twice", whole, func(v *victim) { v.repeatEvent(14) }, audit.History, "has 2 events for its version 2"},
		{"a step with no event", whole, func(v *victim) { v.order("shipped").Version++ }, audit.History, "has 0 events for its version 4"},
		{"a lost step", whole, func(v *victim) { v.order("shipped").Version-- }, audit.History, "event 8 took it to version 3"},
		{"an absurd version", whole, func(v *victim) { v.order("shipped").Version = 1 << 62 }, audit.History, "more events than are stored"},
		{"a wrong status", whole, func(v *victim) { v.order("shipped").Status = domain.Completed }, audit.History, "is completed, but its last event, 8, is order.shipped"},
		{"a wrong customer", whole, func(v *victim) { v.event(7).CustomerID = "c9" }, audit.History, "different customers"},
		{"an old order that ended silently", trimmed, func(v *victim) { v.order("old").Status = domain.Shipped }, audit.History, "has 0 events for its version 2"},
		{"a high count", whole, func(v *victim) { v.tally(awkward, "c2").Units++ }, audit.Limits, `"c2" is counted 3 of`},
		{"a lost count", whole, func(v *victim) { v.tally(awkward, "c1").Units = 0 }, audit.Limits, `"c1" is counted 0 of`},
		{"a low count under retention", trimmed, func(v *victim) { v.tally("mug", "c1").Units = 2 }, audit.Limits, "has ordered at least 3"},
		{"a receipt with no order", whole, func(v *victim) {
			v.change.Receipts = []domain.Receipt{{OrderID: domain.OrderID{1}, OrderSeq: 3}}
		}, audit.Receipts, "of event 3, which is not stored"},
		{"a count below zero", whole, func(v *victim) { v.item("mug").OnHand = -1 }, audit.Records, "on_hand is -1"},
		{"an order with no lines", whole, func(v *victim) { v.order("expired").Lines = nil }, audit.Records, "lines must hold"},
		{"a hold with no deadline", whole, func(v *victim) { v.order("created").ExpiresAt = time.Time{} }, audit.Records, "expires_at must be set"},
		{"an unknown status", whole, func(v *victim) { v.order("expired").Status = "lost" }, audit.Records, "the status is unknown"},
		{"a stale index", whole, func(v *victim) {
			o := appended(&v.change.NewOrders, v.stored("created"))
			o.ExpiresAt = o.ExpiresAt.Add(time.Hour)
		}, audit.Indexes, "the index of holds has an entry"},
	} {
		t.Run(c.name, func(t *testing.T) {
			store := memory.New()
			archivetest.Fill(t, store)
			spoil(t, store, c.tenant, c.edit)
			expectBreach(t, store, c.check, c.text)
			for _, b := range run(t, store).Breaches {
				if b.Tenant != c.tenant {
					t.Errorf("a sound tenant is blamed: %v", b)
				}
			}
		})
	}
}
