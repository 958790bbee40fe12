package e2e_test

import (
	"crypto/sha256"
	"crypto/tls"
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/orderd/orderd/internal/testbed"
)

// A keyedService is an orderd with a keys file. When its test ends, no key that it knew may be in its log.
type keyedService struct {
	*testbed.OrderdServer
	t    *testing.T
	file string
	keys []string
}

// startKeyed makes one key, for the tenant first.
func startKeyed(t *testing.T, args ...string) (*keyedService, caller) {
	s := &keyedService{t: t, file: filepath.Join(t.TempDir(), "keys.yaml")}
	key := s.newKey("--tenant", "first")
	s.OrderdServer = testbed.Orderd(t, append(args, "--keys-file", s.file, "--log-level", "debug")...)
	t.Cleanup(func() {
		for _, key := range s.keys {
			if strings.Contains(s.Log(), key) {
				t.Errorf("the log holds the key %s", key)
			}
		}
	})
	return s, s.holder(key)
}

func (s *keyedService) newKey(args ...string) string {
	s.t.Helper()
	stdout, stderr, code := testbed.Run(s.t, "", append([]string{"key", "new", "--keys-file", s.file}, args...)...)
	if code != 0 || stderr != "" || !regexp.MustCompile(`\Aorderd_[A-Z2-7]{26}\n\z`).MatchString(stdout) {
		s.t.Fatalf("key new ended with %d, and printed %q and %q; want a key alone", code, stdout, stderr)
	}
	s.keys = append(s.keys, strings.TrimSpace(stdout))
	return s.keys[len(s.keys)-1]
}

func (s *keyedService) stranger() caller { return caller{t: s.t, url: s.URL} }

func (s *keyedService) holder(key string) caller {
	return s.stranger().with("Authorization: Bearer " + key)
}

// admit makes a key and has the service read it.
func (s *keyedService) admit(args ...string) caller {
	key := s.newKey(args...)
	s.hangUp("read the keys file again")
	return s.holder(key)
}

// hangUp sends SIGHUP and waits for one more such line in the log.
func (s *keyedService) hangUp(line string) {
	s.t.Helper()
	before := strings.Count(s.Log(), line)
	s.Signal(syscall.SIGHUP)
	eventually(s.t, "orderd logs "+line, func() bool { return strings.Count(s.Log(), line) > before })
}

func (s *keyedService) readFile() string {
	text, err := os.ReadFile(s.file)
	if err != nil {
		s.t.Fatal(err)
	}
	return string(text)
}

func (s *keyedService) writeFile(text string) {
	if err := os.WriteFile(s.file, []byte(text), 0o600); err != nil {
		s.t.Fatal(err)
	}
}

// eachV1Route visits every /v1 route that the service documents.
func (s *keyedService) eachV1Route(visit func(method, path string)) {
	var document struct {
		Paths map[string]map[string]json.RawMessage `json:"paths"`
	}
	s.stranger().get("/openapi.json").want(200).into(&document)
	visited := 0
	for path, methods := range document.Paths {
		for method := range methods {
			if strings.HasPrefix(path, "/v1/") {
				visit(strings.ToUpper(method), strings.NewReplacer("{", "", "}", "").Replace(path))
				visited++
			}
		}
	}
	if visited < 17 {
		s.t.Fatalf("the OpenAPI document has only %d /v1 routes", visited)
	}
}

func TestAKeyIsStoredOnlyAsItsHash(t *testing.T) {
	s := &keyedService{t: t, file: filepath.Join(t.TempDir(), "keys.yaml")}
	key := s.newKey("--tenant", "first")
	if text := s.readFile(); strings.Contains(text, key) || !strings.Contains(text, fmt.Sprintf("%x", sha256.Sum256([]byte(key)))) {
		t.Errorf("the file of the key %s is:\n%s", key, text)
	}
	if info, err := os.Stat(s.file); err != nil || info.Mode().Perm() != 0o600 {
		t.Errorf("the file is not private: %v, %v", info, err)
	}
}

func TestEveryV1RouteNeedsAKeyThatAllowsIt(t *testing.T) {
	s, owner := startKeyed(t, "--backend", "memory")
	reader := s.admit("--tenant", "first", "--read-only")
	owner.put("/v1/stock/sku", `{"on_hand": 5}`).want(200)

	s.eachV1Route(func(method, path string) {
		for _, c := range []caller{s.stranger(), s.holder(s.keys[0] + "X"), s.stranger().with("Authorization: Basic " + s.keys[0])} {
			if c.send(method, path, "").refused(401, "unauthenticated").header.Get("WWW-Authenticate") != "Bearer" {
				t.Errorf("%s %s does not ask for a bearer key", method, path)
			}
		}
		if r := reader.send(method, path, ""); method != http.MethodGet {
			r.refused(403, "forbidden", "read-only")
		} else if r.status != 200 && r.status != 404 {
			t.Errorf("a read-only key got %d from GET %s", r.status, path)
		}
	})
	s.stranger().get("/v1/nothing").refused(401, "unauthenticated")
	s.stranger().get("/%761/stock").refused(401, "unauthenticated")
	reader.get("/v1/stock/sku").want(200, `"on_hand":5`)
	for _, path := range []string{"/healthz", "/readyz", "/metrics", "/docs"} {
		s.stranger().get(path).want(200)
	}
}

func TestSIGHUPReadsTheKeysAgain(t *testing.T) {
	s, first := startKeyed(t, "--backend", "memory")
	firstEntry := s.readFile()
	second := s.holder(s.newKey("--tenant", "second"))
	second.get("/v1/stock").want(401)
	s.hangUp("keys=2")
	second.get("/v1/stock").want(200)

	s.writeFile(strings.TrimPrefix(s.readFile(), firstEntry))
	s.hangUp("keys=1")
	first.get("/v1/stock").want(401)
	second.get("/v1/stock").want(200)

	s.writeFile(firstEntry + "- tenant: second\n  sha256: " + s.keys[1] + "\n")
	s.hangUp("the keys stay as they were")
	first.get("/v1/stock").want(401)
	second.get("/v1/stock").want(200)

	s.writeFile("")
	s.hangUp("keys=0")
	second.get("/v1/stock").want(401)
	s.stranger().get("/v1/stock").want(401)
	refusesToServe(t, "has no keys", "--keys-file", s.file)
}

func refusesToServe(t *testing.T, why string, args ...string) {
	t.Helper()
	_, stderr, code := testbed.Run(t, "", append([]string{"serve", "--backend", "memory", "--listen", testbed.FreeAddr(t)}, args...)...)
	if code != 1 || !strings.Contains(stderr, why) {
		t.Errorf("serve %v ended with %d and %q; want 1 and %q", args, code, stderr, why)
	}
}

func TestNothingCrossesTenants(t *testing.T) {
	for name, args := range map[string]func(*testing.T) []string{
		"embedded": func(*testing.T) []string { return []string{"--replay-cache", "memory"} },
		"redis": func(t *testing.T) []string {
			return []string{"--backend", "redis", "--replay-cache", "redis", "--redis-url", testbed.RedisURL(t), "--namespace", testbed.Namespace()}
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
	s, loud := startKeyed(t, "--backend", "redis", "--redis-url", "redis://"+redis.Addr, "--max-batch", "1", "--request-timeout", "10s")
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
	eventually(t, "the flood is turned away", turnedAway.Load)

	for i := range 3 {
		quiet.keyed(fmt.Sprint(i)).post("/v1/orders", `{"customer_id": "c", "lines": [{"sku": "A", "quantity": 1}]}`).want(201)
	}
	if scrapeMetrics(s.stranger()).sum("orderd_queue_depth") == 0 {
		t.Error("the other tenant's orders were placed only after the flood")
	}
}

func TestWithoutKeysOrderdStaysOnLoopback(t *testing.T) {
	for _, address := range []string{":0", "0.0.0.0:0", "[::]:0"} {
		refusesToServe(t, "beyond loopback", "--listen", address)
	}
}

func TestWithoutKeysWebPagesAreKeptOut(t *testing.T) {
	local := caller{t: t, url: testbed.Orderd(t, "--backend", "memory").URL}
	for _, header := range []string{"Origin: https://shop.example", "Origin: null", "Sec-Fetch-Site: cross-site", "Sec-Fetch-Site: same-site"} {
		local.with(header).put("/v1/stock/A", `{"on_hand": 1}`).refused(403, "forbidden")
	}
	for _, host := range []string{"shop.example", "localhost.shop.example:8080", "127.0.0.1.shop.example"} {
		local.with("Host: "+host).get("/v1/stock").refused(403, "forbidden")
		local.with("Host: "+host).get("/metrics").refused(403, "forbidden")
	}
	local.with("Host: localhost:8080").get("/v1/stock").want(200, `"items":[]`)
	local.with("Origin: "+local.url, "Sec-Fetch-Site: same-origin").put("/v1/stock/A", `{"on_hand": 1}`).want(200)
}

func TestServingOverTLS(t *testing.T) {
	certs := testbed.Certs(t)
	s, owner := startKeyed(t, "--backend", "memory", "--tls-cert", certs.Cert, "--tls-key", certs.Key)
	owner.client = &http.Client{Timeout: patience, Transport: &http.Transport{TLSClientConfig: &tls.Config{RootCAs: certs.Pool}}}
	owner.with("Host: orders.example").put("/v1/stock/A", `{"on_hand": 1}`).want(200)

	old := &tls.Config{RootCAs: certs.Pool, MinVersion: tls.VersionTLS10, MaxVersion: tls.VersionTLS11}
	owner.client = &http.Client{Timeout: patience, Transport: &http.Transport{TLSClientConfig: old}}
	owner.get("/v1/stock").want(0, "protocol version")
	owner.url = "http://" + s.Addr
	owner.get("/v1/stock").want(400, "HTTPS")
	refusesToServe(t, "set both", "--tls-cert", certs.Cert)
}
