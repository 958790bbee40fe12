package mysql

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"strings"

	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/storage/sqldb"
	"github.com/orderd/orderd/ports"
)

// commitOne begins by advancing the tenant's version, which is the guard.
func (t *tables) commitOne(ctx context.Context, tx *sqldb.Tx, p ports.Proposal) ([]ports.Verdict, error) {
	advanced, err := tx.Exec(ctx, t.advanceVersion(p))
	switch {
	case err != nil && !sqldb.IsDuplicate(err):
		return nil, err
	case advanced == 0:
		_, current, err := reader{tx, t}.load(ctx, p.Tenant, domain.Keys{}, "")
		return []ports.Verdict{{Version: current}}, err
	}
	b := new(sqldb.Batch)
	t.write(b, []ports.Proposal{p})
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
func (t *tables) advanceVersion(p ports.Proposal) *sqldb.Batch {
	assignments := " SET " + strings.ReplaceAll(headColumns, ",", " = ?,") + " = ?"
	values := append(headValues(nil, &p), string(p.Tenant))
	b := new(sqldb.Batch)
	if p.From == (ports.Version{}) {
		b.Add("INSERT INTO "+t.tenants+assignments+", tenant = ?", values...)
	} else {
		b.Add("UPDATE "+t.tenants+assignments+" WHERE tenant = ? AND version = ? AND "+commitsColumn+" = ?",
			append(values, p.From.Number, []byte(p.From.Commits))...)
	}
	return b
}

// errNotHeld sends a tenant on alone: its row is new, or a rival holds it, which must not keep the others waiting.
var errNotHeld = fmt.Errorf("%w: the tenant's row is not free", ports.ErrLostRace)

// commitMany locks the tenants' rows and compares their versions, since an UPDATE of many cannot say which it missed.
func (t *tables) commitMany(ctx context.Context, tx *sqldb.Tx, proposals []ports.Proposal) ([]ports.Verdict, error) {
	versions, err := t.lockVersions(ctx, tx, proposals)
	if err != nil {
		return nil, err
	}
	verdicts := make([]ports.Verdict, len(proposals))
	var winners []ports.Proposal
	var heads []owned[ports.Proposal]
	for i, p := range proposals {
		version, held := versions[p.Tenant]
		switch {
		case !held:
			verdicts[i].Err = errNotHeld
		case version != p.From:
			verdicts[i].Version = version
		default:
			verdicts[i].Version = p.To
			winners = append(winners, p)
			heads = append(heads, owned[ports.Proposal]{p.Tenant, &proposals[i]})
		}
	}
	b := new(sqldb.Batch)
	t.heads.upsert(b, heads)
	t.write(b, winners)
	return verdicts, tx.Commit(ctx, b)
}

func (t *tables) lockVersions(
	ctx context.Context, tx *sqldb.Tx, proposals []ports.Proposal,
) (map[domain.Tenant]ports.Version, error) {
	versions := make(map[domain.Tenant]ports.Version, len(proposals))
	b := new(sqldb.Batch)
	b.Add("SELECT tenant, version, " + commitsColumn + " FROM " + t.heads.withIndex("PRIMARY") + " WHERE ")
	oneOf("tenant", proposals, func(p *ports.Proposal) any { return string(p.Tenant) })(b)
	b.Add(" FOR UPDATE SKIP LOCKED")
	b.EndQuery(func(rows *sql.Rows) error {
		var tenant domain.Tenant
		var version ports.Version
		err := rows.Scan(&tenant, &version.Number, &version.Commits)
		versions[tenant] = version
		return err
	})
	return versions, tx.Query(ctx, b)
}

// The columns of a tenant's row.
const (
	commitsColumn = "commit_ids"
	feedColumns   = "last_event, trimmed_event, trimmed_stamp"
	headColumns   = "version, " + commitsColumn + ", " + feedColumns
)

func headValues(row []any, p *ports.Proposal) []any {
	feed := p.Change.Feed
	return append(row, p.To.Number, []byte(p.To.Commits), feed.Last, feed.Trimmed.Seq, feed.Trimmed.Stamp)
}
