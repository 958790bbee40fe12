package mirror_test

import (
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/orderd/orderd/adapters/mysql"
	"github.com/orderd/orderd/domain"
)

// release1Query is the one that release 1 documented.
const release1Query = `SELECT l.sku, SUM(l.quantity) AS sold
FROM orderd_mirror_orders AS o,
     JSON_TABLE(o.order_lines, '$[*]' COLUMNS (sku VARCHAR(128) PATH '$.sku', quantity BIGINT PATH '$.quantity')) AS l
WHERE o.tenant = 'default' AND o.status IN ('paid', 'shipped', 'completed') AND NOT o.lost
GROUP BY l.sku`

// documentedQueriesRun mirrors a MySQL store, so that the examples for both must give the same rows.
func documentedQueriesRun(s *scene) {
	store, err := mysql.Open(s.Context(), mysql.Config{DSN: s.server.DSN, Namespace: s.config.Namespace})
	s.must(err)
	s.Cleanup(func() { _ = store.Close() })
	s.serve(store)

	s.stockAt("北", "A", 5)
	s.stockAt("south", "A", 1)
	s.stock("kit é")
	s.set(domain.StockRequest{SKU: "kit é", Components: &[]domain.Units{{SKU: "A", Quantity: 3}}})
	s.place("r")
	s.advance(domain.Pay, "p", "r")
	id, one := idOf("r"), []domain.Units{{SKU: "A", Quantity: 1}}
	s.did(s.service.AddShipment(s.Context(), tenant, domain.ShipmentRequest{OrderID: id, Ref: "voided", Lines: one}))
	s.did(s.service.VoidShipment(s.Context(), tenant, domain.VoidRequest{OrderID: id, ExpectedVersion: 3, Ref: "voided"}))
	s.did(s.service.AddShipment(s.Context(), tenant, domain.ShipmentRequest{OrderID: id, Ref: "s1", Tracking: "T1", Lines: one}))
	s.did(s.service.AddReturn(s.Context(), tenant, domain.ReturnRequest{OrderID: id, Ref: "r1", Reason: "too big", Lines: one}))
	s.start()
	s.awaitMirror()

	sold := []string{"A 2"}
	levels := []string{"A south 1 0", "A 北 4 1", "kit é default 100000 0"}
	shipments, returns := []string{id.String() + " s1 T1 A 北 1"}, []string{id.String() + " r1 too big A 1"}
	s.expectRows([]string{release1Query}, sold)
	s.expectRows(s.examplesIn("mysql.md"), levels)
	examples := s.examplesIn("mirror.md")
	s.expectRows(examples, sold, levels, shipments, returns, []string{"kit é A 3"})
	// These are the changes that mysql.md asks for.
	forStore := strings.NewReplacer("orderd_mirror_orders", "orderd_orders", "o.id", "LOWER(HEX(o.id))", "AND NOT o.lost", "")
	s.expectRows([]string{forStore.Replace(examples[2]), forStore.Replace(examples[3])}, shipments, returns)
}

func (s *scene) examplesIn(page string) (queries []string) {
	text, err := os.ReadFile("../../../docs/" + page)
	s.must(err)
	for _, block := range regexp.MustCompile("(?s)```sql\n(.*?);\n```").FindAllStringSubmatch(string(text), -1) {
		queries = append(queries, block[1])
	}
	return queries
}

func (s *scene) expectRows(queries []string, want ...[]string) {
	if len(queries) != len(want) {
		s.Fatalf("there are %d queries, and answers for %d", len(queries), len(want))
	}
	ours := strings.NewReplacer("orderd_", s.config.Namespace+"_", "tenant = 'default'", "tenant = '"+string(tenant)+"'")
	for i, query := range queries {
		if got := s.rows(ours.Replace(query)); !slices.Equal(got, want[i]) {
			s.Errorf("%s\ngives %q, want %q", query, got, want[i])
		}
	}
}
