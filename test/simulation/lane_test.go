package simulation

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/storage/commit"
)

// A lane stands between one instance's service and its commits to one shop, to see which requests each decision
// is about. For that it relies on one rule: the service takes all requests that wait, in order of arrival.
type lane struct {
	*instance
	shop     *shop
	queue    []*request
	decision *decision // the latest
}

// A decision is one attempt at one batch, or at a part of retention.
type decision struct {
	shop     *shop
	deciding bool
	loaded   bool
	second   int64      // on the model's clock
	requests []*request // without those whose callers had given up

	writes    bool
	retires   bool
	lastEvent uint64
	newOrders []domain.OrderID

	played bool
}

func (l *lane) String() string { return fmt.Sprintf("%v on %v", l.shop, l.instance) }

func (l *lane) joinQueue(r *request) {
	l.run.mu.Lock()
	defer l.run.mu.Unlock()
	r.deadline = time.Now().Add(timeout)
	l.queue = append(l.queue, r)
}

func (l *lane) leaveQueue(r *request) {
	l.run.mu.Lock()
	defer l.run.mu.Unlock()
	l.queue = slices.DeleteFunc(l.queue, func(other *request) bool { return other == r })
}

func (l *lane) waiting() (operations int) {
	for _, r := range l.queue {
		operations += len(r.operations)
	}
	return operations
}

// takeQueue takes nothing for retention, which commits by itself.
func (l *lane) takeQueue(ctx context.Context) (batch []*request) {
	l.run.mu.Lock()
	defer l.run.mu.Unlock()
	if requestOf(ctx) == nil {
		batch, l.queue = l.queue, nil
	}
	// A chore that has nothing for the lane may end at any moment, and must not pass for a caller who has given up.
	return slices.DeleteFunc(batch, func(r *request) bool { return len(r.operations) == 0 })
}

// update plays a decision that writes nothing. One that writes is played when its commit reaches the store.
func (l *lane) update(ctx context.Context, decide commit.Decide, update func(context.Context, commit.Decide) error) error {
	batch := l.takeQueue(ctx)
	var d *decision
	err := update(ctx, func(ctx context.Context, load commit.Load) (change domain.Change, err error) {
		d = l.beginDecision()
		change, err = decide(ctx, l.watchLoads(d, batch, load))
		l.endDecision(d, change)
		if !change.Empty() {
			// Lanes that one reply has woken would otherwise race to send the next commit.
			time.Sleep(time.Duration(l.shop.number))
		}
		return change, err
	})
	if errors.Is(ctx.Err(), context.DeadlineExceeded) {
		// A request in the queue can have the very deadline of this commit. Its timer fires before the lane goes on.
		time.Sleep(time.Nanosecond)
	}

	l.run.mu.Lock()
	defer l.run.mu.Unlock()
	if err == nil && !d.writes {
		l.run.play(d)
	}
	return err
}

func (l *lane) beginDecision() *decision {
	l.run.mu.Lock()
	defer l.run.mu.Unlock()
	l.decision = &decision{shop: l.shop, deciding: true}
	return l.decision
}

func (l *lane) endDecision(d *decision, change domain.Change) {
	l.run.mu.Lock()
	defer l.run.mu.Unlock()
	d.deciding = false
	d.writes, d.retires, d.lastEvent = !change.Empty(), len(change.RemovedEvents) > 0, change.Feed.Last
	for _, order := range change.NewOrders {
		d.newOrders = append(d.newOrders, order.ID)
	}
}

// watchLoads notes whose callers still wait after the first load. A later load may come in the middle
// of the batch. If a caller gives up during one, nobody can tell from outside whether its request
// had been decided, so that load fails.
func (l *lane) watchLoads(d *decision, batch []*request, load commit.Load) commit.Load {
	return func(ctx context.Context, keys domain.Keys) (domain.Records, error) {
		found, err := load(ctx, keys)
		l.run.mu.Lock()
		defer l.run.mu.Unlock()
		waiting := slices.DeleteFunc(slices.Clone(batch), (*request).over)
		if err == nil && d.loaded && len(waiting) != len(d.requests) {
			return domain.Records{}, errRefused
		}
		d.second, d.requests = l.second(), waiting
		d.loaded = true
		return found, err
	}
}
