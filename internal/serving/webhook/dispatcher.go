package webhook

import (
	"context"
	"sync"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/process/background"
	"github.com/orderd/orderd/internal/process/fifo"
	"github.com/orderd/orderd/internal/process/pause"
	"github.com/orderd/orderd/internal/serving/fair"
	"github.com/orderd/orderd/internal/storage/agenda"
	"github.com/orderd/orderd/internal/storage/chore"
)

const (
	choreName = "send webhooks"

	// agendaInterval is how soon an instance notices a retry that is due, or a lease that has lapsed.
	agendaInterval = time.Second

	// agendaLinger keeps a tenant that commits often from entering the agenda each time.
	agendaLinger = 2 * time.Second

	// dispatchPace keeps a busy tenant from costing a look with each commit. Its running senders need none.
	dispatchPace = 100 * time.Millisecond
)

// What one instance spends on webhooks at most.
const (
	maxSenders     = 2048
	maxRetries     = 512 // apart from the senders, so that dead receivers leave room for live ones
	maxLargeBodies = 64  // of new batches; one that is sent again keeps its size
	readsAtOnce    = 16
)

// A dispatcher starts this instance's senders.
type dispatcher struct {
	*Service
	poster   *poster
	failures *background.Failures

	senders, retries *fair.Pool
	largeBodies      *semaphore.Weighted
	reads            *fifo.Slots

	sending sync.Map // has the key of each endpoint that has a sender here
	running sync.WaitGroup
}

type endpointKey struct {
	tenant domain.Tenant
	id     string
}

// Run sends webhooks until ctx ends, and then stores how far each has come. Every instance may run it.
func (s *Service) Run(ctx context.Context) {
	d := &dispatcher{
		Service:     s,
		poster:      newPoster(s.Guard),
		failures:    background.NewFailures(choreName),
		senders:     fair.NewPool(maxSenders),
		retries:     fair.NewPool(maxRetries),
		largeBodies: semaphore.NewWeighted(maxLargeBodies),
		reads:       fifo.NewSlots(readsAtOnce, agendaInterval),
	}
	defer d.poster.close()
	defer d.running.Wait()
	countFromZero(ctx)
	s.Agenda.Serve(ctx, chore.Chore{
		Topic: agenda.Webhooks, Name: choreName, Interval: agendaInterval, Linger: agendaLinger,
		Next: d.need, Work: d.dispatch,
	})
}

func (d *dispatcher) need(ctx context.Context, tenant domain.Tenant) (agenda.Need, error) {
	state, err := readTenant(ctx, d.Store, tenant)
	return state.need(d.now()), err
}

func (t tenantState) need(now time.Time) (need agenda.Need) {
	if t.closed != "" {
		return need
	}
	dueBy := func(at time.Time) {
		if need.At.IsZero() || at.Before(need.At) {
			need.At = at
		}
	}
	for _, e := range t.endpoints {
		switch {
		case e.Disabled != "":
		case e.Lease.isHeld(now), e.isReady(now, t.newest):
			dueBy(agenda.AtOnce) // All watch a lease, in case its holder dies.
			need.OnEvent = true
		case e.Cursor.Seq != t.newest:
			dueBy(e.Retry.At)
		default:
			need.OnEvent = true
		}
	}
	return need
}

// dispatch waits for no sender, so that a slow receiver delays no other.
func (d *dispatcher) dispatch(ctx context.Context, tenant domain.Tenant) error {
	readCtx, cancel := context.WithTimeout(ctx, d.Timeout)
	defer cancel()
	state, err := readTenant(readCtx, d.Store, tenant)
	if err != nil || state.closed != "" {
		return err
	}
	for _, e := range state.endpoints {
		if e.isReady(d.now(), state.newest) {
			d.start(ctx, tenant, &e, state.newest)
		}
	}
	return pause.For(ctx, dispatchPace)
}

// start does nothing if there is no room. The endpoint then stays due, here and on every other instance.
func (d *dispatcher) start(ctx context.Context, tenant domain.Tenant, e *Endpoint, newest uint64) {
	key := endpointKey{tenant, e.ID}
	pool := d.senders
	if e.Status() == Failing {
		pool = d.retries
	}
	if _, started := d.sending.LoadOrStore(key, true); started {
		return
	}
	if !pool.Take(tenant) {
		d.sending.Delete(key)
		return
	}
	d.running.Go(func() {
		err := background.CatchPanic(func() error { return d.send(ctx, key, newest) })
		if ctx.Err() == nil {
			d.failures.Note(ctx, tenant, err)
		}
		if err != nil {
			_ = pause.For(ctx, agendaInterval) // A busy tenant's commits must not set the pace of retries.
		}
		pool.GiveBack(tenant)
		d.sending.Delete(key)
		d.Agenda.Visit(agenda.Webhooks, tenant) // An event or a change may have come while the lease was held.
	})
}
