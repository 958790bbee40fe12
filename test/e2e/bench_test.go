package e2e_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/redis/go-redis/v9"

	"github.com/orderd/orderd/internal/testkit/mockshop"
	"github.com/orderd/orderd/internal/testkit/testbed"
	"github.com/orderd/orderd/internal/tools/bench"
)

// benchBriefly runs steps of 50 ms. Its timeout is so long that a slow machine drops no request.
func benchBriefly(t *testing.T, env []string, wantStatus int, args ...string) (results []bench.Result, stderr string) {
	t.Helper()
	args = slices.Concat([]string{"bench", "--json", "--duration=50ms", "--connections=8", "--timeout=5m"}, args)
	stdout, stderr, status := testbed.RunEnv(t, env, "", args...)
	var report bench.Report
	if err := json.Unmarshal([]byte(stdout), &report); err != nil || status != wantStatus {
		t.Fatalf("got the status %d and %v, want %d and a report:\n%s%s", status, err, wantStatus, stdout, stderr)
	}
	return report.Results, stderr
}

func wantSoundSteps(t *testing.T, results []bench.Result, want ...string) {
	t.Helper()
	var got []string
	for _, r := range results {
		got = append(got, fmt.Sprintf("%s x%d %s %d", r.Setup, r.Instances, r.Workload, r.Offered))
		// Only an open loop is sure to make requests on a machine that stalls.
		if len(r.Failures) > 0 || r.Offered > 0 && (r.Orders == 0 || r.Rate <= 0 || r.P50 <= 0 || r.P99 < r.P50) {
			t.Errorf("got %+v, want orders, figures and no failure", r)
		}
	}
	if !slices.Equal(got, want) {
		t.Errorf("got the steps %q, want %q", got, want)
	}
}

func TestBenchComparesMemoryAndEmbeddedByDefault(t *testing.T) {
	temp, chart := t.TempDir(), filepath.Join(t.TempDir(), "chart.svg")
	// A child that inherited the keys file would not start, and nothing listens at the URL.
	env := []string{"TMPDIR=" + temp, "ORDERD_KEYS_FILE=absent.yaml", "ORDERD_URL=http://" + testbed.FreeAddr(t)}
	results, stderr := benchBriefly(t, env, 0, "--workloads=hot", "--rates=1000", "--instances=2", "--chart", chart)

	wantSoundSteps(t, results, "memory x1 hot 0", "memory x1 hot 1000", "embedded x1 hot 0", "embedded x1 hot 1000")
	if !strings.Contains(stderr, "embedded lives in one process") {
		t.Errorf("there is no note about --instances in:\n%s", stderr)
	}
	if svg, err := os.ReadFile(chart); err != nil || !strings.Contains(string(svg), ">embedded<") {
		t.Errorf("there is no chart that names embedded: %v", err)
	}
	if left, err := os.ReadDir(temp); err != nil || len(left) > 0 {
		t.Errorf("got %v and %v, want an empty temporary folder", left, err)
	}
}

func TestBenchLeavesAServicesOwnDataAlone(t *testing.T) {
	api := serve(t, "--backend", "memory")
	api.put("/v1/stock/A", `{"on_hand": 5}`).want(http.StatusOK)
	api.keyed("k").post("/v1/orders", `{"customer_id": "c", "lines": [{"sku": "A", "quantity": 2}]}`).want(http.StatusCreated)

	results, _ := benchBriefly(t, nil, 0, "--url", api.URL, "--rates=2000", "--workloads=life-cycle,hot,spread,sell-out,retry-storm,reads")
	var want []string
	for _, step := range []string{"life-cycle 0", "hot 0", "spread 0", "sell-out 0", "retry-storm 0", "reads 0", "life-cycle 2000"} {
		want = append(want, api.Addr+" x1 "+step)
	}
	wantSoundSteps(t, results, want...)
	api.get("/v1/orders?customer_id=c").want(http.StatusOK, `"status":"created"`)
	api.get("/v1/orders?status=completed").want(http.StatusOK, `"customer_id":"bench-`)
	api.get("/v1/stock/A").want(http.StatusOK, `"on_hand":5`, `"reserved":2`)
}

func TestBenchSellsFromFiveLocationsAndFromAHall(t *testing.T) {
	api := serve(t, "--backend", "memory")
	for workload, stock := range map[string]string{
		"locations":   `{"location":"bench-4","on_hand":20,"reserved":20,"available":0},{"location":"bench-5","on_hand":999999999920,"reserved":20,`,
		"ticket-tier": `-2-sku-0-hall","on_hand":1000000000000,"reserved":100,`,
	} {
		results, _ := benchBriefly(t, nil, 0, "--url", api.URL, "--rates=2000", "--workloads", workload)
		wantSoundSteps(t, results, api.Addr+" x1 "+workload+" 0", api.Addr+" x1 "+workload+" 2000")
		api.get("/v1/stock").want(http.StatusOK, stock)
	}
}

func TestBenchFailsAServiceThatBreaksAPromise(t *testing.T) {
	for name, c := range map[string]struct {
		workload string
		faults   mockshop.Faults
		status   int
		want     bench.Counts
	}{
		"honest":     {"sell-out", mockshop.Faults{}, 0, bench.Counts{Orders: 200}},
		"oversold":   {"sell-out", mockshop.Faults{Oversell: true}, 1, bench.Counts{Orders: 400, Oversold: 200}},
		"duplicates": {"retry-storm", mockshop.Faults{Duplicate: true}, 1, bench.Counts{Orders: 400, Duplicates: 350}},
		"lost":       {"hot", mockshop.Faults{Lose: true}, 1, bench.Counts{Lost: 400}},
	} {
		t.Run(name, func(t *testing.T) {
			shop := httptest.NewServer(mockshop.New(c.faults))
			defer shop.Close()
			results, _ := benchBriefly(t, nil, c.status, "--url", shop.URL, "--workloads", c.workload, "--rates=8000")
			if got := results[1].Counts; got != c.want {
				t.Errorf("got %+v, want %+v", got, c.want)
			}
		})
	}
}

func TestBenchErasesOnlyItsOwnNamespace(t *testing.T) {
	server := testbed.Redis(t)
	live := serve(t, "--backend=redis", "--namespace=live", "--redis-url", server.URL).caller
	live.put("/v1/stock/A", `{"on_hand": 5}`).want(http.StatusOK)
	env := []string{"ORDERD_NAMESPACE=live", "ORDERD_REDIS_URL=" + server.URL, "ORDERD_REDLOCK_NODES=" + server.URL}

	client := redis.NewClient(&redis.Options{Addr: server.Addr})
	defer client.Close()
	// The keys of a tenant's data carry its hash tag.
	benchData := func() []string {
		keys, err := client.Keys(t.Context(), "*bench_*default*").Result()
		if err != nil {
			t.Fatal(err)
		}
		return keys
	}

	results, _ := benchBriefly(t, env, 0, "redis", "redis+setnx", "--instances=2", "--max-batch=1", "--workloads=retry-storm", "--rates=1000")
	wantSoundSteps(t, results, "redis x2 retry-storm 0", "redis x2 retry-storm 1000", "redis+setnx x2 retry-storm 0", "redis+setnx x2 retry-storm 1000")

	interrupted := exec.CommandContext(t.Context(), testbed.Binary(t), "bench", "redis", "--duration=1m", "--connections=1", "--redis-url", server.URL)
	before := len(benchData())
	if err := interrupted.Start(); err != nil {
		t.Fatal(err)
	}
	testbed.Until(t, "the benchmark has data", func() bool { return len(benchData()) > before })
	if err := interrupted.Process.Signal(os.Interrupt); err != nil {
		t.Fatal(err)
	}
	if err := interrupted.Wait(); interrupted.ProcessState.ExitCode() != 1 {
		t.Errorf("got %v, want the status 1", err)
	}

	if left := benchData(); len(left) > 0 {
		t.Errorf("%d keys are left, such as %q", len(left), left[0])
	}
	live.get("/v1/stock/A").want(http.StatusOK, `"on_hand":5`)
}

func TestBenchSendsBatchesReferencesAndReplays(t *testing.T) {
	api := serve(t, "--backend", "memory")
	for _, c := range []struct {
		workload, rate string
		orders         int64
	}{{"replay", "4000", 100}, {"lone", "200", 10}, {"spread-batch", "40", 1000}, {"hot-batch-ref", "40", 1000}} {
		results, _ := benchBriefly(t, nil, 0, "--url", api.URL, "--workloads", c.workload, "--rates", c.rate)
		if got := results[1]; got.Counts != (bench.Counts{Orders: c.orders}) || got.SuccessRate != 1 {
			t.Errorf("got %+v, want %d orders and no failure", got, c.orders)
		}
	}
	api.get("/v1/orders?limit=1").want(http.StatusOK, `"external_ref":"bench-`)
}

func TestBenchGoesRoundAThousandTenants(t *testing.T) {
	// Each tenant's orders are counted under its own key, so one that went elsewhere would be lost.
	results, _ := benchBriefly(t, nil, 0, "memory", "--workloads=tenants", "--rates=30000")
	if got := results[1]; got.Counts != (bench.Counts{Orders: 1500}) || got.SuccessRate != 1 {
		t.Errorf("got %+v, want 1,500 orders and no failure", got)
	}
}

func TestBenchTakesTurnsWithAYardstick(t *testing.T) {
	server := testbed.RedlockNode(t) // It is the recipe's store.
	for against, name := range map[string]string{"recipe": "lua", testbed.Release1.Binary(t): "memory of orderd-bf244bc"} {
		stdout, stderr, status := testbed.Run(t, "", "bench", "memory", "--against", against, "--redis-url", server.URL,
			"--workloads=hot-batch", "--rounds=2", "--duration=300ms", "--connections=8", "--timeout=5m", "--json")
		var report bench.Report
		if err := json.Unmarshal([]byte(stdout), &report); err != nil || status != 0 || len(report.Comparisons) != 1 {
			t.Fatalf("got the status %d and %v, want one comparison:\n%s%s", status, err, stdout, stderr)
		}
		ours, theirs := "memory x1 hot-batch 0", name+" x1 hot-batch 0"
		wantSoundSteps(t, report.Results, ours, theirs, theirs, ours)
		if c := report.Comparisons[0]; c.Against != name || c.Ratio <= 0 {
			t.Errorf("got %+v, want a ratio to %s", c, name)
		}
	}
	if keys := server.Do("DBSIZE"); keys != int64(0) {
		t.Errorf("the recipe has left %v keys", keys)
	}
}

func TestBenchSaysWhatIsWrong(t *testing.T) {
	closed := testbed.FreeAddr(t)
	for args, want := range map[string]string{
		"--against ./absent":                         "the path of another orderd",
		"--against recipe":                           "pass --redis-url",
		"--against recipe --workloads reads":         "only takes plain orders",
		"--against recipe --redis-mode cluster":      "cannot follow --redis-mode",
		"--against recipe --rounds 0":                "--rounds is 0",
		"--against recipe --url http://" + closed:    "leave --url and --chart out",
		"--workloads tenants --url http://" + closed: "needs a setup",
		"oracle":                                         `no setup "oracle"`,
		"memory mysql":                                   "pass --mysql-dsn",
		"--instances 0":                                  "--instances is 0",
		"--chart absent/chart.svg":                       "a folder that exists",
		"--url http://" + closed:                         "check that orderd is running",
		"--url http://" + closed + " redis":              "one or the other",
		"--url http://" + closed + " --max-batch 1":      "--max-batch is for setups",
		"redis --redis-url redis://me:hunter2@" + closed: "redis: the service did not start",
	} {
		stdout, stderr, status := testbed.Run(t, "", strings.Fields("bench "+args)...)
		if status != 1 || stdout != "" || !strings.Contains(stderr, want) || strings.Contains(stderr, "hunter2") {
			t.Errorf("%s: got the status %d, %q and %q, want a refusal with %q", args, status, stdout, stderr, want)
		}
	}
}
