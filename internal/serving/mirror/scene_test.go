package mirror_test

import (
	"context"
	"database/sql"
	"fmt"
	"log/slog"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"go.opentelemetry.io/otel"
	"go.opentelemetry.io/otel/attribute"
	sdkmetric "go.opentelemetry.io/otel/sdk/metric"
	"go.opentelemetry.io/otel/sdk/metric/metricdata"

	"github.com/orderd/orderd/adapters/memory"
	"github.com/orderd/orderd/app"
	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/serving/mirror"
	"github.com/orderd/orderd/internal/testkit/testbed"
	"github.com/orderd/orderd/ports"
)

const tenant = domain.Tenant("shop")

// A scene is a store, a service on it, and a namespace for its mirror.
type scene struct {
	*testing.T
	server  *testbed.MySQLServer
	db      *sql.DB
	config  mirror.Config
	store   ports.Store
	service *app.Service
	log     *logBook
}

func newScene(t *testing.T, server *testbed.MySQLServer) *scene {
	s := &scene{T: t, server: server, log: new(logBook)}
	s.config = mirror.Config{DSN: server.DSN, Namespace: testbed.Namespace(), Delay: 60 * time.Millisecond}
	var err error
	s.db, err = sql.Open("mysql", server.DSN)
	s.must(err)
	previous := slog.Default()
	slog.SetDefault(slog.New(slog.NewTextHandler(s.log, nil)))
	t.Cleanup(func() {
		slog.SetDefault(previous)
		_ = s.db.Close()
		if t.Failed() {
			t.Log(s.log)
		}
	})
	s.serve(memory.New())
	return s
}

func (s *scene) must(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

func (s *scene) serve(store ports.Store) {
	service, err := app.New(s.Context(), store, app.Options{})
	s.must(err)
	s.Cleanup(service.Close)
	s.store, s.service = store, service
}

// retireAll applies retention as if a day had passed.
func (s *scene) retireAll(consumed func(context.Context, domain.Tenant) (uint64, error)) error {
	tomorrow := func() time.Time { return time.Now().Add(24 * time.Hour) }
	service, err := app.New(s.Context(), s.store, app.Options{Policy: domain.Policy{Retain: time.Hour}, Now: tomorrow, Consumed: consumed})
	s.must(err)
	defer service.Close()
	for {
		before := s.feed()
		if err := service.Retire(s.Context()); err != nil || s.feed() == before {
			return err
		}
	}
}

func (s *scene) feed() domain.Feed {
	found, err := s.store.Load(s.Context(), tenant, domain.Keys{})
	s.must(err)
	return found.Feed
}

// start runs one more instance of the mirror, until stop or the end of the test.
func (s *scene) start() (m *mirror.Mirror, stop func()) {
	m, err := mirror.Open(s.Context(), s.config, s.store)
	s.must(err)
	ctx, cancel := context.WithCancel(s.Context())
	var running sync.WaitGroup
	running.Go(func() { m.Run(ctx) })
	stop = func() {
		cancel()
		running.Wait()
		_ = m.Close()
	}
	s.Cleanup(stop)
	return m, stop
}

func (s *scene) throughProxy() *testbed.FaultProxy {
	proxy := testbed.Proxy(s, s.server.Addr)
	s.config.DSN = strings.Replace(s.config.DSN, s.server.Addr, proxy.Addr, 1)
	return proxy
}

func (s *scene) taskList() *mirror.TaskList {
	taskList, err := mirror.OpenTaskList(s.Context(), s.config)
	s.must(err)
	s.Cleanup(func() { _ = taskList.Close() })
	return taskList
}

func (s *scene) stock(skus ...string) {
	for _, sku := range skus {
		_, err := s.service.SetStock(s.Context(), tenant, domain.StockRequest{SKU: sku, OnHand: new(int64(100_000))})
		s.must(err)
	}
}

func request(ref string) domain.OrderRequest {
	return domain.OrderRequest{ExternalRef: ref, CustomerID: "顧客'", Lines: []domain.Line{{SKU: "A", Quantity: 2, UnitPrice: 150}}, Metadata: map[string]string{"b": "\x00", "a": "é"}}
}

func (s *scene) place(refs ...string) {
	for refs := range slices.Chunk(refs, domain.MaxBatch) {
		var requests []domain.OrderRequest
		for _, ref := range refs {
			requests = append(requests, request(ref))
		}
		answers, err := s.service.PlaceOrders(s.Context(), tenant, requests)
		s.must(err)
		for _, answer := range answers {
			s.must(answer.Err)
		}
	}
}

func refs(prefix string, count int) (refs []string) {
	for i := range count {
		refs = append(refs, fmt.Sprint(prefix, i))
	}
	return refs
}

func idOf(ref string) domain.OrderID { return domain.OrderIDForRef(tenant, ref) }

func (s *scene) advance(step domain.Step, paymentRef string, refs ...string) {
	for _, ref := range refs {
		_, err := s.service.Advance(s.Context(), tenant, domain.StepRequest{OrderID: idOf(ref), Step: step, PaymentRef: paymentRef})
		s.must(err)
	}
}

// named spells out {} as the prefix of the mirror's tables, and {tasks} as the namespace's tasks.
func (s *scene) named(query string) string {
	tasks := "(SELECT * FROM compensation_task WHERE namespace = '" + s.config.Namespace + "') AS tasks"
	return strings.NewReplacer("{}", s.config.Namespace+"_mirror", "{tasks}", tasks).Replace(query)
}

func (s *scene) exec(query string) {
	s.Helper()
	_, err := s.db.Exec(s.named(query))
	s.must(err)
}

// rows returns a query's rows in byte order, with spaces between the columns, or else its error.
func (s *scene) rows(query string) (lines []string) {
	rows, err := s.db.Query(s.named(query))
	if err != nil {
		return []string{err.Error()}
	}
	defer rows.Close()
	columns, err := rows.Columns()
	s.must(err)
	for rows.Next() {
		cells := make([]any, len(columns))
		for i := range cells {
			cells[i] = new(sql.NullString)
		}
		s.must(rows.Scan(cells...))
		var words []string
		for _, cell := range cells {
			words = append(words, cell.(*sql.NullString).String)
		}
		lines = append(lines, strings.Join(words, " "))
	}
	s.must(rows.Err())
	slices.Sort(lines)
	return lines
}

func (s *scene) await(query string, want ...string) {
	s.Helper()
	slices.Sort(want)
	testbed.Await(s, query, func() error {
		if got := s.rows(query); !slices.Equal(got, want) {
			return fmt.Errorf("it gives %d rows, want %d:\n%.900s\nwant %.900s", len(got), len(want), fmt.Sprint(got), fmt.Sprint(want))
		}
		return nil
	})
}

func (s *scene) awaitTasks(want ...string) {
	s.Helper()
	s.await("SELECT CONCAT_WS(' ', kind, biz_id, status, retry_count) FROM {tasks}", want...)
}

func (s *scene) awaitBookmark() {
	s.Helper()
	s.await("SELECT seq FROM {}_bookmarks WHERE NOT copying_stock AND NOT copying_orders", fmt.Sprint(s.feed().Last))
}

// awaitMirror waits until the tables hold what the store does, and nothing else but lost orders.
func (s *scene) awaitMirror() {
	s.Helper()
	s.awaitBookmark()
	var orders, stock []string
	for query := (ports.OrderQuery{}); ; {
		page, err := s.store.Orders(s.Context(), tenant, query, 1000)
		s.must(err)
		if len(page) == 0 {
			break
		}
		for _, o := range page {
			orders = append(orders, fmt.Sprintf("%s %s %s %d %d %s", o.ID, o.CustomerID, o.Status, o.Version, o.Total(), o.PaymentRef))
		}
		query.Before = page[len(page)-1].Seq
	}
	items, err := s.store.Items(s.Context(), tenant, "", 1000)
	s.must(err)
	for _, i := range items {
		stock = append(stock, fmt.Sprintf("%s %d %d", i.SKU, i.OnHand, i.Reserved))
	}
	s.await("SELECT CONCAT_WS(' ', id, customer_id, status, version, total, payment_ref) FROM {}_orders WHERE NOT lost", orders...)
	s.await("SELECT CONCAT_WS(' ', sku, on_hand, reserved) FROM {}_stock", stock...)
}

// awaitFullCheck waits until the rolling check has been through two tables of
// one page each: it moves the check before their first rows, and sees it finish.
func (s *scene) awaitFullCheck() {
	s.Helper()
	s.exec("UPDATE {}_bookmarks SET orders_before = 1000000, stock_after = '!'")
	s.await("SELECT orders_before = 0 AND stock_after = '' FROM {}_bookmarks", "1")
}

func (s *scene) awaitLog(text string) {
	s.Helper()
	testbed.Until(s, "the log has "+text, func() bool { return strings.Contains(s.log.String(), text) })
}

type logBook struct {
	sync.Mutex
	text []byte
}

func (l *logBook) Write(line []byte) (int, error) {
	l.Lock()
	defer l.Unlock()
	l.text = append(l.text, line...)
	return len(line), nil
}

func (l *logBook) String() string {
	l.Lock()
	defer l.Unlock()
	return string(l.text)
}

// The instruments bind to the first provider for good.
var meters = sync.OnceValue(func() *sdkmetric.ManualReader {
	reader := sdkmetric.NewManualReader()
	otel.SetMeterProvider(sdkmetric.NewMeterProvider(sdkmetric.WithReader(reader)))
	return reader
})

// metric returns an instrument's value under the labels, or 0.
func (s *scene) metric(name string, labels ...attribute.KeyValue) float64 {
	var all metricdata.ResourceMetrics
	s.must(meters().Collect(s.Context(), &all))
	for _, scope := range all.ScopeMetrics {
		for _, m := range scope.Metrics {
			if m.Name != name {
				continue
			}
			switch data := m.Data.(type) {
			case metricdata.Gauge[float64]:
				return valueOf(data.DataPoints, labels)
			case metricdata.Gauge[int64]:
				return valueOf(data.DataPoints, labels)
			case metricdata.Sum[int64]:
				return valueOf(data.DataPoints, labels)
			}
		}
	}
	return 0
}

func valueOf[N int64 | float64](points []metricdata.DataPoint[N], labels []attribute.KeyValue) float64 {
	for _, point := range points {
		if point.Attributes.Equals(new(attribute.NewSet(labels...))) {
			return float64(point.Value)
		}
	}
	return 0
}

func (s *scene) awaitMetric(name string, least, most float64, labels ...attribute.KeyValue) {
	s.Helper()
	testbed.Await(s, name, func() error {
		if value := s.metric(name, labels...); value < least || value > most {
			return fmt.Errorf("it is %v, want %v to %v", value, least, most)
		}
		return nil
	})
}
