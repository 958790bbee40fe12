package webhook

import (
	"context"
	"crypto/rand"
	"errors"
	"sync/atomic"
	"time"

	"github.com/orderd/orderd/internal/process/pause"
)

const (
	// leaseTime, with agendaInterval, is how long an instance's death holds an endpoint up.
	leaseTime     = 6 * time.Second
	renewInterval = leaseTime / 3

	// saveInterval is how often a sender stores its cursor. That is the most single deliveries that a crash repeats.
	saveInterval = 250 * time.Millisecond
)

// A Lease is the right to send to an endpoint. It keeps requests in order. That none is skipped does not rest on it.
type Lease struct {
	Holder string    `json:"holder"`
	Until  time.Time `json:"until"`
}

func (l Lease) isHeld(now time.Time) bool { return l.Until.After(now) }

// errSuperseded ends a sender whose endpoint was changed, or is another sender's.
var errSuperseded = errors.New("the endpoint has changed hands or settings")

// A heldLease is one sender's hold on an endpoint. It stores the sender's progress beside the deliveries, so as not to slow them.
type heldLease struct {
	store endpointStore
	now   func() time.Time

	endpoint Endpoint  // as it was when the lease was taken
	takenAt  time.Time // on this machine's clock
	progress atomic.Pointer[progress]
}

type progress struct {
	cursor      Place
	deliveredAt time.Time
	skipped     Failure // about the last event that could not be read, if any
}

func takeLease(
	ctx context.Context, endpoints endpointStore, now func() time.Time, id string, newest uint64,
) (*heldLease, error) {
	takenAt := time.Now()
	leased, err := endpoints.update(ctx, id, func(e *Endpoint) error {
		if !e.isReady(now(), newest) {
			return errSuperseded
		}
		e.Lease = Lease{Holder: rand.Text(), Until: now().Add(leaseTime)}
		return nil
	})
	if err != nil {
		return nil, err
	}
	l := &heldLease{store: endpoints, now: now, endpoint: leased, takenAt: takenAt}
	l.progress.Store(&progress{cursor: leased.Cursor, deliveredAt: leased.LastDeliveryAt})
	return l, nil
}

// confirm returns an error unless the endpoint is still this sender's, with the settings that it began with.
func (l *heldLease) confirm(ctx context.Context) error {
	e, err := l.store.get(ctx, l.endpoint.ID)
	if err == nil && (e.Lease.Holder != l.endpoint.Lease.Holder || e.Revision != l.endpoint.Revision) {
		return errSuperseded
	}
	return err
}

// announce is like confirm, and also stores what edit says of the next batch, with the cursor at which that begins.
func (l *heldLease) announce(ctx context.Context, edit func(*Endpoint)) error {
	e, err := l.save(ctx, func(e *Endpoint) {
		if e.Revision == l.endpoint.Revision {
			edit(e)
		}
	})
	if err == nil && e.Revision != l.endpoint.Revision {
		return errSuperseded
	}
	return err
}

// keep stores progress and renews the lease until ctx ends. It returns an error if the lease ends first.
func (l *heldLease) keep(ctx context.Context, checkTenant func(context.Context) error) error {
	saved := l.progress.Load()
	renewed := l.takenAt
	for pause.For(ctx, saveInterval) == nil {
		latest := l.progress.Load()
		start := time.Now()
		if latest == saved && start.Sub(renewed) < renewInterval {
			continue
		}
		err := l.renew(ctx, renewed.Add(leaseTime), checkTenant)
		switch {
		case err == nil:
			saved = latest
			renewed = start
		case endsLease(err), time.Since(renewed) >= leaseTime-saveInterval:
			return err
		}
	}
	return nil
}

func (l *heldLease) renew(ctx context.Context, deadline time.Time, checkTenant func(context.Context) error) error {
	ctx, cancel := context.WithDeadline(ctx, deadline)
	defer cancel()
	if err := checkTenant(ctx); err != nil {
		return err
	}
	e, err := l.save(ctx, func(e *Endpoint) { e.Lease.Until = l.now().Add(leaseTime) })
	if err == nil && (e.URL != l.endpoint.URL || e.Moves != l.endpoint.Moves) {
		return errSuperseded // The owner's change must not wait for a receiver that hangs.
	}
	return err
}

// release stores the progress and any failure, and gives the lease up. It reports why that disabled the endpoint, if it did.
// A failure is dropped if the settings have changed: a 410 from the old URL says nothing of the new one.
func (l *heldLease) release(ctx context.Context, recordFailure func(*Endpoint)) (disabled Reason, err error) {
	e, err := l.save(ctx, func(e *Endpoint) {
		e.Lease = Lease{}
		if recordFailure != nil && e.Revision == l.endpoint.Revision {
			recordFailure(e)
		}
	})
	if err != nil || e.Revision != l.endpoint.Revision {
		return "", err
	}
	return e.Disabled, nil
}

func (l *heldLease) save(ctx context.Context, edit func(*Endpoint)) (Endpoint, error) {
	return l.store.update(ctx, l.endpoint.ID, func(e *Endpoint) error {
		if e.Lease.Holder != l.endpoint.Lease.Holder {
			return errSuperseded
		}
		p := l.progress.Load()
		e.LastDeliveryAt = p.deliveredAt
		if p.skipped != (Failure{}) {
			e.LastError = p.skipped
		}
		if e.Moves == l.endpoint.Moves && e.Cursor != p.cursor {
			e.Cursor = p.cursor
			e.Retry = Retry{}
		}
		edit(e)
		return nil
	})
}

// endsLease reports whether the error is an ordinary end of a lease, and no fault of the store's.
func endsLease(err error) bool { return errors.Is(err, errSuperseded) || isRefusal(err) }
