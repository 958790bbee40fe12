package dump_test

import (
	"context"
	"errors"
	"io"
	"strings"
	"testing"

	"github.com/orderd/orderd/adapters/memory"
	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/archive"
	"github.com/orderd/orderd/internal/archive/archivetest"
	"github.com/orderd/orderd/internal/audit/audittest"
	"github.com/orderd/orderd/internal/dump"
	"github.com/orderd/orderd/internal/progress"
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

func filled(t testing.TB) ports.Archive {
	store := memory.New()
	archivetest.Fill(t, store)
	return store
}

// bulky returns a store whose dump takes several buffers and several commits.
func bulky(t *testing.T) ports.Archive {
	store := filled(t)
	(&archivetest.Shop{T: t, Store: store, Tenant: "bulk"}).Bulk(1100)
	return store
}

func dumped(t testing.TB, store ports.Archive) string {
	t.Helper()
	var text strings.Builder
	_, err := dump.Write(t.Context(), store, &text, io.Discard)
	must(t, err)
	return text.String()
}

func restore(t testing.TB, store ports.Archive, text string) error {
	r, err := dump.Open(strings.NewReader(text))
	if err == nil {
		_, err = r.Restore(t.Context(), store, io.Discard, progress.Unknown)
	}
	return err
}

func TestARestoredStoreEqualsItsSource(t *testing.T) {
	for name, source := range map[string]ports.Archive{"empty": memory.New(), "bulky": bulky(t)} {
		t.Run(name, func(t *testing.T) {
			target := memory.New()
			must(t, restore(t, target, dumped(t, source)))
			archivetest.Expect(t, target, archivetest.Contents(t, source))
			must(t, audittest.Verify(t.Context(), target))
		})
	}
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
type restless struct{ ports.Archive }

func (r restless) Snapshot(ctx context.Context, read func(ports.Snapshot) error) error {
	return errors.Join(r.Archive.Snapshot(ctx, read), ports.ErrChanged)
}

func TestADumpOfAStoreThatChangedHasNoTrailer(t *testing.T) {
	var text strings.Builder
	_, err := dump.Write(t.Context(), restless{bulky(t)}, &text, io.Discard)
	expectError(t, err, "the store changed while it was being read: stop the instances")
	expectError(t, restore(t, memory.New(), text.String()), "cut short")
}

func TestAStoreThatNoRestoreWouldTakeIsNotDumped(t *testing.T) {
	store := filled(t)
	must(t, store.Update(t.Context(), archivetest.Main, func(ctx context.Context, load ports.Load) (domain.Change, error) {
		found, err := load(ctx, domain.Keys{})
		return domain.Change{Feed: found.Feed, RemovedEvents: []uint64{5}}, err
	}))
	_, err := dump.Write(t.Context(), store, io.Discard, io.Discard)
	expectError(t, err, "event 6 stands where event 5 belongs; run orderd audit")
}

// A shared store takes another writer's commit before each of its own.
type shared struct {
	ports.Archive
	t *testing.T
}

func (s shared) Update(ctx context.Context, tenant domain.Tenant, decide ports.Decide) error {
	(&archivetest.Shop{T: s.t, Store: s.Archive, Tenant: tenant}).Stock("intruder", 1, 0)
	return s.Archive.Update(ctx, tenant, decide)
}

func TestARestoreNoticesAnotherWriter(t *testing.T) {
	expectError(t, restore(t, shared{memory.New(), t}, dumped(t, filled(t))), "would erase what it has acknowledged: restore into a new --namespace")
}
