package sqldb

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"time"

	"github.com/orderd/orderd/internal/process/pause"
	"github.com/orderd/orderd/ports"
)

const (
	// migrateTimeout allows for a busy server, and for waiting behind another instance or a report.
	migrateTimeout = 2 * time.Minute

	// blockedPause leaves the tables to the release that is serving, between tries to change them.
	blockedPause = 3 * time.Second

	// Every query on a table queues behind an ALTER that waits for it, so a migration soon gives way.
	// The server hangs up on an instance that stalls with the lock.
	migrationSession = "SET SESSION lock_wait_timeout = 1, innodb_lock_wait_timeout = 1, wait_timeout = 10;"

	// A lock's name spans the server's databases, and is limited to 64 characters. This one has 63.
	takeLock = "SELECT GET_LOCK(CONCAT('orderd.', SHA2(CONCAT(DATABASE(), '.', ?), 224)), ?)"

	// Every release reads the greatest version_id, so these columns are part of the storage format.
	versionColumns = `(id BIGINT UNSIGNED NOT NULL AUTO_INCREMENT PRIMARY KEY, version_id BIGINT NOT NULL,
		is_applied BOOLEAN NOT NULL, tstamp DATETIME DEFAULT CURRENT_TIMESTAMP) ENGINE = InnoDB`
)

// migrate brings the tables whose names begin with prefix up to date, and
// refuses newer ones with [ports.ErrNewerFormat].
//
// The files under migrations/ are the versions, in the order of their names.
// They write the prefix as {prefix}. A table is created in its latest form, and
// later versions alter only those that an earlier release created.
func (db *DB) migrate(ctx context.Context, prefix string, files fs.FS) error {
	ctx, cancel := context.WithTimeout(ctx, migrateTimeout)
	defer cancel()
	migrations, err := readMigrations(prefix, files)
	if err != nil {
		return err
	}
	// Tables that are up to date need no lock, and no right to change them.
	version, err := db.version(ctx, prefix, len(migrations))
	if err != nil || version == len(migrations) {
		return err
	}
	err = db.checkGrants(ctx, db.grantsFor(ctx, prefix, migrations[version:]))
	if err == nil {
		err = db.migrateWhenFree(ctx, prefix, migrations)
	}
	if err != nil {
		return fmt.Errorf("cannot create or upgrade the %s tables in MySQL: %w", prefix, err)
	}
	return nil
}

// migrateWhenFree tries again for as long as another transaction is in the way.
func (db *DB) migrateWhenFree(ctx context.Context, prefix string, migrations []migration) error {
	const remedy = "end the long transaction that uses them, such as a report, a dump or an audit"
	err := db.tryToMigrate(ctx, prefix, migrations)
	if IsConflict(err) {
		slog.WarnContext(ctx, "the upgrade is waiting for MySQL's tables: "+remedy, "tables", prefix)
	}
	for IsConflict(err) {
		blocked := err
		if pause.For(ctx, blockedPause) == nil {
			err = db.tryToMigrate(ctx, prefix, migrations)
		}
		if err != nil && ctx.Err() != nil {
			return fmt.Errorf("%w: %s, and start again", blocked, remedy)
		}
	}
	if err != nil && !errors.Is(err, ports.ErrNewerFormat) {
		return fmt.Errorf("%w: check that the server takes writes", err)
	}
	return err
}

// tryToMigrate makes the changes of all pending migrations before it puts up any fence,
// so that the release that is serving goes on if one of them cannot be made.
func (db *DB) tryToMigrate(ctx context.Context, prefix string, migrations []migration) error {
	conn, err := db.Writers.Conn(ctx)
	if err != nil {
		return err
	}
	defer discard(conn) // That gives the lock back, and rolls back what has failed.
	table := versionTable(prefix)
	if err := lockOutOtherInstances(ctx, conn, table); err != nil {
		return err
	}
	version, err := db.version(ctx, prefix, len(migrations))
	if err != nil {
		return err
	}
	var statements []string
	if version == 0 {
		statements = append(statements, "CREATE TABLE IF NOT EXISTS "+table+" "+versionColumns)
	}
	pending := migrations[version:]
	for _, m := range pending {
		statements = append(statements, m.changes...)
	}
	for i, m := range pending {
		record := fmt.Sprintf("INSERT INTO %s (version_id, is_applied) VALUES (%d, TRUE)", table, version+1+i)
		statements = append(statements, "START TRANSACTION")
		statements = append(statements, m.fence...)
		statements = append(statements, record, "COMMIT")
	}
	return runStatements(ctx, conn, statements)
}

// lockOutOtherInstances holds until the connection is closed.
func lockOutOtherInstances(ctx context.Context, conn *sql.Conn, name string) error {
	var granted bool
	err := conn.QueryRowContext(ctx, migrationSession+takeLock, name, migrateTimeout.Seconds()).Scan(&granted)
	if err == nil && !granted {
		return errors.New("another instance is still migrating")
	}
	return err
}

// Version connects, and returns how many migrations [DB.Prepare] has finished. It changes nothing.
func (db *DB) Version(ctx context.Context, prefix string, files fs.FS) (int, error) {
	migrations, err := readMigrations(prefix, files)
	if err != nil {
		return 0, err
	}
	if err := db.connect(ctx); err != nil {
		return 0, err
	}
	return db.version(ctx, prefix, len(migrations))
}

func versionTable(prefix string) string { return prefix + "_migrations" }

// LaterVersions returns a query that gives a row if the tables have been migrated past a version.
func LaterVersions(prefix string, version int) string {
	return fmt.Sprintf("SELECT version_id FROM %s WHERE version_id > %d", versionTable(prefix), version)
}

func (db *DB) version(ctx context.Context, prefix string, known int) (version int, err error) {
	table := versionTable(prefix)
	err = db.ORM(ctx).Table(table).Select("COALESCE(MAX(version_id), 0)").Scan(&version).Error
	switch {
	case err != nil && code(err) != unknownTable:
		return 0, fmt.Errorf("read %s: %w", table, err)
	case version > known:
		return 0, fmt.Errorf("%s is at version %d, and this orderd knows %d: %w",
			table, version, known, ports.ErrNewerFormat)
	}
	return version, nil
}
