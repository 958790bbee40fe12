package sqlstore

import (
	"database/sql"
	"time"
)

const (
	// DefaultConnections lets three instances stay under PostgreSQL's default limit, and four under MySQL's.
	DefaultConnections = 32

	// MinConnections is one for readers and one for writers.
	MinConnections = 2
)

// LimitPools shares the connections between readers and writers, so that a
// flood of queries cannot keep a commit waiting. Callers beyond that wait for one.
func LimitPools(readers, writers *sql.DB, connections int) {
	limit(writers, connections/2)
	limit(readers, connections-connections/2)
}

func limit(pool *sql.DB, connections int) {
	pool.SetMaxOpenConns(connections)
	pool.SetMaxIdleConns(connections)
	pool.SetConnMaxIdleTime(time.Minute)
	pool.SetConnMaxLifetime(10 * time.Minute)
}
