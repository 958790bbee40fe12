package sqlstore

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"slices"
	"sync/atomic"

	"github.com/orderd/orderd/ports"
)

// ErrNotHeld is the verdict that sends a tenant on alone: its row is new,
// or a rival holds it, which must not keep the other tenants of a commit waiting.
var ErrNotHeld = fmt.Errorf("%w: the tenant's row is not free", ports.ErrLostRace)

// A Transaction is a pointer to an adapter's transaction. Closing it rolls back what was not committed.
type Transaction interface {
	comparable
	Close(ctx context.Context)
}

// A Writer is what an adapter supplies for its sessions.
type Writer[Tx Transaction] struct {
	// Begin takes a connection from Pool.
	Begin func(ctx context.Context) (Tx, error)
	Pool  *sql.DB

	// Commit returns a verdict for each proposal, or else an error for them all.
	Commit func(ctx context.Context, tx Tx, proposals []ports.Proposal) ([]ports.Verdict, error)

	// Interrupted reports whether a transaction was ended by a rival's
	// lock, or by the server hanging up, as it does on a stalled turn.
	Interrupted func(err error) bool

	turns atomic.Int64
}

// A Session is a [ports.Session] but for Load and Confirm. It holds no
// connection and no lock between its loads and its commits, unless it takes a turn.
type Session[Tx Transaction] struct {
	// Turn is the transaction that holds the tenant's row, or nil.
	Turn Tx

	writer  *Writer[Tx]
	turnCtx context.Context
}

// Session is [ports.StockLocker.Begin]. A session that finds no room for its turn only loses more races.
func (w *Writer[Tx]) Session(ctx context.Context, takeTurn bool) (Session[Tx], error) {
	if !takeTurn || !w.admitTurn() {
		return Session[Tx]{writer: w}, nil
	}
	turn, err := w.Begin(ctx)
	if err != nil {
		w.turns.Add(-1)
		return Session[Tx]{}, err
	}
	return Session[Tx]{Turn: turn, writer: w, turnCtx: ctx}, nil
}

// admitTurn keeps turns to half of the pool. Each holds a connection while it decides, and may
// then need a second for the agenda, so that many of them could wait for each other for ever.
func (w *Writer[Tx]) admitTurn() bool {
	if w.turns.Add(1) > int64(w.Pool.Stats().MaxOpenConnections/2) {
		w.turns.Add(-1)
		return false
	}
	return true
}

func (s *Session[Tx]) inTurn() bool {
	var none Tx
	return s.Turn != none
}

func (s *Session[Tx]) endTurn(ctx context.Context) {
	var none Tx
	s.Turn.Close(ctx)
	s.Turn = none
	s.writer.turns.Add(-1)
}

// Shares is false for a turn, whose transaction has begun.
func (s *Session[Tx]) Shares() bool { return !s.inTurn() }

func (s *Session[Tx]) Commit(ctx context.Context, proposals []ports.Proposal) (verdicts []ports.Verdict) {
	err := s.Finish(ctx, func(tx Tx) (err error) {
		verdicts, err = s.writer.Commit(ctx, tx, proposals)
		return err
	})
	if err != nil {
		return slices.Repeat([]ports.Verdict{{Err: err}}, len(proposals))
	}
	return verdicts
}

// Finish ends the turn with the given work, or else runs that in a transaction of its own.
func (s *Session[Tx]) Finish(ctx context.Context, work func(Tx) error) error {
	if s.inTurn() {
		defer s.endTurn(ctx)
		return s.MarkLostRace(work(s.Turn))
	}
	tx, err := s.writer.Begin(ctx)
	if err != nil {
		return s.MarkLostRace(err)
	}
	defer tx.Close(ctx)
	return s.MarkLostRace(work(tx))
}

// MarkLostRace makes a lost race of an interruption that left nothing written.
func (s *Session[Tx]) MarkLostRace(err error) error {
	if err != nil && s.writer.Interrupted(err) && !errors.Is(err, ports.ErrUnknownOutcome) {
		return fmt.Errorf("%w: %w", ports.ErrLostRace, err)
	}
	return err
}

func (s *Session[Tx]) Close() {
	if s.inTurn() {
		s.endTurn(s.turnCtx)
	}
}
