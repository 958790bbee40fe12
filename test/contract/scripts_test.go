package contract

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
	"testing/cryptotest"

	"github.com/orderd/orderd/adapters/memory"
	"github.com/orderd/orderd/app"
	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/testkit/model"
	"github.com/orderd/orderd/ports"
)

// The rules do not depend on the backend, so the long scripts run in memory alone.

func inMemory(*testing.T) func() (ports.Store, error) {
	store := memory.New()
	return func() (ports.Store, error) { return store, nil }
}

// newAnswers are those that the scripts must meet between them, or they prove too little.
var newAnswers = map[string]string{
	"place":           "accepted replayed not_on_sale unknown_location limit_exceeded insufficient_stock line_full order_waiting",
	"pay":             "accepted order_changed insufficient_stock order_waiting not_on_sale",
	"ship":            "accepted insufficient_stock",
	"amend":           "accepted replayed order_changed invalid_transition order_expired unknown_sku not_on_sale limit_exceeded insufficient_stock unknown_location",
	"shipment":        "accepted replayed external_ref_reused quantity_exceeded invalid_transition insufficient_stock unknown_location",
	"return":          "accepted replayed external_ref_reused quantity_exceeded unknown_sku unknown_location",
	"hold":            "accepted order_changed order_paid order_cancelled invalid_request limit_exceeded insufficient_stock not_on_sale order_waiting",
	"erase":           "accepted orders_open",
	"unhold":          "accepted order_changed order_paid",
	"void":            "accepted replayed not_found order_changed invalid_transition quantity_exceeded",
	"put":             "accepted location_required unknown_location stock_changed invalid_request unknown_sku stock_reserved",
	"adjust":          "accepted location_required",
	"transfer":        "accepted replayed insufficient_stock unknown_location",
	"delete":          "accepted stock_reserved not_found",
	"delete location": "accepted location_in_use",
}

// Which index serves a filter is decided above the store too.
func TestEveryCombinationOfFilters(t *testing.T) {
	t.Parallel()
	filtersAgreeWithAScan(newShop(newSite(t, inMemory).scene(t), app.Options{}), math.MaxInt)
}

func TestLongScripts(t *testing.T) {
	const scriptsPerTheme, length = 8, 250
	met, passed := map[string]bool{}, 0
	for _, th := range laterThemes {
		for i := range uint64(scriptsPerTheme) {
			t.Run(fmt.Sprint(th.Name, i), func(t *testing.T) {
				cryptotest.SetGlobalRandom(t, i) // for the draws
				s := newShop(newSite(t, inMemory).scene(t), retaining)
				script := model.WriteScript(th, 1000+*scriptSeed*scriptsPerTheme+i, length)
				for n, r := range s.playScript(script, 25) {
					met[script[n].Kind+": "+string(r.outcome)] = true
				}
				s.audit()
				s.expectFindable(7)
				s.expectNoOversell(script)

				// Retention stops halfway, and then takes the rest.
				s.pass(retained - s.now().Sub(s.start)/2)
				for range 2 {
					must(s, "Retire", s.next().Retire(s.ctx))
					s.audit()
					s.expectFindable(7)
					s.pass(retained)
				}
				passed++
			})
		}
	}
	// Only the whole set of the usual scripts is known to meet them all.
	if *scriptSeed == 0 && passed == len(laterThemes)*scriptsPerTheme {
		expectNewAnswers(t, met)
	}
}

func expectNewAnswers(t *testing.T, met map[string]bool) {
	for kind, answers := range newAnswers {
		for _, answer := range strings.Fields(answers) {
			if !met[kind+": "+answer] {
				t.Errorf("no move of the kind %q was answered with %s", kind, answer)
			}
		}
	}
}

// expectNoOversell states the first promise without any routing. It replays the events: whenever an order takes more
// of a SKU, all orders together hold no more than is on hand, plus the most backorders that the script ever allows.
// An order that names its locations may take what is free there, whatever is owed elsewhere.
func (s *shop) expectNoOversell(script []model.Move) {
	s.Helper()
	allowed, untracked := map[string]int64{}, map[string]bool{}
	for _, c := range script {
		if c.Backorders != nil {
			allowed[c.SKU] = max(allowed[c.SKU], *c.Backorders)
		}
		untracked[c.SKU] = untracked[c.SKU] || c.Tracked != nil && !*c.Tracked
	}
	namesLocations := slices.ContainsFunc(script, func(c model.Move) bool { return len(c.Locations) > 0 })
	bySKU, byLevel := map[string]int64{}, map[levelName]int64{}
	for _, e := range s.view().allEvents() {
		taken := map[string]int64{}
		for _, d := range e.Stock {
			taken[d.SKU] += d.Reserved
			bySKU[d.SKU] += d.OnHand - d.Reserved
			byLevel[levelName{d.SKU, d.Where()}] += d.OnHand - d.Reserved
		}
		if e.Type == domain.OrderShipmentVoided {
			continue // Its units were sold before.
		}
		for _, d := range only(e.Stock, func(d domain.Delta) bool { return d.Reserved > 0 && !untracked[d.SKU] }) {
			levelOwes := byLevel[levelName{d.SKU, d.Where()}] < 0
			tooMany := taken[d.SKU] > 0 && bySKU[d.SKU]+allowed[d.SKU] < 0
			if levelOwes && allowed[d.SKU] == 0 || tooMany && !namesLocations {
				s.Fatalf("event %d sold %s at %s beyond the rules: %+v", e.Seq, d.SKU, d.Where(), e)
			}
		}
	}
}
