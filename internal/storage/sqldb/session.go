package sqldb

import (
	"context"
	"database/sql/driver"
	"fmt"
	"sync/atomic"
	"time"

	"github.com/orderd/orderd/internal/process/pause"
)

// A sessionConnector sets each new session up, after the driver has applied the DSN's variables.
type sessionConnector struct {
	driver.Connector
	setup      string
	generation *atomic.Uint64
	settings   *settingsCheck // nil for readers
}

func (c sessionConnector) Connect(ctx context.Context) (driver.Conn, error) {
	generation := c.generation.Load()
	conn, err := c.dial(ctx)
	if err != nil {
		return nil, err
	}
	s := &session{driverConn: conn.(driverConn), generation: generation, current: c.generation, settings: c.settings}
	if err := s.setUp(ctx, c.setup); err != nil {
		_ = s.Close()
		return nil, err
	}
	return s, nil
}

func (s *session) setUp(ctx context.Context, setup string) error {
	if _, err := s.ExecContext(ctx, setup, nil); err != nil {
		return fmt.Errorf("set the session up: %w", err)
	}
	if err := syncWithGalera(ctx, s); err != nil {
		return fmt.Errorf("set the session up for Galera: %w", err)
	}
	if s.settings == nil {
		return nil
	}
	return s.settings.run(ctx, s)
}

// connectionLimitWaits allow for a connection that has just been closed, which the server counts a little longer.
var connectionLimitWaits = pause.Backoff{First: 10 * time.Millisecond, Factor: 5, Most: 250 * time.Millisecond}

func (c sessionConnector) dial(ctx context.Context) (driver.Conn, error) {
	const mostTries = 4
	for tries := 1; ; tries++ {
		conn, err := c.Connector.Connect(ctx)
		if !isAtConnectionLimit(err) {
			return conn, err
		}
		if tries == mostTries || connectionLimitWaits.Wait(ctx, tries) != nil {
			return nil, fmt.Errorf("%w: raise MySQL's limit, "+
				"or share it out with --mysql-max-connections and --mirror-max-connections", err)
		}
	}
}

// A driverConn is all that the driver's connections offer to database/sql.
type driverConn interface {
	driver.Conn
	driver.ConnBeginTx
	driver.ConnPrepareContext
	driver.ExecerContext
	driver.QueryerContext
	driver.NamedValueChecker
	driver.Pinger
	driver.SessionResetter
	driver.Validator
}

// A session is a connection that is not used again once any of its generation
// has found the server read-only. After a failover the old primary may stay up
// and give stale answers, and only a new connection can reach the new one.
type session struct {
	driverConn
	generation uint64
	current    *atomic.Uint64 // the generation of new sessions
	settings   *settingsCheck
}

func (s *session) ExecContext(ctx context.Context, query string, args []driver.NamedValue) (driver.Result, error) {
	result, err := s.driverConn.ExecContext(ctx, query, args)
	s.noteReadOnly(err)
	return result, err
}

func (s *session) QueryContext(ctx context.Context, query string, args []driver.NamedValue) (driver.Rows, error) {
	rows, err := s.driverConn.QueryContext(ctx, query, args)
	s.noteReadOnly(err)
	return rows, err
}

func (s *session) noteReadOnly(err error) {
	if n := code(err); n == optionForbids || n == readOnlyMode {
		s.current.CompareAndSwap(s.generation, s.generation+1)
	}
}

// ResetSession is what the pool calls before each reuse.
func (s *session) ResetSession(ctx context.Context) error {
	if s.generation != s.current.Load() {
		return driver.ErrBadConn
	}
	if err := s.driverConn.ResetSession(ctx); err != nil {
		return err
	}
	if s.settings != nil && s.settings.isDue() && s.settings.run(ctx, s) != nil {
		return driver.ErrBadConn // The pool then connects afresh, which fails with the reason.
	}
	return nil
}
