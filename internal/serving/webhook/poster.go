package webhook

import (
	"bytes"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"strconv"
	"syscall"
	"time"

	"code.dny.dev/ssrf"

	"github.com/orderd/orderd/internal/process/pause"
)

const (
	attemptTimeout = 15 * time.Second

	// A reply's body means nothing. A short one is read only so that its connection can be used again.
	maxReplyBytes = 64 << 10
	drainTimeout  = 100 * time.Millisecond

	maxIdleConnections = 256
	idleTimeout        = 30 * time.Second
)

// A poster makes the requests. It uses a bare transport, which follows no redirect,
// and no proxy, behind which the guard would not see the receiver's address.
type poster struct {
	transport *http.Transport
	timeout   time.Duration
}

func newPoster(guard *Guard) *poster {
	dialer := &net.Dialer{Control: guard.control, Timeout: attemptTimeout}
	return &poster{timeout: attemptTimeout, transport: &http.Transport{
		DialContext: dialer.DialContext, TLSHandshakeTimeout: attemptTimeout,
		MaxResponseHeaderBytes: maxReplyBytes, DisableCompression: true,
		MaxIdleConns: maxIdleConnections, MaxIdleConnsPerHost: maxIdleConnections, IdleConnTimeout: idleTimeout,
	}}
}

func (p *poster) close() { p.transport.CloseIdleConnections() }

// post returns nil if the message was delivered, and otherwise also how long the receiver asks to be left alone.
func (p *poster) post(ctx context.Context, url string, secrets []Secret, m *message) (_ *Failure, asked time.Duration) {
	ctx, cancel := context.WithTimeout(ctx, p.timeout)
	defer cancel()
	id := m.id()
	body := m.body()
	timestamp := strconv.FormatInt(time.Now().Unix(), 10)
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, url, bytes.NewReader(body))
	if err != nil {
		return &Failure{Message: explain(err)}, 0
	}
	request.Header = http.Header{
		"Content-Type":      {"application/json"},
		"User-Agent":        {"orderd"},
		"Webhook-Id":        {id},
		"Webhook-Timestamp": {timestamp},
		"Webhook-Signature": {sign(secrets, id, timestamp, body)},

		// This is not sent. It lets the transport try a new connection if the receiver has just closed an idle one.
		"Idempotency-Key": nil,
	}
	reply, err := p.transport.RoundTrip(request)
	if err != nil {
		return &Failure{Message: explain(err)}, 0
	}
	defer reply.Body.Close()
	// The body of a 101 is the bare connection, whose reads no context ends.
	if reply.StatusCode != http.StatusSwitchingProtocols {
		giveUp := time.AfterFunc(drainTimeout, cancel)
		defer giveUp.Stop()
		_, _ = io.CopyN(io.Discard, reply.Body, maxReplyBytes)
	}
	return failureOf(reply.StatusCode), pause.AskedIn(reply.Header)
}

// failureOf returns nil for a status that counts as a delivery.
func failureOf(status int) *Failure {
	switch status / 100 {
	case 2:
		return nil
	case 3:
		text := fmt.Sprintf("the receiver answered %d, and redirects are not followed: use the final URL", status)
		return &Failure{Status: status, Message: text}
	}
	text := fmt.Sprintf("the receiver answered %d, and only a 2xx is a delivery", status)
	return &Failure{Status: status, Message: text}
}

// explain never quotes the error, which can name the operator's resolver and addresses, or hold the receiver's bytes.
func explain(err error) string {
	var (
		name        *net.DNSError
		certificate *tls.CertificateVerificationError
		network     net.Error
	)
	switch {
	case errors.Is(err, ssrf.ErrProhibitedIP):
		return "the URL leads to an address that is not public, and that --webhook-allow does not list"
	case errors.As(err, &name):
		return "the URL's host name could not be resolved"
	case errors.As(err, &certificate):
		return "the receiver's TLS certificate has expired, is for another name, or has an unknown issuer"
	case errors.Is(err, syscall.ECONNREFUSED):
		return "the connection was refused: nothing listens at the URL's host and port"
	case errors.As(err, &network) && network.Timeout():
		return fmt.Sprintf("the attempt timed out: a receiver must answer within %v", attemptTimeout)
	}
	return "the connection failed, or what came back was no HTTP answer: check the URL's scheme and port"
}
