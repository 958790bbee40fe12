package webhook

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/process/background"
	"github.com/orderd/orderd/internal/process/metrics"
	"github.com/orderd/orderd/internal/process/pause"
)

const (
	// pollInterval is how often a sender that has caught up looks for events, which any instance may commit.
	pollInterval = 25 * time.Millisecond

	// senderLinger is how long it goes on looking before it gives the lease up, and leaves the waiting to the agenda.
	senderLinger = 200 * time.Millisecond
)

// A sender delivers one endpoint's events, one request at a time, until it has caught up, fails, or is superseded.
type sender struct {
	*dispatcher
	tenant   domain.Tenant
	lease    *heldLease
	composer *composer

	batchBytes int    // the most in a new batch
	batchEnd   uint64 // the endpoint's, as it is stored now

	recordFailure func(*Endpoint) // nil unless the sender has failed
}

func (d *dispatcher) send(ctx context.Context, key endpointKey, newest uint64) error {
	takeCtx, cancel := context.WithTimeout(ctx, leaseTime)
	defer cancel()
	lease, err := takeLease(takeCtx, endpointsOf(d.Store, key.tenant), d.now, key.id, newest)
	if err != nil {
		return unlessLeaseEnded(err)
	}
	s := &sender{
		dispatcher: d,
		tenant:     key.tenant,
		lease:      lease,
		composer:   newComposer(d.Store, d.Format, key.tenant, &lease.endpoint, lease.endpoint.Cursor),
		batchBytes: cmp.Or(lease.endpoint.BatchBytes, newBody),
		batchEnd:   lease.endpoint.BatchEnd,
	}
	runErr := d.checkTies(ctx, key.tenant, &lease.endpoint)
	if runErr == nil {
		runErr = s.run(ctx)
	}
	finishErr := s.finish(ctx)
	return cmp.Or(unlessLeaseEnded(runErr), unlessLeaseEnded(finishErr))
}

func unlessLeaseEnded(err error) error {
	if endsLease(err) {
		return nil
	}
	return err
}

// run delivers for as long as the lease is kept, and keeps the lease for as long as it delivers.
func (s *sender) run(ctx context.Context) error {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() error {
		return background.CatchPanic(func() error { return s.lease.keep(ctx, s.checkTenantOpen) })
	})
	group.Go(func() error {
		err := background.CatchPanic(func() error { return s.deliverAll(ctx) })
		if err == nil {
			stop()
		}
		return err
	})
	return group.Wait()
}

func (s *sender) checkTenantOpen(ctx context.Context) error {
	closed, err := s.Agenda.Closure(ctx, s.tenant)
	return cmp.Or(err, closed.Refusal())
}

func (s *sender) deliverAll(ctx context.Context) error {
	lastMoved := time.Now()
	for time.Since(lastMoved) < senderLinger {
		moved, err := s.deliverNext(ctx)
		if err != nil || s.recordFailure != nil {
			return err
		}
		if moved {
			lastMoved = time.Now()
		}
		if s.composer.hasCaughtUp() {
			if err := pause.For(ctx, pollInterval); err != nil {
				return err
			}
		}
	}
	return nil
}

// deliverNext makes at most one request, and reports whether that has led anywhere.
func (s *sender) deliverNext(ctx context.Context) (moved bool, err error) {
	room, through := min(s.batchBytes, smallBody), uint64(0)
	switch {
	case s.lease.endpoint.Batch == 0:
	case s.batchEnd > s.lease.progress.Load().cursor.Seq:
		room, through = maxBody, s.batchEnd
	case s.largeBodies.TryAcquire(1):
		defer s.largeBodies.Release(1)
		room = s.batchBytes
	}
	m, err := s.prepare(ctx, room, through)
	switch {
	case errors.Is(err, errCursorLost):
		s.recordFailure = func(e *Endpoint) {
			e.LastError = Failure{At: s.now(), Message: cursorLostAdvice}
			e.disable(CursorLost)
		}
		return false, nil
	case err != nil || m.isEmpty():
		return false, err
	}
	next := *s.lease.progress.Load()
	if m.events > 0 {
		failure, asked := s.attempt(ctx, m)
		switch {
		case failure == nil:
		case ctx.Err() != nil:
			return false, ctx.Err() // The receiver is not to blame.
		case failure.Status == http.StatusRequestEntityTooLarge && m.events > 1:
			return true, s.halve(ctx, m)
		default:
			s.fail(ctx, *failure, asked)
			return false, nil
		}
		next.deliveredAt = s.now()
	}
	for _, seq := range m.damaged {
		next.skipped = s.reportSkipped(ctx, seq)
	}
	next.cursor = placeOf(m.end)
	s.lease.progress.Store(&next)
	return true, nil
}

// prepare confirms the settings after it has read the events, so that none is judged by settings older than itself.
func (s *sender) prepare(ctx context.Context, room int, through uint64) (m *message, err error) {
	err = s.reads.Do(ctx, func() error {
		ctx, cancel := context.WithTimeout(ctx, s.Timeout)
		defer cancel()
		m, err = s.composer.next(ctx, room, through)
		switch {
		case err != nil || m.isEmpty():
			return err
		case !m.batched || m.events == 0 || m.end.Seq == through:
			return s.lease.confirm(ctx)
		}
		s.batchEnd = m.end.Seq
		return s.lease.announce(ctx, func(e *Endpoint) { e.BatchEnd = s.batchEnd })
	})
	return m, err
}

func (s *sender) attempt(ctx context.Context, m *message) (_ *Failure, asked time.Duration) {
	e := &s.lease.endpoint
	start := time.Now()
	failure, asked := s.poster.post(ctx, e.URL, e.signers(s.now()), m)
	if failure == nil {
		countDelivery(ctx, start, m.events, s.now().Sub(m.firstAt))
	} else if ctx.Err() == nil {
		countFailure(ctx, start)
	}
	return failure, asked
}

func (s *sender) fail(ctx context.Context, failure Failure, asked time.Duration) {
	failure.At = s.now()
	s.recordFailure = func(e *Endpoint) { e.fail(failure, asked) }
	if s.lease.endpoint.Status() == Active {
		s.log().InfoContext(ctx, "a webhook failed, and will be tried again", "error", failure.Message)
	}
}

// halve takes back a batch that was too large, and keeps the next ones to half its size.
// That counts bytes, as receivers do: by a count of events, one huge order would leave batches of one for ever.
func (s *sender) halve(ctx context.Context, m *message) error {
	ctx, cancel := context.WithTimeout(ctx, s.Timeout)
	defer cancel()
	s.batchBytes = min(s.batchBytes, m.halfSize())
	s.batchEnd = 0
	s.composer = newComposer(s.Store, s.Format, s.tenant, &s.lease.endpoint, s.lease.progress.Load().cursor)
	text := fmt.Sprintf("the receiver answered 413, so batches are kept to %d bytes until url or batch is set again", s.batchBytes)
	return s.lease.announce(ctx, func(e *Endpoint) {
		e.BatchEnd, e.BatchBytes = s.batchEnd, s.batchBytes
		e.LastError = Failure{At: s.now(), Message: text, Status: http.StatusRequestEntityTooLarge}
	})
}

func (s *sender) reportSkipped(ctx context.Context, seq uint64) Failure {
	metrics.SkippedRecords.Add(ctx, 1, inWebhooks)
	s.log().ErrorContext(ctx, "a webhook went past a damaged event: run orderd audit", "event", seq)
	return Failure{At: s.now(), Message: fmt.Sprintf("event number %d is damaged in the store, and could not be sent", seq)}
}

// finish also runs at shutdown, so that the next instance neither waits for the lease nor repeats what was delivered.
func (s *sender) finish(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), min(s.Timeout, leaseTime))
	defer cancel()
	disabled, err := s.lease.release(ctx, s.recordFailure)
	if disabled != "" {
		countDisabled(ctx, disabled)
		s.log().WarnContext(ctx, "disabled a webhook", "reason", disabled)
	}
	return err
}

// log names the endpoint by its ID, because its URL may hold a token.
func (s *sender) log() *slog.Logger {
	return slog.With("tenant", s.tenant, "webhook", s.lease.endpoint.ID)
}
