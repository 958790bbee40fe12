package commit_test

import (
	"context"
	"errors"
	"slices"
	"strconv"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/orderd/orderd/adapters/memory"
	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/storage/commit"
	"github.com/orderd/orderd/ports"
)

// A slowStore shares its commits, takes a millisecond over each, and counts its exchanges.
type slowStore struct {
	ports.Store
	loads, commits atomic.Int64

	stuck, refused domain.Tenant // whose proposals hang, or fail the whole exchange
}

func (s *slowStore) Begin(ctx context.Context, tenant domain.Tenant, takeTurn bool) (ports.Session, error) {
	session, err := s.Store.Begin(ctx, tenant, takeTurn)
	return slowSession{session, s}, err
}

type slowSession struct {
	ports.Session
	store *slowStore
}

var errRefused = errors.New("refused")

func (slowSession) Shares() bool { return true }

func (s slowSession) Load(ctx context.Context, keys domain.Keys) (domain.Records, ports.Version, error) {
	s.store.loads.Add(1)
	return s.Session.Load(ctx, keys)
}

func (s slowSession) Commit(ctx context.Context, proposals []ports.Proposal) []ports.Verdict {
	s.store.commits.Add(1)
	time.Sleep(time.Millisecond)
	for _, p := range proposals {
		switch p.Tenant {
		case s.store.stuck:
			time.Sleep(time.Minute)
		case s.store.refused:
			return slices.Repeat([]ports.Verdict{{Err: errRefused}}, len(proposals))
		}
	}
	return s.Session.Commit(ctx, proposals)
}

func addUnit(ctx context.Context, load commit.Load) (domain.Change, error) {
	found, err := load(ctx, domain.Keys{SKUs: []string{"A"}})
	item := domain.Item{SKU: "A", OnHand: 1}
	for _, stored := range found.Items {
		item.OnHand += stored.OnHand
	}
	return domain.Change{Items: []domain.Item{item}}, err
}

func onHand(t *testing.T, store ports.Reader, tenant domain.Tenant) (units int64) {
	t.Helper()
	items, err := store.Items(t.Context(), tenant, "", 1)
	if err != nil {
		t.Fatal(err)
	}
	for _, item := range items {
		units += item.OnHand
	}
	return units
}

// addToEach starts an update for one tenant after another, and returns their errors.
func addToEach(t *testing.T, store *commit.Store, tenants int) []error {
	errs := make([]error, tenants)
	var updates sync.WaitGroup
	for i := range tenants {
		updates.Go(func() { errs[i] = store.Maintain(t.Context(), domain.Tenant(strconv.Itoa(i)), addUnit) })
		synctest.Wait()
	}
	updates.Wait()
	return errs
}

func TestTenantsThatComeDuringAnExchangeShareTheNext(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		backend := &slowStore{Store: memory.New()}
		err := errors.Join(addToEach(t, commit.On(backend), 100)...)
		if err != nil || backend.commits.Load() != 2 || onHand(t, backend, "99") != 1 {
			t.Errorf("100 tenants took %d exchanges, with the error %v", backend.commits.Load(), err)
		}
	})
}

func TestATenantThatSpoilsAnExchangeFailsAlone(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		backend := &slowStore{Store: memory.New(), refused: "3"}
		for i, err := range addToEach(t, commit.On(backend), 6) {
			applied := onHand(t, backend, domain.Tenant(strconv.Itoa(i))) == 1
			if (err == nil) != applied || applied == (i == 3) {
				t.Errorf("tenant %d got the error %v, and its commit applied: %v", i, err, applied)
			}
		}
	})
}

func TestAnExchangeThatIsStuckDelaysOthersOnlyBriefly(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		store := commit.On(&slowStore{Store: memory.New(), stuck: "stuck"})
		var stuck sync.WaitGroup
		defer stuck.Wait()
		stuck.Go(func() { _ = store.Maintain(t.Context(), "stuck", addUnit) })
		synctest.Wait()
		start := time.Now()
		err := errors.Join(append(addToEach(t, store, 5), addToEach(t, store, 5)...)...)
		if took := time.Since(start); err != nil || took > 60*time.Millisecond {
			t.Errorf("the others took %v, with the error %v", took, err)
		}
	})
}

func TestALoneWriterStopsReadingAndStillSeesARival(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		backend := &slowStore{Store: memory.New()}
		store, rival := commit.On(backend), commit.On(backend.Store)
		for _, writer := range []*commit.Store{store, store, store, store, rival, store} {
			if err := writer.Maintain(t.Context(), "shop", addUnit); err != nil {
				t.Fatal(err)
			}
		}
		if units, loads := onHand(t, backend, "shop"), backend.loads.Load(); units != 6 || loads != 2 {
			t.Errorf("6 updates added %d units; the store's five read %d times, want at first and after the rival", units, loads)
		}
	})
}

func TestARefusalNeverRestsOnWhatIsRemembered(t *testing.T) {
	backend := memory.New()
	store, rival := commit.On(backend), commit.On(backend)
	needsFour := func(ctx context.Context, load commit.Load) (domain.Change, error) {
		found, err := load(ctx, domain.Keys{SKUs: []string{"A"}})
		if err == nil && found.Items[0].OnHand < 4 {
			err = errRefused
		}
		return domain.Change{}, err
	}
	for _, writer := range []*commit.Store{store, store, store, rival} {
		if err := writer.Maintain(t.Context(), "shop", addUnit); err != nil {
			t.Fatal(err)
		}
	}
	if err := store.Maintain(t.Context(), "shop", needsFour); err != nil {
		t.Errorf("after a rival added the fourth unit: %v", err)
	}
}
