package contract

import (
	"bytes"
	"cmp"
	"context"
	"slices"
	"testing"
	"time"

	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/ports"
)

// A view reads one tenant, and ends the test on an error.
type view struct {
	testing.TB
	ctx    context.Context
	reader ports.Reader
	tenant domain.Tenant
}

// view reads through another handle than the one that [scene.commit] uses.
func (s *scene) view() view { return s.through(s.stores[1]) }

func (s *scene) through(reader ports.Reader) view { return view{s.T, s.ctx, reader, s.tenant} }

func (v view) load(keys domain.Keys) domain.Records {
	v.Helper()
	found, err := v.reader.Load(v.ctx, v.tenant, keys)
	must(v, "Load", err)
	return found
}

func (v view) onHand(sku string) int64 {
	v.Helper()
	return onHand(v.load(domain.Keys{SKUs: []string{sku}}).Items, sku)
}

func (v view) items(after string, limit int) []domain.Item {
	v.Helper()
	items, err := v.reader.Items(v.ctx, v.tenant, after, limit)
	must(v, "Items", err)
	return items
}

func (v view) orders(query ports.OrderQuery, limit int) []domain.Order {
	v.Helper()
	orders, err := v.reader.Orders(v.ctx, v.tenant, query, limit)
	must(v, "Orders", err)
	return orders
}

func (v view) holds(after ports.Hold, due time.Time, limit int) []ports.Hold {
	v.Helper()
	holds, err := v.reader.Holds(v.ctx, v.tenant, after, due, limit)
	must(v, "Holds", err)
	return holds
}

func (v view) events(after uint64, limit int) []domain.Event {
	v.Helper()
	events, err := v.reader.Events(v.ctx, v.tenant, after, limit)
	must(v, "Events", err)
	return events
}

func (v view) tenants() []domain.Tenant {
	v.Helper()
	tenants, err := v.reader.Tenants(v.ctx)
	must(v, "Tenants", err)
	return tenants
}

const fullPage = 1000

// allOf follows a list to its end. Page is handed the last entry so far, or the zero value.
func allOf[T any](page func(last T) []T) []T {
	var (
		all  []T
		last T
	)
	for {
		next := page(last)
		if all = append(all, next...); len(next) < fullPage {
			return all
		}
		last = all[len(all)-1]
	}
}

func (v view) allItems() []domain.Item {
	return allOf(func(last domain.Item) []domain.Item { return v.items(last.SKU, fullPage) })
}

func (v view) allOrders() []domain.Order {
	return allOf(func(last domain.Order) []domain.Order { return v.orders(ports.OrderQuery{Before: last.Seq}, fullPage) })
}

func (v view) allHolds() []ports.Hold {
	return allOf(func(last ports.Hold) []ports.Hold { return v.holds(last, farFuture, fullPage) })
}

func (v view) allEvents() []domain.Event {
	return allOf(func(last domain.Event) []domain.Event { return v.events(last.Seq, fullPage) })
}

func (v view) loader() func(domain.Keys) (domain.Records, error) {
	return func(keys domain.Keys) (domain.Records, error) { return v.reader.Load(v.ctx, v.tenant, keys) }
}

func (v view) allStock(now time.Time) []domain.Stock {
	v.Helper()
	stocks, err := domain.SurveyItems(v.allItems(), now, v.loader())
	must(v, "read the levels and components", err)
	return stocks
}

func (v view) locations() []domain.Location {
	v.Helper()
	locations, err := domain.Locations(v.loader())
	must(v, "read the locations", err)
	return locations
}

// expect checks, by key and through every list, that the tenant holds what the
// change would put into an empty one, and nothing else.
func (v view) expect(want domain.Change) {
	v.Helper()
	equalRecords(v, v.load(keysOf(want)), want)
	equalList(v, "the list of items", v.allItems(), sorted(want.Items, bySKU))
	equalList(v, "the list of orders", v.allOrders(), sorted(want.NewOrders, newestFirst))
	equalList(v, "the list of holds", v.allHolds(), holdsOf(want.NewOrders))
	equalList(v, "the list of events", v.allEvents(), want.Events)
	customers := each(want.NewOrders, func(o domain.Order) string { return o.CustomerID })
	for _, customer := range slices.Compact(sorted(customers, cmp.Compare)) {
		theirs := only(want.NewOrders, func(o domain.Order) bool { return o.CustomerID == customer })
		equalList(v, "the orders of customer "+customer, v.orders(ports.OrderQuery{CustomerID: customer}, fullPage), sorted(theirs, newestFirst))
	}
}

// expectNoneOf checks that the tenant is empty, and that the change's keys find nothing.
func (v view) expectNoneOf(change domain.Change) {
	v.Helper()
	equalRecords(v, v.load(keysOf(change)), domain.Change{})
	v.expect(domain.Change{})
}

func equalRecords(t testing.TB, got domain.Records, want domain.Change) {
	t.Helper()
	equal(t, "the loaded feed", got.Feed, want.Feed)
	equalSet(t, "the loaded orders", got.Orders, want.NewOrders, newestFirst)
	equalSet(t, "the loaded items", got.Items, want.Items, bySKU)
	equalSet(t, "the loaded tallies", got.Tallies, want.Tallies, byTallyKey)
	equalSet(t, "the loaded receipts", got.Receipts, want.Receipts, byReceiptKey)
	equalSet(t, "the loaded documents", got.Documents, want.Documents, byDocumentKey)
}

func keysOf(c domain.Change) domain.Keys {
	keys := domain.Keys{
		Orders:   each(c.NewOrders, idOf),
		SKUs:     each(c.Items, skuOf),
		Tallies:  each(c.Tallies, func(t domain.Tally) domain.TallyKey { return t.TallyKey }),
		Receipts: each(c.Receipts, keyOf),
	}
	for _, document := range c.Documents {
		keys.Documents = append(keys.Documents, document.DocumentKey)
	}
	return keys
}

func holdsOf(orders []domain.Order) []ports.Hold {
	lapsing := only(orders, func(o domain.Order) bool { return o.Status.Lapses() })
	holds := each(lapsing, func(o domain.Order) ports.Hold { return ports.Hold{ExpiresAt: o.ExpiresAt, OrderID: o.ID} })
	return sorted(holds, func(a, b ports.Hold) int {
		return cmp.Or(a.ExpiresAt.Compare(b.ExpiresAt), bytes.Compare(a.OrderID[:], b.OrderID[:]))
	})
}

func idOf(o domain.Order) domain.OrderID       { return o.ID }
func skuOf(i domain.Item) string               { return i.SKU }
func keyOf(r domain.Receipt) domain.ReceiptKey { return r.Key }

func newestFirst(a, b domain.Order) int    { return cmp.Compare(b.Seq, a.Seq) }
func bySKU(a, b domain.Item) int           { return cmp.Compare(a.SKU, b.SKU) }
func byReceiptKey(a, b domain.Receipt) int { return bytes.Compare(a.Key[:], b.Key[:]) }
func byDocumentKey(a, b domain.Document) int {
	return cmp.Or(cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Name, b.Name))
}

func byTallyKey(a, b domain.Tally) int {
	return cmp.Or(cmp.Compare(a.SKU, b.SKU), cmp.Compare(a.CustomerID, b.CustomerID))
}
