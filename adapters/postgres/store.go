// Package postgres keeps orderd's records in PostgreSQL 15 or later, in tables that people can query.
//
// A commit is one statement and one round trip, however many tenants and orders it carries. Nothing is left in a
// session from one transaction to the next, so a pooler such as PgBouncer may stand between in transaction mode.
//
// Commits and loads are pipelines of pgx. GORM builds the lists, and runs purges, marks and the tables' creation.
package postgres

import (
	"context"
	"crypto/tls"
	"errors"
	"strings"
	"time"

	"gorm.io/gorm"

	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/storage/namespace"
	"github.com/orderd/orderd/internal/storage/sqlstore"
	"github.com/orderd/orderd/ports"
)

// Config says where the store is.
type Config struct {
	// URL is postgres://user:password@host:5432/database. The database must exist.
	// Of several hosts, the store uses whichever is the primary.
	URL string

	// Namespace begins the name of every table. It is "orderd" if empty.
	Namespace string

	// TLS, if not nil, is required of the server, whatever the URL says.
	TLS *tls.Config

	// MaxConnections is the most connections that the store opens, and at least 2. It is 32 if 0.
	// If the server allows the user fewer, the store keeps to that.
	MaxConnections int

	// AcceptDataLoss allows writing to a server whose settings can lose acknowledged writes.
	AcceptDataLoss bool
}

type store struct {
	*sqlstore.Store
	writer *sqlstore.Writer[*transaction]
	db     *database
	prefix string
}

// Open connects, and creates the namespace's tables if it has none. Unless the config accepts data loss, it refuses
// a server whose settings can lose acknowledged writes, and the store takes no writes whenever it finds such settings.
func Open(ctx context.Context, config Config) (ports.Store, error) {
	return open(ctx, config, (*store).prepareTables)
}

// Inspect is [Open] for a caller that only reads. It creates nothing, so the
// user needs only SELECT, and it refuses a namespace that has no tables.
func Inspect(ctx context.Context, config Config) (ports.Store, error) {
	return open(ctx, config, (*store).requireTables)
}

func open(ctx context.Context, config Config, prepare func(*store, context.Context) error) (ports.Store, error) {
	prefix, err := namespace.Clean(config.Namespace)
	if err != nil {
		return nil, err
	}
	db, err := connect(ctx, config)
	if err != nil {
		return nil, err
	}
	s := &store{Store: sqlstore.New(db, sqlstore.NewTables(prefix)), db: db, prefix: prefix}
	s.writer = &sqlstore.Writer[*transaction]{Begin: db.beginWriting, Pool: db.Writers, Commit: s.commit, Interrupted: interrupted}
	if err := prepare(s, ctx); err != nil {
		_ = s.Close()
		return nil, err
	}
	return s, nil
}

func (s *store) Close() error { return s.db.Close() }

func (s *store) Now(ctx context.Context) (now time.Time, err error) {
	err = s.db.read(ctx, statement{sql: "SELECT clock_timestamp()", scan: into(&now)})
	return now.UTC(), err
}

func (s *store) Snapshot(ctx context.Context, _ domain.Tenant, read func(ports.Snapshot) error) error {
	tx, err := s.db.begin(ctx, reading)
	if err != nil {
		return err
	}
	defer tx.Close(ctx)
	if err := tx.run(ctx); err != nil {
		return err
	}
	return read(s.On(tx))
}

func (s *store) Erase(ctx context.Context) error {
	return s.db.Transact(ctx, func(tx *gorm.DB) error {
		return tx.Exec("TRUNCATE " + strings.Join(s.PerTenant(), ", ")).Error
	})
}

const health = `SELECT current_setting('transaction_read_only')::bool,
	current_setting('synchronous_standby_names') <> '' AND NOT EXISTS (SELECT FROM pg_stat_replication),
	bool_and(has_table_privilege(name, privilege))
	FROM unnest($1::text[]) AS name, unnest(ARRAY['SELECT', 'INSERT', 'UPDATE', 'DELETE']) AS privilege`

func (s *store) Ping(ctx context.Context) error {
	var readOnly, lacksStandby, granted bool
	check := statement{sql: health, args: []any{s.PerTenant()}, scan: into(&readOnly, &lacksStandby, &granted)}
	err := s.db.once(ctx, writing, func(tx *transaction) error {
		err := tx.run(ctx, check)
		tx.spoilt = tx.spoilt || readOnly || !granted // A session keeps the settings that it began with.
		return err
	})
	switch {
	case err != nil:
		return err
	case readOnly:
		return errors.New("PostgreSQL refuses writes: turn default_transaction_read_only off")
	case lacksStandby:
		return errors.New("PostgreSQL's commits wait for a synchronous standby, and it has none: " +
			"start one, or empty synchronous_standby_names")
	case !granted:
		return errors.New("PostgreSQL refuses writes: grant the user SELECT, INSERT, UPDATE and DELETE on the tables")
	}
	return nil
}
