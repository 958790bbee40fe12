package faults_test

import (
	"fmt"
	"net"
	"regexp"
	"strconv"
	"sync/atomic"
	"time"

	"github.com/orderd/orderd/internal/testkit/testbed"
)

// linger gives a store the time to act on a commit whose sender has hung up.
const linger = 250 * time.Millisecond

// A tap is a loopback proxy for the faults that depend on what is sent, which
// toxiproxy cannot see: it catches a commit, and rewrites Redis's clock.
type tap struct {
	waiter
	addr, upstream string
	bait           *regexp.Regexp // the part of a commit that springs the trap

	trap      atomic.Pointer[chan *caughtCommit]
	clockSkew atomic.Int64 // in seconds
	accepted  atomic.Int64
}

// A caughtCommit has left orderd and has not reached the store. Nothing passes it on its connection.
type caughtCommit struct {
	sender    net.Conn
	released  chan struct{}
	delivered chan struct{}
}

// commitOfOrder matches the exchange that carries an order, which on every store is the last of its commit.
var commitOfOrder = regexp.MustCompile(buyer)

func startTap(w waiter, upstream string, bait *regexp.Regexp) *tap {
	t := &tap{waiter: w, addr: testbed.FreeAddr(w.t), upstream: upstream, bait: bait}
	listener, err := net.Listen("tcp", t.addr)
	w.must(err)
	w.t.Cleanup(func() { listener.Close() })
	go func() {
		for client, err := listener.Accept(); err == nil; client, err = listener.Accept() {
			t.accepted.Add(1)
			go t.carry(client)
		}
	}()
	return t
}

func (t *tap) carry(client net.Conn) {
	defer client.Close()
	store, err := net.Dial("tcp", t.upstream)
	if err != nil {
		return
	}
	defer store.Close()
	go func() {
		defer client.Close()
		// A failed write is no reason to stop, since a caught commit may yet be delivered.
		eachChunk(store, func(chunk []byte) { _, _ = client.Write(t.skewed(chunk)) })
	}()
	var lingerUntil time.Time
	eachChunk(client, func(chunk []byte) {
		if commit := t.spring(client, chunk); commit != nil {
			defer close(commit.delivered)
			lingerUntil = time.Now().Add(linger)
		}
		_, _ = store.Write(chunk) // If the store has gone, its reader closes the client.
	})
	time.Sleep(time.Until(lingerUntil))
}

func eachChunk(from net.Conn, use func([]byte)) {
	buffer := make([]byte, 32<<10)
	for n, err := from.Read(buffer); err == nil; n, err = from.Read(buffer) {
		use(buffer[:n])
	}
}

// spring waits for the release of a commit that has run into the trap, and returns nil for all else.
func (t *tap) spring(sender net.Conn, chunk []byte) *caughtCommit {
	trap := t.trap.Load()
	if trap == nil || !t.bait.Match(chunk) || !t.trap.CompareAndSwap(trap, nil) {
		return nil
	}
	commit := &caughtCommit{sender: sender, released: make(chan struct{}), delivered: make(chan struct{})}
	*trap <- commit
	select {
	case <-commit.released:
	case <-t.t.Context().Done():
	}
	return commit
}

// arm sets the trap, and returns the function that waits for a commit to run into it.
func (t *tap) arm() (caught func() *caughtCommit) {
	trap := make(chan *caughtCommit, 1)
	t.trap.Store(&trap)
	return func() (commit *caughtCommit) {
		select {
		case commit = <-trap:
		case <-time.After(patience):
			t.t.Fatalf("waited %v for a commit to catch", patience)
		}
		return commit
	}
}

func (t *tap) catch() *caughtCommit { return t.arm()() }

// hangUp leaves the sender without an answer, and the commit still on its way.
func (c *caughtCommit) hangUp() { c.sender.Close() }

func (c *caughtCommit) deliver() {
	close(c.released)
	<-c.delivered
}

// timeReply is Redis's answer to TIME: the seconds, and then the microseconds.
var timeReply = regexp.MustCompile(`^\*2\r\n\$10\r\n(\d{10})(\r\n\$\d\r\n\d{1,6}\r\n)$`)

func (t *tap) skewed(chunk []byte) []byte {
	skew := t.clockSkew.Load()
	if skew == 0 {
		return chunk
	}
	parts := timeReply.FindSubmatch(chunk)
	if parts == nil {
		return chunk
	}
	seconds, _ := strconv.ParseInt(string(parts[1]), 10, 64) // Ten digits always parse.
	return fmt.Appendf(nil, "*2\r\n$10\r\n%d%s", seconds+skew, parts[2])
}
