package formats_test

import (
	"database/sql"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/orderd/orderd/adapters/postgres"
	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/testkit/testbed"
	"github.com/orderd/orderd/ports"
)

func TestPostgres(t *testing.T) {
	t.Parallel()
	url := testbed.PostgresURL(t)
	db, err := sql.Open("pgx", url)
	must(t, err)
	defer db.Close()

	pinSince(t, 3, "postgres.sql", func(t *testing.T) rawStore {
		namespace := testbed.Namespace()
		run := func(statements string) {
			_, err := db.ExecContext(t.Context(), strings.ReplaceAll(statements, "{namespace}", namespace))
			must(t, err)
		}
		return rawStore{
			open: func() (ports.Store, error) {
				return postgres.Open(t.Context(), postgres.Config{URL: url, Namespace: namespace})
			},
			load:    run,
			save:    func() string { return strings.ReplaceAll(pgDump(t, url, namespace+"_*"), namespace, "{namespace}") },
			advance: func() { run("INSERT INTO {namespace}_migrations VALUES (1000)") },
			unused:  tableKinds,
		}
	})
}

// tableKinds are the orders and the events, which have tables in SQL.
var tableKinds = []domain.Kind{"a", "e"}

// pgDumpExtras are blank lines, comments, and what sets up psql or its session, which differs between versions.
var pgDumpExtras = regexp.MustCompile(`(?m)^(--.*|\\.*|SET .*|SELECT pg_catalog\.set_config.*)?\n`)

// pgDump runs the pg_dump of the server's own version.
func pgDump(t *testing.T, url, tables string) string {
	initdb, err := filepath.EvalSymlinks(testbed.Program(t, "initdb"))
	must(t, err)
	program := filepath.Join(filepath.Dir(initdb), "pg_dump")
	text, err := exec.CommandContext(t.Context(), program, "--inserts", "--no-owner", "--table", tables, url).Output()
	must(t, err)
	return pgDumpExtras.ReplaceAllString(string(text), "")
}
