package formats_test

import (
	"context"
	"encoding/json"
	"strconv"
	"testing"
	"time"

	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/serving/webhook"
	"github.com/orderd/orderd/internal/storage/agenda"
	"github.com/orderd/orderd/internal/storage/reserved"
	"github.com/orderd/orderd/internal/testkit/archivetest"
	"github.com/orderd/orderd/internal/testkit/testbed"
	"github.com/orderd/orderd/ports"
)

// writeStore restores the dump, and adds what a store gains by being served.
func (f format) writeStore(t *testing.T, fixture string, place rawStore) {
	store := opened(t, place)
	f.restore(t, store)
	f.interruptWebhooks(t, store)

	now := format2Time
	service := newService(t, store, &now)
	stop := inBackground(t, service.Run)
	testbed.Until(t, "the chores to look at every tenant", func() bool { return len(documents(t, store, "seeded")) == 2 })
	stop()
	service.Close()
	for _, tenant := range tenants(t, store) {
		must(t, archivetest.Sweep(t.Context(), store, tenant))
	}
	duties := service.Agenda()
	must(t, duties.Summon(t.Context(), outlet, agenda.Retention, agenda.Mirror, agenda.Indexes))
	always := func(context.Context, agenda.Closure) error { return nil }
	must(t, duties.Close(t.Context(), closing, agenda.Deleting, always, agenda.Deletion))

	must(t, store.Close())
	f.write(t, fixture, place.save())
}

// interruptWebhooks gives each failing webhook back the retries that a restore drops, and a sender's lease.
func (f format) interruptWebhooks(t *testing.T, store ports.Store) {
	for _, text := range lines(f.read(t, "dump.jsonl")) {
		var line struct {
			Annex struct{ Value webhook.Endpoint }
		}
		must(t, json.Unmarshal([]byte(text), &line))
		if e := line.Annex.Value; e.Status() == webhook.Failing {
			e.Lease = webhook.Lease{Holder: "example", Until: e.Retry.At.Add(6 * time.Second)}
			d := domain.Document{DocumentKey: domain.DocumentKey{Kind: webhook.Kind, Name: e.ID}, Value: asJSON(t, e)}
			commitChange(t, store, reserved.Annex(shop), domain.Change{Documents: []domain.Document{d}})
		}
	}
}

// writeMirror spoils a row and has it repaired, so that the fixture holds a task.
func (f format) writeMirror(t *testing.T, dsn string) {
	tables, store := newSQLTables(t, dsn), f.mirror.source(t, f)
	tables.load("DROP TABLE IF EXISTS compensation_task")
	stop := follow(t, mirrorConfig(dsn, tables), store)
	const copied = "SELECT COUNT(*) FROM {namespace}_mirror_bookmarks WHERE seq > 0 AND NOT copying_stock AND NOT copying_orders"
	tables.await(copied, strconv.Itoa(len(tenants(t, store))))
	tables.load("UPDATE {namespace}_mirror_stock SET on_hand = 0 WHERE tenant = 'outlet.eu' AND sku = 'mug'")
	tables.await(tasks, repairedTask)
	stop()
	f.write(t, "mirror.sql", tables.save(tables.namespace+`\_%`)+tables.save("compensation_task"))
}
