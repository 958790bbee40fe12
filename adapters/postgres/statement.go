package postgres

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"

	"github.com/jackc/pgx/v5/pgtype"

	"github.com/orderd/orderd/internal/storage/sqlstore"
)

// A statement is SQL with numbered placeholders. Rows travel as an array for each
// column, so that the server parses and plans as little for a thousand as for one.
type statement struct {
	sql  string
	args []any
	scan func(sqlstore.Row) error
}

func into(variables ...any) func(sqlstore.Row) error {
	return func(row sqlstore.Row) error { return row.Scan(variables...) }
}

// newStatement numbers a query's placeholders, unless GORM has.
func newStatement(q sqlstore.Query) statement {
	s := statement{sql: q.SQL, scan: q.Scan}
	for _, arg := range q.Args {
		if text, isText := arg.(string); isText {
			arg = escapeText.Replace(strings.ToValidUTF8(text, string(unicode.MaxRune))) // A cursor can hold anything.
		}
		s.sql = strings.Replace(s.sql, "?", s.placeholder(arg), 1)
	}
	if q.By != nil {
		s.sql = s.eachKey(q.By, q.Keys, s.sql+" AND")
	}
	return s
}

// eachKey returns a query that runs another, which ends in WHERE or AND, once for each key.
// Given the keys as a list, the planner may rather read all of the tenant's rows.
func (s *statement) eachKey(by []sqlstore.Column, keys [][]any, query string) string {
	return fmt.Sprintf("SELECT found.* FROM %s, LATERAL (%s (%s) = (%s) LIMIT 1) AS found",
		s.given(by, keys), query, sqlstore.Names(by), sqlstore.Each(by, "given.#"))
}

func (s *statement) placeholder(arg any) string {
	s.args = append(s.args, arg)
	return "$" + strconv.Itoa(len(s.args))
}

var arrayTypes = map[sqlstore.Type]string{
	sqlstore.Integer: "bigint[]", sqlstore.Stamp: "numeric[]", sqlstore.Text: "text[]",
	sqlstore.JSON: "jsonb[]", sqlstore.Bytes: "bytea[]", sqlstore.Time: "timestamptz[]",
}

// given returns the rows as a table of that name.
func (s *statement) given(columns []sqlstore.Column, rows [][]any) string {
	arrays := make([]string, len(columns))
	for c, column := range columns {
		values := make(pgtype.FlatArray[any], len(rows))
		for r, row := range rows {
			values[r] = stored(column.Type, row[c])
		}
		arrays[c] = s.placeholder(values) + "::" + arrayTypes[column.Type]
	}
	return "unnest(" + strings.Join(arrays, ", ") + ") AS given (" + sqlstore.Names(columns) + ")"
}

// stored fills a column's default in, and escapes text.
func stored(t sqlstore.Type, value any) any {
	text, isText := value.(string)
	switch {
	case value == nil && t == sqlstore.Text:
		return ""
	case value == nil && t == sqlstore.Integer:
		return int64(0)
	case isText && t == sqlstore.JSON && strings.Contains(text, escapedControl):
		return escapeJSON.Replace(text)
	case isText && t == sqlstore.Text && strings.ContainsAny(text, "\x00\x01"):
		return escapeText.Replace(text)
	}
	return value
}
