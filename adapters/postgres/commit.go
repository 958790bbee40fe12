package postgres

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/orderd/orderd/internal/storage/sqlstore"
	"github.com/orderd/orderd/ports"
)

// guard locks the tenants' rows, and advances those that still have the version that their proposal is from. Any error
// would end the transaction for all, so a loser only gets none of its rows written. Locking a row is a write to the log,
// so even the answer to a copy, that it was applied before, waits until the synchronous standby has that commit.
//
// In company a proposal waits for no rival, and so does not create its tenant either.
const guard = `WITH given AS (SELECT * FROM {given}),
held AS (
	SELECT found.* FROM given, LATERAL (
		SELECT tenant, version, commit_ids FROM {tenants} WHERE tenant = given.tenant FOR NO KEY UPDATE {waiting}) AS found),
won AS (
	INSERT INTO {tenants} AS head ({columns})
	SELECT {given columns} FROM given LEFT JOIN held USING (tenant)
	WHERE (held.version, held.commit_ids) = (from_version, from_commit_ids) OR {alone} AND held.tenant IS NULL AND from_version = 0
	ON CONFLICT (tenant) DO UPDATE SET {assignments} WHERE head.tenant IN (SELECT tenant FROM held)
	RETURNING tenant, version, commit_ids)`

const (
	ifWon = " WHERE tenant IN (SELECT tenant FROM won)"

	versions = " SELECT * FROM won UNION ALL SELECT * FROM held WHERE tenant NOT IN (SELECT tenant FROM won)"
)

var fromColumns = []sqlstore.Column{
	{Name: "from_version", Type: sqlstore.Integer}, {Name: "from_commit_ids", Type: sqlstore.Bytes},
}

// commit is one statement, so the server has all of it before it takes a lock, and a sender that stalls holds none.
func (s *store) commit(ctx context.Context, tx *transaction, proposals []ports.Proposal) ([]ports.Verdict, error) {
	var c statement
	c.addGuard(s.Heads, proposals)
	for i, w := range s.Writes(proposals) {
		c.sql += fmt.Sprintf(",\nwrite_%d AS (%s)", i, c.write(w))
	}
	stored := make(map[string]ports.Version, len(proposals))
	c.sql += versions
	c.scan = func(row sqlstore.Row) error {
		var tenant string
		var version ports.Version
		err := row.Scan(&tenant, &version.Number, (*sqlstore.Raw)(&version.Commits))
		stored[tenant] = version
		return err
	}
	if err := tx.commit(ctx, c); err != nil {
		if proposals[0].Guessed && code(err) == uniqueViolation {
			err = fmt.Errorf("%w: %w", ports.ErrLostRace, err)
		}
		return nil, err
	}
	verdicts := make([]ports.Verdict, len(proposals))
	for i, p := range proposals {
		version, held := stored[string(p.Tenant)]
		verdicts[i].Version = version
		if !held && len(proposals) > 1 {
			verdicts[i].Err = sqlstore.ErrNotHeld
		}
	}
	return verdicts, nil
}

func (s *statement) addGuard(heads *sqlstore.Table, proposals []ports.Proposal) {
	rows := make([][]any, len(proposals))
	for i, p := range proposals {
		rows[i] = append(sqlstore.HeadRow(&p), p.From.Number, []byte(p.From.Commits))
	}
	alone, waiting := "true", ""
	if len(proposals) > 1 {
		alone, waiting = "false", "SKIP LOCKED"
	}
	s.sql = strings.NewReplacer(
		"{given}", s.given(slices.Concat(heads.Columns, fromColumns), rows),
		"{tenants}", heads.Name, "{columns}", sqlstore.Names(heads.Columns),
		"{given columns}", sqlstore.Each(heads.Columns, "given.#"), "{assignments}", assignments(heads),
		"{alone}", alone, "{waiting}", waiting,
	).Replace(guard)
}

func (s *statement) write(w sqlstore.Write) string {
	if w.Verb == sqlstore.Remove {
		rows := s.eachKey(w.Key, w.Rows, "SELECT tenant, ctid FROM "+w.Name+" WHERE")
		return "DELETE FROM " + w.Name + " WHERE ctid = ANY (ARRAY(SELECT ctid FROM (" + rows + ") AS doomed" + ifWon + "))"
	}
	insert := "INSERT INTO " + w.Name + " (" + sqlstore.Names(w.Columns) + ") SELECT * FROM " + s.given(w.Columns, w.Rows) + ifWon
	if w.Verb == sqlstore.Replace {
		insert += " ON CONFLICT (" + sqlstore.Names(w.Key) + ") DO UPDATE SET " + assignments(w.Table)
	}
	return insert
}

func assignments(t *sqlstore.Table) string { return sqlstore.Each(t.State, "# = excluded.#") }
