// Package mysql keeps orderd's records in MySQL 8.0 or later, or MariaDB 10.11
// or later, in tables that people can query.
//
// A commit is one transaction that begins by advancing the tenant's version with
// UPDATE ... WHERE version = ?, or by locking those of all the tenants that share it.
// Loading takes one round trip and committing two,
// however many orders the commit carries, and one more for each further megabyte.
//
// Those two are written in SQL, because GORM spends a round trip on each statement that it builds.
// Lists, snapshots, purges, marks, the clock and the health check go through GORM.
package mysql

import (
	"context"
	"crypto/tls"
	"embed"
	"fmt"
	"time"

	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/storage/namespace"
	"github.com/orderd/orderd/internal/storage/sqldb"
	"github.com/orderd/orderd/internal/storage/sqlstore"
	"github.com/orderd/orderd/ports"
)

//go:embed migrations
var migrations embed.FS

// Config says where the store is.
type Config struct {
	// DSN is user:password@tcp(host:3306)/database. The database must exist.
	// What it says about character sets, time zones, sql_mode and autocommit is overridden.
	DSN string

	// Namespace begins the name of every table. It is "orderd" if empty.
	Namespace string

	// TLS, if not nil, is required of the server, whatever the DSN says.
	TLS *tls.Config

	// MaxConnections is the most connections that the store opens, and at least 2. It is 32 if 0.
	// If the server allows the user fewer, the store keeps to that.
	MaxConnections int

	// AcceptDataLoss allows writing to a server whose settings can lose acknowledged writes.
	AcceptDataLoss bool
}

type store struct {
	*sqlstore.Store
	writer    *sqlstore.Writer[*sqldb.Tx]
	db        *sqldb.DB
	inFormat1 bool
}

// Open connects, and creates or migrates the namespace's tables. Unless the config accepts data loss,
// it refuses a server whose settings can lose acknowledged writes, and the store takes no writes
// whenever it later finds such settings.
func Open(ctx context.Context, config Config) (ports.Store, error) {
	s, prefix, err := newStore(config)
	if err != nil {
		return nil, err
	}
	if err := s.db.Prepare(ctx, prefix, migrations); err != nil {
		_ = s.Close()
		return nil, err
	}
	return s, nil
}

// Inspect is [Open] for a caller that only reads. It creates and migrates nothing, so the user
// needs only SELECT. It reads an earlier format as it is, and refuses a namespace that has no tables.
func Inspect(ctx context.Context, config Config) (ports.Store, error) {
	s, prefix, err := newStore(config)
	if err != nil {
		return nil, err
	}
	format, err := s.db.Version(ctx, prefix, migrations)
	if err == nil && format == 0 {
		err = fmt.Errorf("this database has no store of namespace %s: check the DSN and the namespace", prefix)
	}
	if err != nil {
		_ = s.Close()
		return nil, err
	}
	if format == 1 {
		s.inFormat1 = true
		s.KeepToFormat1()
	}
	return s, nil
}

// newStore does not connect. It also returns what the names of the tables begin with.
func newStore(config Config) (s *store, prefix string, err error) {
	prefix, err = namespace.Clean(config.Namespace)
	if err != nil {
		return nil, "", err
	}
	db, err := sqldb.Open(config.DSN, config.TLS, config.MaxConnections)
	if err != nil {
		return nil, "", err
	}
	if config.AcceptDataLoss {
		db.AcceptDataLoss()
	}
	s = &store{Store: sqlstore.New(database{source{db}, db}, sqlstore.NewTables(prefix)), db: db}
	s.writer = &sqlstore.Writer[*sqldb.Tx]{Begin: db.Begin, Pool: db.Writers, Commit: s.commit, Interrupted: interrupted}
	return s, prefix, nil
}

func (s *store) Now(ctx context.Context) (time.Time, error) { return s.db.Now(ctx) }
func (s *store) Ping(ctx context.Context) error             { return s.db.Writable(ctx, s.PerTenant()...) }
func (s *store) Close() error                               { return s.db.Close() }

func (s *store) Snapshot(ctx context.Context, _ domain.Tenant, read func(ports.Snapshot) error) error {
	tx, err := s.db.Snapshot(ctx)
	if err != nil {
		return err
	}
	defer tx.Close(ctx)
	return read(s.On(source{tx}))
}

// Erase empties the table of tenants last, so that a store that is half erased does not look empty.
func (s *store) Erase(ctx context.Context) error {
	for _, name := range s.PerTenant() {
		if err := s.db.ORM(ctx).Exec("TRUNCATE TABLE " + name).Error; err != nil {
			return err
		}
	}
	return nil
}
