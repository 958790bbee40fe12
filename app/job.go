package app

import (
	"context"
	"fmt"
	"time"

	"go.opentelemetry.io/otel/trace"

	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/process/metrics"
	"github.com/orderd/orderd/ports"
)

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

// abandoned returns why the job's caller has stopped waiting, or nil if it has not.
func (j *job) abandoned() error {
	select {
	case <-j.deadline:
		return context.DeadlineExceeded
	default:
		return j.ctx.Err()
	}
}
