package mysql

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"slices"

	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/storage/sqldb"
	"github.com/orderd/orderd/internal/storage/sqlstore"
	"github.com/orderd/orderd/ports"
)

func (s *store) commit(ctx context.Context, tx *sqldb.Tx, proposals []ports.Proposal) (verdicts []ports.Verdict, err error) {
	if len(proposals) == 1 {
		verdicts, err = s.commitOne(ctx, tx, proposals[0])
	} else {
		verdicts, err = s.commitMany(ctx, tx, proposals)
	}
	if err != nil {
		tx.Abandon() // The server may be out of reach, and a ROLLBACK would wait for it.
	}
	return verdicts, err
}

// commitOne begins by advancing the tenant's version, which is the guard.
func (s *store) commitOne(ctx context.Context, tx *sqldb.Tx, p ports.Proposal) ([]ports.Verdict, error) {
	advanced, err := tx.Exec(ctx, s.advanceVersion(p))
	switch {
	case err != nil && !sqldb.IsDuplicate(err):
		return nil, err
	case advanced == 0:
		_, current, err := s.On(source{tx}).LoadVersion(ctx, p.Tenant, domain.Keys{})
		return []ports.Verdict{{Version: current}}, err
	}
	b := new(sqldb.Batch)
	addWrites(b, s.Writes([]ports.Proposal{p})...)
	err = tx.Commit(ctx, b)
	switch {
	case p.Guessed && sqldb.IsDuplicate(err):
		err = fmt.Errorf("%w: %w", ports.ErrLostRace, err)
	case errors.Is(err, sqldb.ErrRowTooLarge):
		err = domain.Invalid("the order would be too large to store: %v, or split the order", err)
	}
	return []ports.Verdict{{Version: p.To}}, err
}

// advanceVersion returns a statement that changes one row only if the tenant's version is the proposal's From.
func (s *store) advanceVersion(p ports.Proposal) *sqldb.Batch {
	assignments := " SET " + sqlstore.Each(s.Heads.State, "# = ?")
	row := sqlstore.HeadRow(&p)
	values := slices.Concat(row[1:], row[:1]) // The tenant comes last.
	b := new(sqldb.Batch)
	if p.From == (ports.Version{}) {
		b.Add("INSERT INTO "+s.Heads.Name+assignments+", tenant = ?", values...)
	} else {
		b.Add("UPDATE "+s.Heads.Name+assignments+" WHERE tenant = ? AND version = ? AND commit_ids = ?",
			append(values, p.From.Number, []byte(p.From.Commits))...)
	}
	return b
}

// commitMany locks the tenants' rows and compares their versions, since an UPDATE of many cannot say which it missed.
func (s *store) commitMany(ctx context.Context, tx *sqldb.Tx, proposals []ports.Proposal) ([]ports.Verdict, error) {
	versions, err := s.lockVersions(ctx, tx, proposals)
	if err != nil {
		return nil, err
	}
	verdicts := make([]ports.Verdict, len(proposals))
	var winners []ports.Proposal
	heads := sqlstore.Write{Table: s.Heads, Verb: sqlstore.Replace}
	for i, p := range proposals {
		version, held := versions[p.Tenant]
		switch {
		case !held:
			verdicts[i].Err = sqlstore.ErrNotHeld
		case version != p.From:
			verdicts[i].Version = version
		default:
			verdicts[i].Version = p.To
			winners = append(winners, p)
			heads.Rows = append(heads.Rows, sqlstore.HeadRow(&p))
		}
	}
	b := new(sqldb.Batch)
	if len(winners) > 0 {
		addWrites(b, append(s.Writes(winners), heads)...)
	}
	return verdicts, tx.Commit(ctx, b)
}

func (s *store) lockVersions(
	ctx context.Context, tx *sqldb.Tx, proposals []ports.Proposal,
) (map[domain.Tenant]ports.Version, error) {
	versions := make(map[domain.Tenant]ports.Version, len(proposals))
	b := new(sqldb.Batch)
	b.Add("SELECT tenant, version, commit_ids FROM " + withIndex(s.Heads.Name, "PRIMARY") + " WHERE tenant IN (")
	sqldb.List(b, proposals, func(p *ports.Proposal) { b.Add("?", string(p.Tenant)) })
	b.Add(") FOR UPDATE SKIP LOCKED")
	b.EndQuery(func(rows *sql.Rows) error {
		var tenant domain.Tenant
		var version ports.Version
		err := rows.Scan(&tenant, &version.Number, &version.Commits)
		versions[tenant] = version
		return err
	})
	return versions, tx.Query(ctx, b)
}
