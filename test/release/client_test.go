package release_test

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"reflect"
	"regexp"
	"strings"
	"testing"

	"github.com/orderd/orderd/internal/testkit/httpcall"
	"github.com/orderd/orderd/internal/testkit/testbed"
)

// An object is a JSON object, so that no field is lost on the way to a comparison.
type object map[string]any

func (o object) text(field string) string {
	text, _ := o[field].(string)
	return text
}

func (o object) number(field string) int {
	number, _ := o[field].(float64)
	return int(number)
}

func (o object) list(field string) (objects []object) {
	entries, _ := o[field].([]any)
	for _, entry := range entries {
		objects = append(objects, entry.(map[string]any))
	}
	return objects
}

// A request is a write, or a read if it has only a path.
type request struct{ method, path, key, body string }

func post(path, key, body string) request { return request{http.MethodPost, path, key, body} }
func put(path, body string) request       { return request{http.MethodPut, path, "", body} }

// An answer has the status 0 if none came.
type answer struct {
	status   int
	replayed bool
	body     object
}

func (a answer) ok() bool { return a.status/100 == 2 }

// A client speaks to one instance, of either release.
type client struct {
	t           *testing.T
	url, apiKey string
}

// send is safe to call from any goroutine.
func (c client) send(r request) answer {
	var headers []string
	if c.apiKey != "" {
		headers = append(headers, "Authorization: Bearer "+c.apiKey)
	}
	if r.key != "" {
		headers = append(headers, "Idempotency-Key: "+r.key)
	}
	reply, err := httpcall.Caller{URL: c.url}.Send(context.Background(), r.method, r.path, r.body, headers...)
	if err != nil {
		return answer{body: object{"error": err.Error()}}
	}
	a := answer{status: reply.Status, replayed: reply.Header.Get("Idempotent-Replayed") == "true"}
	if json.NewDecoder(strings.NewReader(reply.Text)).Decode(&a.body) != nil {
		a.body = object{"text": reply.Text}
	}
	return a
}

// do ends the test unless the request succeeds. It sends it again, as callers are told to, while the answer is 503.
func (c client) do(r request) answer {
	c.t.Helper()
	var a answer
	testbed.Until(c.t, r.path+" is served", func() bool {
		a = c.send(r)
		return a.status != http.StatusServiceUnavailable
	})
	if !a.ok() {
		c.t.Fatalf("%s %s gave %d: %.500s", r.method, r.path, a.status, fmt.Sprint(a.body))
	}
	return a
}

func (c client) get(path string) object {
	c.t.Helper()
	return c.do(request{path: path}).body
}

// all follows a list to its end. The path ends in ? or in a filter.
func (c client) all(path string) (items []object) {
	c.t.Helper()
	for cursor := ""; ; {
		page := c.get(path + "&limit=1000" + cursor)
		items = append(items, page.list("items")...)
		next := "&cursor=" + url.QueryEscape(page.text("next_cursor"))
		// The feed always has a next cursor, which stays the same at its end.
		if page.text("next_cursor") == "" || next == cursor {
			return items
		}
		cursor = next
	}
}

// awaitIndexes waits for the oldest orders to be found at once, and for the metric to show no work left.
func (c client) awaitIndexes() {
	c.t.Helper()
	workLeft := regexp.MustCompile(`(?m)^orderd_unindexed_events [^0]`)
	testbed.Until(c.t, "the indexes are filled", func() bool {
		return len(c.get("/v1/orders?sku=rare").list("items")) > 0 && !workLeft.MatchString(c.get("/metrics").text("text"))
	})
}

// covers reports whether now says all that was said before. It may have more fields.
func covers(now, before any) bool {
	switch before := before.(type) {
	case object:
		return covers(map[string]any(now.(object)), map[string]any(before))
	case map[string]any:
		fields, _ := now.(map[string]any)
		for name, value := range before {
			if !covers(fields[name], value) {
				return false
			}
		}
		return fields != nil
	case []any:
		entries, _ := now.([]any)
		for i := range min(len(entries), len(before)) {
			if !covers(entries[i], before[i]) {
				return false
			}
		}
		return len(entries) == len(before)
	}
	return reflect.DeepEqual(now, before)
}

func column(objects []object, field string) string {
	var values []string
	for _, o := range objects {
		values = append(values, fmt.Sprint(o[field]))
	}
	return strings.Join(values, " ")
}

// A runner is [testbed.Run] or [testbed.Release.Run].
type runner func(t testbed.TB, stdin string, args ...string) (stdout, stderr string, exitCode int)

func (run runner) succeed(t *testing.T, stdin, command string, args ...string) string {
	t.Helper()
	stdout, stderr, exitCode := run(t, stdin, append(strings.Fields(command), args...)...)
	if exitCode != 0 {
		t.Fatalf("orderd %s exits %d: %.2000s%s", command, exitCode, stdout, stderr)
	}
	return stdout
}

var today runner = testbed.Run
