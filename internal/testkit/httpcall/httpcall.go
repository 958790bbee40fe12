// Package httpcall sends the requests of tests and benchmarks, and reads their answers whole.
package httpcall

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"net/http"
	"strings"
	"time"
)

// A Caller speaks to one server. It is safe to use from any goroutine.
type Caller struct {
	URL    string
	Client *http.Client // nil for [UsualClient]
}

// UsualClient outwaits any request that should take a moment, and keeps the connections of a crowd.
var UsualClient = &http.Client{Timeout: 2 * time.Minute, Transport: &http.Transport{MaxIdleConnsPerHost: 64}}

// An Answer is what came back to a request.
type Answer struct {
	Request *http.Request
	Status  int
	Header  http.Header
	Text    string
}

// Send returns an error only if no whole answer came. Each header is "Name: value", and
// replaces an earlier one of its name. A body is JSON unless they say otherwise.
func (c Caller) Send(ctx context.Context, method, path, body string, headers ...string) (Answer, error) {
	request, err := http.NewRequestWithContext(ctx, method, c.URL+path, strings.NewReader(body))
	if err != nil {
		return Answer{}, err
	}
	if body != "" {
		request.Header.Set("Content-Type", "application/json")
	}
	for _, header := range headers {
		name, value, _ := strings.Cut(header, ": ")
		request.Header.Set(name, value)
	}
	request.Host = cmp.Or(request.Header.Get("Host"), request.Host)

	response, err := cmp.Or(c.Client, UsualClient).Do(request)
	if err != nil {
		return Answer{}, err
	}
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	if err != nil {
		return Answer{}, err
	}
	return Answer{Request: request, Status: response.StatusCode, Header: response.Header, Text: string(text)}, nil
}

// Do is [Caller.Send] for a request that must succeed. It returns the answer's text.
func (c Caller) Do(ctx context.Context, method, path, body string, headers ...string) (string, error) {
	answer, err := c.Send(ctx, method, path, body, headers...)
	if err == nil && answer.Status >= http.StatusMultipleChoices {
		err = fmt.Errorf("%s %s gave %d: %.500s", method, path, answer.Status, answer.Text)
	}
	return answer.Text, err
}
