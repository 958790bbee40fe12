package e2e_test

import (
	"net"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/orderd/orderd/internal/testbed"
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
		"--backend postgres":                            "choose one of",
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
	for _, address := range []string{nobody, silent.Addr().String()} {
		cases["--backend redis --redis-url redis://:hunter2@"+address] = address
		cases["--backend mysql --mysql-dsn root:hunter2@tcp("+address+")/orderd"] = address
		cases["--backend etcd --etcd-username root --etcd-password hunter2 --etcd-endpoints "+address] = address
	}
	results := make(chan struct{})
	for args, want := range cases {
		listen := testbed.FreeAddr(t)
		go func() {
			defer func() { results <- struct{}{} }()
			began := time.Now()
			_, stderr, code := testbed.Run(t, "", append([]string{"serve", "--listen", listen}, strings.Fields(args)...)...)
			if code != 1 || !strings.Contains(stderr, want) || strings.Count(stderr, "\n") != 1 || strings.Contains(stderr, "hunter2") || time.Since(began) > patience {
				t.Errorf("%s ended after %v with %d and %q; want 1 and %q", args, time.Since(began), code, stderr, want)
			}
		}()
	}
	for range cases {
		<-results
	}
}

func TestOnSIGTERMRequestsInFlightFinish(t *testing.T) {
	t.Parallel()
	proxy := testbed.Proxy(t, testbed.Redis(t).Addr)
	server := testbed.Orderd(t, "--backend", "redis", "--redis-url", "redis://"+proxy.Addr, "--request-timeout", "30s")
	api := caller{t: t, url: server.URL}
	api.put("/v1/stock/A", `{"on_hand": 5}`).want(200)
	cursor := api.get("/v1/events").field("next_cursor")

	proxy.Hang()
	answers := make(chan response)
	go func() { answers <- api.get("/v1/events?wait=30&cursor=" + cursor) }()
	for _, key := range []string{"in the commit", "in the queue"} {
		go func() { answers <- api.keyed(key).post("/v1/orders", orderBody("c", "A", 1, "")) }()
		time.Sleep(time.Second)
	}
	eventually(t, "a request is queued", func() bool { return scrapeMetrics(api).sum("orderd_queue_depth") > 0 })
	server.Signal(syscall.SIGTERM)
	eventually(t, "new connections are refused", func() bool { return api.get("/healthz").status == 0 })
	proxy.Heal()

	if total := (<-answers).status + (<-answers).status + (<-answers).status; total != 200+201+201 {
		t.Errorf("the three statuses add up to %d", total)
	}
	if code := server.Wait(); code != 0 {
		t.Errorf("orderd exited with %d", code)
	}
}

func TestRetentionRemovesEndedOrdersAndKeepsTheAuditExact(t *testing.T) {
	t.Parallel()
	server := testbed.Orderd(t, "--retain", "2s")
	api := caller{t: t, url: server.URL}
	start := api.get("/v1/events").field("next_cursor")
	api.put("/v1/stock/A", `{"on_hand": 5}`).want(200)
	open := api.keyed("open").post("/v1/orders", orderBody("c", "A", 1, "")).want(201).header.Get("Location")
	ended := api.keyed("ended").post("/v1/orders", orderBody("c", "A", 2, "")).want(201).header.Get("Location")
	api.post(ended+"/pay", "").want(200)
	api.post(ended+"/ship", "").want(200)

	eventually(t, "the shipped order is removed", func() bool { return api.get(ended).status == 404 })
	api.get(open).want(200, `"status":"created"`)
	api.get("/v1/events").want(200, `"items":[]`)
	api.get("/v1/events?cursor="+start).refused(410, "cursor_expired")
	server.Signal(syscall.SIGTERM)
	server.Wait()
	expectExit(t, 0, "", "", "audit", "--data-dir", server.Dir+"/orderd-data")
}
