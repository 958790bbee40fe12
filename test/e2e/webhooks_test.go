package e2e_test

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/orderd/orderd/internal/testkit/testbed"
)

func serveWebhooks(t *testing.T, args ...string) service {
	t.Helper()
	return serve(t, slices.Concat(args, allowLoopback)...)
}

// makeEvents commits so many of stock.set, each for a SKU of its own.
func (c caller) makeEvents(count int) {
	c.t.Helper()
	items := make([]string, count)
	for i := range items {
		items[i] = fmt.Sprintf(`{"sku": "S%d-%d", "on_hand": 1}`, time.Now().UnixNano(), i)
	}
	c.post("/v1/stock/batch", `{"items": [`+strings.Join(items, ",")+`]}`).want(200)
}

func TestWebhooksGetTheFeedInOrderOnEveryBackend(t *testing.T) {
	t.Parallel()
	for name, store := range backends {
		t.Run(name, func(t *testing.T) {
			s := serveWebhooks(t, store(t)...)
			s.put("/v1/stock/A", `{"on_hand": 9}`).want(200)
			all, paid, batched := newReceiver(t), newReceiver(t), newReceiver(t)
			hooks := []hook{s.hook(all), s.hook(paid, `"types": ["order.paid"]`), s.hook(batched, `"batch": 3`, `"cursor": "oldest"`)}
			path := "/v1/orders/" + s.keyed("k").post("/v1/orders", oneUnitOfA).want(201).field("id")
			s.makeEvents(7)
			s.post(path+"/pay", `{"payment_ref": "<p1> & é"}`).want(200)
			for _, h := range hooks {
				h.awaitCaughtUp().want(200, `"last_delivery_at"`, s.get("/v1/events?cursor=latest").field("next_cursor"))
			}

			ids, events := s.feedIDs(), s.feedAsSent()
			all.wantEvents(ids[1:])
			paid.wantEvents(ids[9:])
			batched.wantEvents(ids)
			for i, request := range all.received() {
				body, event := request.bodies(t)[0], decoded[feedEntry](t, events[i+1])
				if string(body.Data) != string(events[i+1]) || body.Type != event.Type || body.Timestamp != event.At ||
					(body.Order != nil) != strings.HasPrefix(event.Type, "order.") {
					t.Errorf("the event %s came as %s", events[i+1], request.body)
				}
				if request.header.Get("Webhook-Id") != event.ID || !request.isSignedBy(hooks[0].secret) || request.isSignedBy(hooks[1].secret) {
					t.Errorf("the event %s came with the headers %v", event.ID, request.header)
				}
			}
			if sent, shown := string(paid.received()[0].bodies(t)[0].Order), s.get(path).text; sent+"\n" != shown {
				t.Errorf("the order came as\n%s\nand the API shows\n%s", sent, shown)
			}
			for _, request := range batched.received() {
				if len(request.bodies(t)) > 3 || !request.isSignedBy(hooks[2].secret) {
					t.Errorf("a batch is too long, or badly signed: %s", request.body)
				}
			}

			hooks[0].c.post(hooks[0].path+"/resume", `{"cursor": "`+s.get("/v1/events?limit=8").field("next_cursor")+`"}`).want(200)
			hooks[0].awaitCaughtUp()
			all.wantEvents(slices.Concat(ids[1:], ids[8:]))
		})
	}
}

func TestAFailingReceiverIsRetriedAndHoldsUpNoOther(t *testing.T) {
	t.Parallel()
	s := serveWebhooks(t, "--backend", "memory")
	s.put("/v1/stock/A", `{"on_hand": 9}`).want(200)
	silent, failing, sound := newReceiver(t).answerWith(never), newReceiver(t).answerWith(withStatus(500)), newReceiver(t)
	s.hook(silent)
	failingHook, soundHook := s.hook(failing), s.hook(sound)
	id := s.keyed("k").post("/v1/orders", oneUnitOfA).want(201).field("id")
	failingHook.await(`"status":"failing"`).want(200, `"status":500`, `"behind":1`, `"failing_since"`, `"next_attempt_at"`)
	s.post("/v1/orders/"+id+"/cancel", "").want(200)
	soundHook.awaitCaughtUp()
	ids := s.feedIDs()[1:]
	sound.wantEvents(ids)

	failing.await(2)
	failing.answerWith(nil)
	if shown := failingHook.awaitCaughtUp().want(200, `"last_error"`); strings.Contains(shown.text, "failing_since") {
		t.Errorf("after its recovery the webhook is %s", shown.text)
	}
	if got := slices.Compact(failing.eventIDs()); !slices.Equal(got, ids) {
		t.Errorf("the failing receiver got %v, want %v", got, ids)
	}
	requests := failing.received()
	if retry := requests[len(requests)-2].bodies(t)[0]; retry.Type != "order.created" || !strings.Contains(string(retry.Order), `"status":"cancelled"`) {
		t.Errorf("the last retry of %s shows the order as %s", retry.Type, retry.Order)
	}
	if got := slices.Compact(silent.eventIDs()); !slices.Equal(got, ids[:1]) {
		t.Errorf("the silent receiver got %v", got)
	}
	page := scrapeMetrics(s.caller)
	page.want(t, map[string]float64{`orderd_webhook_attempts_total{result="delivered"}`: 4, "orderd_webhook_events_total": 4})
	if failed := page.sum(`orderd_webhook_attempts_total{result="failed"}`); failed < 2 {
		t.Errorf("%v attempts are counted as failed", failed)
	}
	if log := s.Log(); !strings.Contains(log, "a webhook failed") {
		t.Errorf("the log lacks the failure:\n%s", log)
	}
}

func TestSilentReceiversDelayNoOrderAndNoOtherWebhook(t *testing.T) {
	t.Parallel()
	s := serveWebhooks(t, "--backend", "memory")
	s.put("/v1/stock/A", `{"on_hand": 9}`).want(200)
	silent, sound := newReceiver(t).answerWith(never), newReceiver(t)
	for range 9 {
		s.hook(silent)
	}
	h := s.hook(sound)
	s.makeEvents(1)
	silent.await(9)
	s.keyed("k").post("/v1/orders", oneUnitOfA).want(201)
	h.awaitCaughtUp()
	sound.wantEvents(s.feedIDs()[1:])
	if shown := s.get("/v1/webhooks").want(200); strings.Contains(shown.text, "last_error") {
		t.Errorf("something waited until a silent receiver's time was up: %s", shown.text)
	}
}

func TestIdleWebhooksAreNotPolled(t *testing.T) {
	t.Parallel()
	const tenants, seconds = 40, 2
	redis, r := testbed.Redis(t), newReceiver(t)
	p := startPlatform(t, onRedis(redis.URL, allowLoopback...)...)
	countCommands := func() int {
		total := func() int { return decoded[int](t, []byte(redisInfo(redis, "total_commands_processed"))) }
		before := total()
		time.Sleep(seconds * time.Second)
		return total() - before
	}
	addTenant := func(name string) caller {
		_, key := p.storedKey(name, `{"name": "till"}`)
		return p.holder(key)
	}
	addTenant("unhooked").makeEvents(1)
	without := countCommands()

	var last caller
	for i := range tenants {
		last = addTenant(fmt.Sprint("shop", i))
		last.hook(r)
		last.makeEvents(1)
	}
	r.await(tenants)
	const costOfPolling = 2 * tenants * seconds // each second, a read of each feed and of its webhooks
	testbed.Await(t, "the store to fall quiet", func() error {
		if with := countCommands(); with >= without+costOfPolling {
			return fmt.Errorf("it got %d commands, and %d without webhooks", with, without)
		}
		return nil
	})
	last.makeEvents(1)
	r.await(tenants + 1)
}

func TestWebhookSecretsStayOutOfLogsAndTraces(t *testing.T) {
	t.Parallel()
	for name, store := range backends {
		t.Run(name, func(t *testing.T) {
			traces := new(spanReceiver)
			env := []string{"OTEL_EXPORTER_OTLP_ENDPOINT=" + traces.overHTTP(t)}
			args := slices.Concat(store(t), allowLoopback, []string{"--log-level", "debug", "--access-log"})
			server := testbed.OrderdEnv(t, env, patiently(args)...)
			c, r := caller{t: t, url: server.URL}, newReceiver(t).answerWith(withStatus(http.StatusGone))
			r.url += "?token=HIDDEN"
			h := c.hook(r)
			rotated := c.post(h.path+"/rotate-secret", "").want(200).field("secret")
			c.makeEvents(1)
			h.await(`"status":"disabled"`)
			metrics := scrapeMetrics(c)

			spans, sent := traces.drain(server)
			if spans["POST /v1/webhooks"] == nil || !strings.Contains(server.Log(), "disabled a webhook") {
				t.Fatalf("the webhook has left no span, or no line in the log:\n%s", server.Log())
			}
			for place, text := range map[string]string{"the log": server.Log(), "a trace": sent, "a metric": string(metrics)} {
				for _, secret := range []string{h.secret, rotated, "HIDDEN"} {
					if strings.Contains(text, strings.TrimPrefix(secret, "whsec_")) {
						t.Errorf("%s holds %s", place, secret)
					}
				}
			}
		})
	}
}

func TestAWebhookIsDisabledChangedRotatedAndDeleted(t *testing.T) {
	t.Parallel()
	s := serveWebhooks(t, "--backend", "memory")
	gone, moved := newReceiver(t).answerWith(withStatus(http.StatusGone)), newReceiver(t)
	h := s.hook(gone)
	s.makeEvents(2)
	h.await(`"status":"disabled"`).want(200, `"disabled":true`, `"disabled_reason":"gone"`, `"behind":2`, `"status":410`)
	testbed.Until(t, "that is counted", func() bool {
		return scrapeMetrics(s.caller).sum(`orderd_webhook_disabled_total{reason="gone"}`) == 1
	})

	s.put(h.path, `{"url": "`+moved.url+`"}`).want(200, `"status":"disabled"`, `"behind":2`)
	s.put(h.path, `{"disabled": false}`).want(200, `"status":"active"`)
	h.awaitCaughtUp()
	rotated := s.post(h.path+"/rotate-secret", "").want(200).field("secret")
	s.makeEvents(1)
	requests := moved.await(3)
	if before, after := requests[1], requests[2]; before.isSignedBy(rotated) || !after.isSignedBy(rotated) || !after.isSignedBy(h.secret) {
		t.Errorf("the signatures were %v, and are now %v", before.header, after.header)
	}
	for _, shown := range []response{s.get(h.path), s.get("/v1/webhooks"), s.put(h.path, `{}`), s.post(h.path+"/resume", "")} {
		if shown.want(200, moved.url); strings.Contains(shown.text, "secret") {
			t.Errorf("a later answer has a secret: %s", shown.text)
		}
	}

	// The witness shows when an event has had its chance to arrive.
	witness := s.hook(newReceiver(t))
	h.awaitCaughtUp()
	s.put(h.path, `{"disabled": true}`).want(200, `"disabled_reason":"request"`)
	s.makeEvents(1)
	witness.awaitCaughtUp()
	moved.wantEvents(s.feedIDs()[:3])
	s.post(h.path+"/resume", "").want(200)
	moved.await(4)
	s.send(http.MethodDelete, h.path, "").want(204)
	s.makeEvents(1)
	witness.awaitCaughtUp()
	moved.wantEvents(s.feedIDs()[:4])
	s.get(h.path).refused(404, "not_found")
	gone.wantEvents(s.feedIDs()[:1])
}

func TestBatchesAreFullAndWithinAMebibyte(t *testing.T) {
	t.Parallel()
	s := serveWebhooks(t, "--backend", "memory")
	s.put("/v1/stock/A", `{"on_hand": 1000}`).want(200)
	orders := make([]string, 400)
	for i := range orders {
		const order = `{"customer_id": "c", "external_ref": "r%d", "metadata": {"note": "%s"}, "lines": [{"sku": "A", "quantity": 1}]}`
		orders[i] = fmt.Sprintf(order, i, strings.Repeat("x", 4000))
	}
	s.post("/v1/orders/batch", `{"orders": [`+strings.Join(orders, ",")+`]}`).want(200)
	s.makeEvents(550)
	large, small := newReceiver(t), newReceiver(t)
	s.hook(large, `"batch": 500`, `"cursor": "oldest"`, `"types": ["order.*"]`).awaitCaughtUp()
	s.hook(small, `"batch": 500`, `"cursor": "oldest"`, `"types": ["stock.*"]`).awaitCaughtUp()

	ids := s.feedIDs()
	large.wantEvents(ids[1:401])
	small.wantEvents(slices.Concat(ids[:1], ids[401:]))
	const full = 3 << 20 / 4 // The rest of the mebibyte is for its orders to grow into before a retry.
	if size := len(large.received()[0].body); size > full || size < full-5000 || len(large.received()) != 3 {
		t.Errorf("the first of %d large batches has %d bytes", len(large.received()), size)
	}
	if first := small.received()[0]; len(first.bodies(t)) != 500 || first.header.Get("Webhook-Id") != ids[0]+"-"+ids[899] {
		t.Errorf("the first small batch has %d events, and the headers %v", len(first.bodies(t)), first.header)
	}
}

func TestWebhooksConnectOnlyWhereTheyAreAllowed(t *testing.T) {
	t.Parallel()
	store, r := newEmbeddedStore(t), newReceiver(t)
	s := serveWebhooks(t, store...)
	redirecting := newReceiver(t).answerWith(http.RedirectHandler(r.url, http.StatusTemporaryRedirect).ServeHTTP)
	redirected := s.hook(redirecting)
	s.makeEvents(1)
	redirected.await(`"status":307`, "redirects are not followed")
	h := s.hook(r)
	s.Kill()

	// The URL was accepted under the old settings, so only the check of the connection can stop it.
	s = serve(t, store...)
	s.makeEvents(1)
	h.through(s.caller).await(`"status":"failing"`).want(200, "--webhook-allow")
	s.post("/v1/webhooks", `{"url": "`+r.url+`"}`).refused(422, "invalid_request", "--webhook-allow")
	s.put(h.path, `{"url": "`+r.url+`"}`).refused(422, "invalid_request", "--webhook-allow")
	r.wantEvents(nil)
	refusesToServe(t, `--webhook-allow: "loopback" is not a range`, "--webhook-allow", "loopback")
}

func TestBadWebhooksAreRefusedByName(t *testing.T) {
	t.Parallel()
	s, r := serveWebhooks(t, "--backend", "memory"), newReceiver(t)
	url := `"url": "` + r.url + `"`
	for body, detail := range map[string]string{
		`{}`:               "url is missing",
		`{"url": "/hook"}`: "url must be a whole http or https URL",
		`{` + url + `, "types": ["order.payed"]}`: "types[0]",
		`{` + url + `, "batch": 1}`:               "batch is 1",
		`{` + url + `, "batch": 501}`:             "batch is 501",
		`{` + url + `, "cursor": "nonsense"}`:     "cursor is not",
		`{` + url + `, "cursor": ""}`:             "cursor is empty",
		`{` + url + `, "secret": "mine"}`:         "secret is not a known field",
	} {
		s.post("/v1/webhooks", body).refused(422, "invalid_request", detail)
	}
	s.get("/v1/webhooks").want(200, `"items":[]`)
	var last hook
	for range 10 {
		last = s.hook(r, `"batch": 2.0`)
	}
	s.post("/v1/webhooks", `{`+url+`}`).refused(422, "invalid_request", "at most 10")
	s.put(last.path, `{"cursor": "oldest"}`).refused(422, "invalid_request", "cursor is not a known field")
	if shown := s.put(last.path, `{"batch": 0}`).want(200); strings.Contains(shown.text, "batch") {
		t.Errorf("without batches the webhook is %s", shown.text)
	}
	s.send(http.MethodDelete, last.path, "").want(204)
	s.send(http.MethodDelete, last.path, "").refused(404, "not_found")
	s.hook(r)
}
