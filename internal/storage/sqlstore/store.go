// Package sqlstore is what the stores on MySQL and PostgreSQL share: their tables, the mapping of records to rows,
// their queries, pools and turns. An adapter adds its transactions, and the SQL for a list of keys or rows.
package sqlstore

import (
	"context"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"github.com/orderd/orderd/domain"
)

// A Row is one row of a query's result.
type Row interface {
	Scan(into ...any) error
}

// A Query is a SELECT with a question mark for each argument.
type Query struct {
	SQL  string
	Args []any
	Scan func(Row) error

	// If By is set, SQL ends in its WHERE clause, and is to be narrowed to
	// the rows that have one of the Keys in these columns. A key names one row at most.
	By   []Column
	Keys [][]any
}

// A Source is a database as it stands, or a transaction on it.
type Source interface {
	// Read runs the queries in one round trip. Outside a transaction they see one snapshot.
	// Through GORM each would take a round trip, and so would beginning and ending their snapshot.
	Read(ctx context.Context, queries []Query) error

	// ORM begins a query, and List runs it.
	ORM(ctx context.Context) *gorm.DB
	List(query *gorm.DB, scan func(Row) error) error

	// From returns what follows FROM in a query that should use the given index.
	From(table, index string) string
}

// A Database is a [Source] that can be written to.
type Database interface {
	Source

	// Transact runs work in a transaction, and commits it durably unless work fails.
	Transact(ctx context.Context, work func(tx *gorm.DB) error) error

	// DeleteSome deletes up to limit of the rows that a query picks.
	DeleteSome(rows *gorm.DB, limit int) *gorm.DB
}

// A Store is the part of a [ports.Store] that is the same on every server.
type Store struct {
	Reader
	db Database
}

// New returns the store in the tables of a database.
func New(db Database, tables *Tables) *Store { return &Store{Reader: tables.On(db), db: db} }

func (*Store) ShardOf(context.Context, domain.Tenant) domain.Tenant { return "" }

// A mark is a fact about the whole store.
type mark struct {
	Name  string `gorm:"primaryKey"`
	IsSet bool
}

const restoringMark = "restoring"

func (s *Store) Restoring(ctx context.Context) (restoring bool, err error) {
	query := s.db.ORM(ctx).Table(s.marks).Select("is_set").Where("name = ?", restoringMark)
	err = s.db.List(query, func(row Row) error { return row.Scan(&restoring) })
	return restoring, err
}

func (s *Store) SetRestoring(ctx context.Context, restoring bool) error {
	return s.db.Transact(ctx, func(tx *gorm.DB) error {
		upsert := clause.OnConflict{UpdateAll: true}
		return tx.Table(s.marks).Clauses(upsert).Create(&mark{Name: restoringMark, IsSet: restoring}).Error
	})
}
