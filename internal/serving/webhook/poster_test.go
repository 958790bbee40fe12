package webhook

import (
	"context"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/orderd/orderd/domain"
)

func postTo(t *testing.T, p *poster, url string) *Failure {
	t.Cleanup(p.close)
	m := new(message)
	m.add(&domain.Event{}, []byte("{}"))
	failure, _ := p.post(t.Context(), url+"/?token=HIDDEN", []Secret{newSecret()}, m)
	return failure
}

func TestANameIsCheckedByTheAddressThatItResolvesTo(t *testing.T) {
	var connections atomic.Int64
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {}))
	server.Config.ConnState = func(_ net.Conn, state http.ConnState) {
		if state == http.StateNew {
			connections.Add(1)
		}
	}
	server.Start()
	defer server.Close()
	postByName := func(guard *Guard) *Failure {
		p := newPoster(guard)
		dial := p.transport.DialContext
		// The name's IPv6 address is not this test's listener.
		p.transport.DialContext = func(ctx context.Context, _, address string) (net.Conn, error) { return dial(ctx, "tcp4", address) }
		return postTo(t, p, strings.Replace(server.URL, "127.0.0.1", "localhost", 1))
	}
	refused, allowed := postByName(guardOf(t)), postByName(guardOf(t, "127.0.0.1"))
	if refused == nil || !strings.Contains(refused.Message, "not public") || allowed != nil || connections.Load() != 1 {
		t.Errorf("the posts gave %v and %v, and made %d connections", refused, allowed, connections.Load())
	}
}

func TestAReceiverCannotHoldOrFloodAnAttempt(t *testing.T) {
	for name, c := range map[string]struct {
		answer  http.HandlerFunc
		timeout time.Duration
		tls     bool
		want    string
	}{
		"silence": {timeout: 50 * time.Millisecond, want: "timed out", answer: func(_ http.ResponseWriter, r *http.Request) {
			_, _ = io.Copy(io.Discard, r.Body)
			<-r.Context().Done()
		}},
		"a body that never comes": {answer: func(w http.ResponseWriter, r *http.Request) {
			_, _ = io.Copy(io.Discard, r.Body)
			_ = http.NewResponseController(w).Flush()
			<-r.Context().Done()
		}},
		"a body that never ends": {answer: func(w http.ResponseWriter, _ *http.Request) {
			for err := error(nil); err == nil; {
				_, err = w.Write(make([]byte, 4096))
			}
		}},
		"a switch of protocols": {want: "answered 101", answer: func(w http.ResponseWriter, _ *http.Request) {
			conn, _, _ := http.NewResponseController(w).Hijack()
			defer conn.Close()
			_, _ = io.WriteString(conn, "HTTP/1.1 101 Switching Protocols\r\nConnection: Upgrade\r\nUpgrade: websocket\r\n\r\n")
			_, _ = io.Copy(io.Discard, conn)
		}},
		"huge headers": {want: "no HTTP answer", answer: func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Filler", strings.Repeat("x", 2*maxReplyBytes))
		}},
		"an error with a body": {want: "answered 500", answer: func(w http.ResponseWriter, _ *http.Request) {
			http.Error(w, "HIDDEN", http.StatusInternalServerError)
		}},
		"an unknown issuer": {tls: true, want: "certificate", answer: func(http.ResponseWriter, *http.Request) {}},
	} {
		t.Run(name, func(t *testing.T) {
			server := httptest.NewUnstartedServer(c.answer)
			server.Config.ErrorLog = log.New(io.Discard, "", 0)
			if c.tls {
				server.StartTLS()
			} else {
				server.Start()
			}
			defer server.Close()
			p := newPoster(guardOf(t, "127.0.0.1"))
			p.timeout = time.Hour // Only the bound under test can end the attempt.
			if c.timeout > 0 {
				p.timeout = c.timeout
			}
			f := postTo(t, p, server.URL)
			if (f == nil) != (c.want == "") || f != nil && (!strings.Contains(f.Message, c.want) || strings.Contains(f.Message, "HIDDEN")) {
				t.Errorf("got %+v, want %q", f, c.want)
			}
		})
	}
}
