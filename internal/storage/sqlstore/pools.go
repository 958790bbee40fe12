package sqlstore

import (
	"database/sql"
	"sync/atomic"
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

// Turns keeps the sessions that take a turn to half of the writers' pool. Each holds a connection while it
// decides, and may then need a second for the agenda, so that many of them could wait for each other for ever.
type Turns struct{ taken atomic.Int64 }

// Take reports whether there is room for another turn. A session without one only loses more races.
func (t *Turns) Take(writers int) bool {
	if t.taken.Add(1) > int64(writers/2) {
		t.GiveBack()
		return false
	}
	return true
}

// GiveBack follows each Take that succeeded.
func (t *Turns) GiveBack() { t.taken.Add(-1) }
