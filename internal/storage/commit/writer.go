package commit

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/process/metrics"
	"github.com/orderd/orderd/internal/process/pause"
	"github.com/orderd/orderd/ports"
)

const (
	maxLosses = 32

	// contendedFor is how long after a lost race a tenant's sessions take turns from the start.
	contendedFor = time.Second

	// sessionTime is how long a writer keeps a session, and with it any lock, before rivals get their chance.
	sessionTime = 50 * time.Millisecond
)

var (
	lossBackoff = pause.Backoff{First: 10 * time.Millisecond, Factor: 3, Most: 100 * time.Millisecond}

	afterGuess    = metrics.Label("reason", "wrong_guess")
	afterConflict = metrics.Label("reason", "conflict")
)

// A purpose tells a shop's own commits from orderd's upkeep.
type purpose bool

const (
	forShop   purpose = true
	forUpkeep purpose = false
)

// A Writer makes one goroutine's updates to one tenant, one straight after another. It keeps
// its session between them, so it must be closed as soon as it has no more.
type Writer struct {
	store  *Store
	tenant domain.Tenant

	// These are set while it has the tenant to itself in this process.
	unlock func()
	known  *known

	session  ports.Session // nil if there is none
	begun    time.Time
	tookTurn bool
}

// Writer returns a writer that holds nothing yet.
func (s *Store) Writer(tenant domain.Tenant) *Writer { return &Writer{store: s, tenant: tenant} }

// Tenant returns the tenant that it writes to.
func (w *Writer) Tenant() domain.Tenant { return w.tenant }

// Update commits the change that decide returns, with its indexes and its entries on the agenda: all of it or none,
// and only if no other commit to the tenant has come between. A tenant that is closed is refused. An empty change
// and an error from decide write nothing, and stand only if all that was loaded was true at one moment.
//
// The result is nil if the change was applied, an error that wraps [ports.ErrUnknownOutcome] if it
// may have been or may yet be, and any other error only if it never will be.
func (w *Writer) Update(ctx context.Context, decide Decide) error {
	if w.store.Intercept == nil {
		return w.retry(ctx, decide, forShop)
	}
	return w.store.Intercept(ctx, w.tenant, decide, func(ctx context.Context, decide Decide) error {
		return w.retry(ctx, decide, forShop)
	})
}

// retry makes attempts until one has not lost to a rival.
func (w *Writer) retry(ctx context.Context, decide Decide, purpose purpose) error {
	err := errInterrupted // It stays so if decide or the store panics.
	defer func() { w.keepOrClose(err) }()
	for losses := 0; ; {
		err = w.attempt(ctx, decide, purpose)
		switch {
		case errors.Is(err, errWrongGuess):
			metrics.Retries.Add(ctx, 1, afterGuess)
			w.known.doubt()
			if w.tookTurn {
				w.endSession()
			}
			continue
		case !errors.Is(err, ports.ErrLostRace) || errors.Is(err, ports.ErrUnknownOutcome):
			return err
		}
		metrics.Conflicts.Add(ctx, 1)
		w.endSession()
		w.known.doubt()
		w.known.lostAt = time.Now()
		losses++
		if losses == maxLosses {
			return fmt.Errorf("gave up after %d attempts: %w", maxLosses, err)
		}
		if err := lossBackoff.Wait(ctx, losses); err != nil {
			return fmt.Errorf("wait after a lost race: %w", err)
		}
		metrics.Retries.Add(ctx, 1, afterConflict)
	}
}

var errInterrupted = errors.New("the update was interrupted")

// begin makes sure that the writer has the tenant's place in this process, and a session.
func (w *Writer) begin(ctx context.Context) error {
	if w.unlock == nil {
		unlock, err := w.store.writing.Lock(ctx, w.tenant)
		if err != nil {
			return err
		}
		w.unlock = unlock
		w.known = w.store.cache.take(w.tenant)
	}
	if w.session != nil {
		return nil
	}
	takeTurn := time.Since(w.known.lostAt) < contendedFor
	if takeTurn {
		w.known.doubt() // A turn begins with a load, and a commit without one would only run into a rival's turn.
	}
	session, err := w.store.Begin(ctx, w.tenant, takeTurn)
	if err != nil {
		return err
	}
	w.session, w.begun, w.tookTurn = session, time.Now(), takeTurn
	return nil
}

// keepOrClose keeps the session for the next update, unless that would keep others waiting or it may be spoilt.
func (w *Writer) keepOrClose(outcome error) {
	if w.unlock == nil {
		return
	}
	if outcome != nil {
		w.known.doubt()
	}
	if outcome != nil || w.tookTurn || time.Since(w.begun) >= sessionTime || w.store.writing.IsAwaited(w.tenant) {
		w.Close()
	}
}

func (w *Writer) endSession() {
	if w.session != nil {
		w.session.Close()
		w.session = nil
	}
}

// Close lets go of all that the writer holds. It can be used again.
func (w *Writer) Close() {
	w.endSession()
	if w.unlock != nil {
		w.store.cache.put(w.tenant, w.known)
		w.unlock()
		w.unlock, w.known = nil, nil
	}
}
