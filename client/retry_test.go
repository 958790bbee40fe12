package client

import (
	"context"
	"errors"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

func TestOnlyWhatMayPassIsSentAgain(t *testing.T) {
	for name, test := range map[string]struct {
		reply        reply
		keyed, plain int // the attempts of a write that has a key, and of one that cannot have one
		want         string
	}{
		"overloaded":       {refused(503, "overloaded"), defaultAttempts, defaultAttempts, "overloaded: because"},
		"rate limited":     {refused(429, "rate_limited"), defaultAttempts, defaultAttempts, "rate_limited"},
		"unavailable":      {refused(503, "unavailable"), defaultAttempts, 1, "unavailable"},
		"a proxy's 503":    {reply{status: 503, body: "<html>"}, defaultAttempts, 1, "answered 503"},
		"a proxy's 502":    {reply{status: 502, body: "<html>"}, defaultAttempts, 1, "answered 502"},
		"a proxy's 504":    {reply{status: 504, body: `{"message":"timeout"}`}, defaultAttempts, 1, "answered 504"},
		"a proxy's 524":    {reply{status: 524}, defaultAttempts, 1, "answered 524"},
		"no answer":        {hangUp, defaultAttempts, 1, "no answer from 127.0.0.1"},
		"half an answer":   {cutShort, defaultAttempts, 1, "no answer from 127.0.0.1"},
		"a conflict":       {refused(409, "insufficient_stock"), 1, 1, "insufficient_stock"},
		"a bug":            {refused(500, "internal"), 1, 1, "internal"},
		"a wrong key":      {refused(401, "unauthenticated"), 1, 1, "unauthenticated"},
		"a web page":       {ok("<html>"), 1, 1, "check the address"},
		"a redirect":       {reply{status: 302, header: http.Header{"Location": {"/"}}}, 1, 1, "answered 302"},
		"come back in 1 h": {reply{503, overloaded, http.Header{"Retry-After": {"3600"}}}, 1, 1, "overloaded"},
	} {
		t.Run(name, func(t *testing.T) {
			c, server := scripted(t, test.reply)
			_, err := c.PlaceOrder(t.Context(), OrderRequest{})
			if err == nil || !strings.Contains(err.Error(), test.want) || strings.Contains(err.Error(), secret) {
				t.Errorf("got %v, want %q", err, test.want)
			}
			if got := server.count(); got != test.keyed {
				t.Errorf("an order was sent %d times, want %d", got, test.keyed)
			}
			if _, err := c.CreateKey(t.Context(), "acme", KeyRequest{}); err == nil || server.count() != test.keyed+test.plain {
				t.Errorf("a new key was asked for %d times, want %d; got %v", server.count()-test.keyed, test.plain, err)
			}
		})
	}
}

func TestTheAttemptsOfACallShareAKeyThatNoOtherCallHas(t *testing.T) {
	c, server := scripted(t, hangUp, refused(503, "unavailable"), ok("{}"))
	for _, key := range []string{"", "", "mine"} {
		if _, err := c.AdjustStock(t.Context(), AdjustmentRequest{SKU: "A", IdempotencyKey: key}); err != nil {
			t.Fatal(err)
		}
	}
	_, keys := server.requests()
	if first := keys[0]; first == "" || keys[3] == first || !slices.Equal(keys, []string{first, first, first, keys[3], "mine"}) {
		t.Errorf("the keys were %q", keys)
	}
}

// An inProcess client hands its requests to a function, so that a test can run on a simulated clock.
type inProcess func(w http.ResponseWriter, r *http.Request) error

func (handle inProcess) RoundTrip(r *http.Request) (*http.Response, error) {
	recorder := httptest.NewRecorder()
	if err := handle(recorder, r); err != nil {
		return nil, err
	}
	return recorder.Result(), nil
}

func (handle inProcess) client(t *testing.T, timeout time.Duration) *Client {
	c, err := New("http://localhost", Options{HTTPClient: &http.Client{Transport: handle, Timeout: timeout}})
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func TestAServiceThatIsRestartingIsWaitedFor(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		back := time.Now().Add(15 * time.Second)
		c := inProcess(func(w http.ResponseWriter, _ *http.Request) error {
			if time.Now().Before(back) {
				return &net.OpError{Op: "dial", Err: errors.New("connection refused")}
			}
			_, err := io.WriteString(w, `{"key":"new"}`)
			return err
		}).client(t, 0)
		if key, err := c.CreateKey(t.Context(), "acme", KeyRequest{}); err != nil || key.Secret != "new" {
			t.Errorf("got %+v, %v", key, err)
		}
	})
}

func TestRetryAfterIsObeyedWithinTheContext(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		began, attempts := time.Now(), 0
		c := inProcess(func(w http.ResponseWriter, _ *http.Request) error {
			attempts++
			w.Header().Set("Retry-After", "10")
			w.WriteHeader(http.StatusServiceUnavailable)
			_, err := io.WriteString(w, overloaded)
			return err
		}).client(t, 0)
		ctx, cancel := context.WithTimeout(t.Context(), 25*time.Second)
		defer cancel()
		_, err := c.Item(ctx, "A")
		if !errors.Is(err, context.DeadlineExceeded) || CodeOf(err) != "overloaded" {
			t.Errorf("got %v, want both the deadline and the last refusal", err)
		}
		if took := time.Since(began); attempts != 3 || took != 25*time.Second {
			t.Errorf("made %d attempts in %v", attempts, took)
		}
	})
}

func TestAnUntrustedCertificateIsFinal(t *testing.T) {
	server := httptest.NewUnstartedServer(http.NotFoundHandler())
	server.Config.ErrorLog = log.New(io.Discard, "", 0)
	server.StartTLS()
	defer server.Close()
	_, err := impatient(t, server.URL).Item(t.Context(), "A")
	if err == nil || !strings.Contains(err.Error(), "certificate") || strings.Contains(err.Error(), "attempt") {
		t.Errorf("got %v", err)
	}
}

func TestWhatCannotBeSentIsRefusedAtOnce(t *testing.T) {
	c, server := scripted(t, ok("{}"))
	_, brokenKey := c.PlaceOrder(t.Context(), OrderRequest{IdempotencyKey: "a\r\nX: y"})
	_, brokenText := c.PlaceOrder(t.Context(), OrderRequest{CustomerID: "\xff"})
	_, noOrder := c.Ship(t.Context(), "")
	_, brokenAPIKey := New("http://127.0.0.1", Options{APIKey: secret + "\r\nX: y"})
	_, noAttempts := New("http://127.0.0.1", Options{Attempts: -1})
	for want, err := range map[string]error{
		"idempotency key": brokenKey, "UTF-8": brokenText, "lacks an ID": noOrder, "line break": brokenAPIKey,
		"negative": noAttempts, "not empty": c.RevokeKey(t.Context(), "acme", ""),
	} {
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), secret) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	server.expect(t)
}
