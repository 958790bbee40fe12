package e2e_test

import (
	"fmt"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/orderd/orderd/internal/testkit/testbed"
)

func TestAnOutageOfTheStore(t *testing.T) {
	t.Parallel()
	redis := testbed.Redis(t)
	api := serve(t, "--backend", "redis", "--redis-url", redis.URL, "--stale-reads", "10m", "--request-timeout", "2s").caller
	api.put("/v1/stock/A", `{"on_hand": 5}`).want(200)
	api.keyed("before").post("/v1/orders", orderBody("c", "A", 1, "")).want(201)

	redis.Pause()
	during := func() response { return api.keyed("during").post("/v1/orders", orderBody("c", "A", 1, "")) }
	// A request that waits for the store ends with an unknown outcome. One that the breaker refuses does not.
	testbed.Until(t, "the store is left alone", func() bool {
		refusal := during().refused(503, "unavailable")
		return refusal.header.Get("Retry-After") != "" && strings.Contains(refusal.text, "cannot be reached") &&
			scrapeMetrics(api).sum(`orderd_breakers_open{node="store"}`) == 1
	})
	api.get("/readyz").refused(503, "unavailable")
	api.get("/healthz").want(200)
	if stale := api.get("/v1/stock/A").want(200, `"reserved":1`); stale.header.Get("Orderd-Stale") != "true" || stale.header.Get("Age") == "" {
		t.Errorf("a stale answer has the headers %v", stale.header)
	}
	api.get("/v1/stock/never-seen").refused(503, "unavailable")

	redis.Resume()
	testbed.Until(t, "orders go through again", func() bool { return during().status == 201 })
	api.awaitReady()
	if fresh := api.get("/v1/stock/A").want(200, `"reserved":2`); fresh.header.Get("Orderd-Stale") != "" {
		t.Error("a fresh answer is marked stale")
	}
}

func TestAFailedReplayCacheFallsBackToTheLocalOne(t *testing.T) {
	t.Parallel()
	redis := testbed.Redis(t)
	api := serve(t, "--backend", "memory", "--replay-cache", "redis", "--redis-url", redis.URL).caller
	api.put("/v1/stock/A", `{"on_hand": 1000000}`).want(200)
	place := func(key string) response {
		return api.keyed(key).post("/v1/orders", orderBody("c", "A", 1, "")).want(201)
	}
	// Each try has a new order, because a receipt that a slow cache has missed is never offered to it again.
	aRetryTakesNoCommit := func() bool {
		key := testbed.Namespace()
		place(key)
		before := scrapeMetrics(api).sum("orderd_commit_batch_size_count")
		return place(key).replayed() && scrapeMetrics(api).sum("orderd_commit_batch_size_count") == before
	}
	breakers := func(open float64) func() bool {
		return func() bool {
			return place("before").replayed() && scrapeMetrics(api).sum("orderd_breakers_open") == open
		}
	}
	place("before")
	testbed.Until(t, "Redis answers a retry", aRetryTakesNoCommit)

	redis.Kill()
	testbed.Until(t, "Redis is left alone", breakers(1))
	testbed.Until(t, "the local cache answers a retry", aRetryTakesNoCommit)
	api.awaitReady()

	redis.Restart()
	testbed.Until(t, "Redis is used again", breakers(0))
}

func TestUnderOverloadOrdersAreTurnedAwayAndStepsGoThrough(t *testing.T) {
	proxy := testbed.Proxy(t, testbed.Redis(t).Addr)
	server, api := startCapped(t, "--backend", "redis", "--redis-url", "redis://"+proxy.Addr, "--max-batch", "4", "--request-timeout", "5s")
	api.put("/v1/stock/A", `{"on_hand": 1000000}`).want(200)
	var held []string
	for i := range 10 {
		held = append(held, api.keyed(fmt.Sprint("held", i)).post("/v1/orders", orderBody("c", "A", 1, "")).want(201).header.Get("Location"))
	}

	// Two round trips of 50 ms for 4 orders is 40 orders a second, and 400 arrive.
	proxy.DelayReplies(50 * time.Millisecond)
	var (
		flood                         sync.WaitGroup
		accepted, overloaded, unknown atomic.Int64
	)
	start := time.Now()
	for i := range 3000 {
		// A ticker would drop ticks on a busy machine, and the flood would thin out.
		time.Sleep(time.Until(start.Add(time.Duration(i) * 2500 * time.Microsecond)))
		flood.Go(func() {
			switch r := api.keyed(fmt.Sprint(i)).post("/v1/orders", orderBody("c", "A", 1, "")); {
			case r.status == 201:
				accepted.Add(1)
			case r.field("code") == "overloaded":
				overloaded.Add(1)
			default:
				unknown.Add(1)
			}
		})
		if i >= 2000 && i%100 == 0 {
			flood.Go(func() {
				if r := api.post(held[i/100-20]+[]string{"/pay", "/cancel"}[i/100%2], ""); r.status != 200 {
					t.Errorf("a step got %d: %s", r.status, r.text)
				}
			})
		}
	}
	flood.Wait()
	t.Logf("%d accepted, %d turned away at once, %d timed out", accepted.Load(), overloaded.Load(), unknown.Load())
	if !server.Running() || accepted.Load() < 50 || overloaded.Load() < 1000 || unknown.Load() > overloaded.Load()/4 {
		t.Error("most orders should be turned away at once, and the store kept busy with the rest")
	}
}
