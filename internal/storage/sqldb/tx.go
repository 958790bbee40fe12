package sqldb

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"fmt"

	"gorm.io/gorm"

	"github.com/orderd/orderd/ports"
)

const (
	// stallSeconds is how long a client may fall silent while it holds locks.
	// The server then hangs up, so a paused instance cannot block the others.
	stallSeconds = "2"

	shortIdleTimeout = "SET SESSION wait_timeout = " + stallSeconds + ";"
	longIdleTimeout  = "SET SESSION wait_timeout = 28800;"
)

// A Tx is a transaction, for use by one goroutine. It stands in for [sql.Tx],
// whose BEGIN and COMMIT cost a round trip each, and whose COMMIT takes no
// context. It must be closed.
type Tx struct {
	db      *DB
	conn    *sql.Conn
	opening string // what has yet to be sent before the first statement
	ended   bool
}

// Begin takes a connection for a transaction that writes. Nothing is sent until the first statement.
func (db *DB) Begin(ctx context.Context) (*Tx, error) {
	return db.begin(ctx, db.Writers, shortIdleTimeout+"START TRANSACTION;")
}

// Snapshot starts a read-only transaction, which may last for hours.
func (db *DB) Snapshot(ctx context.Context) (*Tx, error) {
	tx, err := db.begin(ctx, db.Readers, longIdleTimeout+"START TRANSACTION WITH CONSISTENT SNAPSHOT, READ ONLY;")
	if err != nil {
		return nil, err
	}
	if err := tx.start(ctx); err != nil {
		tx.Abandon()
		return nil, err
	}
	return tx, nil
}

// Transact runs work in a transaction that writes, and commits it unless work fails.
func (db *DB) Transact(ctx context.Context, work func(tx *gorm.DB) error) error {
	tx, err := db.Begin(ctx)
	if err != nil {
		return err
	}
	defer tx.Close(ctx)
	if err := tx.start(ctx); err != nil {
		return err
	}
	if err := work(tx.ORM(ctx)); err != nil {
		return Explain(err)
	}
	return tx.Commit(ctx, new(Batch))
}

func (db *DB) begin(ctx context.Context, pool *sql.DB, opening string) (*Tx, error) {
	conn, err := pool.Conn(ctx)
	if err != nil {
		return nil, err
	}
	return &Tx{db: db, conn: conn, opening: opening}, nil
}

// start sends the opening by itself, since GORM's statements do not carry it as a batch does.
func (tx *Tx) start(ctx context.Context) error {
	_, err := tx.Exec(ctx, new(Batch))
	return err
}

func (tx *Tx) takeOpening() string {
	opening := tx.opening
	tx.opening = ""
	return opening
}

// ORM returns GORM inside the transaction, which must have sent a statement.
func (tx *Tx) ORM(ctx context.Context) *gorm.DB { return tx.db.ormOn(ctx, tx.conn) }

// Query runs the batch's queries.
func (tx *Tx) Query(ctx context.Context, b *Batch) error {
	return b.query(ctx, tx.conn, tx.takeOpening(), "")
}

// Exec runs the batch, and returns how many rows its last statement changed.
func (tx *Tx) Exec(ctx context.Context, b *Batch) (int64, error) {
	result, err := tx.exec(ctx, b.requests(tx.takeOpening(), ""))
	if err != nil {
		return 0, err
	}
	return result.RowsAffected()
}

func (tx *Tx) exec(ctx context.Context, packets []packet) (last sql.Result, err error) {
	for _, p := range packets {
		last, err = p.exec(ctx, tx.conn)
		if err != nil {
			return nil, Explain(err)
		}
	}
	return last, nil
}

// Commit runs the batch and commits, in the same round trip. Its error wraps
// [ports.ErrUnknownOutcome] unless the transaction certainly did not commit.
func (tx *Tx) Commit(ctx context.Context, b *Batch) error {
	packets := b.requests(tx.takeOpening(), longIdleTimeout+"COMMIT")
	if err := tx.checkRows(ctx, packets); err != nil {
		return err
	}
	last := len(packets) - 1
	if _, err := tx.exec(ctx, packets[:last]); err != nil {
		return err
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	_, err := packets[last].exec(ctx, tx.conn)
	tx.ended = err == nil
	if err == nil || stoppedBeforeCommit(err) {
		return Explain(err)
	}
	return fmt.Errorf("%w: %w", ports.ErrUnknownOutcome, Explain(err))
}

// Close rolls back what was not committed, and gives the connection back. Once ctx has ended it does not wait.
func (tx *Tx) Close(ctx context.Context) {
	if !tx.ended {
		if _, err := tx.conn.ExecContext(ctx, longIdleTimeout+"ROLLBACK"); err != nil {
			tx.Abandon()
			return
		}
	}
	_ = tx.conn.Close()
}

// Abandon hangs up, upon which the server rolls back. Close then does nothing.
func (tx *Tx) Abandon() { discard(tx.conn) }

// discard closes a connection and keeps it from returning to its pool.
func discard(conn *sql.Conn) {
	_ = conn.Raw(func(any) error { return driver.ErrBadConn })
}
