// Package client calls a running orderd, and reads its webhooks.
//
// Each write gets an idempotency key, so that it is safe to send again. A call
// does that by itself after a connection error, a 429, a 503 or a proxy's 5xx, for
// as long as its context and [Options.Attempts] allow. Any other refusal is final, and is
// returned as a [*Refusal]. A write that may have been carried out fails with an [*UnknownOutcome].
//
// A list is an iterator that reads pages as it needs them, and ends after an
// error. Statuses, codes and event types are the constants of package domain. A
// newer service may send others.
//
// The service reads and writes these same types, and makes its OpenAPI document from their tags.
package client

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"strings"
	"time"
	"unicode"

	"github.com/orderd/orderd/internal/process/baseurl"
)

const defaultTimeout = time.Minute

// Options are what [New] needs beside the address. The zero value suits a service that has no keys.
type Options struct {
	// APIKey is a tenant's key, or an admin key for the methods that need one.
	APIKey string

	// HTTPClient sends the requests, and its Timeout bounds each attempt. The
	// default allows a minute. Redirects are never followed.
	HTTPClient *http.Client

	// Attempts is how often a request is sent at most. The default of 8 spans
	// about 20 seconds, which is enough for a store to fail over.
	Attempts int
}

// A Client calls one service with one key. It is safe for concurrent use.
type Client struct {
	base       string
	apiKey     string
	http       http.Client
	attempts   int
	firstPause time.Duration
}

// New returns a client of the service at address, such as http://127.0.0.1:8080. It sends nothing.
func New(address string, options Options) (*Client, error) {
	base, err := baseurl.Parse(address)
	if err != nil {
		return nil, err
	}
	// A key that was read from a file has a line end.
	apiKey := strings.TrimSpace(options.APIKey)
	if strings.ContainsFunc(apiKey, unicode.IsControl) {
		return nil, errors.New("the key holds a control character: check it for a stray line break")
	}
	if options.Attempts < 0 {
		return nil, errors.New("the number of attempts is negative: give 1 or more, or 0 for the default")
	}
	c := &Client{
		base:       strings.TrimRight(base.String(), "/"),
		apiKey:     apiKey,
		http:       *cmp.Or(options.HTTPClient, defaultHTTPClient),
		attempts:   cmp.Or(options.Attempts, defaultAttempts),
		firstPause: firstPause,
	}
	// Following a redirect would turn a POST into a GET.
	c.http.CheckRedirect = func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	return c, nil
}

// defaultHTTPClient keeps more idle connections than Go's two, or a busy shop would open one for most calls.
var defaultHTTPClient = &http.Client{
	Timeout: defaultTimeout,
	Transport: &http.Transport{
		Proxy:               http.ProxyFromEnvironment,
		MaxIdleConnsPerHost: 64,
		IdleConnTimeout:     30 * time.Second,
	},
}

// Alive checks once that the service's process answers.
func (c *Client) Alive(ctx context.Context) error {
	return c.attempt(ctx, new(get("/healthz")), nil)
}

// Ready checks once that the service can take a write.
func (c *Client) Ready(ctx context.Context) error {
	return c.attempt(ctx, new(get("/readyz")), nil)
}
