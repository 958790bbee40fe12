package formats_test

import (
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/orderd/orderd/adapters/embedded"
	"github.com/orderd/orderd/adapters/etcd"
	"github.com/orderd/orderd/adapters/memory"
	"github.com/orderd/orderd/adapters/mysql"
	"github.com/orderd/orderd/adapters/postgres"
	"github.com/orderd/orderd/adapters/redis"
	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/serving/mirror"
	"github.com/orderd/orderd/internal/testkit/testbed"
	"github.com/orderd/orderd/internal/tools/dump"
	"github.com/orderd/orderd/internal/tools/progress"
	"github.com/orderd/orderd/ports"
)

var emptyStores = map[string]func(*testing.T) (ports.Store, error){
	"memory":   func(*testing.T) (ports.Store, error) { return memory.New(), nil },
	"embedded": func(t *testing.T) (ports.Store, error) { return embedded.Open(t.Context(), t.TempDir()) },
	"redis": func(t *testing.T) (ports.Store, error) {
		return redis.Open(t.Context(), redis.Config{URL: testbed.RedisURL(t), Namespace: testbed.Namespace()})
	},
	"mysql": func(t *testing.T) (ports.Store, error) {
		return mysql.Open(t.Context(), mysql.Config{DSN: testbed.MySQLDSN(t), Namespace: testbed.Namespace()})
	},
	"postgres": func(t *testing.T) (ports.Store, error) {
		return postgres.Open(t.Context(), postgres.Config{URL: testbed.PostgresURL(t), Namespace: testbed.Namespace()})
	},
	"etcd": func(t *testing.T) (ports.Store, error) {
		return etcd.Open(t.Context(), etcd.Config{Endpoints: testbed.EtcdEndpoints(t), Namespace: testbed.Namespace()})
	},
}

func TestEveryFieldGoesThroughEveryStoreAndItsDump(t *testing.T) {
	for name, open := range emptyStores {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			store, err := open(t)
			must(t, err)
			defer store.Close()
			created, replaced := newFullTenant(t, "created"), newFullTenant(t, "replaced")
			created.create(t, store)
			replaced.replace(t, store)
			created.expectIn(t, store)
			replaced.expectIn(t, store)

			r, err := dump.Open(strings.NewReader(dumped(t, store)))
			must(t, err)
			must(t, store.Erase(t.Context()))
			_, err = r.Restore(t.Context(), store, io.Discard, progress.Unknown)
			must(t, err)
			created.expectIn(t, store)
			replaced.expectIn(t, store)
		})
	}
}

func (all *fullTenant) expectIn(t *testing.T, store ports.Store) {
	t.Helper()
	documents := all.documents()
	found, err := store.Load(t.Context(), all.name, domain.Keys{
		Orders: []domain.OrderID{all.Order.ID}, SKUs: []string{all.Items[0].SKU, all.Items[1].SKU},
		Tallies: []domain.TallyKey{all.Tally.TallyKey}, Receipts: []domain.ReceiptKey{all.Receipts[0].Key, all.Receipts[1].Key},
		Events: []uint64{all.Event.Seq}, Documents: slices.Collect(maps.Keys(documents)),
	})
	must(t, err)
	got := map[domain.DocumentKey]any{}
	for _, d := range found.Documents {
		got[d.DocumentKey] = reflect.New(reflect.TypeOf(documents[d.DocumentKey]).Elem()).Interface()
		must(t, json.Unmarshal(d.Value, got[d.DocumentKey]))
	}
	found.Documents = nil
	want := domain.Records{
		Feed: all.Feed, Orders: []domain.Order{all.Order}, Items: all.Items,
		Tallies: []domain.Tally{all.Tally}, Receipts: all.Receipts, Events: []domain.Event{all.Event},
	}
	anyOrder := cmp.Options{
		cmpopts.EquateEmpty(),
		cmpopts.SortSlices(func(a, b domain.Item) bool { return a.SKU < b.SKU }),
		cmpopts.SortSlices(func(a, b domain.Receipt) bool { return a.SKU < b.SKU }),
	}
	if diff := cmp.Diff(want, found, anyOrder) + cmp.Diff(documents, got); diff != "" {
		t.Fatalf("tenant %s came back changed (-stored +read):\n%s", all.name, diff)
	}
}

// notMirrored is orderd's own bookkeeping, which the mirror leaves out on purpose.
var notMirrored = []string{
	"Item.LimitSince", "Item.Since", "Item.Trimmed", "Item.UsedBy", "Item.Moved", "Item.CountedAt",
	"Level.TrimmedOnHand", "Level.TrimmedReserved", "Level.Moved", "Level.CountedAt", "Location.Levels",
	"Item.CountedLive", "Level.CountedLive", "Item.CountedAfter", "Item.Overdrawn", "Level.CountedAfter", "Level.Overdrawn",
	"Order.Receipts",
	"Item.Covered", "Level.Covered",

	// The orders in the mirror tell these, but for the token, which is a secret.
	"Item.Parts", "Level.Parts", "Item.Waiting", "Item.AwaitedBy", "Item.StockLevel", "Order.Wait.Token",
}

// The mirror is only ever written, so the test looks for each field's own value in the rows.
func TestEveryFieldReachesTheMirror(t *testing.T) {
	t.Parallel()
	store, all := memory.New(), newFullTenant(t, "shop")
	all.create(t, store)
	dsn := testbed.MySQL(t).DSN
	tables := newSQLTables(t, dsn)
	follow(t, mirror.Config{DSN: dsn, Namespace: tables.namespace}, store)
	tables.await("SELECT COUNT(*) FROM {namespace}_mirror_orders", "1")
	tables.await("SELECT COUNT(*) FROM {namespace}_mirror_stock", "2")
	tables.await("SELECT COUNT(*) FROM {namespace}_mirror_locations WHERE sells", "2")

	for table, records := range map[string][]any{
		"orders":    {all.Order},
		"stock":     {all.Items[0], all.Items[1], all.Level, all.Bundle},
		"locations": {all.Locations[0]},
	} {
		rows := tables.text("{namespace}_mirror_" + table)
		for _, record := range records {
			eachLeaf(reflect.TypeOf(record).Name(), reflect.ValueOf(record), func(path string, pattern string) {
				if !regexp.MustCompile(pattern).MatchString(rows) {
					t.Errorf("%s is not in the mirror's %s: want %s in\n%s", path, table, pattern, rows)
				}
			})
		}
	}
}

// text returns a table's rows, with each value after the name of its column as JSON would put it.
func (s sqlTables) text(table string) string {
	var text strings.Builder
	for _, column := range s.query("SHOW COLUMNS FROM " + table) {
		for _, row := range s.query("SELECT `" + column[0].String + "` FROM " + table) {
			fmt.Fprintf(&text, "%q:%s\n", column[0].String, row[0].String)
		}
	}
	return text.String()
}

// eachLeaf visits the mirrored values that are set, each with a pattern of how it is written.
// Flags and small numbers are not unique, so their patterns include the field's name.
func eachLeaf(path string, v reflect.Value, visit func(path, pattern string)) {
	words := regexp.MustCompile(`[A-Z][a-z]*`).FindAllString(path[strings.LastIndex(path, ".")+1:], -1)
	named := `"` + strings.ToLower(strings.Join(words, "_")) + `":`
	switch {
	case v.IsZero() || slices.Contains(notMirrored, path):
	case v.Type() == reflect.TypeFor[time.Time]():
		visit(path, v.Interface().(time.Time).Format(`2006-01-02.15:04:05.000`))
	case v.Kind() == reflect.Bool:
		visit(path, named+"(true|1)")
	case v.CanInt() && v.Int() < 1000:
		visit(path, fmt.Sprint(named, v.Int()))
	case v.Kind() == reflect.Array:
		bytes := make([]byte, v.Len())
		reflect.Copy(reflect.ValueOf(bytes), v)
		visit(path, fmt.Sprintf("%x", bytes))
	case v.Kind() == reflect.Struct:
		for field, value := range v.Fields() {
			eachLeaf(path+"."+field.Name, value, visit)
		}
	case v.Kind() == reflect.Slice || v.Kind() == reflect.Map:
		for _, value := range v.Seq2() {
			eachLeaf(path, value, visit)
		}
	default:
		visit(path, fmt.Sprintf(`\b%v\b`, v))
	}
}
