// Package e2e_test runs the real orderd binary against real servers.
package e2e_test

import (
	"context"
	"encoding/json"
	"net"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/orderd/orderd/internal/testkit/httpcall"
	"github.com/orderd/orderd/internal/testkit/testbed"
)

// patience is the deadline of a request that should take a moment.
const patience = time.Minute

// A caller sends requests to one running orderd.
type caller struct {
	t       *testing.T
	url     string
	headers []string     // sent with every request, as "Name: value"
	client  *http.Client // nil for the usual one
}

// A response is what came back. Its status is 0 if nothing did, and text then holds the error.
type response struct {
	t      *testing.T
	status int
	header http.Header
	text   string
}

// with returns a caller that also sends the given headers.
func (c caller) with(headers ...string) caller {
	c.headers = slices.Concat(c.headers, headers)
	return c
}

func (c caller) keyed(key string) caller { return c.with("Idempotency-Key: " + key) }

func (c caller) get(path string) response        { return c.send(http.MethodGet, path, "") }
func (c caller) post(path, body string) response { return c.send(http.MethodPost, path, body) }
func (c caller) put(path, body string) response  { return c.send(http.MethodPut, path, body) }

// send is safe to call from any goroutine. It holds each exchange against the OpenAPI document.
func (c caller) send(method, path, body string) response {
	answer, err := httpcall.Caller{URL: c.url, Client: c.client}.Send(context.Background(), method, path, body, c.headers...)
	if err != nil {
		return response{t: c.t, text: err.Error()}
	}
	got := response{t: c.t, status: answer.Status, header: answer.Header, text: answer.Text}
	checkExchange(c.t, answer.Request, body, got)
	return got
}

// awaitReady asks again, because the probe has a short deadline of its own, which a busy machine can miss.
func (c caller) awaitReady() {
	c.t.Helper()
	testbed.Until(c.t, "orderd is ready", func() bool { return c.get("/readyz").status == http.StatusOK })
}

// dial opens a connection for requests that Go's client would not send, or not at a known moment.
func dial(t *testing.T, address string) net.Conn {
	t.Helper()
	conn, err := net.Dial("tcp", address)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = conn.Close() })
	_ = conn.SetDeadline(time.Now().Add(2 * patience))
	return conn
}

// want ends the test unless the response has the status, and holds each of the texts.
func (r response) want(status int, texts ...string) response {
	r.t.Helper()
	if r.status != status {
		r.t.Fatalf("got status %d, want %d: %.500s", r.status, status, r.text)
	}
	for _, text := range texts {
		if !strings.Contains(r.text, text) {
			r.t.Fatalf("the response lacks %s: %.1000s", text, r.text)
		}
	}
	return r
}

// refused ends the test unless the response is a problem with the status and the code.
func (r response) refused(status int, code string, texts ...string) response {
	r.t.Helper()
	r.want(status, append(texts, `"code":"`+code+`"`)...)
	if got := r.header.Get("Content-Type"); got != "application/problem+json" {
		r.t.Fatalf("a refusal has Content-Type %q", got)
	}
	return r
}

func (r response) replayed() bool { return r.header.Get("Idempotent-Replayed") == "true" }

// field returns a string at the top of the body, or "".
func (r response) field(name string) string {
	var fields map[string]json.RawMessage
	var value string
	if json.Unmarshal([]byte(r.text), &fields) != nil || json.Unmarshal(fields[name], &value) != nil {
		return ""
	}
	return value
}

func (r response) into(value any) {
	r.t.Helper()
	if err := json.Unmarshal([]byte(r.text), value); err != nil {
		r.t.Fatalf("decode %.500s: %v", r.text, err)
	}
}
