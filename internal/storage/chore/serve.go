package chore

import (
	"context"
	"sync"

	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/process/background"
	"github.com/orderd/orderd/internal/process/fifo"
	"github.com/orderd/orderd/internal/storage/agenda"
	"github.com/orderd/orderd/internal/storage/archive"
	"github.com/orderd/orderd/internal/storage/reserved"
)

const (
	entriesPerRead  = 1000
	needReadsAtOnce = 8
	commitsAtOnce   = 16
)

// A runner is one process's work on a chore.
type runner struct {
	*Agenda
	Chore
	needReads, commits *fifo.Slots
	failures           *background.Failures

	// The context of Serve, for the visits that a commit starts.
	life context.Context

	visitsMu sync.Mutex
	visits   map[domain.Tenant]*visit
	running  sync.WaitGroup
}

// Serve does the chore for each tenant that needs it, until ctx ends. What fails is logged, and tried again.
func (a *Agenda) Serve(ctx context.Context, chore Chore) {
	r := &runner{
		Agenda:    a,
		Chore:     chore,
		life:      ctx,
		visits:    make(map[domain.Tenant]*visit),
		needReads: fifo.NewSlots(needReadsAtOnce, chore.Interval),
		commits:   fifo.NewSlots(commitsAtOnce, a.timeout),
		failures:  background.NewFailures(chore.Name),
	}
	defer r.awaitVisits()
	a.store.Listen(chore.Topic, r.wake)
	defer a.store.Listen(chore.Topic, nil)
	var patrolling sync.WaitGroup
	defer patrolling.Wait()
	patrolling.Go(func() { r.patrol(ctx) })
	r.repeat(ctx, "read the agenda", func(ctx context.Context) error {
		err := r.readDue(ctx)
		if r.Listed != nil {
			r.Listed(err == nil)
		}
		return err
	})
}

func (r *runner) repeat(ctx context.Context, step string, work func(context.Context) error) {
	background.Repeat(ctx, r.Interval, work, "chore", r.Name, "step", step)
}

// untilSuccess repeats the work until it succeeds or ctx ends.
func (r *runner) untilSuccess(ctx context.Context, step string, work func(context.Context) error) {
	ctx, succeed := context.WithCancel(ctx)
	defer succeed()
	r.repeat(ctx, step, func(ctx context.Context) error {
		err := work(ctx)
		if err == nil {
			succeed()
		}
		return err
	})
}

func (r *runner) readDue(ctx context.Context) error {
	load := func(keys domain.Keys) (domain.Records, error) { return r.load(ctx, reserved.Agenda, keys) }
	due := r.Topic.DueBy(r.now().Add(-r.Delay), entriesPerRead)
	return archive.EachInRange(load, due, func(d domain.Document) error {
		if e, ok := agenda.ParseEntry(d.DocumentKey); ok {
			r.beginVisit(e.Tenant, []agenda.Entry{e})
		}
		return nil
	})
}
