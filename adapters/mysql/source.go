package mysql

import (
	"context"
	"database/sql"
	"slices"
	"strings"

	"gorm.io/gorm"

	"github.com/orderd/orderd/internal/storage/sqldb"
	"github.com/orderd/orderd/internal/storage/sqlstore"
)

// keysPerStatement keeps a list within the memory that the server allows for planning. Past that it reads all of a tenant's rows.
const keysPerStatement = 500

// A connection is the database as it stands, or a transaction on it.
type connection interface {
	ORM(ctx context.Context) *gorm.DB
	Query(ctx context.Context, b *sqldb.Batch) error
}

// A source is a [sqlstore.Source].
type source struct{ connection }

func (source) From(table, index string) string { return withIndex(table, index) }

// withIndex names the table and the index to use. The statistics of a table that
// grows by thousands of rows a second are too stale for the optimiser to choose.
func withIndex(table, index string) string { return table + " FORCE INDEX (" + index + ")" }

func (s source) Read(ctx context.Context, queries []sqlstore.Query) error {
	var b sqldb.Batch
	for _, q := range queries {
		scan := func(rows *sql.Rows) error { return q.Scan(rows) }
		if q.By == nil {
			b.Add(q.SQL, q.Args...)
			b.EndQuery(scan)
		}
		for keys := range slices.Chunk(q.Keys, keysPerStatement) {
			b.Add(q.SQL, q.Args...)
			addOneOf(&b, q.By, keys)
			b.EndQuery(scan)
		}
	}
	return s.Query(ctx, &b)
}

// addOneOf narrows a statement to the rows that match one of the keys in their last columns.
func addOneOf(b *sqldb.Batch, columns []sqlstore.Column, keys [][]any) {
	placeholders := "(?" + strings.Repeat(",?", len(columns)-1) + ")"
	b.Add(" AND (" + sqlstore.Names(columns) + ") IN (")
	sqldb.List(b, keys, func(key *[]any) { b.Add(placeholders, (*key)[len(*key)-len(columns):]...) })
	b.Add(")")
}

func (source) List(query *gorm.DB, scan func(sqlstore.Row) error) error {
	rows, err := query.Rows()
	if err != nil {
		return err
	}
	defer rows.Close()
	for rows.Next() {
		if err := scan(rows); err != nil {
			return err
		}
	}
	return rows.Err()
}

// A database is a [sqlstore.Database].
type database struct {
	source
	db *sqldb.DB
}

func (d database) Transact(ctx context.Context, work func(*gorm.DB) error) error {
	return d.db.Transact(ctx, work)
}

func (database) DeleteSome(rows *gorm.DB, limit int) *gorm.DB { return rows.Limit(limit).Delete(nil) }
