package app

import (
	"cmp"
	"context"

	"go.opentelemetry.io/otel/trace"

	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/process/weight"
)

// An Answer is what became of one entry of a batch.
type Answer struct {
	domain.Result
	Err error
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
	if err := cmp.Or(checkBatchSize(n), tenant.Check()); err != nil {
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

func checkBatchSize(n int) error {
	if n > domain.MaxBatch {
		return domain.Invalid("the batch has %d entries: send at most %d", n, domain.MaxBatch)
	}
	return nil
}
