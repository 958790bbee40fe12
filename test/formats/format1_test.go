package formats_test

import (
	"slices"
	"testing"
	"time"

	"github.com/orderd/orderd/app"
	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/serving/apikey"
	"github.com/orderd/orderd/internal/testkit/archivetest"
	"github.com/orderd/orderd/ports"
)

// The fixtures of format 1 hold the history of [archivetest.Fill].
var format1 = format{
	number: 1,
	// orderd key new printed these when it wrote the fixture.
	fileKeys: map[string]apikey.Grant{
		"orderd_KJCZEXUPWMT52JZQFZNUFMZQLS": {Tenant: "shop"},
		"orderd_66XSDIUOFB5JFOCM34HQEE6HMM": {Tenant: "reports", ReadOnly: true},
	},
	use: useFormat1,
	mirror: mirrored{
		expectRows: expectFormat1Rows,
		laterAge:   time.Hour,
		laterOrder: "outlet.eu 9 e95e c9 created 1 0 2026-01-05 10:00:01.001 0",
	},
}

func expectFormat1Rows(_ format, tables sqlTables) {
	orders := []string{
		"default 3 8414 c1 paid 2 1099511630276 2026-01-05 09:00:03.003 0",
		"default 6 485e c2 shipped 3 0 2026-01-05 09:00:06.006 0",
		"default 9 05ef c2 completed 4 0 2026-01-05 09:00:09.009 0",
		"default 13 c616 c1 cancelled 2 0 2026-01-05 09:00:13.013 0",
		"default 15 11f2 c3 expired 2 0 2026-01-05 09:00:15.015 0",
		"default 17 9943 c3 paying 2 0 2026-01-05 10:00:17.017 0",
		"default 19 49d7 c1 created 2 0 2026-01-05 10:00:19.019 0",
		"outlet.eu 5 eee9 c1 paid 2 0 2026-01-05 09:00:05.005 0",
		"outlet.eu 7 0a1b c2 paid 2 0 2026-01-05 09:00:08.008 0",
	}
	tables.await(earlierOrders, orders...)
	tables.await(mirroredStock, "default mug 93 15 0", "default "+archivetest.Awkward+" 8 1 3", "outlet.eu mug 48 4 9")
}

// Cursors that a reader of each tenant's events saved.
const (
	afterEvent20 = "AAAAAAAAABRk9AEcuE05AM5o6KnAHkMT"
	afterTrimmed = "AAAAAAAAAAZuju5nUEwHgE5Acb7mQlTa"
)

func useFormat1(t *testing.T, _ format, store ports.Store) {
	// The fixture's two unpaid holds are still running at this time.
	now := archivetest.Epoch.Add(time.Hour + time.Minute)
	service := newService(t, store, &now)
	defer service.Close()

	replayKeys(t, service)
	listOrders(t, service)
	must(t, service.FillIndexes(t.Context()))
	listOrders(t, service)
	expectEvents(t, service, archivetest.Trimmed, afterTrimmed, "order.created", "order.paid")

	_, err := service.PlaceOrder(t.Context(), archivetest.Main, archivetest.Buy("over", "c2", archivetest.Awkward, 2))
	expectRefusal(t, err, domain.LimitExceeded)
	_, err = service.PlaceOrder(t.Context(), archivetest.Main, archivetest.Buy("within", "c2", archivetest.Awkward, 1))
	must(t, err)
	now = now.Add(14*time.Minute + 30*time.Second)
	must(t, service.ReleaseHolds(t.Context()))
	expectEvents(t, service, archivetest.Main, afterEvent20, "stock.set", "stock.removed", "order.created", "order.expired")
}

func replayKeys(t *testing.T, service *app.Service) {
	placed, err := service.PlaceOrder(t.Context(), archivetest.Main, archivetest.Keyed())
	if err != nil || !placed.Replayed || placed.Order.Seq != 3 || placed.Order.Status != domain.Paid {
		t.Errorf("the order's retry gave %+v, %v", placed, err)
	}
	paid, err := service.Advance(t.Context(), archivetest.Main, domain.StepRequest{Key: "key-3", OrderID: placed.Order.ID, Step: domain.Pay, PaymentRef: "p-1"})
	if err != nil || !paid.Replayed {
		t.Errorf("the payment's retry gave %+v, %v", paid, err)
	}
	adjusted, err := service.AdjustStock(t.Context(), archivetest.Main, archivetest.Breakage())
	if err != nil || !adjusted.Replayed || adjusted.Stock.Item.OnHand != 93 {
		t.Errorf("the adjustment's retry gave %+v, %v", adjusted, err)
	}
	// Only the receipt can refuse this: its reference names no order.
	other := archivetest.Buy("other", "c1", "mug", 1)
	other.Key = archivetest.Keyed().Key
	_, err = service.PlaceOrder(t.Context(), archivetest.Main, other)
	expectRefusal(t, err, domain.IdempotencyKeyReused)
}

func listOrders(t *testing.T, service *app.Service) {
	for customer, want := range map[string][]domain.Status{
		"":   {domain.Created, domain.Paying, domain.Expired, domain.Cancelled, domain.Completed, domain.Shipped, domain.Paid},
		"c1": {domain.Created, domain.Cancelled, domain.Paid},
	} {
		page, err := service.Orders(t.Context(), archivetest.Main, app.OrderFilter{CustomerID: customer}, app.PageRequest{})
		if err != nil || !slices.EqualFunc(page.Items, want, func(o domain.Order, s domain.Status) bool { return o.Status == s }) {
			t.Errorf("the orders of %q are %+v, %v; want %v", customer, page.Items, err, want)
		}
	}
}
