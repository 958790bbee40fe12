package sqldb

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"fmt"
	"log/slog"
	"time"
)

const (
	// DefaultConnections lets four instances stay under the default max_connections of 151.
	DefaultConnections = 32

	// MinConnections is one for readers and one for writers.
	MinConnections = 2
)

func (db *DB) newPool(connector driver.Connector, setup string, settings *settingsCheck) *sql.DB {
	pool := sql.OpenDB(sessionConnector{connector, setup, &db.generation, settings})
	pool.SetConnMaxIdleTime(time.Minute)
	pool.SetConnMaxLifetime(10 * time.Minute)
	return pool
}

// limitPools shares the connections between readers and writers. Callers beyond that wait for one.
func (db *DB) limitPools(connections int) {
	writers := connections / 2
	readers := connections - writers
	db.writers.SetMaxOpenConns(writers)
	db.writers.SetMaxIdleConns(writers)
	db.readers.SetMaxOpenConns(readers)
	db.readers.SetMaxIdleConns(readers)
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
		db.limitPools(max(allowed, MinConnections))
		slog.InfoContext(ctx, "orderd keeps to the connections that MySQL allows its user",
			"server", db.addr, "allowed", allowed)
	}
	return nil
}
