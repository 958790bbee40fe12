package sqldb

import (
	"context"
	"fmt"
	"io/fs"
	"log/slog"
	"strings"
	"time"
)

const connectTimeout = 4 * time.Second

// Prepare connects, refuses a server that can lose writes, and brings the tables up to date as migrate describes.
func (db *DB) Prepare(ctx context.Context, prefix string, migrations fs.FS) error {
	if err := db.connect(ctx); err != nil {
		return err
	}
	if err := db.checkSettings(ctx); err != nil {
		return err
	}
	return db.migrate(ctx, prefix, migrations)
}

// connect reaches the server within seconds and fits the pools to it, or says why it cannot and what to do.
func (db *DB) connect(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, connectTimeout)
	defer cancel()
	err := db.Readers.PingContext(ctx)
	switch {
	case err == nil:
		return db.fitPools(ctx)
	case isAtConnectionLimit(err):
		return fmt.Errorf("cannot use MySQL at %s: %w", db.addr, err)
	}
	fix := "check that it is running, and the address and TLS settings"
	switch code(err) {
	case accessDenied, databaseDenied:
		fix = "check the DSN's user and password, and that user's grants and TLS requirements"
	case unknownDatabase:
		fix = "create the database, or correct its name in the DSN"
	}
	return fmt.Errorf("cannot use MySQL at %s (%w): %s", db.addr, err, fix)
}

func (db *DB) fitPools(ctx context.Context) error {
	// A session's max_user_connections is its account's own limit, if that has one.
	const query = "SELECT LEAST(@@max_connections, " +
		"IF(@@max_user_connections > 0, @@max_user_connections, @@max_connections))"
	var allowed int
	if err := db.ORM(ctx).Raw(query).Row().Scan(&allowed); err != nil {
		return fmt.Errorf("read MySQL's limit on connections: %w", err)
	}
	db.KeepTo(ctx, db.addr, allowed)
	return nil
}

// Now returns the server's clock, in UTC.
func (db *DB) Now(ctx context.Context) (now time.Time, err error) {
	err = db.ORM(ctx).Raw("SELECT UTC_TIMESTAMP(6)").Row().Scan(&now)
	return now, err
}

// Writable returns an error if the server is unreachable, or would refuse a write to one of the
// tables. Each must have a column named tenant. Nothing is written.
func (db *DB) Writable(ctx context.Context, tables ...string) error {
	const query = "SELECT CONCAT(@@read_only) IN ('0', 'OFF') AND NOT @@innodb_read_only"
	var writable bool
	err := db.ORM(ctx).Raw(query).Row().Scan(&writable)
	if err != nil {
		return err
	}
	if !writable {
		db.generation.Add(1) // After a failover, new connections may reach the new primary.
		return fmt.Errorf("MySQL at %s is read-only: point the DSN at the primary", db.addr)
	}
	err = db.writeNoRows(ctx, tables)
	if remedy, known := writeRemedies[code(err)]; known {
		db.generation.Add(1) // A session keeps the settings and grants that it began with.
		return fmt.Errorf("MySQL at %s refuses writes (%w): %s", db.addr, err, remedy)
	}
	return err
}

// writeNoRows sends each kind of write as a commit would. The server checks the grants, the
// session's mode and the binary log's format although no row matches.
func (db *DB) writeNoRows(ctx context.Context, tables []string) error {
	var statements []string
	for _, table := range tables {
		statements = append(statements,
			"INSERT INTO "+table+" SELECT * FROM "+table+" WHERE FALSE",
			"UPDATE "+table+" SET tenant = tenant WHERE FALSE",
			"DELETE FROM "+table+" WHERE FALSE")
	}
	tx, err := db.Begin(ctx)
	if err != nil {
		return err
	}
	defer tx.Close(ctx)
	if err := tx.start(ctx); err != nil || len(statements) == 0 {
		return err
	}
	return Explain(tx.ORM(ctx).Exec(strings.Join(statements, ";")).Error)
}

func (db *DB) checkSettings(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, connectTimeout)
	defer cancel()
	// A writer's connection is refused if the server can lose writes.
	if err := db.Writers.PingContext(ctx); err != nil {
		return err
	}
	var packet int64
	if err := db.ORM(ctx).Raw("SELECT @@max_allowed_packet").Row().Scan(&packet); err != nil {
		return fmt.Errorf("read MySQL's settings: %w", err)
	}
	if packet < minPacketSetting {
		slog.WarnContext(ctx, "MySQL will refuse large commits: set max_allowed_packet to 1M or more",
			"server", db.addr, "value", packet)
	}
	return nil
}
