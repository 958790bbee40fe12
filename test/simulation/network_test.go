package simulation

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/orderd/orderd/adapters/kv"
	"github.com/orderd/orderd/ports"
)

var (
	errRefused = errors.New("the store refused the call")
	errNoReply = fmt.Errorf("the connection broke: %w", ports.ErrUnknownOutcome)
)

// A call is a read or a commit on its way to the store. It is parked until the driver lets it go.
type call struct {
	ctx      context.Context
	instance *instance
	request  *request  // whose own read it is; nil for a call of the lane
	decision *decision // what a commit stores; nil for a read
	guessed  bool
	size     int // in keys
	perform  func() reply

	number    int
	parkedAt  time.Time
	notBefore int // a step
	replied   bool
	replies   chan reply
}

type reply struct {
	found   kv.Reply
	version []byte
	err     error
}

func (c *call) String() string {
	kind := "read"
	if c.decision != nil {
		kind = "commit"
	}
	return fmt.Sprintf("%s %d of %v, with %d keys", kind, c.number, c.instance, c.size)
}

// awaited reports whether the caller still waits for a reply.
func (c *call) awaited() bool { return !c.replied && c.ctx.Err() == nil }

// answer does nothing if there has been a reply already.
func (c *call) answer(r reply) {
	if !c.replied {
		c.replied = true
		c.replies <- r
	}
}

// network parks all of the instance's calls.
func (i *instance) network() tap { return tap{read: i.parkRead, commit: i.parkCommit} }

func (i *instance) parkRead(ctx context.Context, query kv.Query, next reader) (kv.Reply, error) {
	c := &call{request: requestOf(ctx), size: len(query.Keys) + len(query.Scans), perform: func() reply {
		found, err := next(context.Background(), query)
		return reply{found: found, err: err}
	}}
	if c.request != nil {
		// A request that reads first, as the release of holds does, joins the lane only afterwards.
		i.leaveQueue(c.request)
		defer i.joinQueue(c.request)
	}
	r := i.park(ctx, c)
	return r.found, r.err
}

func (i *instance) parkCommit(ctx context.Context, sent writeSet, next committer) ([]byte, error) {
	// The commit may arrive after its sender has put these bytes to another use.
	sent.writes = slices.Clone(sent.writes)
	for n := range sent.writes {
		sent.writes[n].Value = bytes.Clone(sent.writes[n].Value)
	}
	c := &call{decision: i.latestDecision(), guessed: sent.guessed(), size: len(sent.writes), perform: func() reply {
		version, err := next(context.Background(), sent)
		return reply{version: version, err: err}
	}}
	r := i.park(ctx, c)
	return r.version, r.err
}

func (i *instance) park(ctx context.Context, c *call) reply {
	c.ctx, c.instance, c.parkedAt, c.replies = ctx, i, time.Now(), make(chan reply, 1)
	i.run.mu.Lock()
	if i.crashed {
		c.answer(reply{err: errRefused})
	} else {
		i.run.newCalls = append(i.run.newCalls, c)
	}
	i.run.mu.Unlock()
	select {
	case r := <-c.replies:
		return r
	case <-ctx.Done():
		return reply{err: fmt.Errorf("%w: %w", errNoReply, ctx.Err())}
	}
}

// admitCalls numbers the calls of the last step in an order that does not depend on Go's scheduler.
func (r *run) admitCalls() {
	sender := func(c *call) int {
		if c.request == nil {
			return -c.instance.number
		}
		return c.request.number
	}
	slices.SortFunc(r.newCalls, func(a, b *call) int {
		return cmp.Or(a.parkedAt.Compare(b.parkedAt), cmp.Compare(sender(a), sender(b)))
	})
	for _, c := range r.newCalls {
		r.callsMade++
		c.number = r.callsMade
		r.calls = append(r.calls, c)
	}
	r.newCalls = r.newCalls[:0]
	// A read that nobody waits for has no effect, but a commit may still arrive.
	r.calls = slices.DeleteFunc(r.calls, func(c *call) bool { return c.decision == nil && !c.awaited() })
}

// A fate is what the network does with a call.
type fate string

const (
	applied   fate = "applied"
	refused   fate = "refused"
	delayed   fate = "delayed"
	repeated  fate = "repeated"                    // it is applied, and a copy stays on its way
	replyLost fate = "applied with its reply lost" // the caller gets an error
	silent    fate = "applied in silence"          // the caller waits until its deadline
	dropped   fate = "dropped"                     // the caller gets the error of a lost reply
	cutOff    fate = "cut off"                     // so does this caller, but the call stays on its way
)

var (
	readFaults   = []fate{refused, delayed, applied, applied, applied, applied, applied, applied}
	commitFaults = []fate{refused, delayed, repeated, replyLost, silent, dropped, cutOff}
)

// letGo gives one of the calls that are not held back its fate, and reports whether there was one.
func (r *run) letGo() bool {
	ready := slices.DeleteFunc(slices.Clone(r.calls), func(c *call) bool { return c.notBefore > r.step })
	if len(ready) == 0 {
		return false
	}
	c, f := pick(r, ready...), applied
	switch {
	case !r.chance(r.weather.faults):
	case c.decision == nil:
		f = pick(r, readFaults...)
	default:
		f = pick(r, commitFaults...)
	}
	r.note(string(f), c)
	r.deliver(c, f)
	return true
}

func (r *run) deliver(c *call, f fate) {
	switch f {
	case applied, repeated:
		c.answer(r.perform(c))
	case refused:
		c.answer(reply{err: errRefused})
	case replyLost:
		r.perform(c)
		c.answer(reply{err: errNoReply})
	case silent:
		r.perform(c)
	case dropped, cutOff:
		c.answer(reply{err: errNoReply})
	}
	if f == delayed || f == repeated || f == cutOff {
		c.notBefore = r.step + r.random.IntN(pick(r, 5, 30, 300))
		return
	}
	r.calls = slices.DeleteFunc(r.calls, func(other *call) bool { return other == c })
}

// perform lets the store see the call. A commit that changes the version is played on the model.
func (r *run) perform(c *call) reply {
	if c.decision == nil {
		return c.perform()
	}
	before := r.storedVersion()
	result := c.perform()
	switch {
	case !bytes.Equal(r.storedVersion(), before):
		r.countCommit(c)
		r.play(c.decision)
	case !c.awaited() || c.decision.played:
	case c.guessed:
		r.counts["wrong guess"]++
	default:
		r.counts["lost race"]++
	}
	return result
}

func (r *run) countCommit(c *call) {
	r.counts["commit"]++
	if !c.awaited() {
		r.counts["commit that nobody waited for"]++
	}
	if c.guessed {
		r.counts["guessed commit"]++
	}
	if len(c.decision.requests) > 1 {
		r.counts["shared commit"]++
	}
}

func (r *run) storedVersion() []byte {
	found, err := r.engine.Read(context.Background(), tenant, kv.Query{Keys: []kv.Key{{Table: kv.Versions}}})
	if err != nil {
		panic(err) // The engine is in memory.
	}
	return found.Values[0]
}
