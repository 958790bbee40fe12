package sqldb

import (
	"context"
	"database/sql"
	"io/fs"
	"regexp"
	"slices"
	"strings"
)

// A migration is the statements of one file, where all but the last end a line with a semicolon.
type migration struct {
	changes []string // those that the release before can live with
	fence   []string // from the comment "-- Fence:" on, those that keep it from writing
}

func parseMigration(text string) migration {
	statements := strings.Split(text, ";\n")
	fence := slices.IndexFunc(statements, func(s string) bool { return strings.Contains(s, "-- Fence:") })
	if fence < 0 {
		return migration{changes: statements}
	}
	return migration{changes: statements[:fence], fence: statements[fence:]}
}

func readMigrations(prefix string, files fs.FS) ([]migration, error) {
	names, err := fs.Glob(files, "migrations/*.sql")
	if err != nil {
		return nil, err
	}
	migrations := make([]migration, len(names))
	for i, name := range names {
		text, err := fs.ReadFile(files, name)
		if err != nil {
			return nil, err
		}
		migrations[i] = parseMigration(strings.ReplaceAll(string(text), "{prefix}", prefix))
	}
	return migrations, nil
}

// runStatements may follow a run that crashed, since DDL is not transactional.
func runStatements(ctx context.Context, conn *sql.Conn, statements []string) error {
	for _, statement := range statements {
		if canSkip(ctx, conn, statement) {
			continue
		}
		// The migration of another namespace may have just altered a table that both share.
		if _, err := conn.ExecContext(ctx, statement); err != nil && code(err) != duplicateColumn {
			return err
		}
	}
	return nil
}

// alteration finds the table, and the column that an ALTER TABLE must begin by adding or renaming.
var alteration = regexp.MustCompile(`(?m)^ALTER TABLE (\w+)\s+(?:ADD COLUMN|RENAME COLUMN \w+ TO) (\w+)`)

type executor interface {
	ExecContext(ctx context.Context, query string, args ...any) (sql.Result, error)
}

// canSkip reports whether a statement alters a table that has its column already, or that
// is yet to be created with it. It stands in for ADD COLUMN IF NOT EXISTS, which MySQL lacks.
func canSkip(ctx context.Context, on executor, statement string) bool {
	found := alteration.FindStringSubmatch(statement)
	if found == nil {
		return false
	}
	table, column := found[1], found[2]
	_, err := on.ExecContext(ctx, "SELECT "+column+" FROM "+table+" WHERE FALSE")
	return err == nil || code(err) == unknownTable
}
