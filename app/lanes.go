package app

import (
	"context"
	"errors"
	"runtime"
	"slices"
	"sync"
	"time"

	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/process/background"
	"github.com/orderd/orderd/internal/process/metrics"
	"github.com/orderd/orderd/internal/storage/commit"
)

// maxQueueSize bounds each queue by its commands' estimated bytes: about 10,000 small orders.
const maxQueueSize = 16 * domain.MaxChangeSize

var errShuttingDown = errors.New("the service is shutting down")

// lanes runs one lane for each tenant that has work. A lane commits whatever
// gathered while its previous commit was in flight, so a lone command waits for
// nothing, and a crowd shares one exchange with the store.
type lanes struct {
	store       *commit.Store
	maxBatch    int
	timeout     time.Duration
	commitBatch commitFunc

	mu      sync.Mutex
	busy    map[domain.Tenant]*lane
	closed  bool
	workers *background.Workers
}

// A commitFunc answers a prefix of the batch, and returns the jobs that did not fit.
type commitFunc func(*commit.Writer, []*job) []*job

type lane struct {
	queues     [priorities]queue
	commitTime time.Duration // a moving average of the time that a commit takes
}

func newLanes(store *commit.Store, maxBatch int, timeout time.Duration, commitBatch commitFunc) *lanes {
	return &lanes{
		store: store, maxBatch: maxBatch, timeout: timeout, commitBatch: commitBatch,
		busy: make(map[domain.Tenant]*lane), workers: background.NewWorkers(),
	}
}

// enqueue admits all of the jobs, which have one priority and one context, or none.
func (ls *lanes) enqueue(tenant domain.Tenant, jobs ...*job) error {
	if len(jobs) == 0 {
		return nil
	}
	if err := jobs[0].ctx.Err(); err != nil {
		return unavailable(err)
	}
	now := time.Now()
	ls.mu.Lock()
	defer ls.mu.Unlock()
	if ls.closed {
		return unavailable(errShuttingDown)
	}
	l := ls.busy[tenant]
	if l == nil {
		l = new(lane)
		ls.busy[tenant] = l
		ls.workers.Go(func() { ls.run(tenant, l) })
	}
	q := &l.queues[jobs[0].priority]
	if q.size >= maxQueueSize || ls.wouldWaitTooLong(q, l.commitTime, now) {
		return ErrOverloaded
	}
	for _, j := range jobs {
		j.arrived = now
		q.push(j)
	}
	metrics.QueueDepth.Add(context.Background(), int64(len(jobs)))
	return nil
}

// wouldWaitTooLong reports whether a new job would spend half of its time in the queue.
// A refusal now serves its caller better than a timeout later. The oldest job
// must also have waited a while, so that one slow commit turns nobody away.
func (ls *lanes) wouldWaitTooLong(q *queue, commitTime time.Duration, now time.Time) bool {
	expectedWait := time.Duration(q.commits(ls.maxBatch)) * commitTime
	if expectedWait <= ls.timeout/2 {
		return false
	}
	return now.Sub(q.jobs[0].arrived) > ls.timeout/20
}

func (ls *lanes) run(tenant domain.Tenant, l *lane) {
	var (
		deferred []*job
		took     time.Duration
	)
	writer := ls.store.Writer(tenant)
	defer writer.Close()
	for {
		batch := ls.next(tenant, l, deferred, took)
		if len(batch) == 0 {
			return
		}
		start := time.Now()
		deferred = ls.commitBatch(writer, batch)
		took = time.Since(start)
		// Requests that are being read right now get to join the next batch. With none, this returns at once.
		runtime.Gosched()
	}
}

// next returns the lane's next batch. It removes a lane that has none.
func (ls *lanes) next(tenant domain.Tenant, l *lane, deferred []*job, took time.Duration) []*job {
	ls.mu.Lock()
	defer ls.mu.Unlock()
	if l.commitTime == 0 {
		l.commitTime = took
	}
	l.commitTime += (took - l.commitTime) / 16
	before := l.waiting()
	for _, j := range slices.Backward(deferred) {
		l.queues[j.priority].pushFront(j)
	}
	batch := l.take(ls.maxBatch)
	if len(batch) == 0 {
		delete(ls.busy, tenant)
	}
	if change := l.waiting() - before; change != 0 {
		metrics.QueueDepth.Add(context.Background(), int64(change))
	}
	return batch
}

func (l *lane) waiting() int { return len(l.queues[urgent].jobs) + len(l.queues[ordinary].jobs) }

// take fills a batch with urgent jobs first, and puts it in order of arrival.
func (l *lane) take(maxBatch int) []*job {
	batch := make([]*job, 0, min(maxBatch, l.waiting()))
	size := 0
	for p := range l.queues {
		q := &l.queues[p]
		for len(q.jobs) > 0 && len(batch) < maxBatch && size < domain.MaxChangeSize {
			j := q.pop()
			if j.abandoned() != nil {
				continue // Its caller has already stopped waiting.
			}
			batch = append(batch, j)
			size += j.size
		}
	}
	slices.SortStableFunc(batch, func(a, b *job) int { return a.arrived.Compare(b.arrived) })
	return batch
}

func (ls *lanes) close() {
	ls.mu.Lock()
	ls.closed = true
	ls.mu.Unlock()
	ls.workers.Close()
}
