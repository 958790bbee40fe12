// Package sqldb is what the MySQL store and the MySQL mirror share: connections
// that behave alike whatever the DSN and the server say, transactions that end
// with their context, and migrations.
package sqldb

import (
	"context"
	"crypto/tls"
	"errors"
	"regexp"
	"slices"
	"sync/atomic"
	"time"

	"github.com/go-sql-driver/mysql"
	gormmysql "gorm.io/driver/mysql"
	"gorm.io/gorm"
	"gorm.io/gorm/logger"

	"github.com/orderd/orderd/internal/storage/sqlstore"
)

const (
	// The driver's escaping depends on the character set and on sql_mode.
	everySession = `SET NAMES utf8mb4;
		SET SESSION sql_mode = 'STRICT_ALL_TABLES,NO_ENGINE_SUBSTITUTION', time_zone = '+00:00',
		autocommit = 1, completion_type = 0, sql_safe_updates = 0,
		sql_select_limit = 18446744073709551615, lock_wait_timeout = 30;`

	readerSession = everySession + `SET SESSION TRANSACTION ISOLATION LEVEL REPEATABLE READ`

	// READ COMMITTED takes no gap locks, through which one tenant's writer would
	// block another's. The network timeouts drop a client that stalls mid-packet.
	writerSession = everySession + `SET SESSION innodb_lock_wait_timeout = 5,
		net_read_timeout = ` + stallSeconds + `, net_write_timeout = ` + stallSeconds + `;
		SET SESSION TRANSACTION ISOLATION LEVEL READ COMMITTED`
)

// The driver's own complaints quote parts of the DSN, which may be the password.
var errDSN = errors.New("the MySQL DSN is malformed: write it as user:password@tcp(host:3306)/database")

// The driver panics on this option.
var strictOption = regexp.MustCompile(`[?&]strict=[^/]*$`)

// A DB is one database on a MySQL or MariaDB server.
type DB struct {
	*sqlstore.Pools
	addr       string
	orm        *gorm.DB
	generation atomic.Uint64 // of the sessions in both pools
	settings   settingsCheck
}

// Open checks the DSN, and does not connect. A TLS configuration overrides the DSN's.
// The DB holds at most the given number of connections, or [sqlstore.DefaultConnections] if that is 0.
func Open(dsn string, tlsConfig *tls.Config, connections int) (*DB, error) {
	config, err := ParseDSN(dsn, tlsConfig)
	if err != nil {
		return nil, err
	}
	connector, err := mysql.NewConnector(config)
	if err != nil {
		return nil, errDSN
	}
	db := &DB{addr: config.Addr, settings: settingsCheck{addr: config.Addr}}
	readers := sessionConnector{connector, readerSession, &db.generation, nil}
	writers := sessionConnector{connector, writerSession, &db.generation, &db.settings}
	db.Pools, err = sqlstore.NewPools("MySQL", readers, writers, connections)
	if err != nil {
		return nil, err
	}
	db.orm, err = gorm.Open(
		gormmysql.New(gormmysql.Config{Conn: db.Readers, SkipInitializeWithVersion: true}),
		&gorm.Config{Logger: logger.Discard, SkipDefaultTransaction: true, DisableAutomaticPing: true})
	if err != nil {
		return nil, errors.Join(err, db.Close())
	}
	return db, nil
}

// ParseDSN returns the driver's settings. Its error does not quote the DSN.
func ParseDSN(dsn string, tlsConfig *tls.Config) (*mysql.Config, error) {
	if strictOption.MatchString(dsn) {
		return nil, errors.New("the MySQL DSN has the obsolete option strict: remove it")
	}
	config, err := mysql.ParseDSN(dsn)
	if err != nil || config.DBName == "" || !slices.Contains([]string{"tcp", "tcp4", "tcp6", "unix"}, config.Net) {
		return nil, errDSN
	}
	if tlsConfig != nil {
		config.TLS = tlsConfig.Clone()
		config.AllowFallbackToPlaintext = false
	}
	config.InterpolateParams = true
	config.MultiStatements = true
	config.CheckConnLiveness = true
	config.ParseTime = true
	config.Loc = time.UTC
	config.ClientFoundRows = false
	config.ColumnsWithAlias = false
	config.AllowAllFiles = false
	config.RejectReadOnly = false
	config.Logger = &mysql.NopLogger{}
	return config, config.Apply(mysql.Charset("utf8mb4", ""), mysql.TimeTruncate(0))
}

// ORM returns GORM outside any transaction.
func (db *DB) ORM(ctx context.Context) *gorm.DB { return db.orm.WithContext(ctx) }

// ormOn returns GORM on the writers' pool, or on one connection.
func (db *DB) ormOn(ctx context.Context, on gorm.ConnPool) *gorm.DB {
	orm := db.ORM(ctx)
	orm.Statement.ConnPool = on
	return orm
}

// Query runs the batch's queries against one snapshot.
func (db *DB) Query(ctx context.Context, b *Batch) error {
	conn, err := db.Readers.Conn(ctx)
	if err != nil {
		return err
	}
	if err := b.query(ctx, conn, "START TRANSACTION READ ONLY;", "COMMIT"); err != nil {
		// The COMMIT may not have run, and the next user would then read from this snapshot.
		discard(conn)
		return err
	}
	return conn.Close()
}
