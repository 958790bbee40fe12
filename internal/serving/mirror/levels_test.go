package mirror_test

import (
	"context"
	"fmt"
	"slices"
	"sync/atomic"
	"time"

	"github.com/orderd/orderd/adapters/memory"
	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/ports"
)

const (
	mirroredLocations = "SELECT CONCAT_WS(' ', id, priority, sells) FROM {}_locations"
	mirroredLevels    = `SELECT CONCAT_WS(' ', s.sku, l.location, l.on_hand, l.reserved) FROM {}_stock AS s, JSON_TABLE(s.levels, '$[*]'
		COLUMNS (location VARCHAR(128) PATH '$.location', on_hand INT PATH '$.on_hand', reserved INT PATH '$.reserved')) AS l`
)

// did takes what a write returns.
func (s *scene) did(_ domain.Result, err error) {
	s.Helper()
	s.must(err)
}

func (s *scene) set(request domain.StockRequest) {
	s.Helper()
	s.did(s.service.SetStock(s.Context(), tenant, request))
}

// stockAt creates the location if need be.
func (s *scene) stockAt(location, sku string, units int64) {
	s.Helper()
	s.did(s.service.SetLocation(s.Context(), tenant, domain.LocationRequest{ID: location}))
	s.set(domain.StockRequest{SKU: sku, Location: location, OnHand: &units})
}

func followsLevelsAndLocations(s *scene) {
	s.config.Delay = time.Hour // Only the follower is at work.
	s.start()
	s.stockAt("north", "A", 5)
	s.stockAt("North", "A", 1)
	s.stock("kit")
	s.set(domain.StockRequest{SKU: "kit", Components: &[]domain.Units{{SKU: "A", Quantity: 2}}, BackorderLimit: new(int64(3))})
	s.place("r")
	s.await(mirroredLevels, "A north 5 2", "A North 1 0")
	s.await("SELECT CONCAT_WS(' ', more, components) FROM {}_stock WHERE sku = 'kit'",
		`{"backorder_limit":3,"has_components":true} [{"sku":"A","quantity":2}]`)

	s.did(s.service.RemoveStock(s.Context(), tenant, domain.RemovalRequest{SKU: "A", Location: "North"}))
	s.set(domain.StockRequest{SKU: "kit", Components: &[]domain.Units{}, BackorderLimit: new(int64(0))})
	s.await(mirroredLevels, "A north 5 2")
	s.await("SELECT COALESCE(more, levels, components, 'plain') FROM {}_stock WHERE sku = 'kit'", "plain")
	s.await(mirroredLocations, "default 0 1", "north 0 1", "North 0 1")

	s.did(s.service.RemoveLocation(s.Context(), tenant, domain.LocationRemovalRequest{ID: "North"}))
	s.did(s.service.SetLocation(s.Context(), tenant, domain.LocationRequest{ID: "north", Priority: new(int64(-4)), Sells: new(false)}))
	s.await(mirroredLocations, "default 0 1", "north -4 0")
}

func whatChangesWithoutAnEventIsNoFault(s *scene) {
	s.stock("plain", "kit")
	s.stockAt("north", "A", 5)
	s.place("r")
	m, _ := s.start()
	s.awaitMirror()
	time.Sleep(2 * time.Millisecond) // The counts below are then the later ones.
	now := time.Now()
	s.set(domain.StockRequest{SKU: "plain", OnHand: new(int64(100_000)), AsOf: &now})
	s.set(domain.StockRequest{SKU: "A", OnHand: new(int64(5)), AsOf: &now})
	s.set(domain.StockRequest{SKU: "kit", Components: &[]domain.Units{{SKU: "plain", Quantity: 1}}})
	s.awaitMirror()
	s.must(s.retireAll(m.Consumed))
	s.awaitFullCheck()
	s.awaitTasks()
}

func repairsLevelsAndLocations(s *scene) {
	s.stockAt("north", "A", 5)
	s.stock("kit")
	s.set(domain.StockRequest{SKU: "kit", Components: &[]domain.Units{{SKU: "A", Quantity: 2}}})
	s.start()
	s.awaitMirror()
	s.await(mirroredLocations, "default 0 1", "north 0 1")
	s.exec("UPDATE {}_stock SET levels = '[]', components = NULL")
	s.exec("UPDATE {}_locations SET id = 'south' WHERE id = 'north'")
	s.awaitTasks("stock_mismatch A SUCCESS 0", "stock_mismatch kit SUCCESS 0", "location_mismatch locations SUCCESS 0")
	s.await(mirroredLevels, "A north 5 0")
	s.await(mirroredLocations, "default 0 1", "north 0 1")
	s.await("SELECT COUNT(components) FROM {}_stock", "1")

	s.exec("ALTER TABLE {}_locations ADD CONSTRAINT {}_picky CHECK (id <> 'east')")
	s.stockAt("east", "A", 1)
	s.await("SELECT kind FROM {tasks} WHERE status = 'FAILED'", "location_mismatch")
	s.await(mirroredLevels, "A north 5 0", "A east 1 0")
}

func checksManyLevelsInShortPages(s *scene) {
	for _, location := range refs("l", 100) {
		s.stockAt(location, "A", 1)
		var counts []domain.StockRequest
		for _, sku := range refs("B", 70) {
			counts = append(counts, domain.StockRequest{SKU: sku, Location: location, OnHand: new(int64(1))})
		}
		_, err := s.service.SetStocks(s.Context(), tenant, counts)
		s.must(err)
	}
	s.start()
	s.awaitMirror()
	s.await("SELECT SUM(JSON_LENGTH(levels)) FROM {}_stock", "7100")
	s.exec("UPDATE {}_stock SET levels = '[]' WHERE sku IN ('A', 'B9')")
	s.awaitTasks("stock_mismatch A SUCCESS 0", "stock_mismatch B9 SUCCESS 0")
}

// A garbledStore gives nonsense for each document of the kind that is set.
type garbledStore struct {
	ports.Store
	kind atomic.Value
}

func (g *garbledStore) Load(ctx context.Context, tenant domain.Tenant, keys domain.Keys) (domain.Records, error) {
	found, err := g.Store.Load(ctx, tenant, keys)
	garble := func(documents []domain.Document) {
		for i := range documents {
			if documents[i].Kind == g.kind.Load() {
				documents[i].Value = []byte("?")
			}
		}
	}
	garble(found.Documents)
	for _, listing := range found.Listings {
		garble(listing.Documents)
	}
	return found, err
}

func damagedDocumentsBecomeTasks(s *scene) {
	s.stock("A")
	s.stockAt("north", "B", 5)
	store := &garbledStore{Store: s.store}
	s.store = store
	s.start()
	s.awaitMirror()

	store.kind.Store(domain.LevelKind)
	s.stockAt("north", "B", 6)
	s.awaitTasks("stock_mismatch B FAILED 3")
	store.kind.Store(domain.LocationsKind)
	s.awaitTasks("stock_mismatch B FAILED 3", "location_mismatch locations FAILED 3")
	s.place("r")
	s.await("SELECT external_ref FROM {}_orders", "r")
	s.await(mirroredLevels, "B north 5 0")

	store.kind.Store(domain.Kind("none"))
	_, err := s.taskList().Retry(s.Context(), nil)
	s.must(err)
	s.await(mirroredLevels, "B north 6 0")
	s.await("SELECT DISTINCT status FROM {tasks}", "SUCCESS")
}

// None of the lost steps changes its order's status.
func lostParcelsAndAmendmentsFail(s *scene) {
	one := []domain.Units{{SKU: "A", Quantity: 1}}
	ship := func(ref string) {
		s.did(s.service.AddShipment(s.Context(), tenant, domain.ShipmentRequest{OrderID: idOf(ref), Ref: "s", Lines: one}))
	}
	before := func() {
		s.stock("A")
		s.place("amended", "shipped", "returned")
		s.advance(domain.Pay, "", "shipped", "returned")
		ship("returned")
	}
	lost := func() {
		lines := []domain.Line{{SKU: "A", Quantity: 1, UnitPrice: 300}}
		s.did(s.service.AmendOrder(s.Context(), tenant, domain.AmendmentRequest{OrderID: idOf("amended"), ExpectedVersion: 1, Lines: lines}))
		ship("shipped")
		s.did(s.service.AddReturn(s.Context(), tenant, domain.ReturnRequest{OrderID: idOf("returned"), Ref: "r", Lines: one}))
	}
	before()
	lost()
	_, stop := s.start()
	s.awaitMirror()
	stop()

	s.serve(memory.New())
	before()
	s.start()
	s.await("SELECT last_error FROM {tasks} WHERE status = 'FAILED'",
		"the order was amended, and has other lines or charges in the store",
		"the order has 0 units shipped in the store, and had 1",
		"the order has 0 units returned in the store, and had 1")
	lost()
	_, err := s.taskList().Retry(s.Context(), nil)
	s.must(err)
	s.await("SELECT status FROM {tasks}", slices.Repeat([]string{"SUCCESS"}, 3)...)
}

func rowTooLargeBecomesATask(s *scene) {
	s.exec("SET GLOBAL max_allowed_packet = 1048576")
	defer s.exec("SET GLOBAL max_allowed_packet = DEFAULT")
	var components []domain.Units
	large := request("large")
	for i := range 120 {
		sku := fmt.Sprintf("%03d%s", i, slices.Repeat([]byte{'"'}, 125))
		s.stock(sku)
		if i < domain.MaxComponents {
			components = append(components, domain.Units{SKU: sku, Quantity: 1})
			continue
		}
		s.set(domain.StockRequest{SKU: sku, Components: &components})
		large.Lines = append(large.Lines, domain.Line{SKU: sku, Quantity: 1})
	}
	s.stock("A")
	s.did(s.service.PlaceOrder(s.Context(), tenant, large))
	s.place("small")
	s.start()
	s.await("SELECT biz_id FROM {tasks} WHERE status = 'FAILED' AND last_error LIKE '%max_allowed_packet%'", idOf("large").String())
	s.await("SELECT external_ref FROM {}_orders", "small")
}
