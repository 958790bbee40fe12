package postgres_test

import (
	"context"
	"crypto/rand"
	"strings"
	"testing"
	"time"

	"github.com/orderd/orderd/adapters/postgres"
	"github.com/orderd/orderd/app"
	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/ports"
)

const tenant = domain.Tenant("shop")

func open(t testing.TB, config postgres.Config) ports.Store {
	t.Helper()
	store, err := postgres.Open(t.Context(), config)
	must(t, err)
	t.Cleanup(func() { _ = store.Close() })
	return store
}

// propose returns a proposal that sets the units of item A.
func propose(t testing.TB, store ports.Store, tenant domain.Tenant, units int64) ports.Proposal {
	t.Helper()
	session := begin(t, store, tenant, false)
	_, from, err := session.Load(t.Context(), domain.Keys{})
	must(t, err)
	return ports.Proposal{
		Tenant: tenant, From: from, To: ports.Version{Number: from.Number + 1, Commits: rand.Text()},
		Change: &domain.Change{Items: []domain.Item{{SKU: "A", OnHand: units}}},
	}
}

func begin(t testing.TB, store ports.Store, tenant domain.Tenant, takeTurn bool) ports.Session {
	t.Helper()
	session, err := store.Begin(t.Context(), tenant, takeTurn)
	must(t, err)
	t.Cleanup(session.Close)
	return session
}

func send(ctx context.Context, store ports.Store, proposals ...ports.Proposal) []ports.Verdict {
	session, err := store.Begin(ctx, proposals[0].Tenant, false)
	if err != nil {
		return []ports.Verdict{{Err: err}}
	}
	defer session.Close()
	return session.Commit(ctx, proposals)
}

func mustSet(t testing.TB, store ports.Store, tenant domain.Tenant, units int64) {
	t.Helper()
	p := propose(t, store, tenant, units)
	if verdict := send(t.Context(), store, p)[0]; verdict != (ports.Verdict{Version: p.To}) {
		t.Fatalf("the commit got %+v", verdict)
	}
}

func expectUnits(t *testing.T, store ports.Store, tenant domain.Tenant, want int64) {
	t.Helper()
	if items, err := store.Items(t.Context(), tenant, "", 9); err != nil || len(items) != 1 || items[0].OnHand != want {
		t.Errorf("%s has %+v, %v; want %d units", tenant, items, err, want)
	}
}

func expectError(t *testing.T, err error, text string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), text) || strings.Contains(err.Error(), password) {
		t.Errorf("got %v, want %q and no password", err, text)
	}
}

func newService(t testing.TB, store ports.Store, now func() time.Time) *app.Service {
	service, err := app.New(t.Context(), store, app.Options{Now: now})
	must(t, err)
	t.Cleanup(service.Close)
	return service
}

func errOf[T any](_ T, err error) error { return err }
