package sqldb

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"strings"
	"time"

	"github.com/pressly/goose/v3"

	"github.com/orderd/orderd/ports"
)

// migrateTimeout allows for a busy server, and for waiting behind another instance.
const migrateTimeout = 2 * time.Minute

// migrate brings the tables whose names begin with prefix up to date, and
// refuses newer ones with [ports.ErrNewerFormat].
//
// The files under migrations/ are the versions, in the order of their names.
// They write the prefix as {prefix}. DDL is not transactional, so each must be
// harmless to run again after a crash.
func (db *DB) migrate(ctx context.Context, prefix string, files fs.FS) error {
	ctx, cancel := context.WithTimeout(ctx, migrateTimeout)
	defer cancel()
	migrations, err := readMigrations(prefix, files)
	if err != nil {
		return err
	}
	table := versionTable(prefix)
	provider, err := goose.NewProvider(goose.DialectMySQL, db.writers, nil, goose.WithTableName(table),
		goose.WithGoMigrations(migrations...), goose.WithDisableGlobalRegistry(true), goose.WithSessionLocker(namedLock(table)))
	if err != nil {
		return err
	}
	// Tables that are up to date need no lock, and no right to change them.
	for {
		version, err := db.version(ctx, prefix, len(migrations))
		if err != nil || version == int64(len(migrations)) {
			return err
		}
		// Unlike Up, this does all its work under the lock, and copes with an empty version table.
		if _, err := provider.ApplyVersion(ctx, version+1, true); err != nil && !errors.Is(err, goose.ErrAlreadyApplied) {
			return fmt.Errorf("cannot create the %s tables in MySQL (%w): check that it takes writes, and that the user may create tables", prefix, err)
		}
	}
}

// Prepared connects, and reports whether [DB.Prepare] has brought the tables up to date. It changes nothing.
func (db *DB) Prepared(ctx context.Context, prefix string, files fs.FS) (bool, error) {
	migrations, err := readMigrations(prefix, files)
	if err != nil {
		return false, err
	}
	if err := db.reach(ctx); err != nil {
		return false, err
	}
	version, err := db.version(ctx, prefix, len(migrations))
	return version == int64(len(migrations)), err
}

func versionTable(prefix string) string { return prefix + "_migrations" }

func (db *DB) version(ctx context.Context, prefix string, known int) (version int64, err error) {
	table := versionTable(prefix)
	switch err := db.ORM(ctx).Table(table).Select("COALESCE(MAX(version_id), 0)").Scan(&version).Error; {
	case err != nil && code(err) != unknownTable:
		return 0, fmt.Errorf("read %s: %w", table, err)
	case version > int64(known):
		return 0, fmt.Errorf("%s is at version %d, and this orderd knows %d: %w", table, version, known, ports.ErrNewerFormat)
	}
	return version, nil
}

func readMigrations(prefix string, files fs.FS) ([]*goose.Migration, error) {
	names, err := fs.Glob(files, "migrations/*.sql")
	if err != nil {
		return nil, err
	}
	migrations := make([]*goose.Migration, len(names))
	for i, name := range names {
		text, err := fs.ReadFile(files, name)
		if err != nil {
			return nil, err
		}
		migrations[i] = goose.NewGoMigration(int64(i+1), &goose.GoFunc{RunTx: func(ctx context.Context, tx *sql.Tx) error {
			_, err := tx.ExecContext(ctx, strings.ReplaceAll(string(text), "{prefix}", prefix))
			return err
		}}, nil)
	}
	return migrations, nil
}

// A namedLock makes instances migrate one at a time, which goose does not do for MySQL.
type namedLock string

// A lock's name spans the server's databases, and is limited to 64 characters. This one has 63.
const lockName = "CONCAT('orderd.', SHA2(CONCAT(DATABASE(), '.', ?), 224))"

func (l namedLock) SessionLock(ctx context.Context, conn *sql.Conn) error {
	var granted bool
	err := conn.QueryRowContext(ctx, "SET SESSION wait_timeout = 10; SELECT GET_LOCK("+lockName+", ?)", string(l), migrateTimeout.Seconds()).Scan(&granted)
	if err == nil && !granted {
		return errors.New("another instance is still migrating")
	}
	return err
}

func (l namedLock) SessionUnlock(ctx context.Context, conn *sql.Conn) error {
	ctx, cancel := context.WithTimeout(ctx, reachTimeout)
	defer cancel()
	_, err := conn.ExecContext(ctx, patient+"DO RELEASE_LOCK("+lockName+")", string(l))
	return err
}
