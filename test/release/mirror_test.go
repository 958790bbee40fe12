package release_test

import (
	"database/sql"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/orderd/orderd/internal/testkit/testbed"
)

// sqlTables are those of one namespace, in a store or a mirror.
type sqlTables struct {
	t         *testing.T
	db        *sql.DB
	namespace string
}

func openTables(t *testing.T, dsn string, b backend) sqlTables {
	db, err := sql.Open("mysql", dsn)
	must(t, err)
	t.Cleanup(func() { _ = db.Close() })
	return sqlTables{t, db, b.flags[slices.Index(b.flags, "--namespace")+1]}
}

// rows returns the one column of a query, sorted, or else its error: the tables may not exist yet.
func (m sqlTables) rows(query string) (all []string) {
	rows, err := m.db.QueryContext(m.t.Context(), strings.ReplaceAll(query, "orderd_", m.namespace+"_"))
	if err != nil {
		return []string{err.Error()}
	}
	defer rows.Close()
	for rows.Next() {
		var row string
		must(m.t, rows.Scan(&row))
		all = append(all, row)
	}
	must(m.t, rows.Err())
	slices.Sort(all)
	return all
}

// orders uses only the columns that release 1 documented.
func (m sqlTables) orders() []string {
	return m.rows("SELECT CONCAT_WS(' ', id, status, version, lost) FROM orderd_mirror_orders")
}

func (m sqlTables) expectNoLoss() {
	m.t.Helper()
	m.t.Logf("the mirror's tasks are %q", m.rows("SELECT DISTINCT CONCAT_WS(' ', kind, status, detail) FROM compensation_task"))
	losses := m.rows(`SELECT CONCAT('order ', id) FROM orderd_mirror_orders WHERE lost
		UNION ALL SELECT CONCAT('fork ', id) FROM orderd_mirror_forks
		UNION ALL SELECT 'the item' FROM DUAL WHERE NOT EXISTS (SELECT * FROM orderd_mirror_stock)`)
	if len(losses) > 0 {
		m.t.Errorf("the mirror has lost %.500q", losses)
	}
}

// expectSameAs runs while the old instance's mirror still does.
func (m sqlTables) expectSameAs(c client) {
	var orders, shipped []string
	for _, o := range c.all("/v1/orders?") {
		orders = append(orders, fmt.Sprint(o.text("id"), " ", o.text("status"), " ", o.number("version"), " 0"))
		if len(o.list("shipments")) > 0 {
			shipped = append(shipped, o.text("id"))
		}
	}
	item := c.get("/v1/stock/mug")
	for query, want := range map[string][]string{
		"SELECT CONCAT_WS(' ', id, status, version, lost) FROM orderd_mirror_orders":                   orders,
		"SELECT id FROM orderd_mirror_orders WHERE JSON_VALUE(more, '$.shipments[0].tracking') = 'T1'": shipped,
		"SELECT CONCAT_WS(' ', on_hand, reserved) FROM orderd_mirror_stock":                            {fmt.Sprint(item.number("on_hand"), item.number("reserved"))},
		// The mirror of release 1 takes newer records for damaged ones. Any other task would be a row that it spoiled.
		"SELECT CONCAT_WS(' ', kind, status, detail) FROM compensation_task WHERE status <> 'SUCCESS' OR detail NOT LIKE '%damaged%'": nil,
	} {
		slices.Sort(want)
		testbed.Await(m.t, query, func() error {
			if got := m.rows(query); !slices.Equal(got, want) {
				return fmt.Errorf("got %d rows, want %d: %.500s", len(got), len(want), fmt.Sprint(got))
			}
			return nil
		})
	}
}
