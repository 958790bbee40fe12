package mysql

import (
	"strings"

	"github.com/orderd/orderd/internal/storage/sqldb"
)

func (t *table[T]) insert(b *sqldb.Batch, records []owned[T]) {
	t.write(b, records, "")
}

// upsert also resets a column that it leaves out, since VALUES() gives the default for that.
func (t *table[T]) upsert(b *sqldb.Batch, records []owned[T]) {
	t.write(b, records, t.replace)
}

// write leaves out the columns that no row has a value for, because the server parses each value that it is sent.
func (t *table[T]) write(b *sqldb.Batch, records []owned[T], onDuplicate string) {
	if len(records) == 0 {
		return
	}
	columns := strings.Split("tenant, "+t.columns, ", ")
	rows := make([][]any, len(records))
	used := make([]bool, len(columns))
	for i := range records {
		rows[i] = t.values(append(make([]any, 0, len(columns)), string(records[i].tenant)), records[i].record)
		for c, value := range rows[i] {
			used[c] = used[c] || value != nil
		}
	}
	b.Add("INSERT INTO " + t.name + " (tenant")
	for c, column := range columns {
		if c > 0 && used[c] {
			b.Add(", " + column)
		}
	}
	b.Add(") VALUES ")
	b.Grow(len(rows), "(?"+strings.Repeat(",?", len(columns))+")")
	sqldb.List(b, rows, func(row *[]any) { addRow(b, *row, used) })
	b.Add(onDuplicate)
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

// orDefault is for a column whose default stands for the zero value.
func orDefault[V comparable](value V) any {
	var zero V
	if value == zero {
		return nil
	}
	return value
}
