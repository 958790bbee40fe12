package postgres

import (
	"context"
	"database/sql"
	"fmt"

	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/storage/sqlstore"
	"github.com/orderd/orderd/ports"
)

type session struct {
	sqlstore.Session[*transaction]
	store  *store
	tenant domain.Tenant

	replicatedSince sql.NullTime // of the server that answered the latest load
}

func (s *store) Begin(ctx context.Context, tenant domain.Tenant, takeTurn bool) (ports.Session, error) {
	begun, err := s.writer.Session(ctx, takeTurn)
	if err != nil {
		return nil, err
	}
	return &session{Session: begun, store: s, tenant: tenant}, nil
}

func (s *session) Load(ctx context.Context, keys domain.Keys) (found domain.Records, version ports.Version, err error) {
	if s.Turn != nil {
		found, version, err = s.store.On(s.Turn).LoadInTurn(ctx, s.tenant, keys)
		s.replicatedSince = s.Turn.replicatedSince
		return found, version, s.MarkLostRace(err)
	}
	err = s.store.db.once(ctx, reading, func(tx *transaction) error {
		found, version, err = s.store.On(tx).LoadVersion(ctx, s.tenant, keys)
		s.replicatedSince = tx.replicatedSince
		return err
	})
	return found, version, s.MarkLostRace(err)
}

// Confirm waits for the synchronous standby, if there is one. A commit becomes visible without it when its wait is
// cancelled, or the server restarts. Only a transaction that writes to the log waits, so this one locks a row.
func (s *session) Confirm(ctx context.Context) error {
	if !s.replicatedSince.Valid {
		return nil
	}
	lock := "SELECT FROM " + s.store.Heads.Name + " WHERE tenant = $1 FOR KEY SHARE"
	return s.Finish(ctx, func(tx *transaction) error {
		tx.commitsNext = true
		err := tx.run(ctx, statement{sql: lock, args: []any{string(s.tenant)}, scan: into()})
		if err == nil && !tx.replicatedSince.Time.Equal(s.replicatedSince.Time) {
			return fmt.Errorf("%w: another server has taken over since the load", ports.ErrLostRace)
		}
		return err
	})
}
