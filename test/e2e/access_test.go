package e2e_test

import (
	"crypto/sha256"
	"crypto/tls"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/orderd/orderd/internal/testkit/testbed"
)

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
		if r := reader.send(method, path, ""); path == "/v1/stock/preview" {
			r.refused(400, "malformed_request", "empty")
		} else if method != http.MethodGet {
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

func TestWithoutKeysOrderdStaysOnLoopback(t *testing.T) {
	for _, address := range []string{":0", "0.0.0.0:0", "[::]:0"} {
		refusesToServe(t, "beyond loopback", "--listen", address)
	}
}

func TestWithoutKeysWebPagesAreKeptOut(t *testing.T) {
	local := serve(t, "--backend", "memory").caller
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
