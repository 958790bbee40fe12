package mysql

import (
	"strings"

	"github.com/orderd/orderd/internal/storage/sqldb"
	"github.com/orderd/orderd/internal/storage/sqlstore"
)

// addWrites adds a statement for each write. They travel together with the COMMIT. Through GORM
// each would take a round trip of its own, all while the tenants' rows are locked and their next commits wait.
func addWrites(b *sqldb.Batch, writes ...sqlstore.Write) {
	for _, w := range writes {
		if w.Verb == sqlstore.Remove {
			addRemovals(b, w)
		} else {
			addInsert(b, w)
		}
	}
}

// addRemovals takes a statement for each tenant, in the form of DELETE that accepts an index hint.
func addRemovals(b *sqldb.Batch, w sqlstore.Write) {
	for rows := w.Rows; len(rows) > 0; {
		tenant, count := rows[0][0], 1
		for count < min(len(rows), keysPerStatement) && rows[count][0] == tenant {
			count++
		}
		b.Add("DELETE "+w.Name+" FROM "+withIndex(w.Name, "PRIMARY")+" WHERE tenant = ?", tenant)
		addOneOf(b, w.Key[1:], rows[:count])
		b.End()
		rows = rows[count:]
	}
}

// addInsert leaves out the columns that no row has a value for, because the server parses each value that it is sent.
func addInsert(b *sqldb.Batch, w sqlstore.Write) {
	used := make([]bool, len(w.Columns))
	for _, row := range w.Rows {
		for c, value := range row {
			used[c] = used[c] || value != nil
		}
	}
	b.Add("INSERT INTO " + w.Name + " (tenant")
	for c, column := range w.Columns {
		if c > 0 && used[c] {
			b.Add(", " + column.Name)
		}
	}
	b.Add(") VALUES ")
	b.Grow(len(w.Rows), "(?"+strings.Repeat(",?", len(w.Columns))+")")
	sqldb.List(b, w.Rows, func(row *[]any) { addRow(b, *row, used) })
	if w.Verb == sqlstore.Replace {
		// MySQL prefers a row alias to VALUES(), but MariaDB has none. For a column that is left out it gives the default.
		b.Add(" ON DUPLICATE KEY UPDATE " + sqlstore.Each(w.State, "# = VALUES(#)"))
	}
	b.End()
}

func addRow(b *sqldb.Batch, values []any, used []bool) {
	for c, value := range values {
		switch {
		case c == 0:
			b.Add("(?", value)
		case value != nil:
			b.Add(",?", value)
		case used[c]:
			b.Add(",DEFAULT")
		}
	}
	b.Add(")")
}
