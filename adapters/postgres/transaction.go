package postgres

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"fmt"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/stdlib"
	"gorm.io/gorm"

	"github.com/orderd/orderd/internal/storage/sqlstore"
	"github.com/orderd/orderd/ports"
)

// A transaction is a [sqlstore.Source], for use by one goroutine. It stands in for [sql.Tx],
// whose BEGIN and COMMIT cost a round trip each. It must be closed.
type transaction struct {
	db   *database
	kind kind
	conn *sql.Conn

	commitsNext bool // whether the next round trip is to end with COMMIT
	opened      bool
	spoilt      bool // whether the connection must not be used again

	// replicatedSince is when the server started, if its commits wait for a standby.
	replicatedSince sql.NullTime
}

// begin takes a connection. Nothing is sent until the first read.
func (db *database) begin(ctx context.Context, kind kind) (*transaction, error) {
	pool := db.Readers
	if kind.writes {
		pool = db.Writers
	}
	conn, err := pool.Conn(ctx)
	if err != nil {
		return nil, err
	}
	return &transaction{db: db, kind: kind, conn: conn}, nil
}

func (db *database) beginWriting(ctx context.Context) (*transaction, error) {
	return db.begin(ctx, writing)
}

func (tx *transaction) From(table, index string) string  { return tx.db.From(table, index) }
func (tx *transaction) ORM(ctx context.Context) *gorm.DB { return tx.db.ORM(ctx) }

func (tx *transaction) List(query *gorm.DB, scan func(sqlstore.Row) error) error {
	return list(tx, query, scan)
}

func (tx *transaction) Read(ctx context.Context, queries []sqlstore.Query) error {
	statements := make([]statement, len(queries))
	for i, q := range queries {
		statements[i] = newStatement(q)
	}
	return tx.run(ctx, statements...)
}

// run takes one round trip, and one more the first time that a connection meets a statement.
func (tx *transaction) run(ctx context.Context, statements ...statement) error {
	batch := new(pgx.Batch)
	if !tx.opened {
		tx.queueOpening(ctx, batch)
		tx.opened = true
	}
	for _, s := range statements {
		batch.Queue(s.sql, s.args...).Query(func(rows pgx.Rows) error { return scanEach(rows, s.scan) })
	}
	if tx.commitsNext {
		batch.Queue("COMMIT")
	}
	return explain(tx.use(func(conn *pgx.Conn) error { return tx.send(ctx, conn, batch) }))
}

func (tx *transaction) use(work func(*pgx.Conn) error) error {
	return tx.conn.Raw(func(conn any) error { return work(conn.(*stdlib.Conn).Conn()) })
}

func (tx *transaction) send(ctx context.Context, conn *pgx.Conn, batch *pgx.Batch) error {
	err := conn.SendBatch(ctx, batch).Close()
	switch {
	case err != nil && conn.IsClosed() && ctx.Err() == nil:
		return fmt.Errorf("%w: %w", errDisconnected, err)
	case conn.PgConn().CustomData()[unconfirmed] != nil:
		tx.spoilt = true
		return errors.New("PostgreSQL gave up waiting for its synchronous standby")
	case errors.Is(err, errStandby), code(err) == readOnlyTransaction:
		tx.spoilt = true // The next connection may reach the primary.
	}
	return err
}

// unconfirmed marks a connection on which a COMMIT has succeeded without its standby.
const unconfirmed = "unconfirmed"

// noteUnconfirmed catches the warning that is all that tells of a cancelled wait. Its text depends on the locale.
func noteUnconfirmed(conn *pgconn.PgConn, notice *pgconn.Notice) {
	if notice.Routine == "SyncRepWaitForLSN" {
		conn.CustomData()[unconfirmed] = true
	}
}

// commit runs the statements and commits, in one round trip.
// Its error wraps [ports.ErrUnknownOutcome] unless the transaction certainly did not commit.
func (tx *transaction) commit(ctx context.Context, statements ...statement) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	tx.commitsNext = true
	err := tx.run(ctx, statements...)
	if err == nil || rolledBack(err) {
		return err
	}
	return fmt.Errorf("%w: %w", ports.ErrUnknownOutcome, err)
}

// Close rolls back what was not committed, and gives the connection back. Once ctx has ended it does not wait.
func (tx *transaction) Close(ctx context.Context) {
	_ = tx.use(func(conn *pgx.Conn) (err error) {
		if !tx.spoilt && conn.PgConn().TxStatus() != 'I' {
			_, err = conn.Exec(ctx, "ROLLBACK")
		}
		if err != nil || tx.spoilt || conn.IsClosed() {
			return driver.ErrBadConn // The pool then hangs up, upon which the server rolls back.
		}
		return nil
	})
	_ = tx.conn.Close()
}
