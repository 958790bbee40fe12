package sqldb

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// A grant is one privilege on one table.
type grant struct{ privilege, table string }

// grantProbes holds, for each privilege, a statement that needs it and can change nothing. The server
// checks grants before anything else, and so answers for roles and patterns too, and for a table
// that does not exist yet. Any other refusal means that the grant is there.
var grantProbes = map[string]string{
	"ALTER":  "ALTER TABLE %s ADD COLUMN tenant INT, ADD COLUMN tenant INT",
	"CREATE": "CREATE TABLE %s (tenant INT, tenant INT)",
	"SELECT": "SELECT 1 FROM %s WHERE FALSE",
	"INSERT": "INSERT INTO %s () SELECT 1 FROM DUAL WHERE FALSE",
	"UPDATE": "UPDATE %s SET tenant = '' WHERE FALSE",
	"DELETE": "DELETE FROM %s WHERE FALSE",
}

var tableDefinition = regexp.MustCompile(`(?m)^(ALTER|CREATE) TABLE (?:IF NOT EXISTS )?(\w+)`)

// grantsFor returns what it takes to run the migrations, to record that, and to use the tables that they create.
func (db *DB) grantsFor(ctx context.Context, prefix string, migrations []migration) []grant {
	grants := []grant{{"INSERT", versionTable(prefix)}}
	var statements []string
	for _, m := range migrations {
		statements = slices.Concat(statements, m.changes, m.fence)
	}
	for _, statement := range statements {
		found := tableDefinition.FindStringSubmatch(statement)
		if found == nil || canSkip(ctx, db.Writers, statement) {
			continue
		}
		verb, table := found[1], found[2]
		privileges := []string{verb}
		if verb == "CREATE" {
			privileges = append(privileges, "SELECT", "INSERT", "UPDATE", "DELETE")
		}
		for _, privilege := range privileges {
			grants = append(grants, grant{privilege, table})
		}
	}
	return grants
}

// checkGrants names those that the user lacks. Past a fence, that would leave tables that no release can write.
func (db *DB) checkGrants(ctx context.Context, grants []grant) error {
	var privileges, tables []string
	for _, g := range grants {
		err := db.ormOn(ctx, db.Writers).Exec(fmt.Sprintf(grantProbes[g.privilege], g.table)).Error
		switch {
		case code(err) == tableDenied:
			privileges = append(privileges, g.privilege)
			tables = append(tables, g.table)
		case err != nil && code(err) == 0:
			return err
		}
	}
	if privileges == nil {
		return nil
	}
	db.generation.Add(1) // A session keeps the grants that it began with.
	return fmt.Errorf("the user lacks %s on %s, so nothing was changed: grant that on the database",
		listOnce(privileges), listOnce(tables))
}

func listOnce(names []string) string {
	return strings.Join(slices.Compact(slices.Sorted(slices.Values(names))), ", ")
}
