package formats_test

import (
	"database/sql"
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/orderd/orderd/adapters/mysql"
	"github.com/orderd/orderd/internal/testkit/testbed"
	"github.com/orderd/orderd/ports"
)

func TestMySQL(t *testing.T) {
	t.Parallel()
	dsn := testbed.MySQLDSN(t)
	pin(t, "mysql.sql", func(t *testing.T) rawStore {
		tables := newSQLTables(t, dsn)
		return rawStore{
			open: func() (ports.Store, error) {
				return mysql.Open(t.Context(), mysql.Config{DSN: dsn, Namespace: tables.namespace})
			},
			load:    tables.load,
			save:    func() string { return tables.save(tables.namespace + `\_%`) },
			advance: func() { tables.load("INSERT INTO {namespace}_migrations (version_id, is_applied) VALUES (1000, 1)") },
			unused:  tableKinds,
		}
	})
}

// sqlTables are the tables of one namespace. Their fixture is SQL that creates and fills them.
type sqlTables struct {
	t         *testing.T
	db        *sql.DB
	namespace string
}

func newSQLTables(t *testing.T, dsn string) sqlTables {
	db, err := sql.Open("mysql", dsn)
	must(t, err)
	t.Cleanup(func() { _ = db.Close() })
	return sqlTables{t, db, testbed.Namespace()}
}

func (s sqlTables) load(fixture string) {
	for statement := range strings.SplitSeq(strings.TrimSpace(fixture), ";\n") {
		_, err := s.db.ExecContext(s.t.Context(), strings.ReplaceAll(statement, "{namespace}", s.namespace))
		must(s.t, err)
	}
}

// MariaDB may lack the collation that MySQL names for a table that asked for none.
var serverCollation = regexp.MustCompile(` COLLATE=utf8mb4_0900_ai_ci`)

// save takes the tables whose names are like the pattern.
func (s sqlTables) save(pattern string) string {
	var fixture strings.Builder
	for _, found := range s.query("SHOW TABLES LIKE '" + pattern + "'") {
		table := found[0].String
		fmt.Fprintf(&fixture, "%s;\n", serverCollation.ReplaceAllString(s.query("SHOW CREATE TABLE " + table)[0][1].String, ""))
		for _, row := range s.query("SELECT * FROM " + table) {
			values := make([]string, len(row))
			for i, value := range row {
				values[i] = literal(value)
			}
			fmt.Fprintf(&fixture, "INSERT INTO %s VALUES (%s);\n", table, strings.Join(values, ", "))
		}
	}
	return strings.ReplaceAll(fixture.String(), s.namespace, "{namespace}")
}

func (s sqlTables) query(query string) (all [][]sql.NullString) {
	rows, err := s.db.QueryContext(s.t.Context(), strings.ReplaceAll(query, "{namespace}", s.namespace))
	must(s.t, err)
	defer rows.Close()
	columns, err := rows.Columns()
	must(s.t, err)
	for rows.Next() {
		row, into := make([]sql.NullString, len(columns)), make([]any, len(columns))
		for i := range row {
			into[i] = &row[i]
		}
		must(s.t, rows.Scan(into...))
		all = append(all, row)
	}
	must(s.t, rows.Err())
	return all
}

// plainText is printable ASCII without quotes and backslashes, which reads the same in every SQL mode.
var plainText = regexp.MustCompile(`^[ -&(-\[\]-~]*$`)

func literal(value sql.NullString) string {
	switch {
	case !value.Valid:
		return "NULL"
	case plainText.MatchString(value.String):
		return "'" + value.String + "'"
	}
	return fmt.Sprintf("X'%x'", value.String)
}
