package breaker_test

import (
	"context"
	"errors"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/orderd/orderd/adapters/memory"
	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/storage/breaker"
	"github.com/orderd/orderd/internal/storage/commit"
	"github.com/orderd/orderd/ports"
)

// An unreadable store answers pings, and fails loads while it is down.
type unreadable struct {
	ports.Store
	down atomic.Bool
}

func (s *unreadable) Load(ctx context.Context, tenant domain.Tenant, keys domain.Keys) (domain.Records, error) {
	if s.down.Load() {
		return domain.Records{}, errDown
	}
	return s.Store.Load(ctx, tenant, keys)
}

// ShardOf puts the tenants whose names begin alike on one server.
func (*unreadable) ShardOf(_ context.Context, tenant domain.Tenant) domain.Tenant {
	return "#" + tenant[:1]
}

func TestABreakerBelongsToAServer(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		backend := &unreadable{Store: memory.New()}
		store := breaker.Store(backend)
		defer store.Close()
		load := func(ctx context.Context, tenants ...domain.Tenant) (err error) {
			for _, tenant := range tenants {
				_, err = store.Load(ctx, tenant, domain.Keys{})
			}
			synctest.Wait()
			return err
		}
		late, cancel := context.WithTimeout(t.Context(), 0)
		defer cancel()
		if load(late, "a1", "a1", "a1", "a1") == nil || load(t.Context(), "a2") != nil {
			t.Error("one tenant's timeouts shut another out")
		}
		backend.down.Store(true)
		_ = load(t.Context(), "a1", "a2", "a3")
		backend.down.Store(false)
		if same, other := load(t.Context(), "a4"), load(t.Context(), "b1"); !errors.Is(same, breaker.ErrOpen) || other != nil {
			t.Errorf("a tenant of the failed server got %v, and one of another %v", same, other)
		}
	})
}

func TestPingFailsWhileNoTenantIsLetThrough(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		backend := &unreadable{Store: memory.New()}
		store := breaker.Store(backend)
		defer store.Close()
		failThrice := func(tenant domain.Tenant) {
			backend.down.Store(true)
			for range 3 {
				_, _ = store.Load(t.Context(), tenant, domain.Keys{})
			}
			synctest.Wait()
		}
		expect := func(when string, want error) {
			t.Helper()
			if err := store.Ping(t.Context()); !errors.Is(err, want) {
				t.Errorf("%s, Ping gives %v, want %v", when, err, want)
			}
		}

		expect("with no tenant", nil)
		failThrice("a")
		expect("with the only tenant shut out", breaker.ErrOpen)
		backend.down.Store(false)
		time.Sleep(time.Second)
		expect("after a probe", nil)
		failThrice("b")
		expect("with one tenant of two shut out", nil)
	})
}

// A readOnly store fails commits and pings while it is down.
type readOnly struct {
	ports.Store
	down atomic.Bool
}

func (s *readOnly) Ping(context.Context) error {
	if s.down.Load() {
		return errDown
	}
	return nil
}

func (s *readOnly) Begin(ctx context.Context, tenant domain.Tenant, takeTurn bool) (ports.Session, error) {
	session, err := s.Store.Begin(ctx, tenant, takeTurn)
	return readOnlySession{session, s}, err
}

type readOnlySession struct {
	ports.Session
	store *readOnly
}

func (s readOnlySession) Commit(ctx context.Context, proposals []ports.Proposal) []ports.Verdict {
	if err := s.store.Ping(ctx); err != nil {
		return []ports.Verdict{{Err: err}}
	}
	return s.Session.Commit(ctx, proposals)
}

func write(ctx context.Context, store ports.Store) error {
	return commit.On(store).Maintain(ctx, "a", commit.Blindly(domain.Change{Items: []domain.Item{{SKU: "A"}}}))
}

func TestFailedWritesShutOutWritesAlone(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		backend := &readOnly{Store: memory.New()}
		backend.down.Store(true)
		store := breaker.Store(backend)
		defer store.Close()
		for range 3 {
			_ = write(t.Context(), store)
		}
		synctest.Wait()
		for range 2 {
			if _, err := store.Load(t.Context(), "a", domain.Keys{}); err != nil {
				t.Errorf("a read got %v", err)
			}
			if err := write(t.Context(), store); !errors.Is(err, breaker.ErrOpen) {
				t.Errorf("a write got %v", err)
			}
			time.Sleep(time.Minute)
		}
		backend.down.Store(false)
		time.Sleep(time.Second)
		if err := write(t.Context(), store); err != nil {
			t.Errorf("once the store took writes, one got %v", err)
		}
	})
}
