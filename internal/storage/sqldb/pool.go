package sqldb

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"fmt"
	"log/slog"

	"github.com/orderd/orderd/internal/storage/sqlstore"
)

func (db *DB) newPool(connector driver.Connector, setup string, settings *settingsCheck) *sql.DB {
	return sql.OpenDB(sessionConnector{connector, setup, &db.generation, settings})
}

// fitPools keeps the pools within what the server allows the user.
func (db *DB) fitPools(ctx context.Context) error {
	// A session's max_user_connections is its account's own limit, if that has one.
	const query = "SELECT LEAST(@@max_connections, " +
		"IF(@@max_user_connections > 0, @@max_user_connections, @@max_connections))"
	var allowed int
	if err := db.ORM(ctx).Raw(query).Row().Scan(&allowed); err != nil {
		return fmt.Errorf("read MySQL's limit on connections: %w", err)
	}
	if allowed < db.connections {
		sqlstore.LimitPools(db.readers, db.writers, max(allowed, sqlstore.MinConnections))
		slog.InfoContext(ctx, "orderd keeps to the connections that MySQL allows its user",
			"server", db.addr, "allowed", allowed)
	}
	return nil
}
