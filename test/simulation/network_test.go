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
	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/ports"
)

var (
	errRefused = errors.New("the store refused the call")
	errNoReply = fmt.Errorf("the connection broke: %w", ports.ErrUnknownOutcome)
)

// A call is a read, or an exchange of commits, on its way to the store. It is parked until the driver lets it go.
type call struct {
	ctx       context.Context
	lane      *lane       // of the read, or of the first commit
	request   *request    // whose own read it is; nil for a call of the lane
	commits   []kv.Commit // nil for a read
	decisions map[domain.Tenant]*decision
	size      int // in keys
	perform   func() reply

	number    int
	parkedAt  time.Time
	notBefore int // a step
	replied   bool
	replies   chan reply
}

type reply struct {
	found    kv.Reply
	versions [][]byte
	err      error
}

func (c *call) String() string {
	kind := "read"
	if c.commits != nil {
		kind = fmt.Sprintf("exchange of %d commits", len(c.commits))
	}
	return fmt.Sprintf("call %d of %v: %s, with %d keys", c.number, c.lane, kind, c.size)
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
func (i *instance) network() tap { return tap{read: i.parkRead, exchange: i.parkExchange} }

func (i *instance) parkRead(ctx context.Context, tenant domain.Tenant, query kv.Query, next reader) (kv.Reply, error) {
	c := &call{lane: i.laneOf(i.run.shopOf(tenant)), request: requestOf(ctx), size: len(query.Keys) + len(query.Scans), perform: func() reply {
		found, err := next(context.Background(), query)
		return reply{found: found, err: err}
	}}
	if c.request != nil {
		// A request that reads first, as the release of holds does, joins the lane only afterwards.
		c.request.lane.leaveQueue(c.request)
		defer c.request.lane.joinQueue(c.request)
	}
	r := i.park(ctx, c)
	return r.found, r.err
}

func (i *instance) parkExchange(ctx context.Context, commits []kv.Commit, next exchanger) ([][]byte, error) {
	c := &call{lane: i.laneOf(i.run.shopOf(commits[0].Tenant)), decisions: ctx.Value(decisionsKey{}).(map[domain.Tenant]*decision)}
	for _, sent := range commits {
		// The commit may arrive after its sender has put these bytes to another use.
		sent.Writes = slices.Clone(sent.Writes)
		for n := range sent.Writes {
			sent.Writes[n].Value = bytes.Clone(sent.Writes[n].Value)
		}
		c.commits = append(c.commits, sent)
		c.size += len(sent.Writes)
	}
	c.perform = func() reply {
		versions, err := next(context.Background(), c.commits)
		return reply{versions: versions, err: err}
	}
	r := i.park(ctx, c)
	return r.versions, r.err
}

func (i *instance) park(ctx context.Context, c *call) reply {
	c.ctx, c.parkedAt, c.replies = ctx, time.Now(), make(chan reply, 1)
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
			return -c.lane.number*len(tenants) - c.lane.shop.number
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
	r.calls = slices.DeleteFunc(r.calls, func(c *call) bool { return c.commits == nil && !c.awaited() })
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
	case c.commits == nil:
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
	if c.commits == nil {
		return c.perform()
	}
	var before [][]byte
	for _, sent := range c.commits {
		before = append(before, r.storedVersion(sent.Tenant))
	}
	result := c.perform()
	applied := 0
	for n, sent := range c.commits {
		d := c.decisions[sent.Tenant]
		switch {
		case !bytes.Equal(r.storedVersion(sent.Tenant), before[n]):
			applied++
			r.countCommit(c, sent, d)
			r.play(d)
		case !c.awaited() || d.played:
		case isGuessed(sent):
			r.counts["wrong guess"]++
		default:
			r.counts["lost race"]++
		}
	}
	r.countIf(applied > 1, "exchange that tenants shared")
	r.countIf(applied > 0 && applied < len(c.commits), "exchange that only some tenants won")
	return result
}

func (r *run) countCommit(c *call, sent kv.Commit, d *decision) {
	r.counts["commit"]++
	r.countIf(!c.awaited(), "commit that nobody waited for")
	r.countIf(isGuessed(sent), "guessed commit")
	r.countIf(len(d.requests) > 1, "shared commit")
	r.countIf(d.retires && r.weather.faults > 0, "retention among faults")
}

func (r *run) countIf(occurred bool, what string) {
	if occurred {
		r.counts[what]++
	}
}

func (r *run) storedVersion(tenant domain.Tenant) []byte {
	found, err := r.engine.Read(context.Background(), tenant, kv.Query{Keys: []kv.Key{{Table: kv.Versions}}})
	if err != nil {
		panic(err) // The engine is in memory.
	}
	return found.Values[0]
}
