package mysql

import (
	"context"
	"errors"

	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/storage/sqldb"
	"github.com/orderd/orderd/internal/storage/sqlstore"
	"github.com/orderd/orderd/ports"
)

type session struct {
	sqlstore.Session[*sqldb.Tx]
	store  *store
	tenant domain.Tenant
}

func (s *store) Begin(ctx context.Context, tenant domain.Tenant, takeTurn bool) (ports.Session, error) {
	if s.inFormat1 {
		return nil, errors.New("the store is in format 1, and was opened only to be read")
	}
	begun, err := s.writer.Session(ctx, takeTurn)
	if err != nil {
		return nil, err
	}
	return &session{Session: begun, store: s, tenant: tenant}, nil
}

func (s *session) Load(ctx context.Context, keys domain.Keys) (domain.Records, ports.Version, error) {
	if s.Turn == nil {
		return s.store.LoadVersion(ctx, s.tenant, keys)
	}
	found, version, err := s.store.On(source{s.Turn}).LoadInTurn(ctx, s.tenant, keys)
	return found, version, s.MarkLostRace(err)
}

// Confirm has nothing to wait for, since InnoDB shows a transaction only once it has committed.
func (*session) Confirm(context.Context) error { return nil }

func interrupted(err error) bool { return sqldb.IsConflict(err) || sqldb.IsDisconnect(err) }
