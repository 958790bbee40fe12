package sqlstore

import (
	"context"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/ports"
)

const rowsPerPurge = 1000

// Purge leaves the version as it is until its last step, so instances that purge at once do not defeat each other.
func (s *Store) Purge(
	ctx context.Context, tenant domain.Tenant, last domain.DocumentKey, allow func(context.Context) error,
) error {
	_, version, err := s.LoadVersion(ctx, tenant, domain.Keys{})
	if err != nil {
		return err
	}
	if err := allow(ctx); err != nil || version == (ports.Version{}) {
		return err
	}
	p := purge{store: s, tenant: tenant, version: version, last: last}
	tables := s.PerTenant()
	for _, table := range tables[:len(tables)-1] {
		if err := p.clear(ctx, table); err != nil {
			return err
		}
	}
	return p.transact(ctx, func(tx *gorm.DB) error {
		if err := p.rows(tx, s.documents.Name).Delete(nil).Error; err != nil {
			return err
		}
		return p.rows(tx, s.Heads.Name).Delete(nil).Error
	})
}

// A purge removes one tenant, for as long as that stays at one version.
type purge struct {
	store   *Store
	tenant  domain.Tenant
	version ports.Version
	last    domain.DocumentKey
}

func (p purge) rows(tx *gorm.DB, table string) *gorm.DB {
	return tx.Table(table).Where("tenant = ?", string(p.tenant))
}

// clear removes the tenant's rows from a table, except for the document that goes last.
func (p purge) clear(ctx context.Context, table string) error {
	for {
		var removed int64
		err := p.transact(ctx, func(tx *gorm.DB) error {
			rows := p.rows(tx, table)
			if table == p.store.documents.Name {
				rows = rows.Where("(kind, name) <> (?, ?)", documentKey(nil, &p.last)...)
			}
			result := p.store.db.DeleteSome(rows, rowsPerPurge)
			removed = result.RowsAffected
			return result.Error
		})
		if err != nil || removed < rowsPerPurge {
			return err
		}
	}
}

// transact runs work in a transaction that holds the tenant's row, if that still has the version.
func (p purge) transact(ctx context.Context, work func(*gorm.DB) error) error {
	return p.store.db.Transact(ctx, func(tx *gorm.DB) error {
		var commits []string
		err := p.rows(tx, p.store.Heads.Name).
			Where("version = ?", p.version.Number).
			Clauses(clause.Locking{Strength: clause.LockingStrengthUpdate}).
			Pluck("commit_ids", &commits).Error
		if err != nil {
			return err
		}
		if len(commits) == 0 || commits[0] != p.version.Commits {
			return ports.ErrChanged
		}
		return work(tx)
	})
}
