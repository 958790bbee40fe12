package formats_test

import (
	"crypto/sha256"
	"fmt"
	"testing"
	"time"

	"github.com/orderd/orderd/adapters/memory"
	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/serving/apikey"
	"github.com/orderd/orderd/internal/serving/webhook"
	"github.com/orderd/orderd/internal/storage/commit"
	"github.com/orderd/orderd/internal/storage/record"
	"github.com/orderd/orderd/internal/testkit/archivetest"
	"github.com/orderd/orderd/ports"
)

// historyOfFormat3 is that of format 2, in the middle of its upgrade, and two tenants more.
func historyOfFormat3(t *testing.T) ports.Store {
	store := memory.New()
	d := dropHistory{shopAt(t, store, drop, format2Time.Add(-40*time.Minute))}
	d.sellOutAndRestock()
	d.passOnCart()
	d.shipBeyondCount()
	d.fillBackorder()
	d.Age += 20 * time.Minute
	d.admitFromLine()
	d.enterDraw()
	d.beginErasure()
	d.giveAccess()

	back := shopAt(t, store, returning, format2Time.Add(-time.Minute))
	back.Stock("mug", 2, 0)
	back.Advance(back.Place(archivetest.Buy("before", "c1", "mug", 1)), domain.Pay)

	for _, tenant := range []domain.Tenant{shop, outlet, closing} {
		must(t, format2.restoreTenant(t, store, tenant))
	}
	format2.interruptWebhooks(t, store)
	// The listing has come past the shop's unpaid order, and not yet to its backorder.
	newest, err := store.Orders(t.Context(), shop, ports.OrderQuery{}, 1)
	must(t, err)
	shopAt(t, store, shop, format2Time).Do(domain.List(newest[0]), nil)
	return store
}

func shopAt(t *testing.T, store ports.Store, tenant domain.Tenant, now time.Time) *archivetest.Shop {
	return &archivetest.Shop{T: t, Store: store, Tenant: tenant, Age: now.Sub(archivetest.Epoch)}
}

// A dropHistory uses all that format 3 adds.
type dropHistory struct{ *archivetest.Shop }

func (d dropHistory) adjust(sku string, delta int64) {
	d.Do(domain.AdjustmentRequest{Key: fmt.Sprint(sku, delta), SKU: sku, Delta: delta}.Command())
	d.serveClaims()
}

func (d dropHistory) serveClaims() {
	service := newService(d.T, d.Store, new(archivetest.Epoch.Add(d.Age)))
	defer service.Close()
	must(d.T, service.ServeClaims(d.T.Context()))
}

func (d dropHistory) sellOutAndRestock() {
	d.Do(domain.StockRequest{
		SKU: "mug", Name: new("Mug, 茶"), OnHand: new(int64(3)), LowStockAt: new(int64(1)), LimitPerCustomer: new(int64(5)),
	}.Command())
	for _, delta := range []int64{-2, -1, 20} {
		d.adjust("mug", delta)
	}
}

// passOnCart changes a cart while it is being paid for, and voids its shipment.
func (d dropHistory) passOnCart() {
	cart := archivetest.Buy("cart", guest, "mug", 2)
	id := d.Do(domain.HoldRequest{Cart: cart}.Command(drop)).Order.ID
	cart.CustomerID = "ann"
	d.Do(domain.HoldRequest{Cart: cart}.Command(drop))
	d.Advance(id, domain.StartPayment)
	cart.Charges = []domain.Charge{{Name: "shipping", Amount: 490}, {Name: "discount", Amount: -90}}
	d.Do(domain.HoldRequest{Cart: cart, ExpectedVersion: 3}.Command(drop))
	d.Do(domain.StepRequest{OrderID: id, Step: domain.Pay, ExpectedTotal: new(int64(400))}.Command())
	d.Do(domain.StepRequest{OrderID: id, Step: domain.Pay, PaymentRef: "pay-late"}.Command())
	d.Advance(id, domain.Ship)
	d.Do(voidOfCart.Command())
}

// shipBeyondCount sends a pen that a count did not find, and counts again.
func (d dropHistory) shipBeyondCount() {
	d.Stock("pen", 2, 0)
	id := d.Place(archivetest.Buy("pens", "bob", "pen", 2))
	d.Advance(id, domain.Pay)
	d.Stock("pen", 1, 0)
	d.Advance(id, domain.Ship)
	d.Stock("pen", 4, 0)
}

// fillBackorder leaves the order "owed" in the queue.
func (d dropHistory) fillBackorder() {
	d.Do(domain.StockRequest{SKU: "desk", OnHand: new(int64(0)), BackorderLimit: new(int64(9))}.Command())
	d.Advance(d.Place(archivetest.Buy("filled", "bob", "desk", 3)), domain.Pay)
	d.Advance(d.Place(archivetest.Buy("owed", "bob", "desk", 2)), domain.Pay)
	d.adjust("desk", 1)
	d.adjust("desk", 2)
}

// admitFromLine gives the seat of a hold that lapsed to the order "first", and leaves "second" waiting.
func (d dropHistory) admitFromLine() {
	d.Do(domain.StockRequest{SKU: "seat", OnHand: new(int64(1)), WaitingLimit: new(int64(9))}.Command())
	brief := archivetest.Buy("lapsed", "cy", "seat", 1)
	brief.HoldSeconds = new(int64(10))
	lapsing := d.Place(brief)
	d.Advance(lapsing, domain.StartPayment)
	first := d.Place(waitFor("first", "seat"))
	d.Place(waitFor("second", "seat"))
	d.Age += time.Minute
	d.Do(domain.Expire(lapsing), nil)
	d.serveClaims()
	d.Advance(first, domain.Pay)
}

func (d dropHistory) enterDraw() {
	d.Stock("chair", chairs, 0)
	d.Do(domain.StockRequest{
		SKU: "ticket", Tracked: new(false), Components: &[]domain.Units{{SKU: "chair", Quantity: 1}},
		WaitingLimit: new(int64(9)), SaleStartsAt: &drawStarts,
	}.Command())
	for _, name := range entrants {
		d.Place(waitFor(name, "ticket"))
	}
}

// beginErasure gets as far as the newer of the guest's two orders. The other, the tally and the cart's events still name them.
func (d dropHistory) beginErasure() {
	d.Advance(d.Place(archivetest.Buy("older", guest, "mug", 1)), domain.Pay, domain.Ship)
	newer := d.Place(archivetest.Buy("newer", guest, "mug", 1))
	cancelled := d.Do(domain.StepRequest{OrderID: newer, Step: domain.Cancel, Reason: "moved house"}.Command()).Order
	d.Do(domain.Erase(guest), nil)
	events, err := d.Store.Events(d.T.Context(), drop, cancelled.Seq-1, 2)
	must(d.T, err)
	for i := range events {
		d.Do(domain.Redact(&events[i]), nil)
	}
	d.Do(domain.EraseOrder(&cancelled), nil)
}

// giveAccess stores a public key, and a webhook that is in the middle of a batch.
func (d dropHistory) giveAccess() {
	ctx, store := d.T.Context(), commit.On(d.Store)
	public, err := (&apikey.Record{PublicSHA256: sha256.Sum256([]byte(storedPublicKey)), Created: record.NewTime(format2Time)}).Key(drop)
	must(d.T, err)
	maker := storedKey(d.T, drop, "orderd_EXAMPLE_MAKER")
	_, err = apikey.Restore(ctx, store, drop, []apikey.Key{public, maker})
	must(d.T, err)

	e := webhook.Endpoint{
		ID: "5d0c8e6f1b7a4c2e9f3a6b10", URL: "http://127.0.0.1:9/batches", Types: []string{"stock.*"}, Batch: 10,
		Secrets:   []webhook.Secret{{Key: []byte("example, not a secret 5.........")}},
		CreatedAt: format2Time, CreatedBy: webhook.Creator{ID: maker.ID},
		Ties: &webhook.Ties{
			Maker: webhook.Tie{KeyID: maker.ID, Stored: true},
			URL:   webhook.Tie{KeyID: "08342836226c", InFileAt: format2Time},
		},
		Revision: 2, BatchEnd: 5, BatchBytes: 65536, TypeChanges: 1,
	}
	must(d.T, webhook.Restore(ctx, store, drop, []domain.Document{webhookDocument(d.T, e)}, true))
}
