package sqldb

import (
	"context"
	"database/sql"
	"errors"
	"slices"
	"strings"
)

// A Batch is statements that travel in one round trip. The server stops at the
// first that fails. The driver escapes the values. The zero Batch is empty.
type Batch struct {
	text  strings.Builder
	args  []any
	scans []func(*sql.Rows) error
}

// Add appends a part of a statement, with a value for each of its placeholders.
func (b *Batch) Add(text string, args ...any) {
	b.text.WriteString(text)
	b.args = append(b.args, args...)
}

// Grow makes room for a number of rows, each of which will be added as the given text.
func (b *Batch) Grow(rows int, text string) {
	b.text.Grow(rows * (len(text) + 1))
	b.args = slices.Grow(b.args, rows*strings.Count(text, "?"))
}

// End ends a statement that returns no rows.
func (b *Batch) End() { b.text.WriteByte(';') }

// EndQuery ends a query, whose rows will each be handed to scan.
func (b *Batch) EndQuery(scan func(*sql.Rows) error) {
	b.End()
	b.scans = append(b.scans, scan)
}

// List calls add for each element, with commas between.
func List[T any](b *Batch, elements []T, add func(*T)) {
	for i := range elements {
		if i > 0 {
			b.text.WriteByte(',')
		}
		add(&elements[i])
	}
}

func (b *Batch) between(before, after string) string {
	return strings.TrimSuffix(before+b.text.String()+after, ";")
}

// query relies on the driver to pass over the statements that return no rows.
func (b *Batch) query(ctx context.Context, on *sql.Conn, before, after string) error {
	rows, err := on.QueryContext(ctx, b.between(before, after), b.args...)
	if err != nil {
		return Explain(err)
	}
	defer rows.Close()
	for i, scan := range b.scans {
		if i > 0 && !rows.NextResultSet() {
			return Explain(errors.Join(errors.New("MySQL answered only some of the queries"), rows.Err()))
		}
		for rows.Next() {
			if err := scan(rows); err != nil {
				return err
			}
		}
		if err := rows.Err(); err != nil {
			return Explain(err)
		}
	}
	// Closing would wait for the last replies too, but without heeding the context.
	rows.NextResultSet()
	return Explain(rows.Err())
}
