package client

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptrace"
	"net/url"
	"strings"
	"sync/atomic"
	"unicode"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// maxAnswerBytes is above the largest page of orders.
const maxAnswerBytes = 256 << 20

var errNotOrderd = errors.New("the answer is not one of orderd's: check the address")

// A request is what each attempt of a call sends.
type request struct {
	method string
	path   string // escaped
	query  url.Values
	key    string
	body   any // nil for none

	onlyReads bool

	// unrepeatable marks a route that takes no key, and does its work again for each copy that arrives.
	unrepeatable bool

	doubt error // the latest failure after which a write may have been carried out
}

func get(path string) request { return request{method: http.MethodGet, path: path, onlyReads: true} }

func post(path string) request { return request{method: http.MethodPost, path: path} }

// keyed returns a write that has an idempotency key: the caller's, or else a new one.
func keyed(method, path, key string, body any) request {
	return request{method: method, path: path, key: cmp.Or(key, rand.Text()), body: body}
}

// segment returns a slash and the escaped name. The names . and .. would otherwise be steps in the path.
func segment(name string) string {
	if name == "." || name == ".." {
		return "/" + strings.ReplaceAll(name, ".", "%2E")
	}
	return "/" + url.PathEscape(name)
}

// call returns the answer to a request, which it sends as often as that takes.
func call[T any](ctx context.Context, c *Client, r request) (T, error) {
	var answer T
	err := c.send(ctx, r, &answer)
	return answer, err
}

func (c *Client) send(ctx context.Context, r request, answer any) error {
	return r.outcome(ctx, c.retry(ctx, &r, func() error { return c.attempt(ctx, &r, answer) }))
}

// attempt sends a request once. It decodes a 2xx into answer, unless that is nil.
func (c *Client) attempt(ctx context.Context, r *request, answer any) error {
	// When a kept connection breaks, Go's transport sends a request that has a key again, and tells only a trace.
	var connections atomic.Int32
	trace := &httptrace.ClientTrace{GetConn: func(string) { connections.Add(1) }}
	sent, err := c.build(httptrace.WithClientTrace(ctx, trace), r)
	if err != nil {
		return err
	}
	err = c.exchange(sent, answer)
	if connections.Load() > 1 && r.key != "" {
		r.noteFailure(&connectionError{host: sent.URL.Host, cause: io.ErrUnexpectedEOF})
	}
	if err != nil {
		r.noteFailure(err)
	}
	return err
}

func (c *Client) exchange(sent *http.Request, answer any) error {
	response, err := c.http.Do(sent)
	if err != nil {
		return &connectionError{host: sent.URL.Host, cause: errors.Unwrap(err)}
	}
	defer response.Body.Close()
	var body bytes.Buffer
	_, err = body.ReadFrom(io.LimitReader(response.Body, maxAnswerBytes+1))
	switch {
	case err != nil:
		return &connectionError{host: sent.URL.Host, cause: err}
	case body.Len() > maxAnswerBytes:
		return fmt.Errorf("the answer is larger than %d MiB: send a smaller batch", maxAnswerBytes>>20)
	case response.StatusCode >= http.StatusMultipleChoices:
		return newRefusal(response, body.Bytes())
	case answer == nil:
		return nil
	}
	if err := json.Unmarshal(body.Bytes(), answer, allowDuplicateNames); err != nil {
		return fmt.Errorf("%w (%w)", errNotOrderd, err)
	}
	if reader, ok := answer.(headerReader); ok {
		reader.readHeader(response.Header)
	}
	return nil
}

// allowDuplicateNames saves the search for repeated names, which orderd never sends.
var allowDuplicateNames = jsontext.AllowDuplicateNames(true)

// A headerReader is an answer of which a part comes in headers.
type headerReader interface{ readHeader(http.Header) }

func isReplay(header http.Header) bool { return header.Get("Idempotent-Replayed") == "true" }

func (c *Client) build(ctx context.Context, r *request) (*http.Request, error) {
	if strings.Contains(r.path+"/", "//") {
		return nil, fmt.Errorf("%s %s lacks an ID or a name: pass one that is not empty", r.method, r.path)
	}
	body, err := encode(r.body)
	if err != nil {
		return nil, fmt.Errorf("the request cannot be written as JSON: %w", err)
	}
	sent, err := http.NewRequestWithContext(ctx, r.method, c.base+r.path, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	sent.URL.RawQuery = r.query.Encode()
	if body != nil {
		sent.Header.Set("Content-Type", "application/json")
	}
	if c.apiKey != "" {
		sent.Header.Set("Authorization", "Bearer "+c.apiKey)
	}
	if r.key != "" {
		if strings.ContainsFunc(r.key, unicode.IsControl) {
			return nil, errors.New("the idempotency key holds a control character: leave it out")
		}
		sent.Header.Set("Idempotency-Key", r.key)
	}
	return sent, nil
}

func encode(body any) ([]byte, error) {
	if body == nil {
		return nil, nil
	}
	return json.Marshal(body)
}
