package e2e_test

import (
	"fmt"
	"os/exec"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/orderd/orderd/internal/testkit/testbed"
)

// A metricsPage is what /metrics showed.
type metricsPage string

func scrapeMetrics(c caller) metricsPage { return metricsPage(c.get("/metrics").want(200).text) }

// values returns those of the series with that name, or with that name and labels.
func (p metricsPage) values(series string) (values []float64) {
	for line := range strings.Lines(string(p)) {
		if strings.HasPrefix(line, series+" ") || strings.HasPrefix(line, series+"{") {
			if value, err := strconv.ParseFloat(strings.TrimSpace(line[strings.LastIndex(line, " "):]), 64); err == nil {
				values = append(values, value)
			}
		}
	}
	return values
}

func (p metricsPage) sum(series string) (total float64) {
	for _, value := range p.values(series) {
		total += value
	}
	return total
}

func (p metricsPage) want(t *testing.T, wanted map[string]float64) {
	t.Helper()
	for series, want := range wanted {
		if got := p.values(series); len(got) != 1 || got[0] != want {
			t.Errorf("%s is %v, want %v", series, got, want)
		}
	}
}

func promtool(t *testing.T, stdin string, args ...string) {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), testbed.Program(t, "promtool"), args...)
	cmd.Stdin = strings.NewReader(stdin)
	if output, err := cmd.CombinedOutput(); err != nil {
		t.Errorf("promtool %v: %v\n%s", args, err, output)
	}
}

// privateOrder has the word "private" wherever a caller can put text.
const privateOrder = `{"customer_id": "private-customer", "external_ref": "private-ref", "metadata": {"private": "private"},
	"lines": [{"sku": "private-sku", "quantity": 1}]}`

func TestCountersStartAtZero(t *testing.T) {
	scrapeMetrics(serve(t, "--backend", "memory").caller).want(t, map[string]float64{
		`orderd_orders_total{outcome="accepted"}`:               0,
		`orderd_orders_total{outcome="overloaded"}`:             0,
		`orderd_orders_total{outcome="unavailable"}`:            0,
		`orderd_commit_retries_total{reason="unknown_outcome"}`: 0,
		`orderd_lock_renewal_failures_total{lock="redlock"}`:    0,
		`orderd_replays_total`:                                  0,
		`orderd_cas_conflicts_total`:                            0,
		`orderd_mirror_forks_total`:                             0,
		`orderd_queue_depth`:                                    0,
	})
}

func TestMetricsCountWhatHappenedAndNameNobody(t *testing.T) {
	s, _ := startKeyed(t)
	c := s.admit("--tenant", "private-tenant")
	c.put("/v1/stock/private-sku", `{"on_hand": 1}`).want(200)
	c.keyed("private-key").post("/v1/orders", privateOrder).want(201)
	c.keyed("private-key").post("/v1/orders", privateOrder).want(201)
	c.post("/v1/orders", strings.Replace(privateOrder, "private-ref", "another", 1)).want(409)
	c.send("private", "/private", "").want(404)

	page := scrapeMetrics(c)
	page.want(t, map[string]float64{
		`orderd_http_request_duration_seconds_count{route="POST /v1/orders",status="201"}`: 2,
		`orderd_http_request_duration_seconds_count{route="unmatched",status="404"}`:       1,
		`orderd_orders_total{outcome="accepted"}`:                                          1,
		`orderd_orders_total{outcome="replayed"}`:                                          1,
		`orderd_orders_total{outcome="insufficient_stock"}`:                                1,
		`orderd_replays_total`:                                   1,
		`orderd_commit_batch_size_sum`:                           4,
		`orderd_commit_duration_seconds_count{result="applied"}`: 4,
		`orderd_queue_depth`:                                     0,
	})
	if strings.Contains(string(page), "private") {
		t.Errorf("the page holds a caller's text:\n%s", page)
	}
}

func TestGaugesTellTheTruthThroughAnOutage(t *testing.T) {
	t.Parallel()
	redis := testbed.Proxy(t, testbed.Redis(t).Addr)
	c := serve(t, "--backend", "redis", "--redis-url", "redis://"+redis.Addr, "--max-batch", "1").caller
	gauge := func(name string, holds func(float64) bool) {
		t.Helper()
		testbed.Until(t, name+" is right", func() bool {
			values := scrapeMetrics(c).values(name)
			return len(values) == 1 && holds(values[0])
		})
	}
	zero := func(value float64) bool { return value == 0 }
	gauge("orderd_expiry_lag_seconds", zero)

	redis.Hang()
	var writers sync.WaitGroup
	for i := range 5 {
		writers.Go(func() { c.put(fmt.Sprint("/v1/stock/", i), `{"on_hand": 1}`) })
	}
	gauge("orderd_queue_depth", func(waiting float64) bool { return waiting == 4 }) // The fifth is in the commit.
	redis.Heal()
	writers.Wait()
	gauge("orderd_queue_depth", zero)

	id := c.keyed("k").post("/v1/orders", `{"customer_id": "c", "hold_seconds": 1, "lines": [{"sku": "0", "quantity": 1}]}`).want(201).field("id")
	redis.Cut()
	gauge("orderd_expiry_lag_seconds", func(lag float64) bool { return lag > 1.5 })
	redis.Heal()
	testbed.Until(t, "the hold is released", func() bool { return c.get("/v1/orders/"+id).field("status") == "expired" })
	gauge("orderd_expiry_lag_seconds", zero)
}

func TestProfilesAreOnTheAdminAddressAlone(t *testing.T) {
	address := testbed.FreeAddr(t)
	server := testbed.Orderd(t, "--backend", "memory", "--admin-listen", address)
	api, admin := caller{t: t, url: server.URL}, caller{t: t, url: "http://" + address}

	api.get("/debug/pprof/").want(404)
	admin.get("/v1/stock").want(404)
	admin.get("/debug/pprof/cmdline").want(404)
	admin.with("Host: shop.example").get("/debug/pprof/").want(403)
	admin.get("/debug/pprof/heap").want(200)
	admin.get("/debug/pprof/mutex?debug=1").want(200, "sampling period=100")
	testbed.Until(t, "the block profile has a sample", func() bool {
		return strings.Contains(admin.get("/debug/pprof/block?debug=1").want(200).text, " @ 0x")
	})

	keyed, _ := startKeyed(t, "--backend", "memory")
	testbed.Until(t, "orderd has logged its addresses", func() bool { return strings.Contains(keyed.Log(), "orderd is serving") })
	if line := "the admin address is open"; strings.Contains(keyed.Log(), line) || !strings.Contains(server.Log(), line) {
		t.Errorf("want %q with --admin-listen alone; got\n%s\nand by default\n%s", line, server.Log(), keyed.Log())
	}
	refusesToServe(t, "beyond loopback", "--keys-file", keyed.file, "--admin-listen", "0.0.0.0:0")
}
