package formats_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/orderd/orderd/app"
	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/serving/apikey"
	"github.com/orderd/orderd/internal/storage/agenda"
	"github.com/orderd/orderd/internal/storage/commit"
	"github.com/orderd/orderd/internal/testkit/archivetest"
	"github.com/orderd/orderd/internal/testkit/testbed"
	"github.com/orderd/orderd/ports"
)

// The tenants that format 3 adds to those of format 2.
const (
	drop      domain.Tenant = "drop"      // has all that is new, with an erasure under way and a draw that has not started
	returning domain.Tenant = "returning" // is being restored, except in the dump
)

const (
	guest  = "guest-7" // is being erased
	chairs = 3         // are what the draw is for

	storedPublicKey = "orderd_public_EXAMPLE_STORED"
	keyOfClosing    = "orderd_EXAMPLE_CLOSING"
)

var (
	drawStarts = format2Time.Add(10 * time.Minute)
	entrants   = []string{"entrant 1", "entrant 2", "entrant 3", "entrant 4", "entrant 5", "entrant 6"}
	voidOfCart = domain.VoidRequest{Key: "void-1", OrderID: domain.OrderIDForRef(drop, "cart"), ExpectedVersion: 7, Reason: "never left"}
)

// waitFor returns an order whose key, reference and customer all have the name.
func waitFor(name, sku string) domain.OrderRequest {
	request := archivetest.Buy(name, name, sku, 1)
	request.Key, request.WaitSeconds = name, new(int64(86400))
	return request
}

// The orders of the shop are half listed. In the stores, the indexes of the outlet are half filled too.
var format3 = format{
	number:  3,
	history: historyOfFormat3,
	fileKeys: map[string]apikey.Grant{
		"orderd_EXAMPLE_ADMIN":       {Admin: true, Name: "operator"},
		"orderd_EXAMPLE_AUDITOR":     {Tenant: "reports", ReadOnly: true, Name: "auditor"},
		"orderd_EXAMPLE_OUTLET":      {Tenant: outlet},
		"orderd_public_EXAMPLE_PAGE": {Tenant: drop, Public: true, Name: "page"},
	},
	resume: resumeFormat3,
	use:    useFormat3,
	mirror: mirrored{
		expectRows: expectFormat2Rows,
		laterAge:   format2.mirror.laterAge,
		laterOrder: format2.mirror.laterOrder,
	},
}

func resumeFormat3(t *testing.T, f format, store ports.Store) {
	expectOnAgenda(t, store, agenda.Erasures, drop)
	resumeFormat2(t, f, store)

	service := newService(t, store, new(format2Time))
	defer service.Close()
	if summary, err := service.Summary(t.Context(), drop); err != nil || summary.Counting || summary.Unpaid != 0 || summary.Paid != 4 {
		t.Errorf("the stored census gave %+v, %v; want 4 paid orders", summary, err)
	}
	finishIndexes(t, service, store)
	finishRestore(t, f, service, store)
	restoreOnlyGoodKeys(t, store)
}

func finishIndexes(t *testing.T, service *app.Service, store ports.Store) {
	paid := app.OrderFilter{Status: domain.Paid}
	if left := indexState(t, store, outlet).Unindexed; left != 7 {
		t.Errorf("the outlet is unindexed up to %d, want 7: between its two orders", left)
	}
	expectOrders(t, service, outlet, paid, "new", "old")
	testbed.Until(t, "the indexes are filled", func() bool {
		must(t, service.FillIndexes(t.Context()))
		return indexState(t, store, outlet).Unindexed == 0
	})
	expectOrders(t, service, outlet, paid, "new", "old")
	expectOrders(t, service, outlet, app.OrderFilter{SKU: "rug"}, "old")
}

func finishRestore(t *testing.T, f format, service *app.Service, store ports.Store) {
	later := archivetest.Buy("after", "c1", "mug", 1)
	_, err := service.PlaceOrder(t.Context(), returning, later)
	expectRefusal(t, err, domain.TenantDeleting)

	before := archivetest.Contents(t, store)
	must(t, f.restoreTenant(t, store, returning))
	archivetest.Expect(t, store, before)
	_, err = service.PlaceOrder(t.Context(), returning, later)
	must(t, err)
	expectOrders(t, service, returning, app.OrderFilter{SKU: "mug"}, "after", "before")
}

// restoreOnlyGoodKeys offers the key that a deletion took, and one that was not good then.
func restoreOnlyGoodKeys(t *testing.T, store ports.Store) {
	good, other := storedKey(t, closing, keyOfClosing), storedKey(t, closing, "orderd_EXAMPLE_REVOKED")
	revoked, err := apikey.Restore(t.Context(), commit.On(store), closing, []apikey.Key{good, other})
	if err != nil || len(revoked) != 1 || revoked[0].ID != other.ID {
		t.Errorf("a restore left out the keys %+v, %v; want only %s", revoked, err, other.ID)
	}
}

func useFormat3(t *testing.T, f format, store ports.Store) {
	ring := apikey.NewRing(commit.On(store))
	must(t, ring.Attach(t.Context(), commit.On(store)))
	expectGrants(t, ring, map[string]apikey.Grant{storedPublicKey: {Tenant: drop, Public: true}})

	now := format2Time
	service := newService(t, store, &now)
	defer service.Close()
	expectActivity(t, service)
	expectReplay(t)(service.VoidShipment(t.Context(), drop, voidOfCart))
	expectReplay(t)(service.PlaceOrder(t.Context(), drop, waitFor("second", "seat")))
	finishErasure(t, service, store)
	serveClaims(t, service)
	finishListing(t, service, store)
	holdDraw(t, f, service, &now)
	useFormat2(t, f, store)
}

func expectActivity(t *testing.T, service *app.Service) {
	summary, err := service.Summary(t.Context(), drop)
	must(t, err)
	want := []app.Activity{
		{Start: format2Time.Add(-45 * time.Minute), Placed: 4, Paid: 4},
		{Start: format2Time.Add(-30 * time.Minute), Placed: 4, Paid: 2, Lapsed: 1},
	}
	if diff := cmp.Diff(want, summary.Activity); diff != "" {
		t.Errorf("the activity differs (-want +got):\n%s", diff)
	}
}

func finishErasure(t *testing.T, service *app.Service, store ports.Store) {
	expectOrders(t, service, drop, app.OrderFilter{CustomerID: guest}, "older")
	must(t, service.EraseCustomers(t.Context()))
	for _, line := range archivetest.Contents(t, store) {
		if strings.Contains(line, guest) {
			t.Errorf("the erasure has left %s", line)
		}
	}
	expectOrders(t, service, drop, app.OrderFilter{CustomerID: "ann"}, "cart")
}

func restock(t *testing.T, service *app.Service, tenant domain.Tenant, sku string, units int64) {
	t.Helper()
	_, err := service.AdjustStock(t.Context(), tenant, domain.AdjustmentRequest{Key: "more " + sku, SKU: sku, Delta: units})
	must(t, err)
	must(t, service.ServeClaims(t.Context()))
}

func serveClaims(t *testing.T, service *app.Service) {
	backordered := app.OrderFilter{Backordered: true}
	expectOrders(t, service, drop, backordered, "owed")
	restock(t, service, drop, "desk", 2)
	expectOrders(t, service, drop, backordered)

	restock(t, service, drop, "seat", 1)
	expectOrders(t, service, drop, app.OrderFilter{Status: domain.Created}, "second")
}

// holdDraw adds an entrant, whose place comes from the stored secret as those of the others did.
func holdDraw(t *testing.T, f format, service *app.Service, now *time.Time) {
	ctx := t.Context()
	_, err := service.PlaceOrder(ctx, drop, waitFor("latecomer", "ticket"))
	must(t, err)
	must(t, service.ServeClaims(ctx))
	admitted := app.OrderFilter{SKU: "ticket", Status: domain.Created}
	expectOrders(t, service, drop, admitted)

	*now = drawStarts
	must(t, service.ServeClaims(ctx))
	if winners, err := service.Orders(ctx, drop, admitted, app.PageRequest{}); err != nil || len(winners.Items) != chairs {
		t.Errorf("the draw admitted %+v, %v; want %d orders", winners.Items, err, chairs)
	}
	var outcome []string
	for _, name := range append(slices.Clone(entrants), "latecomer") {
		o, err := service.Order(ctx, drop, domain.OrderIDForRef(drop, name))
		must(t, err)
		ahead, err := service.Ahead(ctx, drop, &o)
		must(t, err)
		outcome = append(outcome, fmt.Sprintf("%s: %s, ahead %s", name, o.Status, asJSON(t, ahead)))
	}
	f.expectLines(t, "drawn.txt", outcome)
}

// finishListing puts the shop's backorder into its queue, where new stock finds it.
func finishListing(t *testing.T, service *app.Service, store ports.Store) {
	testbed.Until(t, "the orders are listed", func() bool {
		must(t, service.FillIndexes(t.Context()))
		found, err := store.Load(t.Context(), shop, domain.Keys{Documents: []domain.DocumentKey{domain.ListingKey}})
		must(t, err)
		unlisted, err := domain.Unlisted(found)
		must(t, err)
		return unlisted == 0
	})
	backordered := app.OrderFilter{Backordered: true}
	expectOrders(t, service, shop, backordered, "backorder")
	restock(t, service, shop, "desk", 2)
	expectOrders(t, service, shop, backordered)
}
