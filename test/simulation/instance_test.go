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
	"github.com/orderd/orderd/internal/storage/reserved"
	"github.com/orderd/orderd/internal/testkit/model"
	"github.com/orderd/orderd/ports"
)

// An instance is one orderd process: a real service, on a real store, over the simulated network.
type instance struct {
	ports.Store
	run     *run
	number  int
	service *app.Service
	lanes   []*lane // by the shops' numbers

	crashed bool
	skew    int64 // of its clock, in seconds
}

func (i *instance) String() string { return fmt.Sprint("instance ", i.number) }

func (r *run) startInstance() *instance {
	i := &instance{run: r, number: len(r.started) + 1}
	i.Store = kv.New(r.bug.plant(r.engine, i.network()))
	for _, s := range r.shops {
		i.lanes = append(i.lanes, &lane{instance: i, shop: s})
	}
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
		if request.lane.instance == i {
			request.hangUp()
		}
	}
	for _, c := range i.run.calls {
		if c.lane.instance == i {
			c.answer(reply{err: errNoReply})
		}
	}
}

// second stands still from a decision's first load to its end, so that the model can take the same time for it.
func (i *instance) second() int64 {
	for _, l := range i.lanes {
		if d := l.decision; d != nil && d.deciding && d.loaded {
			return d.second
		}
	}
	return i.run.second() + i.skew
}

func (i *instance) now() time.Time {
	i.run.mu.Lock()
	defer i.run.mu.Unlock()
	return i.run.shops[0].Time(i.second())
}

// releasesUpTo is the length of a lane's queue past which no release joins it. All that wait then fit in one commit.
const releasesUpTo = 200

// Holds turns the holds that are due into moves of the request that is about to release them.
func (i *instance) Holds(
	ctx context.Context, tenant domain.Tenant, after ports.Hold, due time.Time, limit int,
) ([]ports.Hold, error) {
	holds, err := i.Store.Holds(ctx, tenant, after, due, min(limit, releasesUpTo))
	i.run.mu.Lock()
	defer i.run.mu.Unlock()
	room := max(0, releasesUpTo-requestOf(ctx).lane.waiting())
	holds = holds[:min(len(holds), room)]
	for _, hold := range holds {
		order := slices.Index(i.run.shopOf(tenant).orderIDs, hold.OrderID)
		if order < 0 {
			i.run.fail("the store lists a hold of an order that the model does not have")
			continue
		}
		requestOf(ctx).add(model.Move{Kind: "expire", Order: order})
	}
	return holds, err
}

func (i *instance) update(
	ctx context.Context, tenant domain.Tenant, decide commit.Decide, update func(context.Context, commit.Decide) error,
) error {
	return i.laneOf(i.run.shopOf(tenant)).update(ctx, decide, update)
}

func (i *instance) laneOf(s *shop) *lane { return i.lanes[s.number] }

// Tenants keeps a chore to the shop that its request is for.
func (*instance) Tenants(ctx context.Context) ([]domain.Tenant, error) {
	return []domain.Tenant{requestOf(ctx).lane.shop.Tenant}, nil
}

func (i *instance) Begin(ctx context.Context, tenant domain.Tenant, takeTurn bool) (ports.Session, error) {
	inner, err := i.Store.Begin(ctx, tenant, takeTurn)
	if reserved.Is(tenant) {
		return inner, err
	}
	return session{inner, i}, err
}

type session struct {
	ports.Session
	instance *instance
}

type decisionsKey struct{}

// Commit tells the network which decisions it carries. By the time that it is sent, a lane may have gone on to another.
func (s session) Commit(ctx context.Context, proposals []ports.Proposal) []ports.Verdict {
	decisions := make(map[domain.Tenant]*decision)
	s.instance.run.mu.Lock()
	for _, l := range s.instance.lanes {
		decisions[l.shop.Tenant] = l.decision
	}
	s.instance.run.mu.Unlock()
	return s.Session.Commit(context.WithValue(ctx, decisionsKey{}, decisions), proposals)
}
