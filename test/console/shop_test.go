package console_test

import (
	"crypto/rand"
	"encoding/json"
	"net/http"
	"path/filepath"
	"strings"
	"testing"

	"github.com/orderd/orderd/internal/testkit/httpcall"
	"github.com/orderd/orderd/internal/testkit/testbed"
)

// A shop is an orderd on the memory store, which a test fills and checks through the API.
type shop struct {
	*testbed.OrderdServer
	t   testing.TB
	key string // empty if the service has no keys
}

func openShop(t testing.TB, args ...string) *shop {
	t.Helper()
	return &shop{t: t, OrderdServer: testbed.Orderd(t, append([]string{"--backend", "memory"}, args...)...)}
}

// onRedis returns the flags that put a shop on a server of its own instead.
func onRedis(t testing.TB) []string {
	t.Helper()
	return []string{"--backend", "redis", "--redis-url", "redis://" + testbed.Redis(t).Addr}
}

// keys are those of a keyed shop. The first two are of the tenant acme.
type keys struct{ writer, reader, admin, auditor string }

// openKeyedShop returns a shop whose calls use the writer's key. No key may be in its log when the test ends.
func openKeyedShop(t testing.TB, args ...string) (*shop, keys) {
	t.Helper()
	file := filepath.Join(t.TempDir(), "keys.yaml")
	newKey := func(args ...string) string {
		stdout, stderr, code := testbed.Run(t, "", append([]string{"key", "new", "--keys-file", file}, args...)...)
		if code != 0 {
			t.Fatalf("orderd key new: %s", stderr)
		}
		return strings.TrimSpace(stdout)
	}
	k := keys{
		writer:  newKey("--tenant", "acme", "--name", "office"),
		reader:  newKey("--tenant", "acme", "--name", "support", "--read-only"),
		admin:   newKey("--admin", "--name", "operator"),
		auditor: newKey("--admin", "--name", "auditor", "--read-only"),
	}
	s := openShop(t, append(args, "--keys-file", file, "--access-log", "--log-level", "debug")...)
	s.key = k.writer
	t.Cleanup(func() {
		for _, key := range []string{k.writer, k.reader, k.admin, k.auditor} {
			if strings.Contains(s.Log(), key) {
				t.Errorf("the log holds the key %s", key)
			}
		}
	})
	return s, k
}

// withKey returns the same shop, called with another key.
func (s *shop) withKey(key string) *shop {
	return &shop{OrderdServer: s.OrderdServer, t: s.t, key: key}
}

func (s *shop) get(path string) answer {
	s.t.Helper()
	return s.call(http.MethodGet, path, "")
}

func (s *shop) put(path, body string) {
	s.t.Helper()
	s.call(http.MethodPut, path, body)
}

func (s *shop) post(path, body string) answer {
	s.t.Helper()
	return s.call(http.MethodPost, path, body)
}

// call sends JSON with a fresh idempotency key, and fails the test unless it succeeds.
func (s *shop) call(method, path, body string) answer {
	s.t.Helper()
	a := s.send(method, path, body, "Idempotency-Key: "+rand.Text())
	if a.status >= http.StatusMultipleChoices {
		s.t.Fatalf("%s %s: %d %s", method, path, a.status, a.text)
	}
	return a
}

// send returns whatever the service answers, without following a redirect or unpacking the body.
func (s *shop) send(method, path, body string, headers ...string) answer {
	s.t.Helper()
	if s.key != "" {
		headers = append([]string{"Authorization: Bearer " + s.key}, headers...)
	}
	got, err := httpcall.Caller{URL: s.URL, Client: plainClient}.Send(s.t.Context(), method, path, body, headers...)
	if err != nil {
		s.t.Fatal(err)
	}
	return answer{t: s.t, status: got.Status, header: got.Header, text: got.Text}
}

var plainClient = &http.Client{
	Transport:     &http.Transport{DisableCompression: true},
	CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
}

type answer struct {
	t      testing.TB
	status int
	header http.Header
	text   string
}

// has fails the test unless the body holds each text.
func (a answer) has(texts ...string) answer {
	a.t.Helper()
	for _, text := range texts {
		if !strings.Contains(a.text, text) {
			a.t.Fatalf("the answer lacks %s: %d %.2000s", text, a.status, a.text)
		}
	}
	return a
}

func (a answer) is(status int) answer {
	a.t.Helper()
	if a.status != status {
		a.t.Fatalf("the status is %d, want %d: %.2000s", a.status, status, a.text)
	}
	return a
}

// field returns a string at the top of the body.
func (a answer) field(name string) string {
	a.t.Helper()
	var fields map[string]json.RawMessage
	a.into(&fields)
	var value string
	if err := json.Unmarshal(fields[name], &value); err != nil {
		a.t.Fatalf("%s is no string in %s", name, a.text)
	}
	return value
}

func (a answer) into(value any) {
	a.t.Helper()
	if err := json.Unmarshal([]byte(a.text), value); err != nil {
		a.t.Fatalf("%v: %.2000s", err, a.text)
	}
}
