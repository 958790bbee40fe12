package e2e_test

import (
	"bytes"
	"errors"
	"io"
	"iter"
	"net/http"
	"net/http/httptest"
	"reflect"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/orderd/orderd/client"
	"github.com/orderd/orderd/domain"
)

// A recorder is a transport that holds each exchange against the document, and notes what of it was used.
type recorder struct {
	t *testing.T

	mu   sync.Mutex
	used map[string]bool // each operation's ID, and that with each of its query parameters
}

func (r *recorder) RoundTrip(request *http.Request) (*http.Response, error) {
	sent := orPanic(io.ReadAll(orPanic(request.GetBody())))
	reply, err := http.DefaultTransport.RoundTrip(request)
	if err != nil {
		return nil, err
	}
	defer reply.Body.Close()
	text, err := io.ReadAll(reply.Body)
	if err != nil {
		return nil, err
	}
	checkExchange(r.t, request, string(sent), response{status: reply.StatusCode, header: reply.Header, text: string(text)})
	if reply.StatusCode < http.StatusMultipleChoices {
		r.note(request)
	}
	replay := *reply
	replay.Body = io.NopCloser(bytes.NewReader(text))
	return &replay, nil
}

func (r *recorder) note(request *http.Request) {
	r.mu.Lock()
	defer r.mu.Unlock()
	id := theDocument().operationOf(request).ID
	r.used[id] = true
	for name := range request.URL.Query() {
		r.used[id+" "+name] = true
	}
}

// wantAllUsed leaves out paging, which every list shares.
func (r *recorder) wantAllUsed() {
	for id, op := range theDocument().operations() {
		if !r.used[id] {
			r.t.Errorf("no method of the client has called %s %s", op.method, op.path)
		}
		for _, p := range op.Parameters {
			if p.In == "query" && p.Name != "cursor" && p.Name != "limit" && !r.used[id+" "+p.Name] {
				r.t.Errorf("the client has not sent %s to %s", p.Name, op.path)
			}
		}
	}
}

// A tour calls one service through the client. Each of its stories has a tenant of its own.
type tour struct {
	*testing.T
	shop, admin *client.Client
	tenant      string
}

func TestTheClientCoversEveryRoute(t *testing.T) {
	t.Parallel()
	p := startPlatform(t, allowLoopback...)
	seen := &recorder{t: t, used: map[string]bool{}}
	holder := func(key string) *client.Client {
		return orPanic(client.New(p.URL, client.Options{APIKey: key, HTTPClient: &http.Client{Transport: seen}}))
	}
	admin := holder(p.adminKey)
	stories := map[string]func(tour){
		"stock": tour.stock, "orders": tour.orders, "parcels": tour.parcels, "finding": tour.finding,
		"batches": tour.batches, "feed": tour.feed, "webhooks": tour.webhooks, "keys": tour.keys, "carts": tour.carts,
	}
	ran := 0
	for name, story := range stories {
		t.Run(name, func(t *testing.T) {
			key := orPanic(admin.CreateKey(t.Context(), name, client.KeyRequest{Name: "till"}))
			story(tour{T: t, shop: holder(key.Secret), admin: admin, tenant: name})
			ran++
		})
	}
	if ran == len(stories) {
		seen.wantAllUsed()
	}
}

// An outcome is what a method of the client returned.
type outcome[T any] struct {
	value T
	err   error
}

func from[T any](value T, err error) outcome[T] { return outcome[T]{value, err} }

func allOf[T any](list iter.Seq2[T, error]) outcome[[]T] {
	var all []T
	for value, err := range list {
		if err != nil {
			return from(all, err)
		}
		all = append(all, value)
	}
	return from(all, nil)
}

func (o outcome[T]) must(t tour) T {
	t.Helper()
	t.succeeds(o.err)
	return o.value
}

func (o outcome[T]) refused(t tour, code domain.Code) client.Refusal {
	t.Helper()
	t.equal(client.CodeOf(o.err), code)
	refusal, _ := errors.AsType[*client.Refusal](o.err)
	return *refusal
}

func (t tour) succeeds(err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func (t tour) equal(got, want any) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Fatalf("got %#v, want %#v", got, want)
	}
}

func (t tour) count(sku string, onHand int64) {
	t.Helper()
	from(t.shop.SetStock(t.Context(), client.StockRequest{SKU: sku, OnHand: &onHand})).must(t)
}

func cupsFor(customer string, quantity int64) client.OrderRequest {
	return client.OrderRequest{CustomerID: customer, Lines: []client.Line{{SKU: "CUP", Quantity: quantity, UnitPrice: 400}}}
}

func (t tour) stock() {
	ctx, shop := t.Context(), t.shop
	const sku = "TEE/M 100%?" // Each of these signs means something in a URL.
	north := from(shop.SetLocation(ctx, client.LocationRequest{ID: "north", Priority: new(int64(-1))})).must(t)
	t.equal(north, client.Location{ID: "north", Priority: -1, Sells: true})
	t.equal(allOf(shop.Locations(ctx)).must(t), []client.Location{north, {ID: "default", Sells: true}})

	ends := time.Date(2100, 1, 1, 0, 0, 0, 0, time.UTC)
	item := from(shop.SetStock(ctx, client.StockRequest{SKU: sku, OnHand: new(int64(9)), SaleEndsAt: &ends})).must(t)
	t.equal(item.SaleEndsAt, ends)
	item = from(shop.SetStock(ctx, client.StockRequest{SKU: sku, SaleEndsAt: &time.Time{}})).must(t)
	t.equal(item.SaleEndsAt, time.Time{})

	damage := client.AdjustmentRequest{SKU: sku, Delta: -2, IdempotencyKey: "damage-1"}
	t.equal(from(shop.AdjustStock(ctx, damage)).must(t).Replayed, false)
	t.equal(from(shop.AdjustStock(ctx, damage)).must(t).Replayed, true)
	t.equal(allOf(shop.Movements(ctx, sku)).must(t)[0].OnHand, int64(7))

	from(shop.TransferStock(ctx, client.TransferRequest{SKU: sku, From: "default", To: "north", Quantity: 3})).must(t)
	t.equal(client.CodeOf(shop.RemoveLocation(ctx, "north")), domain.LocationInUse)
	t.succeeds(shop.RemoveLevel(ctx, sku, "north"))
	t.succeeds(shop.RemoveLocation(ctx, "north"))
	t.equal(from(shop.Item(ctx, sku)).must(t).Levels, []client.Level{{Location: "default", OnHand: 4, Available: 4}})

	t.count("..", 1)
	t.equal(len(allOf(shop.Items(ctx, client.ItemFilter{SKUs: []string{"..", sku, "NONE"}})).must(t)), 2)
	t.equal(len(allOf(shop.Items(ctx, client.ItemFilter{Prefix: "TEE/"})).must(t)), 1)
	t.equal(len(allOf(shop.Items(ctx, client.ItemFilter{Prefix: "tee/m", IgnoreCase: true})).must(t)), 1)
	t.count("CUP", 1)
	for kit, part := range map[string]string{"KIT-1": "CUP", "KIT-2": "..", "KIT-3": "CUP"} {
		from(shop.SetStock(ctx, client.StockRequest{SKU: kit, Tracked: new(false), Components: []client.Units{{SKU: part, Quantity: 1}}})).must(t)
	}
	kits := allOf(shop.Bundles(ctx, "CUP")).must(t)
	t.equal([]any{len(kits), kits[0].SKU, kits[1].SKU}, []any{2, "KIT-1", "KIT-3"})
	t.succeeds(shop.RemoveItem(ctx, "KIT-2"))
	t.equal(client.CodeOf(shop.RemoveItemIf(ctx, "..", 0)), domain.StockChanged)
	t.succeeds(shop.RemoveItemIf(ctx, "..", 1))
	t.succeeds(shop.RemoveItem(ctx, sku))
	from(shop.Item(ctx, sku)).refused(t, domain.NotFound)
}

func (t tour) orders() {
	ctx, shop := t.Context(), t.shop
	t.count("CUP", 5)
	refusal := from(shop.PlaceOrder(ctx, cupsFor("c1", 6))).refused(t, domain.InsufficientStock)
	t.equal(refusal.Shortages, []client.Shortage{{SKU: "CUP", Requested: 6, Available: 5}})

	cart := cupsFor("c1", 2)
	cart.IdempotencyKey = "cart-1"
	id := from(shop.PlaceOrder(ctx, cart)).must(t).ID
	again := from(shop.PlaceOrder(ctx, cart)).must(t)
	t.equal([]any{again.ID, again.Replayed}, []any{id, true})

	extended := from(shop.Extend(ctx, id, 3600)).must(t)
	t.equal(extended.ExpiresAt.After(again.ExpiresAt), true)
	edit := client.AmendRequest{ExpectedVersion: again.Version, Lines: cupsFor("c1", 3).Lines}
	edit.ExpectedVersion = from(shop.Amend(ctx, id, edit)).refused(t, domain.OrderChanged).Order.Version
	t.equal(from(shop.Amend(ctx, id, edit)).must(t).Total, int64(1200))

	t.equal(from(shop.StartPayment(ctx, id)).must(t).Status, domain.Paying)
	t.equal(from(shop.Pay(ctx, id, client.PayRequest{PaymentRef: "p1"})).must(t).Status, domain.Paid)
	from(shop.Cancel(ctx, id, client.CancelRequest{})).refused(t, domain.OrderPaid)
	from(shop.Cancel(ctx, id, client.CancelRequest{AllowPaid: true, Reason: "fraud"})).must(t)
	t.equal(from(shop.Order(ctx, id)).must(t).Status, domain.Cancelled)

	events := allOf(shop.OrderEvents(ctx, id)).must(t)
	last := events[len(events)-1]
	t.equal([]any{last.Type, last.Reason, last.Actor.Name}, []any{domain.Cancelled.Event(), "fraud", "till"})
}

func (t tour) parcels() {
	ctx, shop := t.Context(), t.shop
	t.count("CUP", 5)
	id := from(shop.PlaceOrder(ctx, cupsFor("c1", 3))).must(t).ID
	from(shop.Pay(ctx, id, client.PayRequest{})).must(t)

	oneCup := []client.Units{{SKU: "CUP", Quantity: 1}}
	partly := from(shop.AddShipment(ctx, id, client.ShipmentRequest{Ref: "parcel-1", Lines: oneCup})).must(t)
	t.equal(partly.Allocations, []client.Allocation{{SKU: "CUP", Location: "default", Quantity: 2}})
	t.equal(from(shop.Ship(ctx, id)).must(t).Status, domain.Shipped)
	t.equal(from(shop.Complete(ctx, id)).must(t).Status, domain.Completed)

	returned := from(shop.AddReturn(ctx, id, client.ReturnRequest{Ref: "rma-1", Lines: oneCup, Restock: true})).must(t)
	t.equal(returned.Returns[0].Lines, []client.LocatedUnits{{SKU: "CUP", Quantity: 1, Location: "default"}})
	tooMany := client.ReturnRequest{Ref: "rma-2", Lines: []client.Units{{SKU: "CUP", Quantity: 3}}}
	refusal := from(shop.AddReturn(ctx, id, tooMany)).refused(t, domain.QuantityExceeded)
	t.equal(refusal.Remaining, []client.Excess{{SKU: "CUP", Requested: 3, Remaining: 2}})
}

func (t tour) finding() {
	ctx, shop := t.Context(), t.shop
	t.count("CUP", 5)
	cart := cupsFor("c1", 1)
	cart.ExternalRef = "cart-1"
	paid := from(shop.PlaceOrder(ctx, cart)).must(t)
	from(shop.Pay(ctx, paid.ID, client.PayRequest{PaymentRef: "p1"})).must(t)
	unpaid := from(shop.PlaceOrder(ctx, cupsFor("c2", 1))).must(t)

	t.equal(len(allOf(shop.Items(ctx, client.ItemFilter{Availability: domain.Available, Location: "default"})).must(t)), 1)
	t.equal(len(allOf(shop.Items(ctx, client.ItemFilter{Availability: domain.SoldOut})).must(t)), 0)
	t.equal(len(allOf(shop.Events(ctx, client.Oldest, domain.Paid.Event())).must(t)[0].Events), 1)

	summary := from(shop.Summary(ctx)).must(t)
	t.equal([]int64{summary.Unpaid, summary.Paid}, []int64{1, 1})
	t.equal([]string{summary.NextToLapse[0].ID, summary.NextToShip[0].ID}, []string{unpaid.ID, paid.ID})

	later := unpaid.ExpiresAt.Add(time.Hour)
	for filter, want := range map[client.OrderFilter][]string{
		{IDPrefix: paid.ID[:8]}:                     {paid.ID},
		{CustomerID: "c2"}:                          {unpaid.ID},
		{ExternalRef: "cart-1"}:                     {paid.ID},
		{PaymentRef: "p1"}:                          {paid.ID},
		{Status: domain.Paid}:                       {paid.ID},
		{SKU: "PLATE"}:                              nil,
		{CreatedFrom: later}:                        nil,
		{CreatedBefore: paid.CreatedAt}:             nil,
		{ExpiresBefore: later}:                      {unpaid.ID},
		{SKU: "CUP", CustomerID: "c1"}:              {paid.ID},
		{CreatedBefore: later, Status: domain.Paid}: {paid.ID},
		{OldestFirst: true}:                         {paid.ID, unpaid.ID},
		{Location: "default"}:                       {unpaid.ID, paid.ID},
		{Backordered: true}:                         nil,
	} {
		var found []string
		for _, order := range allOf(shop.Orders(ctx, filter)).must(t) {
			found = append(found, order.ID)
		}
		if !slices.Equal(found, want) {
			t.Errorf("%+v found %v, want %v", filter, found, want)
		}
	}
}

func (t tour) batches() {
	ctx, shop := t.Context(), t.shop
	const cups = 150 // More than a list's first page holds.
	counts := []client.StockRequest{{SKU: "CUP", OnHand: new(int64(cups))}, {SKU: "PLATE", OnHand: new(int64(-1))}}
	counts[0].AsOf = from(shop.Now(ctx)).must(t)
	t.equal(from(shop.PreviewStocks(ctx, counts)).must(t)[0].Item.OnHand, int64(cups))
	counted := from(shop.SetStocks(ctx, counts)).must(t)
	t.equal([]any{counted[0].Outcome, counted[1].Refusal.Code}, []any{domain.ItemCreated, domain.InvalidRequest})

	placed := from(shop.PlaceOrders(ctx, slices.Repeat([]client.OrderRequest{cupsFor("c1", 1)}, cups+1))).must(t)
	t.equal([]any{placed[0].Order.Status, placed[cups].Refusal.Code}, []any{domain.Created, domain.InsufficientStock})
	t.equal(len(allOf(shop.Orders(ctx, client.OrderFilter{})).must(t)), cups)
}

func (t tour) feed() {
	ctx, shop := t.Context(), t.shop
	t.count("CUP", 1)
	t.count("PLATE", 1)
	all := allOf(shop.Events(ctx, client.Oldest)).must(t)[0]
	t.equal(len(all.Events), 2)
	t.equal(allOf(shop.Events(ctx, client.Last(1))).must(t)[0].Events, all.Events[1:])
	t.equal(len(allOf(shop.Events(ctx, all.NextCursor)).must(t)), 0)

	next, stop := iter.Pull2(shop.Follow(ctx, client.Latest))
	defer stop()
	page, err, _ := next()
	t.equal(len(from(page, err).must(t).Events), 0)
	t.count("BOWL", 4)
	page, err, _ = next()
	t.equal(from(page, err).must(t).Events[0].Stock, []client.Delta{{SKU: "BOWL", Location: "default", OnHandDelta: 4}})
}

func (t tour) webhooks() {
	ctx, shop := t.Context(), t.shop
	r := newReceiver(t.T)
	hook := from(shop.CreateWebhook(ctx, client.WebhookRequest{URL: r.url, Types: []string{"order.*"}})).must(t)
	t.count("CUP", 5)
	order := from(shop.PlaceOrder(ctx, cupsFor("c1", 1))).must(t)
	one := t.verified(r.await(1)[0], "event", hook.Secret)
	t.equal([]any{len(one), one[0].Event.Type, *one[0].Order}, []any{1, domain.Created.Event(), order})

	change := client.WebhookChange{Types: []string{}, Batch: new(int64(10)), Disabled: new(true)}
	t.equal(from(shop.ChangeWebhook(ctx, hook.ID, change)).must(t).Status, "disabled")
	rotated := from(shop.RotateWebhookSecret(ctx, hook.ID)).must(t)
	replay := newReceiver(t.T)
	from(shop.ChangeWebhook(ctx, hook.ID, client.WebhookChange{URL: replay.url})).must(t)
	from(shop.ResumeWebhook(ctx, hook.ID, client.Oldest)).must(t)
	for _, secret := range []string{hook.Secret, rotated.Secret} {
		batch := t.verified(replay.await(1)[0], "batch", secret)
		t.equal(batch[len(batch)-1], one[0])
		t.equal(len(batch), 2)
	}

	t.equal(from(shop.Webhook(ctx, hook.ID)).must(t).Secret, "")
	t.equal(allOf(shop.Webhooks(ctx)).must(t)[0].URL, replay.url)
	t.succeeds(shop.DeleteWebhook(ctx, hook.ID))
	from(shop.Webhook(ctx, hook.ID)).refused(t, domain.NotFound)
}

// verified also holds the request against the document's webhook of that name.
func (t tour) verified(got webhookRequest, name, secret string) []client.Delivery {
	t.Helper()
	request := httptest.NewRequest(http.MethodPost, "/", bytes.NewReader(got.body))
	request.Header = got.header
	t.succeeds(theDocument().checkRequest(theDocument().Webhooks[name]["post"], request, string(got.body)))
	return from(client.VerifyWebhook(request, secret)).must(t)
}

func (t tour) keys() {
	ctx, shop, admin := t.Context(), t.shop, t.admin
	t.succeeds(shop.Alive(ctx))
	t.succeeds(shop.Ready(ctx))
	me := from(shop.Me(ctx)).must(t)
	t.equal([]string{me.Tenant, me.Name}, []string{t.tenant, "till"})
	t.equal(allOf(admin.Keys(ctx, t.tenant)).must(t)[0].ID, me.ID)
	allOf(shop.Tenants(ctx)).refused(t, "forbidden")

	t.count("CUP", 1)
	tenants := allOf(admin.Tenants(ctx)).must(t)
	place := slices.IndexFunc(tenants, func(tenant client.Tenant) bool { return tenant.Name == t.tenant })
	t.equal(tenants[place].Events, uint64(1))
	t.equal(from(admin.Tenant(ctx, t.tenant)).must(t), tenants[place])
	from(admin.Tenant(ctx, "nobody")).refused(t, domain.NotFound)
	t.equal(from(admin.Admin(ctx)).must(t).ReadOnly, false)

	public := from(admin.CreateKey(ctx, t.tenant, client.KeyRequest{Public: true})).must(t)
	from(shop.SetStock(ctx, client.StockRequest{SKU: "CUP", WaitingLimit: new(int64(5))})).must(t)
	wish := cupsFor("ann", 2)
	wish.WaitSeconds = 3600
	waiting := from(shop.PlaceOrder(ctx, wish)).must(t)
	t.equal(from(shop.Offers(ctx, public.Secret, "CUP")).must(t), []client.Offer{{SKU: "CUP", Availability: domain.Available, LineOpen: true}})
	t.equal(from(shop.Progress(ctx, public.Secret, waiting.ID, waiting.Token)).must(t).Status, domain.Waiting)
	t.succeeds(admin.RevokeKey(ctx, t.tenant, public.ID))

	spare := from(admin.CreateKey(ctx, t.tenant, client.KeyRequest{Name: "spare"})).must(t)
	t.succeeds(admin.RetireKey(ctx, t.tenant, spare.ID))
	t.equal(len(allOf(admin.Keys(ctx, t.tenant)).must(t)), 1)

	t.succeeds(admin.RevokeKey(ctx, t.tenant, me.ID))
	from(shop.Me(ctx)).refused(t, "unauthenticated")
	t.succeeds(admin.DeleteTenant(ctx, t.tenant))
}
