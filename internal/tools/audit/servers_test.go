package audit_test

import (
	"context"
	"database/sql"
	"errors"
	"strings"
	"testing"
	"time"

	goredis "github.com/redis/go-redis/v9"

	"github.com/orderd/orderd/adapters/etcd"
	"github.com/orderd/orderd/adapters/mysql"
	"github.com/orderd/orderd/adapters/redis"
	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/testkit/archivetest"
	"github.com/orderd/orderd/internal/testkit/audittest"
	"github.com/orderd/orderd/internal/testkit/testbed"
	"github.com/orderd/orderd/internal/tools/audit"
	"github.com/orderd/orderd/ports"
)

// filled takes what an adapter's Open returns, and gives the store a history that is shown to be sound.
func filled(t *testing.T) func(ports.Store, error) ports.Store {
	return func(store ports.Store, err error) ports.Store {
		t.Helper()
		must(t, err)
		t.Cleanup(func() { _ = store.Close() })
		archivetest.Fill(t, store)
		must(t, audittest.Verify(t.Context(), store))
		return store
	}
}

func TestRedisEditedByHand(t *testing.T) {
	url := testbed.RedisURL(t)
	options, err := goredis.ParseURL(url)
	must(t, err)
	client := goredis.NewClient(options)
	defer client.Close()
	id := domain.OrderIDForRef(archivetest.Main, "created")

	for _, c := range []struct {
		command, key string
		args         []any
		check        audit.Check
		text         string
	}{
		{"HDEL", "orders", []any{id[:]}, audit.Reserved, "hold 8"},
		{"HSET", "orders", []any{id[:], "rubbish"}, audit.Records, "damaged"},
		{"HSET", "head", []any{"f", "rubbish"}, audit.Records, "damaged"},
		{"HDEL", "items", []any{"mug"}, audit.Records, "damaged"},
		{"DEL", "tallies", nil, audit.Limits, "is counted 0"},
		{"DEL", "document_names", nil, audit.Feed, "events 1 to 22 are missing"},
		{"ZPOPMAX", "document_names", nil, audit.Indexes, "the index by status lists"},
		{"DEL", "by_expiry", nil, audit.Indexes, "the index of holds lacks order " + id.String()},
		{"ZPOPMIN", "by_customer", nil, audit.Indexes, "the index by customer lacks"},
		{"ZREM", "skus", []any{"mug"}, audit.Indexes, "the index of SKUs lists 1 items, and 2"},
	} {
		t.Run(c.command+" "+c.key, func(t *testing.T) {
			namespace := testbed.Namespace()
			store := filled(t)(redis.Open(t.Context(), redis.Config{URL: url, Namespace: namespace}))
			must(t, client.Do(t.Context(), append([]any{c.command, namespace + ":{default}:" + c.key}, c.args...)...).Err())
			expectBreach(t, store, c.check, c.text)
		})
	}

	t.Run("while orders go on", func(t *testing.T) {
		store := filled(t)(redis.Open(t.Context(), redis.Config{URL: url, Namespace: testbed.Namespace()}))
		report, err := audit.Run(t.Context(), busy{store, t}, audit.Options{})
		if !errors.Is(err, ports.ErrChanged) || len(report.Breaches) > 0 {
			t.Errorf("want no verdict, got %v and:\n%s", err, report)
		}
	})
}

func TestMySQLEditedByHand(t *testing.T) {
	dsn := testbed.MySQLDSN(t)
	db, err := sql.Open("mysql", dsn)
	must(t, err)
	defer db.Close()
	namespace := testbed.Namespace()
	store := filled(t)(mysql.Open(t.Context(), mysql.Config{DSN: dsn, Namespace: namespace}))

	t.Run("while orders go on", func(t *testing.T) { must(t, audittest.Verify(t.Context(), busy{store, t})) })

	for _, c := range []struct {
		statement string
		check     audit.Check
		text      string
	}{
		{"UPDATE ns_stock SET reserved = 0 WHERE sku = 'mug'", audit.Reserved, "has 0 reserved"},
		{"UPDATE ns_stock SET on_hand = 500 WHERE sku = 'mug'", audit.Counts, "has 500 on hand"},
		{"DELETE FROM ns_events WHERE seq = 5", audit.Feed, "event 5 is missing"},
		{"UPDATE ns_orders SET status = 'cancelled' WHERE status = 'completed'", audit.History, "is cancelled, but"},
		{"UPDATE ns_tallies SET units = units + 1", audit.Limits, "is counted 3"},
		{"DELETE FROM ns_orders WHERE seq = 3", audit.Receipts, "of event 3"},
		{"UPDATE ns_orders SET total = 7 WHERE seq = 3", audit.Indexes, "a total of 7"},
		{"UPDATE ns_orders SET expires_at = created_at - INTERVAL 1 HOUR WHERE status = 'created'", audit.Holds, "was still held"},
		{"UPDATE ns_orders SET status = 'lost' WHERE seq = 3", audit.Records, "the status is unknown"},
		{"UPDATE ns_orders SET order_lines = '[{' WHERE seq = 3", audit.Records, "damaged"},
	} {
		t.Run(c.statement, func(t *testing.T) {
			must(t, store.Erase(t.Context()))
			archivetest.Fill(t, store)
			// A hold is late only in a store whose commits span the grace.
			(&archivetest.Shop{T: t, Store: store, Tenant: "later", Age: 2 * audit.DefaultGrace}).Stock("cup", 1, 0)
			_, err := db.ExecContext(t.Context(), strings.ReplaceAll(c.statement, "ns_", namespace+"_"))
			must(t, err)
			expectBreach(t, store, c.check, c.text)
		})
	}
}

func TestEtcdIsAuditedWhileOrdersGoOn(t *testing.T) {
	store := filled(t)(etcd.Open(t.Context(), etcd.Config{Endpoints: testbed.EtcdEndpoints(t), Namespace: testbed.Namespace()}))
	must(t, audittest.Verify(t.Context(), busy{store, t}))
}

// A busy store takes an order between an audit's reading of the events and of the orders.
type busy struct {
	ports.Store
	t *testing.T
}

func (b busy) Snapshot(ctx context.Context, only domain.Tenant, read func(ports.Snapshot) error) error {
	shop := &archivetest.Shop{T: b.t, Store: b.Store, Tenant: archivetest.Main, Age: time.Hour}
	return b.Store.Snapshot(ctx, only, func(s ports.Snapshot) error { return read(interrupted{s, shop}) })
}

type interrupted struct {
	ports.Snapshot
	shop *archivetest.Shop
}

func (s interrupted) Walk(ctx context.Context, tenant domain.Tenant, table ports.Table, visit func(domain.Records) error) error {
	if table == ports.Orders {
		s.shop.Place(archivetest.Buy("meanwhile", "c1", "mug", 1))
	}
	return s.Snapshot.Walk(ctx, tenant, table, visit)
}
