package formats_test

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/serving/mirror"
	"github.com/orderd/orderd/internal/testkit/archivetest"
	"github.com/orderd/orderd/internal/testkit/testbed"
	"github.com/orderd/orderd/ports"
)

const (
	mirroredOrders = `SELECT CONCAT_WS(' ', tenant, seq, LEFT(id, 4), customer_id, status, version, total, created_at, lost)
		FROM {namespace}_mirror_orders`
	earlierOrders = mirroredOrders + " WHERE external_ref <> 'later' ORDER BY tenant, seq"
	laterOrders   = mirroredOrders + " WHERE external_ref = 'later'"
	mirroredStock = "SELECT CONCAT_WS(' ', tenant, sku, on_hand, reserved, limit_per_customer) FROM {namespace}_mirror_stock ORDER BY tenant, sku"
	bookmarks     = "SELECT CONCAT_WS(' ', tenant_id, seq, copying_stock, copying_orders) FROM {namespace}_mirror_bookmarks ORDER BY tenant_id"
	tasks         = "SELECT CONCAT_WS(' ', tenant, kind, biz_id, status) FROM compensation_task"
)

// repairedTask is in every fixture.
const repairedTask = "outlet.eu stock_mismatch mug SUCCESS"

// mirrored describes a format's mirror.sql.
type mirrored struct {
	expectRows func(format, sqlTables)

	// The test places one more order, in the trimmed tenant.
	laterAge   time.Duration
	laterOrder string
}

// The mirror has a server to itself, because its table of tasks is in no namespace.
func TestMirror(t *testing.T) {
	t.Parallel()
	dsn := testbed.MySQL(t).DSN
	eachFormat(t, func(t *testing.T, f format) {
		if f.toWrite("mirror.sql") {
			f.writeMirror(t, dsn)
		}
		tables, store := newSQLTables(t, dsn), f.restored(t)
		tables.load("DROP TABLE IF EXISTS compensation_task")
		tables.load(f.read(t, "mirror.sql"))
		config := mirrorConfig(dsn, tables)
		expectOldTask(t, config)
		f.mirror.expectRows(f, tables)
		orders := tables.column(earlierOrders)

		stop := follow(t, config, store)
		later := archivetest.Shop{T: t, Store: store, Tenant: archivetest.Trimmed, Age: f.mirror.laterAge}
		later.Place(archivetest.Buy("later", "c9", "mug", 1))
		awaitCaughtUp(t, tables, store)
		tables.await(tasks, repairedTask)
		awaitCheck(tables, tenants(t, store))
		stop()
		tables.await(earlierOrders, orders...)
		tables.await(laterOrders, f.mirror.laterOrder)
		tables.await("SELECT COUNT(*) FROM {namespace}_mirror_forks", "0")

		tables.load("INSERT INTO {namespace}_mirror_migrations (version_id, is_applied) VALUES (1000, 1)")
		if _, err := mirror.Open(t.Context(), config, store); !errors.Is(err, ports.ErrNewerFormat) {
			t.Errorf("opening a newer mirror gave %v", err)
		}
	})
}

func awaitCaughtUp(t *testing.T, tables sqlTables, store ports.Store) {
	t.Helper()
	var want []string
	for _, tenant := range tenants(t, store) {
		found, err := store.Load(t.Context(), tenant, domain.Keys{})
		must(t, err)
		want = append(want, fmt.Sprintf("%s %d 0 0", tenant, found.Feed.Last))
	}
	tables.await(bookmarks, want...)
}

// awaitCheck spoils one row of each tenant. Once those are repaired, the rolling check has compared
// the old rows with the store, and any that it took for wrong has a task too.
func awaitCheck(tables sqlTables, all []domain.Tenant) {
	tables.load("DELETE FROM compensation_task")
	tables.load("UPDATE {namespace}_mirror_stock SET on_hand = on_hand + 1 WHERE sku = 'mug'")
	var want []string
	for _, tenant := range all {
		want = append(want, string(tenant)+" stock_mismatch mug SUCCESS")
	}
	tables.await(tasks+" ORDER BY tenant", want...)
}

func mirrorConfig(dsn string, tables sqlTables) mirror.Config {
	return mirror.Config{DSN: dsn, Namespace: tables.namespace, Delay: 60 * time.Millisecond}
}

func follow(t *testing.T, config mirror.Config, store ports.Store) (stop func()) {
	m, err := mirror.Open(t.Context(), config, store)
	must(t, err)
	return inBackground(t, func(ctx context.Context) {
		m.Run(ctx)
		if err := m.Close(); err != nil {
			t.Error(err)
		}
	})
}

func expectOldTask(t *testing.T, config mirror.Config) {
	taskList, err := mirror.OpenTaskList(t.Context(), config)
	must(t, err)
	defer taskList.Close()
	var list strings.Builder
	must(t, taskList.Print(t.Context(), &list, []string{"SUCCESS"}))
	if !regexp.MustCompile(`outlet\.eu +stock_mismatch +mug`).MatchString(list.String()) {
		t.Errorf("the tasks are:\n%s", &list)
	}
}

// await waits until a query of one column gives the wanted rows.
func (s sqlTables) await(query string, want ...string) {
	s.t.Helper()
	for deadline := time.Now().Add(30 * time.Second); ; time.Sleep(25 * time.Millisecond) {
		got := s.column(query)
		if slices.Equal(got, want) {
			return
		}
		if time.Now().After(deadline) {
			s.t.Fatalf("%s gave:\n%s\nwant:\n%s", query, strings.Join(got, "\n"), strings.Join(want, "\n"))
		}
	}
}

func (s sqlTables) column(query string) (values []string) {
	for _, row := range s.query(query) {
		values = append(values, row[0].String)
	}
	return values
}
