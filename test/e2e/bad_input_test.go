package e2e_test

import (
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/orderd/orderd/internal/testkit/httpcall"
	"github.com/orderd/orderd/internal/testkit/testbed"
)

// startCapped runs orderd with its data segment, which holds Go's heap, capped: past the cap the process dies.
func startCapped(t *testing.T, args ...string) (*testbed.Process, caller) {
	const capKiB = 640 << 10
	address := testbed.FreeAddr(t)
	api := caller{t: t, url: "http://" + address}
	script := fmt.Sprintf(`ulimit -s 1024 && ulimit -d %d && exec "$0" "$@"`, capKiB)
	return testbed.Start(t, testbed.Command{
		Path: "/bin/sh", Args: append([]string{"-c", script, testbed.Binary(t), "serve", "--listen", address}, patiently(args)...),
		// Each thread's stack counts towards the cap, so stacks are small, and their number must not follow the machine's size.
		Env: []string{"GOMAXPROCS=2"},
		Ready: func(string) error {
			if r := api.get("/healthz"); r.status != 200 {
				return fmt.Errorf("not serving: %s", r.text)
			}
			return nil
		},
	}), api
}

func TestBadInputIsRefusedByNameAndChangesNothing(t *testing.T) {
	t.Parallel()
	_, api := startCapped(t, "--backend", "memory")
	api.put("/v1/stock/A", `{"on_hand": 5}`).want(200)
	order := api.keyed("first").post("/v1/orders", orderBody("c", "A", 1, "")).want(201).header.Get("Location")
	stockCursor := api.get("/v1/events?limit=1").field("next_cursor")
	before := api.get("/v1/events").want(200).text

	with := func(more string) string { return orderBody("c", "A", 1, ", "+more) }
	quantity := func(n string) string { return `{"customer_id": "c", "lines": [{"sku": "A", "quantity": ` + n + `}]}` }
	const place, invalid, malformed = "POST /v1/orders", "invalid_request", "malformed_request"
	for _, tc := range []struct {
		route, body string
		status      int
		code, names string
	}{
		{place, "", 400, malformed, "empty"},
		{place, `{"unknown": 1, "lines": [`, 400, malformed, "byte"},
		{place, with(`"currency": "EUR"`) + "{}", 400, malformed, "byte"},
		{place, with(`"customer_id": "d"`), 400, malformed, "duplicate"},
		{place, with("\"external_ref\": \"\xff\""), 400, malformed, "UTF-8"},
		{place, with(`"external_ref": "\ud800"`), 400, malformed, "surrogate"},
		{place, `{"metadata": ` + strings.Repeat("[", 500_000), 400, malformed, "depth"},
		{place, `[]`, 422, invalid, "must be an object"},
		{place, with(`"Currency": "EUR"`), 422, invalid, "Currency is not a known field"},
		{place, with(`"external_ref": ""`), 422, invalid, "external_ref"},
		{place, with(`"hold_seconds": 0`), 422, invalid, "hold_seconds"},
		{place, with(`"metadata": {"a": 1}`), 422, invalid, "metadata.a must be a string"},
		{place, with(`"metadata": {"a": null}`), 422, invalid, "metadata.a must be a string"},
		{place, quantity("1.5"), 422, invalid, "lines[0].quantity"},
		{place, quantity(`"1"`), 422, invalid, "lines[0].quantity"},
		{place, quantity("18446744073709551617"), 422, invalid, "lines[0].quantity"},
		{place, quantity("1e999999999"), 422, invalid, "lines[0].quantity"},
		{place, `{"lines": [` + strings.Repeat("{},", 300_000) + `{}]}`, 422, invalid, "lines has too many entries: send at most 500"},
		{place + "/batch", `{"orders": [` + strings.Repeat("{},", 1000) + `{}]}`, 422, invalid, "orders has too many entries: send at most 1000"},
		{place + "/batch", `{"orders": [], "orders": []}`, 422, invalid, "orders appears twice"},
		{place + "/batch", `{}`, 422, invalid, "orders is missing"},
		{"POST " + order + "/extend", "", 422, invalid, "hold_seconds"},
		{"POST " + order + "/ship", `{"reacquire": true}`, 422, invalid, "reacquire"},
		{"POST " + order + "/refund", "", 404, "not_found", "route"},
		{"POST /v1/orders/1/pay", "", 404, "not_found", "order"},
		{"DELETE " + order, "", 405, "method_not_allowed", "GET"},
		{"PUT /v1/stock/A", `{"on_hand": -1}`, 422, invalid, "on_hand"},
		{"PUT /v1/stock/A", `{"reserved": 0}`, 422, invalid, "reserved"},
		{"PUT /v1/stock/%FF", `{"on_hand": 1}`, 422, invalid, "sku"},
		{"POST /v1/stock/A/adjustments", `{}`, 422, invalid, "delta"},
		{"GET /v1/orders?limit=0", "", 422, invalid, "limit"},
		{"GET /v1/orders?status=lost", "", 422, invalid, "status"},
		{"GET /v1/orders?customer=c", "", 422, invalid, "customer"},
		{"GET /v1/orders?customer_id=", "", 422, invalid, "customer_id"},
		{"GET /v1/orders?%FF=1", "", 422, invalid, "query parameter"},
		{"GET /v1/stock?cursor=" + stockCursor, "", 422, invalid, "cursor"},
		{"GET /v1/events?cursor=B" + stockCursor[1:], "", 422, invalid, "cursor"},
		{"GET /v1/events?wait=31", "", 422, invalid, "wait"},
	} {
		method, path, _ := strings.Cut(tc.route, " ")
		api.keyed("k").send(method, path, tc.body).refused(tc.status, tc.code, tc.names)
	}
	api.post("/v1/orders", quantity("1")).refused(400, "idempotency_key_required")
	api.post("/v1/stock/A/adjustments", `{"delta": 1}`).refused(400, "idempotency_key_required")
	api.keyed(`""`).post("/v1/orders", quantity("1")).refused(422, invalid, "Idempotency-Key")
	api.keyed("k").with("Content-Type: text/plain").post("/v1/orders", quantity("1")).refused(415, "unsupported_media_type")
	api.get("/v1/events").want(200, before)
}

// rawExchange sends text and then nothing more, and returns all that comes back before the server hangs up.
func rawExchange(t *testing.T, conn net.Conn, text string) string {
	go func() { _, _ = io.WriteString(conn, text) }() // The server may hang up before it has read all.
	answer, err := io.ReadAll(conn)
	if errors.Is(err, os.ErrDeadlineExceeded) {
		t.Errorf("the server never hung up on %.80q", text)
	}
	return string(answer)
}

func TestStalledAndOversizedRequestsEndUnderAMemoryCap(t *testing.T) {
	t.Parallel()
	server, api := startCapped(t, "--backend", "memory")
	head := func(path, framing string) string {
		return "POST " + path + " HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\n" + framing + "\r\n\r\n"
	}
	var clients sync.WaitGroup
	for text, want := range map[string]string{
		"POST /v1/orders HTTP/1.1\r\nHost: localhost\r\n":                                                                "",
		head("/v1/orders", "Content-Length: 100") + "{":                                                                  "malformed_request",
		head("/v1/orders", "Content-Length: 1048577"):                                                                    "too_large",
		head("/v1/orders/batch", "Content-Length: 99999999999"):                                                          "too_large",
		head("/v1/orders", "X-Padding: "+strings.Repeat("x", 50_000)):                                                    "431",
		head("/v1/orders", "Transfer-Encoding: chunked") + "100001\r\n" + strings.Repeat(" ", 1<<20+1) + "\r\n0\r\n\r\n": "too_large",
	} {
		conn := dial(t, strings.TrimPrefix(api.url, "http://"))
		clients.Go(func() {
			if got := rawExchange(t, conn, text); !strings.Contains(got, want) {
				t.Errorf("%.80q got %.200q, want %q", text, got, want)
			}
		})
	}
	clients.Wait()

	// Together these are far more than the cap. A refusal may come as a reset, if the client is still sending.
	heavy := `{"orders": [` + strings.Repeat(`{"lines": [`+strings.Repeat("{},", 999)+`{}], "metadata": {"k": "`+strings.Repeat("v", 5000)+`"}},`, 999) + `{}]}`
	statuses := make([]int, 100)
	for i := range statuses {
		clients.Go(func() { statuses[i] = api.post("/v1/orders/batch", heavy).status })
	}
	clients.Wait()
	seen := fmt.Sprint(statuses)
	if !server.Running() || !strings.Contains(seen, "200") {
		t.Fatalf("the server did not work through the flood: %s", seen)
	}
	api.send(http.MethodPut, "/v1/stock/A", `{"on_hand": 1}`).want(200)
}

func TestLargeAnswersAndChunkedBodiesStayUnderAMemoryCap(t *testing.T) {
	t.Parallel()
	_, api := startCapped(t, "--backend", "memory")
	sku := strings.Repeat("x", 128)
	api.put("/v1/stock/"+sku, `{"on_hand": 500}`).want(200)
	lines := strings.Repeat(`,{"sku": "`+sku+`", "quantity": 1}`, 500)[1:]
	api.post("/v1/orders", `{"customer_id": "c", "external_ref": "r", "lines": [`+lines+`]}`).want(201)

	// Each entry is refused with the large order, so that an answer is as large as any can be.
	batch := `{"orders": [` + strings.Repeat(","+orderBody("c", "A", 1, `, "external_ref": "r"`), 1000)[1:] + `]}`
	var clients sync.WaitGroup
	for range 6 {
		clients.Go(func() {
			// While other large answers wait to be read, a caller is told to send its request again.
			for status, giveUpAt := 503, time.Now().Add(time.Minute); status == 503; time.Sleep(50 * time.Millisecond) {
				// Go sends a reader of unknown length in chunks.
				answer, err := httpcall.UsualClient.Post(api.url+"/v1/orders/batch", "application/json", io.MultiReader(strings.NewReader(batch)))
				if err != nil {
					t.Error(err)
					return
				}
				status = answer.StatusCode
				size, err := io.CopyN(io.Discard, answer.Body, 10<<20)
				answer.Body.Close()
				if retries := status == 503 && time.Now().Before(giveUpAt); !retries && (status != 200 || err != nil) {
					t.Errorf("got status %d, %d bytes and %v", status, size, err)
					return
				}
			}
		})
	}
	clients.Wait()
	api.get("/healthz").want(200)
}
