package formats_test

import (
	"context"
	"fmt"
	"slices"
	"sync/atomic"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/orderd/orderd/app"
	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/serving/apikey"
	"github.com/orderd/orderd/internal/storage/agenda"
	"github.com/orderd/orderd/internal/storage/chore"
	"github.com/orderd/orderd/internal/storage/commit"
	"github.com/orderd/orderd/internal/testkit/archivetest"
	"github.com/orderd/orderd/internal/testkit/testbed"
	"github.com/orderd/orderd/ports"
)

// The tenants of format 2.
const (
	shop    domain.Tenant = "shop"              // has every type of event, and the keys and webhooks
	outlet                = archivetest.Trimmed // has lost events and an order to retention
	closing domain.Tenant = "closing"           // is being deleted, except in the dump
)

// format2Time is just after the last event. The shop's one unpaid hold runs for nearly an hour more.
var format2Time = time.Date(2026, 12, 29, 15, 30, 0, 0, time.UTC)

// The dump of format 2 is of a service that was driven over HTTP. Its secrets were then replaced with made-up ones.
var format2 = format{
	number: 2,
	fileKeys: map[string]apikey.Grant{
		"orderd_EXAMPLE_ADMIN":   {Admin: true, Name: "operator"},
		"orderd_EXAMPLE_AUDITOR": {Tenant: "reports", ReadOnly: true, Name: "auditor"},
		"orderd_EXAMPLE_OUTLET":  {Tenant: outlet},
	},
	resume: resumeFormat2,
	use:    useFormat2,
	mirror: mirrored{
		expectRows: expectFormat2Rows,
		laterAge:   format2Time.Sub(archivetest.Epoch),
		laterOrder: "outlet.eu 10 e95e c9 created 1 0 2026-12-29 15:30:01.001 0",
	},
}

func expectFormat2Rows(f format, tables sqlTables) {
	f.expectLines(tables.t, "mirrored.txt", slices.Concat(
		tables.column(`SELECT CONCAT_WS(' ', 'order', tenant, seq, id, customer_id, external_ref, status, version, total, currency,
			order_lines, metadata, hold_seconds, risk_level, created_at, updated_at, expires_at, paid_at, payment_ref, lost, more)
			FROM {namespace}_mirror_orders ORDER BY tenant, seq`),
		tables.column(`SELECT CONCAT_WS(' ', 'stock', tenant, sku, on_hand, reserved, limit_per_customer, more, levels, components)
			FROM {namespace}_mirror_stock ORDER BY tenant, sku`),
		tables.column(`SELECT CONCAT_WS(' ', 'location', tenant, id, priority, sells)
			FROM {namespace}_mirror_locations ORDER BY tenant, id`),
	))
}

func resumeFormat2(t *testing.T, f format, store ports.Store) {
	f.expectLines(t, "bookkeeping.txt", bookkeeping(t, store))
	keepSweepPlans(t, store)
	for topic, tenant := range map[agenda.Topic]domain.Tenant{
		agenda.Holds:     shop,
		agenda.Webhooks:  shop,
		agenda.Retention: outlet,
		agenda.Mirror:    outlet,
		agenda.Indexes:   outlet,
		agenda.Deletion:  closing,
	} {
		expectOnAgenda(t, store, topic, tenant)
	}

	service := newService(t, store, new(format2Time))
	defer service.Close()
	_, err := service.PlaceOrder(t.Context(), closing, archivetest.Buy("late", "c1", "mug", 1))
	expectRefusal(t, err, domain.TenantDeleting)
	keepClaim(t, service, store)
}

// A sweep replaces a plan that it cannot read. A store that drops receipts by itself neither plans nor counts them.
func keepSweepPlans(t *testing.T, store ports.Store) {
	before := documents(t, store, sweepKind)
	if state := indexState(t, store, shop); len(before) > 0 && state.Receipts != 9 {
		t.Errorf("the shop has counted %d receipts, want 9", state.Receipts)
	}
	must(t, archivetest.Sweep(t.Context(), store, shop))
	if diff := cmp.Diff(before, documents(t, store, sweepKind)); diff != "" {
		t.Errorf("a sweep that was not due changed the plans:\n%s", diff)
	}
}

// A commit makes a new entry on the agenda only if its tenant claims none that is early enough.
func keepClaim(t *testing.T, service *app.Service, store ports.Store) {
	const holds = domain.Kind(agenda.Holds)
	before := documents(t, store, holds)
	request := archivetest.Buy("patient", "c5", "lamp", 1)
	request.HoldSeconds = new(int64(86400))
	_, err := service.PlaceOrder(t.Context(), shop, request)
	must(t, err)
	if diff := cmp.Diff(before, documents(t, store, holds)); diff != "" {
		t.Errorf("a later hold changed the agenda:\n%s", diff)
	}
}

// unlisted hides the tenants from the patrol, so that only an entry on the agenda leads to one.
type unlisted struct{ ports.Store }

func (unlisted) Tenants(context.Context) ([]domain.Tenant, error) { return nil, nil }

// expectOnAgenda has a duty that is always due, which leaves the entries where they are.
func expectOnAgenda(t *testing.T, store ports.Store, topic agenda.Topic, want domain.Tenant) {
	t.Helper()
	var found atomic.Bool
	duty := chore.Chore{
		Topic:    topic,
		Interval: time.Second,
		Next:     func(context.Context, domain.Tenant) (agenda.Need, error) { return agenda.Need{At: agenda.AtOnce}, nil },
		Work: func(_ context.Context, tenant domain.Tenant) error {
			found.CompareAndSwap(false, tenant == want)
			return nil
		},
	}
	duties := chore.NewAgenda(unlisted{store}, func() time.Time { return format2Time.Add(time.Hour) }, timeout)
	stop := inBackground(t, func(ctx context.Context) { duties.Serve(ctx, duty) })
	defer stop()
	testbed.Until(t, fmt.Sprintf("the agenda of %s to name %s", topic, want), found.Load)
}

func useFormat2(t *testing.T, _ format, store ports.Store) {
	ring := apikey.NewRing(commit.On(store))
	must(t, ring.Attach(t.Context(), commit.On(store)))
	expectGrants(t, ring, map[string]apikey.Grant{
		"orderd_EXAMPLE_TILL":   {Tenant: shop, Name: "till"},
		"orderd_EXAMPLE_VIEWER": {Tenant: shop, ReadOnly: true, Name: "viewer"},
	})

	now := format2Time
	service := newService(t, store, &now)
	defer service.Close()
	searchIndexes(t, service)
	replayFormat2Keys(t, service)
	countEarlier(t, service)

	// The shop's one order of a bundle is amended, partly shipped and partly returned.
	shipped, err := service.Advance(t.Context(), shop, domain.StepRequest{OrderID: parcels, Step: domain.Ship})
	if err != nil || shipped.Order.Status != domain.Shipped || len(shipped.Order.Shipments) != 2 {
		t.Errorf("shipping the rest gave %+v, %v", shipped, err)
	}
	// Its bundles count for 2 of the customer's 6 mugs.
	_, err = service.PlaceOrder(t.Context(), shop, archivetest.Buy("over", "c1", "mug", 5))
	expectRefusal(t, err, domain.LimitExceeded)
	_, err = service.PlaceOrder(t.Context(), shop, archivetest.Buy("within", "c1", "mug", 4))
	must(t, err)

	now = now.Add(time.Hour)
	must(t, service.ReleaseHolds(t.Context()))
	held, err := service.Order(t.Context(), shop, domain.OrderIDForRef(shop, "held"))
	if err != nil || held.Status != domain.Expired {
		t.Errorf("the hold that lapsed is %+v, %v", held, err)
	}
}

var parcels = domain.OrderIDForRef(shop, "parcels")

func searchIndexes(t *testing.T, service *app.Service) {
	for filter, want := range map[app.OrderFilter][]string{
		{Status: domain.Paid}:        {"backorder", "parcels"},
		{PaymentRef: "pay-2"}:        {"pickup"},
		{SKU: "mug"}:                 {"held", "expired", "cancelled", "parcels"},
		{CustomerID: "c2"}:           {"lacking", "pickup"},
		{CreatedBefore: format2Time}: {"held", "expired", "cancelled", "backorder", "lacking", "pickup", "parcels"},
	} {
		expectOrders(t, service, shop, filter, want...)
	}
	history, err := service.OrderEvents(t.Context(), shop, parcels, app.PageRequest{})
	hasSeq := func(e domain.Event, seq uint64) bool { return e.Seq == seq }
	if err != nil || !slices.EqualFunc(history.Items, []uint64{12, 13, 14, 15, 16, 17, 18}, hasSeq) {
		t.Errorf("the order's events are %+v, %v", history.Items, err)
	}
	moves, err := service.Movements(t.Context(), shop, "mug", app.PageRequest{})
	leaves := func(m app.Movement, onHand int64) bool { return m.OnHand == onHand }
	if err != nil || !slices.EqualFunc(moves.Items, []int64{39, 37, 39, 40}, leaves) {
		t.Errorf("the movements are %+v, %v", moves.Items, err)
	}
}

func expectOrders(t *testing.T, service *app.Service, tenant domain.Tenant, filter app.OrderFilter, refs ...string) {
	t.Helper()
	page, err := service.Orders(t.Context(), tenant, filter, app.PageRequest{})
	if err != nil || !slices.EqualFunc(page.Items, refs, func(o domain.Order, ref string) bool { return o.ExternalRef == ref }) {
		t.Errorf("%+v of %s gave %+v, %v; want %v", filter, tenant, page.Items, err, refs)
	}
}

func expectReplay(t *testing.T) func(domain.Result, error) {
	return func(result domain.Result, err error) {
		t.Helper()
		if err != nil || !result.Replayed {
			t.Errorf("the retry gave %+v, %v", result, err)
		}
	}
}

func replayFormat2Keys(t *testing.T, service *app.Service) {
	ctx, expectReplay := t.Context(), expectReplay(t)
	set := domain.Line{SKU: "set", Quantity: 2, UnitPrice: 4500}
	expectReplay(service.PlaceOrder(ctx, shop, domain.OrderRequest{
		Key: "order-1", ExternalRef: "parcels", CustomerID: "c1", Currency: "EUR",
		Lines: []domain.Line{set, {SKU: "lamp", Quantity: 2, UnitPrice: 2000}},
	}))
	expectReplay(service.AmendOrder(ctx, shop, domain.AmendmentRequest{
		Key: "amend-1", OrderID: parcels, ExpectedVersion: 1, Reason: "one more",
		Lines: []domain.Line{set, {SKU: "lamp", Quantity: 3, UnitPrice: 2000}},
	}))
	expectReplay(service.AddShipment(ctx, shop, domain.ShipmentRequest{
		Key: "shipment-1", OrderID: parcels, Ref: "parcel-1",
		Lines: []domain.Units{{SKU: "set", Quantity: 1}, {SKU: "lamp", Quantity: 1}},
	}))
	expectReplay(service.AddReturn(ctx, shop, domain.ReturnRequest{
		Key: "return-1", OrderID: parcels, Ref: "return-1", Restock: true, Location: "store", Reason: "unwanted",
		Lines: []domain.Units{{SKU: "set", Quantity: 1}},
	}))
	expectReplay(service.SetStock(ctx, shop, domain.StockRequest{
		Key: "count-1", SKU: "lamp", OnHand: new(int64(3)), Location: "north", Reason: "first count",
	}))
	expectReplay(service.AdjustStock(ctx, shop, domain.AdjustmentRequest{
		Key: "adjustment-1", SKU: "mug", Delta: -1, Reason: "dropped",
	}))
	expectReplay(service.TransferStock(ctx, shop, domain.TransferRequest{
		Key: "transfer-1", SKU: "lamp", From: "south", To: "store", Quantity: 4, Reason: "display",
	}))
}

// countEarlier dates a count between a transfer and the return of one lamp. Only the stored running totals tell of that lamp.
func countEarlier(t *testing.T, service *app.Service) {
	const elsewhere, counted, returned = 16, 10, 1
	result, err := service.SetStock(t.Context(), shop, domain.StockRequest{
		SKU: "lamp", Location: "store", OnHand: new(int64(counted)), AsOf: new(format2Time.Add(-6900 * time.Millisecond)),
	})
	if err != nil || result.Stock.Item.OnHand != elsewhere+counted+returned {
		t.Errorf("the earlier count gave %+v, %v", result.Stock, err)
	}
}
