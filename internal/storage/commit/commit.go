package commit

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/orderd/orderd/internal/process/background"
	"github.com/orderd/orderd/internal/process/metrics"
	"github.com/orderd/orderd/internal/process/pause"
	"github.com/orderd/orderd/internal/storage/index"
	"github.com/orderd/orderd/ports"
)

// attempt is one try at an update. Nothing is written to the tenant but by its one proposal.
func (w *Writer) attempt(ctx context.Context, decide Decide, purpose purpose) error {
	if err := w.begin(ctx); err != nil {
		return err
	}

	// Decide. The head rides on the first load, or is remembered.
	view := newView(w.session, w.known)
	change, refusal := decide(ctx, view.loadInEpoch)
	head, err := view.head(ctx)
	if err != nil {
		return err
	}
	state := head.state
	if purpose == forShop && state.Closed != "" {
		refusal = state.Closed.Refusal()
	}
	if refusal != nil || change.Empty() {
		return cmp.Or(view.confirm(ctx), refusal)
	}
	guessed, err := view.checkGuesses(ctx, &change)
	if err != nil {
		return err
	}

	// Index.
	if err := index.Keep(ctx, view.load, head.records, &change); err != nil {
		return cmp.Or(view.confirm(ctx), err)
	}

	// Schedule.
	if purpose == forShop {
		if entries := state.Enter(w.tenant, &change); len(entries) > 0 {
			if err := w.store.AddEntries(ctx, entries); err != nil {
				return err
			}
			change.Documents = append(change.Documents, state.Document())
		}
	}

	// Commit.
	if err := ctx.Err(); err != nil {
		return err
	}
	from := w.known.version
	proposal := ports.Proposal{Tenant: w.tenant, From: from, To: next(from), Change: &change, Guessed: guessed}
	err = w.propose(ctx, proposal)

	// Settle.
	if errors.Is(err, ports.ErrUnknownOutcome) {
		err = w.settle(ctx, proposal, err)
	}
	if err != nil {
		return view.explain(err)
	}
	w.known.noteCommit(proposal.To, &change)
	view.learn()
	if len(change.Events) > 0 {
		w.store.wakeForEvents(w.tenant, state)
	}
	return nil
}

// propose sends the proposal, in company if it can. It leaves half of the time for settling.
func (w *Writer) propose(ctx context.Context, p ports.Proposal) error {
	if deadline, bounded := ctx.Deadline(); bounded {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, time.Until(deadline)/2)
		defer cancel()
	}
	verdict := w.send(ctx, p)
	if verdict.Err != nil {
		return verdict.Err
	}
	// Only one copy can have applied and it was answered, so a version too new to tell is a lost race too.
	if applied, _ := includes(verdict.Version, p.To); !applied {
		return ports.ErrLostRace
	}
	return nil
}

func (w *Writer) send(ctx context.Context, p ports.Proposal) ports.Verdict {
	if !w.session.Shares() {
		return w.sendAlone(ctx, p)
	}
	verdict, inCompany, err := w.store.proposals.do(ctx, p, w.session.Commit)
	switch {
	case err != nil:
		return ports.Verdict{Err: err}
	case inCompany && verdict.Err != nil && !errors.Is(verdict.Err, ports.ErrUnknownOutcome):
		return w.sendAlone(ctx, p) // The fault may be another tenant's.
	}
	return verdict
}

func (w *Writer) sendAlone(ctx context.Context, p ports.Proposal) (verdict ports.Verdict) {
	err := background.CatchPanic(func() error {
		verdict = w.session.Commit(ctx, []ports.Proposal{p})[0]
		return nil
	})
	if err != nil {
		verdict.Err = fmt.Errorf("%w: %w", ports.ErrUnknownOutcome, err) // The panic may have come after the write.
	}
	return verdict
}

const maxResends = 4

var (
	resendBackoff = pause.Backoff{First: 10 * time.Millisecond, Factor: 3, Most: 300 * time.Millisecond}
	afterUnknown  = metrics.Label("reason", "unknown_outcome")
)

// settle finds out what became of a proposal by sending it again. The guard lets at most one copy apply,
// and the tenant's recent commit IDs say whether one did. Whatever else goes wrong, the outcome stays unknown.
func (w *Writer) settle(ctx context.Context, p ports.Proposal, unknown error) error {
	for failures := 1; failures <= maxResends && resendBackoff.Wait(ctx, failures) == nil; failures++ {
		metrics.Retries.Add(ctx, 1, afterUnknown)
		verdict := w.sendAlone(ctx, p)
		if verdict.Err != nil || verdict.Version == p.From {
			continue // The first copy may still be on its way.
		}
		applied, known := includes(verdict.Version, p.To)
		switch {
		case applied:
			return nil
		case known:
			return ports.ErrLostRace
		default:
			return fmt.Errorf("too many commits have followed to tell: %w", unknown)
		}
	}
	return unknown
}
