package sqlstore

import (
	"cmp"
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"fmt"
	"log/slog"
	"time"
)

const (
	// DefaultConnections lets three instances stay under PostgreSQL's default limit, and four under MySQL's.
	DefaultConnections = 32

	// minConnections is one for readers and one for writers.
	minConnections = 2
)

// Pools share the connections to a server between readers and writers, so that a
// flood of queries cannot keep a commit waiting. Callers beyond that wait for one.
type Pools struct {
	Readers, Writers *sql.DB

	product     string // such as MySQL
	connections int    // the most that was asked for
}

// NewPools does not connect. The pools hold at most the given number of connections, or [DefaultConnections] if that is 0.
func NewPools(product string, readers, writers driver.Connector, connections int) (*Pools, error) {
	connections = cmp.Or(connections, DefaultConnections)
	if connections < minConnections {
		return nil, fmt.Errorf("the limit on connections to %s is %d: allow at least %d", product, connections, minConnections)
	}
	p := &Pools{Readers: sql.OpenDB(readers), Writers: sql.OpenDB(writers), product: product, connections: connections}
	p.share(connections)
	return p, nil
}

// KeepTo fits the pools to the number of connections that the server at addr allows the user.
func (p *Pools) KeepTo(ctx context.Context, addr string, allowed int) {
	if allowed < p.connections {
		p.share(max(allowed, minConnections))
		slog.InfoContext(ctx, "orderd keeps to the connections that "+p.product+" allows its user",
			"server", addr, "allowed", allowed)
	}
}

func (p *Pools) share(connections int) {
	limit(p.Writers, connections/2)
	limit(p.Readers, connections-connections/2)
}

func limit(pool *sql.DB, connections int) {
	pool.SetMaxOpenConns(connections)
	pool.SetMaxIdleConns(connections)
	pool.SetConnMaxIdleTime(time.Minute)
	pool.SetConnMaxLifetime(10 * time.Minute)
}

// Close closes every connection.
func (p *Pools) Close() error { return errors.Join(p.Readers.Close(), p.Writers.Close()) }
