package e2e_test

import (
	"fmt"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/orderd/orderd/internal/testkit/testbed"
)

func TestNothingCrossesTenants(t *testing.T) {
	t.Parallel()
	for name, args := range map[string]func(*testing.T) []string{
		"embedded": func(*testing.T) []string { return []string{"--replay-cache", "memory"} },
		"redis": func(t *testing.T) []string {
			return append(backends["redis"](t), "--replay-cache", "redis")
		},
	} {
		t.Run(name, func(t *testing.T) {
			s, first := startKeyed(t, args(t)...)
			tenantsShareNothing(t, first, s.admit("--tenant", "First"))
		})
	}
}

func tenantsShareNothing(t *testing.T, first, second caller) {
	const order = `{"customer_id": "c", "external_ref": "r", "lines": [{"sku": "A", "quantity": 1}]}`
	first.put("/v1/stock/A", `{"on_hand": 5}`).want(200)
	first.put("/v1/stock/B", `{"on_hand": 5}`).want(200)
	first.keyed("other").post("/v1/orders", `{"customer_id": "c", "lines": [{"sku": "B", "quantity": 1}]}`).want(201)
	first.keyed("k").post("/v1/stock/A/adjustments", `{"delta": 1, "reason": "found"}`).want(200)
	id := first.keyed("k").post("/v1/orders", order).want(201).field("id")

	second.get("/v1/orders/"+id).refused(404, "not_found")
	second.post("/v1/orders/"+id+"/cancel", "").refused(404, "not_found")
	second.get("/v1/stock/A").refused(404, "not_found")
	second.keyed("k").post("/v1/orders", order).refused(422, "unknown_sku")
	for _, list := range []string{"/v1/orders", "/v1/orders?external_ref=r", "/v1/orders?customer_id=c", "/v1/stock", "/v1/events"} {
		second.get(list).want(200, `"items":[]`)
	}
	for _, list := range []string{"/v1/orders", "/v1/stock", "/v1/events"} {
		next := list + "?cursor=" + first.get(list+"?limit=1").want(200).field("next_cursor")
		first.get(next).want(200)
		second.get(next).refused(422, "invalid_request", "cursor")
	}

	second.put("/v1/stock/A", `{"on_hand": 100}`).want(200)
	second.keyed("k").post("/v1/stock/A/adjustments", `{"delta": 2, "reason": "found"}`).want(200, `"on_hand":102`)
	if own := second.keyed("k").post("/v1/orders", order).want(201); own.replayed() || own.field("id") == id {
		t.Errorf("one tenant's key or reference replayed another's order: %s", own.text)
	}
	first.get("/v1/stock/A").want(200, `"on_hand":6`, `"reserved":1`)
}

func TestOneTenantsFloodDoesNotStarveAnother(t *testing.T) {
	// With one command to a commit, and a slow store, a few hundred callers are a flood.
	redis := testbed.Proxy(t, testbed.Redis(t, "--appendonly", "no").Addr)
	s, loud := startKeyed(t, "--backend", "redis", "--redis-url", "redis://"+redis.Addr, "--accept-data-loss",
		"--max-batch", "1", "--request-timeout", "10s")
	quiet := s.admit("--tenant", "quiet")
	quiet.put("/v1/stock/A", `{"on_hand": 100}`).want(200)
	redis.DelayReplies(30 * time.Millisecond)

	var (
		flood            sync.WaitGroup
		over, turnedAway atomic.Bool
	)
	for range 256 {
		flood.Go(func() {
			for !over.Load() {
				if loud.put("/v1/stock/A", `{"on_hand": 1}`).field("code") == "overloaded" {
					turnedAway.Store(true)
					return
				}
			}
		})
	}
	defer flood.Wait()
	defer redis.Heal()
	defer over.Store(true)
	testbed.Until(t, "the flood is turned away", turnedAway.Load)

	for i := range 3 {
		quiet.keyed(fmt.Sprint(i)).post("/v1/orders", `{"customer_id": "c", "lines": [{"sku": "A", "quantity": 1}]}`).want(201)
	}
	if scrapeMetrics(s.stranger()).sum("orderd_queue_depth") == 0 {
		t.Error("the other tenant's orders were placed only after the flood")
	}
}
