package postgres

import (
	"context"
	"database/sql"
	"fmt"
	"slices"

	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/ports"
)

// A session holds no connection and no lock between its loads and its commits, unless it takes a turn.
type session struct {
	store  *store
	tenant domain.Tenant

	// turn is the transaction that holds the tenant's row, if there is one.
	turn     *transaction
	turnCtx  context.Context
	tookTurn bool

	replicatedSince sql.NullTime // of the server that answered the latest load
}

func (s *store) Begin(ctx context.Context, tenant domain.Tenant, takeTurn bool) (ports.Session, error) {
	begun := &session{store: s, tenant: tenant, turnCtx: ctx}
	if !takeTurn || !s.turns.Take(s.db.writers.Stats().MaxOpenConnections) {
		return begun, nil
	}
	turn, err := s.db.begin(ctx, writing)
	if err != nil {
		s.turns.GiveBack()
		return nil, err
	}
	begun.turn, begun.tookTurn = turn, true
	return begun, nil
}

func (s *session) Load(ctx context.Context, keys domain.Keys) (found domain.Records, version ports.Version, err error) {
	if s.turn != nil {
		found, version, err = s.store.On(s.turn).LoadInTurn(ctx, s.tenant, keys)
		s.replicatedSince = s.turn.replicatedSince
		return found, version, markLostRace(err)
	}
	err = s.store.db.once(ctx, reading, func(tx *transaction) error {
		found, version, err = s.store.On(tx).LoadVersion(ctx, s.tenant, keys)
		s.replicatedSince = tx.replicatedSince
		return err
	})
	return found, version, markLostRace(err)
}

// Shares is false for a turn, whose transaction has begun.
func (s *session) Shares() bool { return s.turn == nil }

func (s *session) Commit(ctx context.Context, proposals []ports.Proposal) (verdicts []ports.Verdict) {
	err := s.finish(ctx, func(tx *transaction) (err error) {
		verdicts, err = s.store.commit(ctx, tx, proposals)
		return err
	})
	if err != nil {
		return slices.Repeat([]ports.Verdict{{Err: err}}, len(proposals))
	}
	return verdicts
}

// Confirm waits for the synchronous standby, if there is one. A commit becomes visible without it when its wait is
// cancelled, or the server restarts. Only a transaction that writes to the log waits, so this one locks a row.
func (s *session) Confirm(ctx context.Context) error {
	if !s.replicatedSince.Valid {
		return nil
	}
	lock := "SELECT FROM " + s.store.Heads.Name + " WHERE tenant = $1 FOR KEY SHARE"
	return s.finish(ctx, func(tx *transaction) error {
		tx.commitsNext = true
		err := tx.run(ctx, statement{sql: lock, args: []any{string(s.tenant)}, scan: into()})
		if err == nil && !tx.replicatedSince.Time.Equal(s.replicatedSince.Time) {
			return fmt.Errorf("%w: another server has taken over since the load", ports.ErrLostRace)
		}
		return err
	})
}

// finish ends the turn with the given work, or else runs that in a transaction of its own.
func (s *session) finish(ctx context.Context, work func(*transaction) error) error {
	tx := s.turn
	if tx == nil {
		return markLostRace(s.store.db.once(ctx, writing, work))
	}
	s.turn = nil
	defer tx.close(ctx)
	return markLostRace(work(tx))
}

func (s *session) Close() {
	if s.turn != nil {
		s.turn.close(s.turnCtx)
	}
	if s.tookTurn {
		s.tookTurn = false
		s.store.turns.GiveBack()
	}
}
