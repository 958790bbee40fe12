package postgres

import (
	"context"
	"errors"
	"fmt"

	gormpostgres "gorm.io/driver/postgres"
	"gorm.io/gorm"
	"gorm.io/gorm/logger"

	"github.com/orderd/orderd/internal/storage/durability"
	"github.com/orderd/orderd/internal/storage/sqlstore"
)

const minServerVersion = 15_0000

// A database is a [sqlstore.Database].
type database struct {
	*sqlstore.Pools
	hosts *hosts
	orm   *gorm.DB

	acceptsLoss bool
	judge       durability.Judge
}

// connect reaches the primary and fits the pools to it, or says why it cannot and what to do.
func connect(ctx context.Context, config Config) (*database, error) {
	hosts, err := parseHosts(config.URL, config.TLS)
	if err != nil {
		return nil, err
	}
	pools, err := sqlstore.NewPools("PostgreSQL", hosts, hosts, config.MaxConnections)
	if err != nil {
		return nil, err
	}
	db := &database{Pools: pools, hosts: hosts, acceptsLoss: config.AcceptDataLoss}
	db.orm, err = gorm.Open(gormpostgres.New(gormpostgres.Config{Conn: db.Readers}),
		&gorm.Config{Logger: logger.Discard, SkipDefaultTransaction: true, DisableAutomaticPing: true})
	if err == nil {
		err = db.fitToServer(ctx)
	}
	if err != nil {
		_ = db.Close()
		return nil, fmt.Errorf("cannot use PostgreSQL at %s (%w): %s", hosts, err, remedyFor(err))
	}
	return db, nil
}

// A limit of -1 is none, and a superuser is held to none but the server's.
const serverFacts = `SELECT current_setting('server_version_num')::int, current_setting('server_encoding'),
	least(current_setting('max_connections')::int - current_setting('superuser_reserved_connections')::int,
		(SELECT nullif(rolconnlimit, -1) FROM pg_roles WHERE rolname = session_user),
		(SELECT nullif(datconnlimit, -1) FROM pg_database WHERE datname = current_database()))`

var errUnfit = errors.New("the server is too old, or the database has another encoding")

func (db *database) fitToServer(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, prepareTimeout)
	defer cancel()
	var version, allowed int
	var encoding string
	if err := db.read(ctx, statement{sql: serverFacts, scan: into(&version, &encoding, &allowed)}); err != nil {
		return err
	}
	if version < minServerVersion || encoding != "UTF8" {
		return errUnfit
	}
	db.KeepTo(ctx, db.hosts.String(), allowed)
	return nil
}

// From names no index, since the planner takes no hints. The schema and a transaction's settings leave it no bad choice.
func (*database) From(table, _ string) string { return table }

// ORM only builds queries.
func (db *database) ORM(ctx context.Context) *gorm.DB {
	return db.orm.Session(&gorm.Session{Context: ctx, DryRun: true})
}

func (db *database) List(query *gorm.DB, scan func(sqlstore.Row) error) error {
	return list(db, query, scan)
}

func list(source sqlstore.Source, query *gorm.DB, scan func(sqlstore.Row) error) error {
	built := query.Find(&[]map[string]any{}).Statement
	if built.Error != nil {
		return built.Error
	}
	return source.Read(built.Context, []sqlstore.Query{{SQL: built.SQL.String(), Args: built.Vars, Scan: scan}})
}

func (db *database) Read(ctx context.Context, queries []sqlstore.Query) error {
	return db.once(ctx, reading, func(tx *transaction) error { return tx.Read(ctx, queries) })
}

func (db *database) read(ctx context.Context, s statement) error {
	return db.once(ctx, reading, func(tx *transaction) error { return tx.run(ctx, s) })
}

// once lends use a transaction that commits in the round trip of its first statements.
func (db *database) once(ctx context.Context, kind kind, use func(*transaction) error) error {
	tx, err := db.begin(ctx, kind)
	if err != nil {
		return err
	}
	defer tx.Close(ctx)
	tx.commitsNext = true
	return use(tx)
}

func (db *database) Transact(ctx context.Context, work func(*gorm.DB) error) error {
	tx, err := db.beginWriting(ctx)
	if err != nil {
		return err
	}
	defer tx.Close(ctx)
	if err := tx.run(ctx); err != nil {
		return err
	}
	orm := db.orm.WithContext(ctx)
	orm.Statement.ConnPool = tx.conn
	if err := work(orm); err != nil {
		return explain(err)
	}
	return tx.commit(ctx)
}

func (*database) DeleteSome(rows *gorm.DB, limit int) *gorm.DB {
	all := rows.Session(&gorm.Session{NewDB: true}).Table(rows.Statement.Table)
	return all.Where("ctid = ANY (ARRAY(?))", rows.Select("ctid").Limit(limit)).Delete(nil)
}
