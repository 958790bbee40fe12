package simulation

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/orderd/orderd/adapters/kv"
	"github.com/orderd/orderd/app"
	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/storage/commit"
	"github.com/orderd/orderd/internal/testkit/model"
	"github.com/orderd/orderd/ports"
)

// An instance is one orderd process: a real service, on a real store, over the simulated network.
//
// It also stands between the service and the store, to see which requests each decision is about.
// For that it relies on one rule: a lane takes all requests that wait for it, in order of arrival.
type instance struct {
	ports.Store
	run     *run
	number  int
	service *app.Service

	crashed  bool
	skew     int64      // of its clock, in seconds
	queue    []*request // those that wait for the lane
	decision *decision  // the latest
	deciding bool
}

// A decision is one attempt of a lane at one batch.
type decision struct {
	loaded   bool
	second   int64      // on the model's clock
	requests []*request // without those whose callers had given up

	writes    bool
	lastEvent uint64
	newOrders []domain.OrderID

	played bool
}

func (i *instance) String() string { return fmt.Sprint("instance ", i.number) }

func (r *run) startInstance() *instance {
	i := &instance{run: r, number: len(r.started) + 1}
	i.Store = kv.New(r.bug.plant(r.engine, i.network()))
	// The model's receipts never lapse.
	policy := domain.Policy{ReceiptFloor: 24 * time.Hour}
	r.mu.Unlock()
	service, err := app.New(context.Background(), i, app.Options{Timeout: timeout, Policy: policy, Now: i.now})
	r.mu.Lock()
	if err != nil {
		panic(err) // It only asks for the time, which is not parked.
	}
	service.Agenda().Store().Intercept = i.update
	i.service = service
	r.started = append(r.started, i)
	return i
}

// crash leaves the instance's commits on their way. It makes no more calls, and its clients get no answers.
func (i *instance) crash() {
	i.crashed = true
	for _, request := range i.run.open {
		if request.instance == i {
			request.hangUp()
		}
	}
	for _, c := range i.run.calls {
		if c.instance == i {
			c.answer(reply{err: errNoReply})
		}
	}
}

// second stands still from a decision's first load to its end, so that the model can take the same time for it.
func (i *instance) second() int64 {
	if i.deciding && i.decision.loaded {
		return i.decision.second
	}
	return i.run.second() + i.skew
}

func (i *instance) now() time.Time {
	i.run.mu.Lock()
	defer i.run.mu.Unlock()
	return i.run.shop.Time(i.second())
}

func (i *instance) joinQueue(r *request) {
	i.run.mu.Lock()
	defer i.run.mu.Unlock()
	r.deadline = time.Now().Add(timeout)
	i.queue = append(i.queue, r)
}

func (i *instance) leaveQueue(r *request) {
	i.run.mu.Lock()
	defer i.run.mu.Unlock()
	i.queue = slices.DeleteFunc(i.queue, func(other *request) bool { return other == r })
}

func (i *instance) latestDecision() *decision {
	i.run.mu.Lock()
	defer i.run.mu.Unlock()
	return i.decision
}

// Holds turns the holds that are due into moves of the request that is about to release them.
func (i *instance) Holds(
	ctx context.Context, tenant domain.Tenant, after ports.Hold, due time.Time, limit int,
) ([]ports.Hold, error) {
	holds, err := i.Store.Holds(ctx, tenant, after, due, limit)
	i.run.mu.Lock()
	defer i.run.mu.Unlock()
	for _, hold := range holds {
		order := slices.Index(i.run.orderIDs, hold.OrderID)
		if order < 0 {
			i.run.fail("the store lists a hold of an order that the model does not have")
			continue
		}
		requestOf(ctx).add(model.Move{Kind: "expire", Order: order})
	}
	return holds, err
}

// update plays a decision that writes nothing. One that writes is played when its commit reaches the store.
func (i *instance) update(ctx context.Context, _ domain.Tenant, decide commit.Decide, update func(context.Context, commit.Decide) error) error {
	i.run.mu.Lock()
	batch := i.queue
	i.queue = nil
	i.run.mu.Unlock()

	err := update(ctx, func(ctx context.Context, load commit.Load) (change domain.Change, err error) {
		d := i.beginDecision()
		defer func() { i.endDecision(change) }()
		return decide(ctx, i.watchLoads(d, batch, load))
	})

	i.run.mu.Lock()
	defer i.run.mu.Unlock()
	if err == nil && !i.decision.writes {
		i.run.play(i.decision)
	}
	return err
}

func (i *instance) beginDecision() *decision {
	i.run.mu.Lock()
	defer i.run.mu.Unlock()
	i.decision = new(decision)
	i.deciding = true
	return i.decision
}

func (i *instance) endDecision(change domain.Change) {
	i.run.mu.Lock()
	defer i.run.mu.Unlock()
	i.deciding = false
	i.decision.writes, i.decision.lastEvent = !change.Empty(), change.Feed.Last
	for _, order := range change.NewOrders {
		i.decision.newOrders = append(i.decision.newOrders, order.ID)
	}
}

// watchLoads notes whose callers still wait after the first load. A later load may come in the middle
// of the batch. If a caller gives up during one, nobody can tell from outside whether its request
// had been decided, so that load fails.
func (i *instance) watchLoads(d *decision, batch []*request, load commit.Load) commit.Load {
	return func(ctx context.Context, keys domain.Keys) (domain.Records, error) {
		found, err := load(ctx, keys)
		i.run.mu.Lock()
		defer i.run.mu.Unlock()
		waiting := slices.DeleteFunc(slices.Clone(batch), (*request).over)
		if err == nil && d.loaded && len(waiting) != len(d.requests) {
			return domain.Records{}, errRefused
		}
		d.second, d.requests = i.second(), waiting
		d.loaded = true
		return found, err
	}
}
