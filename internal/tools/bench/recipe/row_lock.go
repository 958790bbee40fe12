package recipe

import (
	"context"
	"database/sql"
	"errors"
	"strings"

	"github.com/go-sql-driver/mysql"
	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/stdlib"

	"github.com/orderd/orderd/internal/storage/sqldb"
)

// rowLock inserts the order and then takes its units by a conditional UPDATE, in one
// transaction. The UPDATE comes last, so that the SKU's row is locked as briefly as can be.
type rowLock struct {
	dialect
	db        *sql.DB
	namespace string
}

// A dialect is the recipe's statements for one kind of server. They write the namespace as {}.
type dialect struct{ create, setUnits, insertOrder, takeUnits string }

var (
	mysqlDialect = dialect{
		create: `CREATE TABLE IF NOT EXISTS {}_units (sku VARBINARY(255) PRIMARY KEY, units BIGINT NOT NULL);
			CREATE TABLE IF NOT EXISTS {}_orders (id VARBINARY(255) PRIMARY KEY, body BLOB NOT NULL)`,
		setUnits:    "REPLACE INTO {}_units VALUES (?, ?)",
		insertOrder: "INSERT IGNORE INTO {}_orders VALUES (?, ?)",
		takeUnits:   "UPDATE {}_units SET units = units - ? WHERE sku = ? AND units >= ?",
	}
	postgresDialect = dialect{
		create: `CREATE TABLE IF NOT EXISTS {}_units (sku text PRIMARY KEY, units bigint NOT NULL);
			CREATE TABLE IF NOT EXISTS {}_orders (id text PRIMARY KEY, body bytea NOT NULL)`,
		setUnits:    "INSERT INTO {}_units VALUES ($1, $2) ON CONFLICT (sku) DO UPDATE SET units = $2",
		insertOrder: "INSERT INTO {}_orders VALUES ($1, $2) ON CONFLICT DO NOTHING",
		takeUnits:   "UPDATE {}_units SET units = units - $1 WHERE sku = $2 AND units >= $3",
	}
)

func openMySQLRowLock(ctx context.Context, c Config) (*rowLock, error) {
	config, err := sqldb.ParseDSN(c.MySQLDSN, nil)
	if err != nil {
		return nil, err
	}
	connector, err := mysql.NewConnector(config)
	if err != nil {
		return nil, err
	}
	r := &rowLock{dialect: mysqlDialect, db: sql.OpenDB(connector), namespace: c.Namespace}
	return r.prepare(ctx, c.MySQLConnections)
}

func openPostgresRowLock(ctx context.Context, c Config) (*rowLock, error) {
	config, err := pgx.ParseConfig(c.PostgresURL)
	if err != nil {
		return nil, errors.New("the PostgreSQL URL is malformed") // The driver's complaint may quote the password.
	}
	r := &rowLock{dialect: postgresDialect, db: stdlib.OpenDB(*config), namespace: c.Namespace}
	return r.prepare(ctx, c.PostgresConnections)
}

func (r *rowLock) prepare(ctx context.Context, connections int) (*rowLock, error) {
	r.db.SetMaxOpenConns(connections)
	r.db.SetMaxIdleConns(connections)
	if _, err := r.db.ExecContext(ctx, r.named(r.create)); err != nil {
		return nil, errors.Join(err, r.db.Close())
	}
	return r, nil
}

func (r *rowLock) named(statement string) string {
	return strings.ReplaceAll(statement, "{}", r.namespace)
}

func (r *rowLock) stock(ctx context.Context, sku string, units int64) error {
	_, err := r.db.ExecContext(ctx, r.named(r.setUnits), sku, units)
	return err
}

func (r *rowLock) place(ctx context.Context, o order) error {
	tx, err := r.db.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	defer func() { _ = tx.Rollback() }() // It does nothing after a commit.

	isNew, err := changed(tx.ExecContext(ctx, r.named(r.insertOrder), o.key, o.body))
	if err != nil || !isNew {
		return err
	}
	taken, err := changed(tx.ExecContext(ctx, r.named(r.takeUnits), o.quantity, o.sku, o.quantity))
	if err != nil {
		return err
	}
	if !taken {
		return errSoldOut
	}
	return tx.Commit()
}

func changed(result sql.Result, err error) (bool, error) {
	if err != nil {
		return false, err
	}
	rows, err := result.RowsAffected()
	return rows > 0, err
}

func (r *rowLock) Discard(ctx context.Context) error {
	_, err := r.db.ExecContext(ctx, r.named("DROP TABLE IF EXISTS {}_units, {}_orders"))
	return errors.Join(err, r.db.Close())
}
