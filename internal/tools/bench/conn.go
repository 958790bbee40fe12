package bench

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"crypto/tls"
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
	"time"
)

// maxReplySize is far above one of the benchmark's own orders.
const maxReplySize = 1 << 20

type request struct {
	method, path string
	key          string // the Idempotency-Key, if any
	apiKey       string // if not empty, it replaces the connection's
	body         []byte
}

type reply struct {
	status int
	body   []byte // It is valid until the connection's next exchange.
}

// A conn is one HTTP/1.1 connection, for use by one goroutine. It stands in for
// http.Client, which silently sends a POST with an Idempotency-Key again when a
// connection breaks, and so would hide the failures that we are here to count.
// It also takes less of the processors that the service needs.
type conn struct {
	dial    func(ctx context.Context, network, address string) (net.Conn, error)
	address string
	prefix  string // the path of the base URL
	host    string
	apiKey  string

	socket  net.Conn
	unwatch func() bool
	reader  *bufio.Reader
	out     []byte
	in      bytes.Buffer
}

// conn returns the target's i-th connection, which opens when it is first used.
func (t Target) conn(i int) *conn {
	base := t.Instances[i%len(t.Instances)]
	c := &conn{
		dial:    new(net.Dialer).DialContext,
		address: net.JoinHostPort(base.Hostname(), cmp.Or(base.Port(), base.Scheme)),
		prefix:  strings.TrimRight(base.EscapedPath(), "/"),
		host:    base.Host,
		apiKey:  t.APIKey,
	}
	if base.Scheme == "https" {
		c.dial = new(tls.Dialer).DialContext
	}
	return c
}

// open connects, unless the connection is open. It is cut when ctx ends.
func (c *conn) open(ctx context.Context, deadline time.Time) error {
	if c.socket != nil {
		return nil
	}
	dialing, cancel := context.WithDeadline(ctx, deadline)
	defer cancel()
	socket, err := c.dial(dialing, "tcp", c.address)
	if err != nil {
		return err
	}
	c.socket = socket
	c.reader = bufio.NewReader(socket)
	c.unwatch = context.AfterFunc(ctx, func() { _ = socket.Close() })
	return nil
}

func (c *conn) close() {
	if c.socket != nil {
		c.unwatch()
		_ = c.socket.Close() // Nothing that matters is left to send.
		c.socket = nil
	}
}

// exchange sends the request exactly once, and reads its reply.
func (c *conn) exchange(ctx context.Context, r request, deadline time.Time) (reply, error) {
	if err := c.open(ctx, deadline); err != nil {
		return reply{}, err
	}
	if err := c.send(r, deadline); err != nil {
		c.close()
		return reply{}, err
	}
	answer, reusable, err := c.receive()
	if !reusable {
		c.close()
	}
	return answer, err
}

func (c *conn) send(r request, deadline time.Time) error {
	out := fmt.Appendf(c.out[:0], "%s %s%s HTTP/1.1\r\nHost: %s\r\n", r.method, c.prefix, r.path, c.host)
	if apiKey := cmp.Or(r.apiKey, c.apiKey); apiKey != "" {
		out = fmt.Appendf(out, "Authorization: Bearer %s\r\n", apiKey)
	}
	if r.key != "" {
		out = fmt.Appendf(out, "Idempotency-Key: %s\r\n", r.key)
	}
	if r.method != http.MethodGet {
		out = fmt.Appendf(out, "Content-Type: application/json\r\nContent-Length: %d\r\n", len(r.body))
	}
	out = append(out, "\r\n"...)
	out = append(out, r.body...)
	c.out = out
	if err := c.socket.SetDeadline(deadline); err != nil {
		return err
	}
	_, err := c.socket.Write(c.out)
	return err
}

func (c *conn) receive() (_ reply, reusable bool, _ error) {
	response, err := http.ReadResponse(c.reader, nil)
	if err != nil {
		return reply{}, false, err
	}
	defer response.Body.Close()
	c.in.Reset()
	if _, err := c.in.ReadFrom(io.LimitReader(response.Body, maxReplySize)); err != nil {
		return reply{}, false, err
	}
	return reply{status: response.StatusCode, body: c.in.Bytes()}, !response.Close, nil
}
