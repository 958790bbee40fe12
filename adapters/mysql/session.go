package mysql

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/storage/sqldb"
	"github.com/orderd/orderd/ports"
)

// A session holds no connection and no lock between its loads and its commits, unless it takes a turn.
type session struct {
	store  *store
	tenant domain.Tenant

	// turn is the transaction that holds the tenant's row, if there is one.
	turn     *sqldb.Tx
	turnCtx  context.Context
	tookTurn bool
}

func (s *store) Begin(ctx context.Context, tenant domain.Tenant, takeTurn bool) (ports.Session, error) {
	if s.inFormat1 {
		return nil, errors.New("the store is in format 1, and was opened only to be read")
	}
	begun := &session{store: s, tenant: tenant, turnCtx: ctx}
	if !takeTurn || !s.turns.Take(s.db.Writers()) {
		return begun, nil
	}
	turn, err := s.db.Begin(ctx)
	if err != nil {
		s.turns.GiveBack()
		return nil, err
	}
	begun.turn, begun.tookTurn = turn, true
	return begun, nil
}

func (s *session) Load(ctx context.Context, keys domain.Keys) (domain.Records, ports.Version, error) {
	if s.turn == nil {
		return s.store.LoadVersion(ctx, s.tenant, keys)
	}
	found, version, err := s.store.On(source{s.turn}).LoadInTurn(ctx, s.tenant, keys)
	return found, version, markLostRace(err)
}

// Shares is false for a turn, whose transaction has begun.
func (s *session) Shares() bool { return s.turn == nil }

// Confirm has nothing to wait for, since InnoDB shows a transaction only once it has committed.
func (*session) Confirm(context.Context) error { return nil }

func (s *session) Commit(ctx context.Context, proposals []ports.Proposal) []ports.Verdict {
	verdicts, err := s.commit(ctx, proposals)
	if err != nil {
		return slices.Repeat([]ports.Verdict{{Err: markLostRace(err)}}, len(proposals))
	}
	return verdicts
}

func (s *session) commit(ctx context.Context, proposals []ports.Proposal) (verdicts []ports.Verdict, err error) {
	tx := s.turn
	s.turn = nil
	if tx == nil {
		if tx, err = s.store.db.Begin(ctx); err != nil {
			return nil, err
		}
	}
	if len(proposals) == 1 {
		verdicts, err = s.store.commitOne(ctx, tx, proposals[0])
	} else {
		verdicts, err = s.store.commitMany(ctx, tx, proposals)
	}
	if err != nil {
		tx.Abandon() // The server may be out of reach, and a ROLLBACK would wait for it.
		return nil, err
	}
	tx.Close(ctx)
	return verdicts, nil
}

func (s *session) Close() {
	if s.turn != nil {
		s.turn.Close(s.turnCtx)
	}
	if s.tookTurn {
		s.tookTurn = false
		s.store.turns.GiveBack()
	}
}

// markLostRace makes a lost race of what ended a transaction with nothing
// written: a rival's lock, or the server hanging up, as it does on a stalled turn.
func markLostRace(err error) error {
	if !errors.Is(err, ports.ErrUnknownOutcome) && (sqldb.IsConflict(err) || sqldb.IsDisconnect(err)) {
		return fmt.Errorf("%w: %w", ports.ErrLostRace, err)
	}
	return err
}
