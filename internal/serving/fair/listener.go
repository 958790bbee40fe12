package fair

import (
	"container/list"
	"context"
	"crypto/tls"
	"net"
	"sync"

	"github.com/orderd/orderd/domain"
)

// Listen returns a listener that holds at most limit connections. At the limit, a new one takes the
// place of the oldest idle connection of the tenant that has most. A connection is idle unless it is
// between [Conn.Begin] and [Conn.End], so one that is slow with its headers, or shows no key, is idle too.
func Listen(inner net.Listener, limit int) net.Listener {
	return &listener{Listener: inner, limit: limit, groups: make(map[domain.Tenant]*group)}
}

type listener struct {
	net.Listener
	limit int

	mu     sync.Mutex
	open   int
	groups map[domain.Tenant]*group // by the tenant of their latest request, or under "" before the first
}

type group struct {
	idle list.List // of *Conn, longest idle first
	size int
}

// A Conn is a connection of such a listener. The methods of a nil Conn that are not a [net.Conn]'s do nothing.
type Conn struct {
	net.Conn
	listener *listener

	tenant domain.Tenant
	idle   *list.Element // nil while it is busy
	closed bool
}

// Accept lets a connection in even if none is idle. The pool of requests is smaller than the limit, so that cannot last.
func (l *listener) Accept() (net.Conn, error) {
	inner, err := l.Listener.Accept()
	if err != nil {
		return nil, err
	}
	c := &Conn{Conn: inner, listener: l}
	if evicted := l.admit(c); evicted != nil {
		_ = evicted.Conn.Close() // Its server finds it closed.
		idleConnection.Note(context.Background(), evicted.tenant)
	}
	return c, nil
}

func (l *listener) admit(c *Conn) (evicted *Conn) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.open >= l.limit {
		evicted = l.nextToEvict()
		if evicted != nil {
			l.drop(evicted)
		}
	}
	l.open++
	c.idle = l.join(c, "").idle.PushBack(c)
	return evicted
}

func (l *listener) nextToEvict() *Conn {
	var most *group
	for _, g := range l.groups {
		if most == nil || g.idle.Len() > most.idle.Len() {
			most = g
		}
	}
	if most == nil || most.idle.Len() == 0 {
		return nil
	}
	return most.idle.Front().Value.(*Conn)
}

func (l *listener) join(c *Conn, tenant domain.Tenant) *group {
	g := l.groups[tenant]
	if g == nil {
		g = new(group)
		l.groups[tenant] = g
	}
	c.tenant = tenant
	g.size++
	return g
}

func (l *listener) leave(c *Conn) {
	l.markBusy(c)
	g := l.groups[c.tenant]
	g.size--
	if g.size == 0 {
		delete(l.groups, c.tenant)
	}
}

func (l *listener) markBusy(c *Conn) {
	if c.idle != nil {
		l.groups[c.tenant].idle.Remove(c.idle)
		c.idle = nil
	}
}

func (l *listener) drop(c *Conn) {
	if !c.closed {
		c.closed = true
		l.open--
		l.leave(c)
	}
}

// Close gives the connection's slot back.
func (c *Conn) Close() error {
	c.listener.mu.Lock()
	c.listener.drop(c)
	c.listener.mu.Unlock()
	return c.Conn.Close()
}

// CloseWrite lets a server that hangs up get its last answer through first.
func (c *Conn) CloseWrite() error {
	if half, ok := c.Conn.(interface{ CloseWrite() error }); ok {
		return half.CloseWrite()
	}
	return nil
}

// Begin keeps the connection from being closed for another's sake.
func (c *Conn) Begin(tenant domain.Tenant) {
	if c == nil {
		return
	}
	l := c.listener
	l.mu.Lock()
	defer l.mu.Unlock()
	switch {
	case c.closed:
	case c.tenant == tenant:
		l.markBusy(c)
	default:
		l.leave(c)
		l.join(c, tenant)
	}
}

// End undoes Begin.
func (c *Conn) End() {
	if c == nil {
		return
	}
	c.listener.mu.Lock()
	defer c.listener.mu.Unlock()
	if !c.closed && c.idle == nil {
		c.idle = c.listener.groups[c.tenant].idle.PushBack(c)
	}
}

type connKey struct{}

// WithConn is an [http.Server]'s ConnContext.
func WithConn(ctx context.Context, conn net.Conn) context.Context {
	if secure, ok := conn.(*tls.Conn); ok {
		conn = secure.NetConn()
	}
	return context.WithValue(ctx, connKey{}, conn)
}

// ConnOf returns a request's connection, or nil if it did not come through [Listen].
func ConnOf(ctx context.Context) *Conn {
	c, _ := ctx.Value(connKey{}).(*Conn)
	return c
}
