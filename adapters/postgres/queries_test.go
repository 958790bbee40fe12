package postgres_test

import (
	"os"
	"regexp"
	"slices"
	"testing"
	"time"

	"github.com/orderd/orderd/adapters/postgres"
	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/testkit/testbed"
)

func TestTheDocumentedQueriesRun(t *testing.T) {
	t.Parallel()
	server := testbed.Postgres(t, "timezone = 'Asia/Tokyo'")
	now := time.Date(2026, 10, 31, 23, 0, 0, 0, time.UTC)
	service := newService(t, open(t, postgres.Config{URL: server.URL}), func() time.Time { return now })
	const tenant = domain.Tenant("default")
	stock := func(sku, location string, units int64) {
		must(t, errOf(service.SetStock(t.Context(), tenant, domain.StockRequest{SKU: sku, Location: location, OnHand: &units, Reason: "\x00"})))
	}
	sell := func(ref, sku string, units int64, steps ...domain.Step) {
		lines := []domain.Line{{SKU: sku, Quantity: units, UnitPrice: 150}}
		must(t, errOf(service.PlaceOrder(t.Context(), tenant, domain.OrderRequest{ExternalRef: ref, CustomerID: "ann", Lines: lines})))
		for _, step := range steps {
			request := domain.StepRequest{OrderID: domain.OrderIDForRef(tenant, ref), Step: step}
			if step == domain.Pay {
				request.PaymentRef = ref
			}
			must(t, errOf(service.Advance(t.Context(), tenant, request)))
		}
	}
	must(t, errOf(service.SetLocation(t.Context(), tenant, domain.LocationRequest{ID: "北"})))
	stock("A", "北", 9)
	stock("a", "", 5)
	sell("october", "A", 2, domain.Pay, domain.Ship)
	sell("unpaid", "a", 1)
	now = now.Add(2 * time.Minute)
	sell("october too", "A", 1, domain.Pay)
	now = now.Add(2 * time.Hour)
	sell("november", "a", 3, domain.Pay, domain.Ship)
	stock("new", "", 7)

	want := [][]string{
		{"A 北 7 1", "a default 2 1", "new default 7 0"},
		{"2026-10 A  3 450", "2026-11 a  3 450"},
		{"A 7 1", "a 5 1"},
	}
	page, err := os.ReadFile("../../docs/postgres.md")
	must(t, err)
	queries := regexp.MustCompile("(?s)```sql\n(.*?);\n```").FindAllStringSubmatch(string(page), -1)
	if len(queries) != len(want) {
		t.Fatalf("there are %d queries, and answers for %d", len(queries), len(want))
	}
	for i, query := range queries {
		if got := rowsOf(t, server, query[1]); !slices.Equal(got, want[i]) {
			t.Errorf("%s\ngives %q, want %q", query[1], got, want[i])
		}
	}
}

// rowsOf returns a query's rows in byte order, with spaces between the columns.
func rowsOf(t *testing.T, server *testbed.PostgresServer, query string) (lines []string) {
	rows, err := server.DB.Query("SELECT (SELECT string_agg(value, ' ') FROM json_each_text(to_json(q))) FROM (" + query + ") AS q")
	must(t, err)
	defer rows.Close()
	for rows.Next() {
		var line string
		must(t, rows.Scan(&line))
		lines = append(lines, line)
	}
	must(t, rows.Err())
	slices.Sort(lines)
	return lines
}
