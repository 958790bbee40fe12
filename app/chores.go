package app

import (
	"context"
	"sync"
	"time"

	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/process/background"
	"github.com/orderd/orderd/internal/process/fifo"
	"github.com/orderd/orderd/internal/storage/chore"
)

const (
	clockInterval  = 2 * time.Second
	expiryInterval = 250 * time.Millisecond
	retireInterval = time.Second

	// sweepInterval is how long a round of all tenants takes, unless there are too many for that.
	sweepInterval = 5 * time.Minute
	sweepPause    = 500 * time.Millisecond

	// tenantsAtOnce bounds the load that a chore puts on the store.
	tenantsAtOnce = 8

	// passTime is how long a pass works on a tenant's backlog before it leaves the rest to the next pass.
	passTime = time.Second
)

// Run does the service's chores until ctx ends: it follows the store's clock,
// releases lapsed holds, applies retention, sweeps lapsed receipts, erases customers and fills
// the indexes. A chore that fails is logged, and tried again. A slow tenant delays no
// other, and an idle one costs nothing: the store lists when each next needs attention.
func (s *Service) Run(ctx context.Context) {
	var loops sync.WaitGroup
	defer loops.Wait()
	loops.Go(func() { background.Repeat(ctx, clockInterval, s.syncClock, "chore", "follow the store's clock") })
	loops.Go(func() {
		background.Repeat(ctx, expiryInterval, s.recordExpiryLag, "chore", "measure the lag of expiry")
	})
	loops.Go(func() {
		s.agenda.GoRound(ctx, chore.Round{Name: "sweep lapsed receipts", Pause: sweepPause, Least: sweepInterval, Visit: s.sweep})
	})

	chores := []chore.Chore{s.expiryChore(), s.indexChore(), s.erasureChore()}
	if s.options.Policy.Retain > 0 {
		chores = append(chores, s.retentionChore())
	}
	for _, c := range chores {
		loops.Go(func() { s.agenda.Serve(ctx, c) })
	}
}

// Agenda lets the rest of orderd run chores that this service's commits start at once. Other programs have no use for it.
func (s *Service) Agenda() *chore.Agenda { return s.agenda }

// sweep needs no entry on the agenda, because a late one costs only room, and it is cheap to tell whether one is due.
func (s *Service) sweep(ctx context.Context, tenant domain.Tenant) error {
	ctx, cancel := context.WithTimeout(ctx, sweepInterval)
	defer cancel()
	return s.agenda.Sweep(ctx, tenant)
}

// A chorePart does a bounded part of one tenant's chore, and reports whether more is waiting.
type chorePart func(context.Context) (more bool, err error)

// inParts returns a chore's work: a pass over one tenant's parts, until it has no more or has had its time.
// Each part queues for a slot, so that all tenants move on together.
func inParts(interval time.Duration, beginPass func(domain.Tenant) chorePart) func(context.Context, domain.Tenant) error {
	slots := fifo.NewSlots(tenantsAtOnce, interval)
	return func(ctx context.Context, tenant domain.Tenant) error {
		next := beginPass(tenant)
		start := time.Now()
		for {
			more := false
			err := slots.Do(ctx, func() (err error) {
				more, err = next(ctx)
				return err
			})
			if err != nil || !more || time.Since(start) > passTime {
				return err
			}
		}
	}
}
