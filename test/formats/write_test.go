package formats_test

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"testing"
	"time"

	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/serving/apikey"
	"github.com/orderd/orderd/internal/serving/webhook"
	"github.com/orderd/orderd/internal/storage/agenda"
	"github.com/orderd/orderd/internal/storage/chore"
	"github.com/orderd/orderd/internal/storage/commit"
	"github.com/orderd/orderd/internal/storage/index"
	"github.com/orderd/orderd/internal/storage/record"
	"github.com/orderd/orderd/internal/storage/reserved"
	"github.com/orderd/orderd/internal/testkit/archivetest"
	"github.com/orderd/orderd/internal/testkit/testbed"
	"github.com/orderd/orderd/ports"
)

// writeStore restores the dump, adds what a store gains by being served, and leaves each kind of work unfinished.
func (f format) writeStore(t *testing.T, fixture string, place rawStore) {
	store := opened(t, place)
	serveOnce(t, store)
	for _, tenant := range []domain.Tenant{closing, shop, drop} {
		must(t, f.restoreTenant(t, store, tenant))
		must(t, archivetest.Sweep(t.Context(), store, tenant))
	}
	f.interruptWebhooks(t, store)
	must(t, commit.On(store).Update(t.Context(), drop, (&index.Counter{Store: store, Tenant: drop}).Decide))

	duties := chore.NewAgenda(store, func() time.Time { return format2Time }, timeout)
	f.interruptRestore(t, store, returning, 0)
	// An upgrade fills the indexes as a restore does, but with the tenant open.
	f.interruptRestore(t, store, outlet, 1)
	must(t, duties.Reopen(t.Context(), outlet))
	beginDeletion(t, store, duties)

	must(t, store.Close())
	f.write(t, fixture, place.save())
}

// serveOnce runs the chores until they have marked the store as served. It is still empty, or they would finish its work.
func serveOnce(t *testing.T, store ports.Store) {
	const chores = 3
	service := newService(t, store, new(format2Time))
	defer service.Close()
	defer inBackground(t, service.Run)()
	testbed.Until(t, "the chores have begun", func() bool { return len(documents(t, store, "seeded")) == chores })
}

var errInterrupted = errors.New("interrupted")

// An interrupted store lets only so many commits fill the indexes, each of which lists the orders once.
type interrupted struct {
	ports.Store
	fills int
}

func (s *interrupted) Orders(ctx context.Context, tenant domain.Tenant, query ports.OrderQuery, limit int) ([]domain.Order, error) {
	if s.fills--; s.fills < 0 {
		return nil, errInterrupted
	}
	return s.Store.Orders(ctx, tenant, query, limit)
}

func (f format) interruptRestore(t *testing.T, store ports.Store, tenant domain.Tenant, fills int) {
	if err := f.restoreTenant(t, &interrupted{store, fills}, tenant); !errors.Is(err, errInterrupted) {
		t.Fatalf("the restore of %s ended with %v", tenant, err)
	}
}

// beginDeletion gets as far as revoking the tenant's key.
func beginDeletion(t *testing.T, store ports.Store, duties *chore.Agenda) {
	ctx, keys := t.Context(), commit.On(store)
	_, err := apikey.Restore(ctx, keys, closing, []apikey.Key{storedKey(t, closing, keyOfClosing)})
	must(t, err)
	must(t, duties.Close(ctx, closing, agenda.Deleting, func(context.Context, agenda.Closure) error { return nil }, agenda.Deletion))
	ring := apikey.NewRing(keys)
	must(t, ring.Attach(ctx, keys))
	_, err = ring.RevokeAll(ctx, closing, func(context.Context) error { return nil })
	must(t, err)
}

func storedKey(t testing.TB, tenant domain.Tenant, secret string) apikey.Key {
	key, err := (&apikey.Record{SHA256: sha256.Sum256([]byte(secret)), Created: record.NewTime(format2Time)}).Key(tenant)
	must(t, err)
	return key
}

func webhookDocument(t testing.TB, e webhook.Endpoint) domain.Document {
	return domain.Document{DocumentKey: domain.DocumentKey{Kind: webhook.Kind, Name: e.ID}, Value: asJSON(t, e)}
}

// interruptWebhooks gives each failing webhook back the retries that a restore drops, and a sender's lease.
func (f format) interruptWebhooks(t *testing.T, store ports.Store) {
	for _, text := range lines(f.dump(t)) {
		var line struct {
			Annex struct{ Value webhook.Endpoint }
		}
		must(t, json.Unmarshal([]byte(text), &line))
		if e := line.Annex.Value; e.Status() == webhook.Failing {
			e.Lease = webhook.Lease{Holder: "example", Until: e.Retry.At.Add(6 * time.Second)}
			commitChange(t, store, reserved.Annex(shop), domain.Change{Documents: []domain.Document{webhookDocument(t, e)}})
		}
	}
}

// writeMirror spoils a row and has it repaired, so that the fixture holds a task.
func (f format) writeMirror(t *testing.T, dsn string) {
	tables, store := newSQLTables(t, dsn), f.restored(t)
	tables.load("DROP TABLE IF EXISTS compensation_task")
	stop := follow(t, mirrorConfig(dsn, tables), store)
	awaitCaughtUp(t, tables, store)
	tables.load("UPDATE {namespace}_mirror_stock SET on_hand = 0 WHERE tenant = 'outlet.eu' AND sku = 'mug'")
	tables.await(tasks, repairedTask)
	stop()
	f.write(t, "mirror.sql", tables.save(tables.namespace+`\_%`)+tables.save("compensation_task"))
}
