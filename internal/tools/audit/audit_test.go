package audit_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/orderd/orderd/adapters/memory"
	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/storage/archive"
	"github.com/orderd/orderd/internal/testkit/archivetest"
	"github.com/orderd/orderd/internal/testkit/audittest"
	"github.com/orderd/orderd/internal/tools/audit"
	"github.com/orderd/orderd/ports"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func run(t *testing.T, store ports.Store) audit.Report {
	t.Helper()
	report, err := audit.Run(t.Context(), store, audit.Options{})
	must(t, err)
	return report
}

func expectBreach(t *testing.T, store ports.Store, check audit.Check, text string) {
	t.Helper()
	report := run(t, store)
	for _, b := range report.Breaches {
		if b.Check == check && strings.Contains(b.Text, text) {
			return
		}
	}
	t.Errorf("want a breach of %s that says %q, got:\n%s", check, text, report)
}

func newShop(t *testing.T) (*archivetest.Shop, ports.Store) {
	store := memory.New()
	return &archivetest.Shop{T: t, Store: store, Tenant: archivetest.Main}, store
}

func TestASoundStoreHasNoBreach(t *testing.T) {
	store := memory.New()
	archivetest.Fill(t, store)
	want := "note: 2 hold(s) lapsed, and no service has run for --grace since; orderd serve releases them\n" +
		"no breach in 2 tenant(s): 3 items, 9 orders, 24 events, 4 live receipts"
	if got := run(t, store).String(); got != want {
		t.Errorf("got:\n%s\nwant:\n%s", got, want)
	}
}

func TestAHoldIsOverdueOnlyIfAServiceRanPastItsGrace(t *testing.T) {
	shop, store := newShop(t)
	shop.Stock("mug", 5, 0)
	id := shop.Place(archivetest.Buy("r", "c1", "mug", 1))
	other := &archivetest.Shop{T: t, Store: store, Tenant: "other", Age: 15*time.Minute + audit.DefaultGrace/2}
	other.Stock("mug", 1, 0)
	if report := run(t, store); len(report.Breaches) != 0 || report.Lapsed != 1 {
		t.Errorf("after a commit within the grace, got:\n%s", report)
	}
	other.Age += audit.DefaultGrace
	other.Stock("mug", 2, 0)
	expectBreach(t, store, audit.Holds, "order "+id.String()+" lapsed at 2026-01-05T09:15:02Z")
}

func TestABacklogAfterAnOutageGetsTheWholeGrace(t *testing.T) {
	shop, store := newShop(t)
	shop.Stock("mug", 5, 0)
	shop.Place(archivetest.Buy("r", "c1", "mug", 1))
	shop.Age += time.Hour
	// Commits are 1.001 s apart, so the 61st is the first that is more than a minute after the restart.
	for i := range int64(60) {
		shop.Stock("cup", i, 0)
		if report := run(t, store); len(report.Breaches) != 0 || report.Lapsed != 1 {
			t.Fatalf("after commit %d, got:\n%s", i+1, report)
		}
	}
	shop.Stock("cup", 60, 0)
	expectBreach(t, store, audit.Holds, "still held after commits 45m1.001s and 46m1.061s later")
}

func TestAHoldThatIsNotDueByTheStoresClockIsLeftAlone(t *testing.T) {
	shop, store := newShop(t)
	shop.Age = time.Since(archivetest.Epoch).Truncate(time.Second)
	shop.Stock("mug", 5, 0)
	shop.Place(archivetest.Buy("r", "c1", "mug", 1))
	shop.Age += 24 * time.Hour
	shop.Stock("mug", 6, 0)
	if report := run(t, store); len(report.Breaches)+report.Lapsed != 0 {
		t.Errorf("got:\n%s", report)
	}
}

func TestOneBreachIsNamedAmongManyPages(t *testing.T) {
	shop, store := newShop(t)
	shop.Bulk(2600)
	must(t, audittest.Verify(t.Context(), store))
	spoil(t, store, shop.Tenant, func(v *victim) { v.item("bulk-137").Reserved-- })
	want := `breach: tenant default: reserved: SKU "bulk-137" has 9 reserved, and its open orders hold 10
breach: tenant default: counts: SKU "bulk-137" has 9 reserved, and its events add up to 10
note: 2600 hold(s) lapsed, and no service has run for --grace since; orderd serve releases them
2 breach(es) in 1 tenant(s): 260 items, 2600 orders, 2860 events, 2600 live receipts`
	if err := audittest.Verify(t.Context(), store); err == nil || err.Error() != want {
		t.Errorf("got:\n%v\nwant:\n%s", err, want)
	}
}

func TestAFloodOfOneBreachIsCutShortAndHidesNoOther(t *testing.T) {
	shop, store := newShop(t)
	shop.Bulk(500)
	spoil(t, store, shop.Tenant, func(v *victim) {
		for i := range 50 {
			v.item(fmt.Sprint("bulk-", i)).OnHand++
		}
		v.change.Feed.Last++
	})
	report, err := audit.Run(t.Context(), store, audit.Options{MaxListed: 20})
	must(t, err)
	if len(report.Breaches) != 21 || !strings.Contains(report.String(), "30 more: each check lists its first 20; raise --max-listed") {
		t.Errorf("want 21 breaches and 30 more, got:\n%s", report)
	}
	expectBreach(t, store, audit.Feed, "event 551 is missing")
}

func TestALongerListNamesEveryBreach(t *testing.T) {
	const skus = 600
	shop, store := newShop(t)
	for i := range skus {
		shop.Stock(fmt.Sprint("s", i), 1, 0)
	}
	spoil(t, store, shop.Tenant, func(v *victim) {
		for i := range skus {
			v.item(fmt.Sprint("s", i)).OnHand++
		}
	})
	report, err := audit.Run(t.Context(), store, audit.Options{MaxListed: skus})
	if err != nil || len(report.Breaches) != skus || report.Unlisted != 0 {
		t.Errorf("got %d breaches, %d more and %v, want all %d listed", len(report.Breaches), report.Unlisted, err, skus)
	}
}

func TestLostItemsAreFoundAmongMoreRemovedOnesThanFitInMemory(t *testing.T) {
	audit.LimitAbsentItems(t, 40)
	shop, store := newShop(t)
	const skus = archive.PageSize
	for i := range skus {
		shop.Stock(fmt.Sprint("s", i), 1, 0)
	}
	for i := 2; i < skus; i++ {
		shop.Do(domain.RemovalRequest{SKU: fmt.Sprint("s", i)}.Command())
	}
	must(t, audittest.Verify(t.Context(), store))
	spoil(t, store, shop.Tenant, func(v *victim) { v.change.RemovedSKUs = []string{"s0", "s1"} })
	if report := run(t, store); len(report.Breaches) != 2 {
		t.Errorf("want 2 breaches, got:\n%s", report)
	}
	expectBreach(t, store, audit.Counts, `SKU "s1" is not stored, though its last event, 2,`)
}

func TestAHalfRestoredStoreIsRefused(t *testing.T) {
	store := memory.New()
	must(t, store.SetRestoring(t.Context(), true))
	if err := audittest.Verify(t.Context(), store); !errors.Is(err, archive.ErrHalfRestored) {
		t.Errorf("got %v", err)
	}
}
