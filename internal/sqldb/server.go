package sqldb

import (
	"context"
	"fmt"
	"io/fs"
	"log/slog"
	"time"
)

const reachTimeout = 4 * time.Second

// Prepare connects, brings the tables up to date as migrate describes, and warns of settings that can lose writes.
func (db *DB) Prepare(ctx context.Context, prefix string, migrations fs.FS) error {
	if err := db.reach(ctx); err != nil {
		return err
	}
	if err := db.migrate(ctx, prefix, migrations); err != nil {
		return err
	}
	return db.warnOfLosses(ctx)
}

// reach connects within seconds, or says why it cannot and what to do.
func (db *DB) reach(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, reachTimeout)
	defer cancel()
	err := db.readers.PingContext(ctx)
	if err == nil {
		return nil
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

// Now returns the server's clock, in UTC.
func (db *DB) Now(ctx context.Context) (now time.Time, err error) {
	err = db.readers.QueryRowContext(ctx, "SELECT UTC_TIMESTAMP(6)").Scan(&now)
	return now, err
}

// Writable returns an error if the server is unreachable or takes no writes.
func (db *DB) Writable(ctx context.Context) error {
	var writable bool
	err := db.readers.QueryRowContext(ctx, "SELECT CONCAT(@@read_only) IN ('0', 'OFF') AND NOT @@innodb_read_only").Scan(&writable)
	if err == nil && !writable {
		db.generation.Add(1) // After a failover, new connections may reach the new primary.
		return fmt.Errorf("MySQL at %s is read-only: point the DSN at the primary", db.addr)
	}
	return err
}

func (db *DB) warnOfLosses(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, reachTimeout)
	defer cancel()
	var flush, syncBinlog int64
	var binlog bool
	err := db.readers.QueryRowContext(ctx, "SELECT @@innodb_flush_log_at_trx_commit, @@sync_binlog, @@log_bin").Scan(&flush, &syncBinlog, &binlog)
	if err != nil {
		return fmt.Errorf("read MySQL's settings: %w", err)
	}
	if flush != 1 {
		slog.WarnContext(ctx, "MySQL can lose acknowledged writes in a crash: set innodb_flush_log_at_trx_commit to 1", "server", db.addr, "value", flush)
	}
	if binlog && syncBinlog != 1 {
		slog.WarnContext(ctx, "MySQL can lose acknowledged writes in a power cut: set sync_binlog to 1", "server", db.addr, "value", syncBinlog)
	}
	return nil
}
