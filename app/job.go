package app

import (
	"context"
	"fmt"
	"time"

	"go.opentelemetry.io/otel/trace"

	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/process/metrics"
	"github.com/orderd/orderd/internal/process/weight"
	"github.com/orderd/orderd/ports"
)

// An Answer is what became of one entry of a batch.
type Answer struct {
	domain.Result
	Err error
}

// A job is a command on its way through a lane.
type job struct {
	ctx      context.Context
	deadline <-chan struct{} // nil if ctx has it
	caller   *Caller
	command  domain.Command
	size     int
	priority priority
	arrived  time.Time

	// The lane writes these, and the caller reads them once done is closed.
	answer Answer
	commit trace.SpanContext
	done   chan struct{}
}

// emptyLedger sizes a command before its records are known.
var emptyLedger domain.Ledger

func (s *Service) newJob(ctx context.Context, command domain.Command, p priority) *job {
	return &job{
		ctx: ctx, caller: &s.caller,
		command: command, size: emptyLedger.Size(command), priority: p, done: make(chan struct{}),
	}
}

func (j *job) fail(err error) {
	j.answer = Answer{Err: err}
	close(j.done)
}

// await gives up at the job's deadline. Its commit may be under way by then.
// It links the request's span to the commit, unless linked names that one already.
func (j *job) await(linked *trace.SpanID) Answer {
	select {
	case <-j.done:
	case <-j.deadline:
	case <-j.ctx.Done():
	}
	select {
	case <-j.done:
	default:
		return Answer{Err: unavailable(fmt.Errorf("%w: %w", ports.ErrUnknownOutcome, j.abandoned()))}
	}
	if j.commit.IsValid() && j.commit.SpanID() != *linked {
		*linked = j.commit.SpanID()
		trace.SpanFromContext(j.ctx).AddLink(trace.Link{SpanContext: j.commit})
	}
	if j.answer.Replayed {
		metrics.Replays.Add(j.ctx, 1)
	}
	return j.answer
}

// writeRequest is write for a request whose form has yet to be checked.
func (s *Service) writeRequest(
	ctx context.Context, tenant domain.Tenant, prepare func() (domain.Command, error), p priority,
) (domain.Result, error) {
	command, err := prepare()
	if err != nil {
		return domain.Result{}, err
	}
	return s.write(ctx, tenant, command, p)
}

// write takes one command through its tenant's lane.
func (s *Service) write(ctx context.Context, tenant domain.Tenant, command domain.Command, p priority) (domain.Result, error) {
	if err := tenant.Check(); err != nil {
		return domain.Result{}, err
	}
	j := s.newJob(ctx, command, p)
	j.deadline = s.deadlines.next()
	if err := s.lanes.enqueue(tenant, j); err != nil {
		return domain.Result{}, err
	}
	answer := j.await(new(trace.SpanID))
	return answer.Result, answer.Err
}

// writeAll takes n commands through their tenant's lane, in order, under one
// deadline. They enter a commit's worth at a time, so that a big batch neither
// fills the queue nor keeps others waiting for long. An entry for which prepare
// fails gets that error, and the rest go on.
func (s *Service) writeAll(
	ctx context.Context, tenant domain.Tenant, n int, p priority, prepare func(i int) (domain.Command, error),
) ([]Answer, error) {
	if n > domain.MaxBatch {
		return nil, domain.Invalid("the batch has %d entries: send at most %d", n, domain.MaxBatch)
	}
	if err := tenant.Check(); err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, s.options.Timeout)
	defer cancel()

	answers := make([]Answer, n)
	var linked trace.SpanID
	held := weight.NewLimit(cancel)
	for next := 0; next < n; {
		var (
			jobs    []*job
			entries []int // for each job, its index in answers
			size    int
		)
		for ; next < n && len(jobs) < s.options.MaxBatch && size < domain.MaxChangeSize; next++ {
			command, err := prepare(next)
			if err != nil {
				answers[next].Err = err
				continue
			}
			j := s.newJob(ctx, command, p)
			jobs = append(jobs, j)
			entries = append(entries, next)
			size += j.size
		}
		if err := s.lanes.enqueue(tenant, jobs...); err != nil {
			for _, entry := range entries {
				answers[entry].Err = err
			}
			continue
		}
		for i, j := range jobs {
			answers[entries[i]] = j.await(&linked)
			held.Add(&answers[entries[i]].Result, answers[entries[i]].Err)
		}
	}
	return answers, nil
}
