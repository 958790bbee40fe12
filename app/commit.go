package app

import (
	"context"
	"errors"
	"slices"
	"time"

	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/codes"

	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/process/background"
	"github.com/orderd/orderd/internal/storage/commit"
	"github.com/orderd/orderd/ports"
)

// commitBatch decides a batch against one view of the store and commits it as one
// change. It has a deadline of its own, so no caller's hanging up fails its
// neighbours. It returns the jobs that the commit had no room for.
func (s *Service) commitBatch(writer *commit.Writer, batch []*job) (deferred []*job) {
	ctx, cancel := context.WithTimeout(traceOf(batch), s.options.Timeout)
	defer cancel()
	ctx, span := tracer.Start(ctx, "commit")
	defer span.End()
	start := time.Now()

	decided := len(batch)
	var (
		ledger   *domain.Ledger
		change   domain.Change
		deciding bool // stays true if deciding panics, and then nothing was written
	)
	decide := func(ctx context.Context, load commit.Load) (domain.Change, error) {
		deciding = true
		ledger = s.newLedger(len(batch))
		fitted, err := s.decideBatch(ctx, load, ledger, batch)
		if err == nil {
			decided = fitted
			change = ledger.Change()
		}
		deciding = false
		return change, err
	}
	err := attempt(func() error { return writer.Update(ctx, decide) })

	span.SetAttributes(attribute.Int("orderd.batch.size", decided))
	observeCommit(ctx, start, decided, err)
	if err != nil {
		span.SetStatus(codes.Error, "the commit failed")
		decided = max(decided, 1) // A commit that only served claims was made for the first job.
		if decided > 1 && (deciding || isOneCommandsFault(err)) {
			// Halving finds the command that panics, is too large for the store or needs a damaged record, and lets
			// its neighbours through. A load names the record, but not who needs it: that may be a claim served on the way.
			half := decided / 2
			return slices.Concat(s.commitBatch(writer, batch[:half]), batch[half:])
		}
		for _, j := range batch[:decided] {
			j.commit = span.SpanContext()
			j.fail(err)
		}
		return batch[decided:]
	}
	s.attendIfDue(writer.Tenant(), &change)
	s.lastSeen.rememberCommit(writer.Tenant(), ledger, &change)
	for _, j := range batch[:decided] {
		j.commit = span.SpanContext()
		close(j.done)
	}
	s.cacheReceipts(ctx, writer.Tenant(), batch[:decided], change.Receipts)
	return batch[decided:]
}

// isOneCommandsFault reports whether a commit that failed could succeed without one of its commands.
func isOneCommandsFault(err error) bool {
	damaged := errors.Is(err, ports.ErrDamaged) && !errors.Is(err, ports.ErrUnknownOutcome)
	_, refused := errors.AsType[*domain.Refusal](err)
	return damaged || refused && !isTenantClosed(err)
}

// attempt sorts the error of an update, and turns a panic into one, so that it does not end the lane.
func attempt(update func() error) error {
	return background.CatchPanic(func() error {
		err := update()
		if _, refused := errors.AsType[*domain.Refusal](err); refused || err == nil {
			return err
		}
		return unavailable(err)
	})
}
