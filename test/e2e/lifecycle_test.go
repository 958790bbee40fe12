package e2e_test

import (
	"fmt"
	"io"
	"net"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/orderd/orderd/internal/testkit/testbed"
)

func TestStartUpEndsWithOneLineThatNamesTheCause(t *testing.T) {
	t.Parallel()
	running, nobody := testbed.Orderd(t), testbed.FreeAddr(t)
	silent, err := net.Listen("tcp", "127.0.0.1:0") // It takes connections, and never answers.
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = silent.Close() })

	cases := map[string]string{
		"--listen " + running.Addr:                      "already in use",
		"--listen 8080":                                 "write a host and a port",
		"--data-dir " + running.Dir + "/orderd-data":    "locked by a running orderd",
		"--backend oracle":                              "choose one of",
		"--redis-uri redis://:hunter2@" + nobody:        "unknown flag",
		"-redis-url=redis://:hunter2@a":                 "two dashes",
		"---redis-url=redis://:hunter2@a":               "two dashes",
		"--redlock-nodes redis://a, redis://:hunter2@b": "takes only flags",
		`--redlock-nodes redis://:hunter2"@a`:           "a list with commas",
		"--config missing.yaml":                         "cannot read the config file",
		"--mysql-dsn root:hunter2@/orderd":              "nothing uses it",
		"--backend mysql --mysql-dsn root:hunter2":      "DSN",
		"--backend redis --redis-url :hunter2@host":     "URL is malformed",
	}
	cases["--backend redis --redis-mode sentinel --redis-url redis://:hunter2@"+nobody+"?master_name=main&addr="+testbed.FreeAddr(t)] = "cannot use Redis"
	for _, address := range []string{nobody, silent.Addr().String()} {
		cases["--backend redis --redis-url redis://:hunter2@"+address] = address
		cases["--backend mysql --mysql-dsn root:hunter2@tcp("+address+")/orderd"] = address
		cases["--backend postgres --postgres-url postgres://root:hunter2@"+address+"/orderd"] = address
		cases["--backend etcd --etcd-username root --etcd-password hunter2 --etcd-endpoints "+address] = address
	}
	// All run at once, because several wait out a timeout.
	var starting sync.WaitGroup
	for args, want := range cases {
		starting.Go(func() {
			t.Run(want, func(t *testing.T) {
				began := time.Now()
				_, stderr, code := testbed.Run(t, "", append([]string{"serve", "--listen", testbed.FreeAddr(t)}, strings.Fields(args)...)...)
				if code != 1 || !strings.Contains(stderr, want) || strings.Count(stderr, "\n") != 1 || strings.Contains(stderr, "hunter2") || time.Since(began) > patience {
					t.Errorf("%s ended after %v with %d and %q; want 1 and %q", args, time.Since(began), code, stderr, want)
				}
			})
		})
	}
	starting.Wait()
}

func TestOnSIGTERMRequestsInFlightFinish(t *testing.T) {
	t.Parallel()
	proxy := testbed.Proxy(t, testbed.Redis(t).Addr)
	api := serve(t, "--backend", "redis", "--redis-url", "redis://"+proxy.Addr, "--max-batch", "1")
	api.put("/v1/stock/A", `{"on_hand": 5}`).want(200)
	cursor := api.get("/v1/events").field("next_cursor")

	proxy.Hang()
	// No metric shows a waiting reader, so its request is on the wire before those that do show.
	reader := dial(t, api.Addr)
	if _, err := fmt.Fprintf(reader, "GET /v1/events?wait=30&cursor=%s HTTP/1.1\r\nHost: localhost\r\n\r\n", cursor); err != nil {
		t.Fatal(err)
	}
	const orders = 4
	answers := make(chan response, orders)
	for i := range orders {
		go func() { answers <- api.keyed(fmt.Sprint(i)).post("/v1/orders", orderBody("c", "A", 1, "")) }()
	}
	testbed.Until(t, "one order is in a commit, and the rest are queued", func() bool {
		return scrapeMetrics(api.caller).sum("orderd_queue_depth") == orders-1
	})
	api.Signal(syscall.SIGTERM)
	testbed.Until(t, "new connections are refused", func() bool { return api.get("/healthz").status == 0 })
	proxy.Heal()

	for range orders {
		(<-answers).want(201)
	}
	if answer, err := io.ReadAll(reader); !strings.HasPrefix(string(answer), "HTTP/1.1 200") {
		t.Errorf("the waiting reader got %q and %v", answer, err)
	}
	if code := api.Wait(); code != 0 {
		t.Errorf("orderd exited with %d", code)
	}
}

func TestRetentionRemovesEndedOrdersAndKeepsTheAuditExact(t *testing.T) {
	t.Parallel()
	api := serve(t, "--retain", "2s")
	start := api.get("/v1/events").field("next_cursor")
	api.put("/v1/stock/A", `{"on_hand": 5}`).want(200)
	open := api.keyed("open").post("/v1/orders", orderBody("c", "A", 1, "")).want(201).header.Get("Location")
	ended := api.keyed("ended").post("/v1/orders", orderBody("c", "A", 2, "")).want(201).header.Get("Location")
	api.post(ended+"/pay", "").want(200)
	api.post(ended+"/ship", "").want(200)

	testbed.Until(t, "the shipped order is removed", func() bool { return api.get(ended).status == 404 })
	api.get(open).want(200, `"status":"created"`)
	api.get("/v1/events").want(200, `"items":[]`)
	api.get("/v1/events?cursor="+start).refused(410, "cursor_expired")
	api.Signal(syscall.SIGTERM)
	api.Wait()
	expectExit(t, 0, "no breach", "", "audit", "--data-dir", api.Dir+"/orderd-data")
}
