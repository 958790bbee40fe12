package dump_test

import (
	"context"
	"errors"
	"io"
	"strings"
	"testing"
	"time"

	"github.com/orderd/orderd/adapters/memory"
	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/storage/archive"
	"github.com/orderd/orderd/internal/storage/commit"
	"github.com/orderd/orderd/internal/storage/index"
	"github.com/orderd/orderd/internal/testkit/archivetest"
	"github.com/orderd/orderd/internal/testkit/audittest"
	"github.com/orderd/orderd/internal/tools/dump"
	"github.com/orderd/orderd/internal/tools/progress"
	"github.com/orderd/orderd/ports"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func expectError(t *testing.T, err error, text string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), text) {
		t.Errorf("got %v, want an error that says %q", err, text)
	}
}

func filled(t testing.TB) ports.Store {
	store := memory.New()
	archivetest.Fill(t, store)
	return store
}

func chain(t testing.TB) ports.Store {
	store := memory.New()
	archivetest.FillChain(t, store)
	return store
}

// bulky returns a store whose dump takes several buffers and several commits.
func bulky(t *testing.T) ports.Store {
	store := filled(t)
	(&archivetest.Shop{T: t, Store: store, Tenant: "bulk"}).Bulk(1100)
	return store
}

func dumped(t testing.TB, store ports.Store) string {
	t.Helper()
	var text strings.Builder
	_, err := dump.Write(t.Context(), store, &text, io.Discard)
	must(t, err)
	return text.String()
}

func restore(t testing.TB, store ports.Store, text string) error {
	r, err := dump.Open(strings.NewReader(text))
	if err == nil {
		_, err = r.Restore(t.Context(), store, io.Discard, progress.Unknown)
	}
	return err
}

func TestARestoredStoreEqualsItsSource(t *testing.T) {
	for name, source := range map[string]ports.Store{"empty": memory.New(), "bulky": bulky(t), "chain": chain(t)} {
		t.Run(name, func(t *testing.T) {
			target := memory.New()
			must(t, restore(t, target, dumped(t, source)))
			archivetest.Expect(t, target, archivetest.Contents(t, source))
			must(t, audittest.Verify(t.Context(), target))
			expectIndexed(t, target)
		})
	}
}

// expectIndexed is what makes an audit's verdict cover the indexes of every record.
func expectIndexed(t *testing.T, store ports.Store) {
	t.Helper()
	tenants, err := store.Tenants(t.Context())
	must(t, err)
	for _, tenant := range tenants {
		found, err := store.Load(t.Context(), tenant, domain.Keys{Documents: []domain.DocumentKey{index.StateKey}})
		must(t, err)
		if state, err := index.StateIn(found); err != nil || state.Unindexed != 0 {
			t.Errorf("the indexes of %s are in the state %+v, %v", tenant, state, err)
		}
	}
}

func TestAnEarlierCountAllowsForWhatMovedBeforeTheDump(t *testing.T) {
	for voided, want := range map[bool]int64{false: 5, true: 9} {
		source, target := memory.New(), memory.New()
		shop := &archivetest.Shop{T: t, Store: source, Tenant: "shop"}
		shop.Age = time.Since(archivetest.Epoch).Truncate(time.Second) - time.Hour
		shop.Stock("mug", 10, 0)
		counted := archivetest.Epoch.Add(shop.Age)
		id := shop.Place(archivetest.Buy("r", "c1", "mug", 4))
		shop.Advance(id, domain.Pay, domain.Ship)
		if voided {
			shop.Do(domain.VoidRequest{OrderID: id, ExpectedVersion: 3}.Command())
		}
		must(t, restore(t, target, dumped(t, source)))
		shop.Store = target
		item := shop.Do(domain.StockRequest{SKU: "mug", OnHand: new(int64(9)), AsOf: &counted}.Command()).Stock.Item
		if item.OnHand != want {
			t.Errorf("9 counted and 4 shipped since (voided: %t) leave %d, want %d", voided, item.OnHand, want)
		}
	}
}

func TestAStoreWithOnlyLocationsIsNotEmpty(t *testing.T) {
	source := memory.New()
	(&archivetest.Shop{T: t, Store: source, Tenant: "shop"}).Do(domain.LocationRequest{ID: "north"}.Command())
	target := memory.New()
	must(t, restore(t, target, dumped(t, source)))
	archivetest.Expect(t, target, archivetest.Contents(t, source))
	expectError(t, restore(t, target, dumped(t, source)), "already has data")
}

func TestAFeedThatIsAllTrimmedKeepsItsPlace(t *testing.T) {
	source, target := memory.New(), memory.New()
	shop := &archivetest.Shop{T: t, Store: source, Tenant: "shop"}
	shop.Stock("mug", 1, 0)
	shop.Do(domain.RemovalRequest{SKU: "mug"}.Command())
	shop.Retire(2)
	must(t, restore(t, target, dumped(t, source)))
	archivetest.Expect(t, target, archivetest.Contents(t, source))
}

func TestAStoreWithDataIsRefusedAndLeftAlone(t *testing.T) {
	target := memory.New()
	(&archivetest.Shop{T: t, Store: target, Tenant: "other"}).Stock("mug", 1, 0)
	before := archivetest.Contents(t, target)
	expectError(t, restore(t, target, dumped(t, filled(t))), "already has data")
	archivetest.Expect(t, target, before)
	must(t, archive.CheckWhole(t.Context(), target))
}

func TestAHalfRestoredStoreIsMarkedAndCanBeRestoredAgain(t *testing.T) {
	text, target := dumped(t, bulky(t)), memory.New()
	expectError(t, restore(t, target, text[:len(text)/2]), "cut short")
	if len(archivetest.Contents(t, target)) == 0 {
		t.Fatal("half of the dump left nothing in the store")
	}
	if _, err := dump.Write(t.Context(), target, io.Discard, io.Discard); !errors.Is(err, archive.ErrHalfRestored) {
		t.Errorf("a dump of the half gave %v", err)
	}
	source := filled(t)
	must(t, restore(t, target, dumped(t, source)))
	archivetest.Expect(t, target, archivetest.Contents(t, source))
	must(t, archive.CheckWhole(t.Context(), target))
}

// A restless store reports after each snapshot that it has changed, as a busy Redis does.
type restless struct{ ports.Store }

func (r restless) Snapshot(ctx context.Context, only domain.Tenant, read func(ports.Snapshot) error) error {
	return errors.Join(r.Store.Snapshot(ctx, only, read), ports.ErrChanged)
}

func TestADumpOfAStoreThatChangedHasNoTrailer(t *testing.T) {
	var text strings.Builder
	_, err := dump.Write(t.Context(), restless{bulky(t)}, &text, io.Discard)
	expectError(t, err, "the store changed while it was being read: stop the instances")
	expectError(t, restore(t, memory.New(), text.String()), "cut short")
}

func TestAStoreThatNoRestoreWouldTakeIsNotDumped(t *testing.T) {
	store := filled(t)
	must(t, commit.On(store).Maintain(t.Context(), archivetest.Main, func(ctx context.Context, load commit.Load) (domain.Change, error) {
		found, err := load(ctx, domain.Keys{})
		return domain.Change{Feed: found.Feed, RemovedEvents: []uint64{5}}, err
	}))
	_, err := dump.Write(t.Context(), store, io.Discard, io.Discard)
	expectError(t, err, "event 6 stands where event 5 belongs; run orderd audit")
}

// A shared store takes another writer's commit before each of its own.
type shared struct {
	ports.Store
	t *testing.T
}

func (s shared) Begin(ctx context.Context, tenant domain.Tenant, takeTurn bool) (ports.Session, error) {
	(&archivetest.Shop{T: s.t, Store: s.Store, Tenant: tenant}).Stock("intruder", 1, 0)
	return s.Store.Begin(ctx, tenant, takeTurn)
}

func TestARestoreNoticesAnotherWriter(t *testing.T) {
	expectError(t, restore(t, shared{memory.New(), t}, dumped(t, filled(t))), "would erase what it has acknowledged: restore into a new --namespace")
}
