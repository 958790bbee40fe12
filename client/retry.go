package client

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"math/rand/v2"
	"net/http"
	"time"

	"github.com/orderd/orderd/internal/process/pause"
)

const (
	defaultAttempts = 8
	firstPause      = 250 * time.Millisecond
	longestPause    = 5 * time.Second

	// longestRetryAfter is the most that a service can make a call wait. Asked for more, the call gives up.
	longestRetryAfter = time.Minute
)

// A connectionError is an attempt that got no whole answer.
type connectionError struct {
	host  string
	cause error
}

func (e *connectionError) Error() string {
	return fmt.Sprintf("no answer from %s (%v): check that orderd is running there", e.host, e.cause)
}

func (e *connectionError) Unwrap() error { return e.cause }

// retry runs attempt until its outcome is final, or the attempts or the context run out.
func (c *Client) retry(ctx context.Context, r *request, attempt func() error) error {
	backoff := pause.Backoff{First: c.firstPause, Factor: 2, Most: longestPause}
	for n := 1; ; n++ {
		err := attempt()
		if !isTransient(err) || r.unrepeatable && r.doubt != nil {
			return err
		}
		asked := retryAfter(err)
		if n == c.attempts || asked > longestRetryAfter {
			return fmt.Errorf("at attempt %d, %w", n, err)
		}
		// The random part keeps the callers whom one outage failed from coming back together.
		wait := max(asked, backoff.After(n)) + rand.N(backoff.After(n)/4+1)
		if ended := pause.For(ctx, wait); ended != nil {
			return fmt.Errorf("%w: at attempt %d, %w", ended, n, err)
		}
	}
}

// isTransient reports whether the same request may succeed later.
func isTransient(err error) bool {
	if refusal, ok := errors.AsType[*Refusal](err); ok {
		return refusal.isTransient()
	}
	_, lost := errors.AsType[*connectionError](err)
	return lost && !isMisaddressed(err)
}

func (r *Refusal) isTransient() bool {
	// Proxies have many statuses for a service that is slow or out of reach: 502, 504, 520 and more.
	fromProxy := r.Code == "" && (r.Status >= http.StatusInternalServerError || r.Status == http.StatusRequestTimeout)
	return fromProxy || r.Status == http.StatusServiceUnavailable || r.Status == http.StatusTooManyRequests
}

// isMisaddressed reports whether the TLS handshake failed in a way that no retry mends.
func isMisaddressed(err error) bool {
	_, untrusted := errors.AsType[*tls.CertificateVerificationError](err)
	return untrusted || errors.Is(err, http.ErrSchemeMismatch)
}

func retryAfter(err error) time.Duration {
	if refusal, ok := errors.AsType[*Refusal](err); ok {
		return refusal.retryAfter
	}
	return 0
}
