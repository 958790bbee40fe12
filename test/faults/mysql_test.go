package faults_test

import (
	"database/sql"
	"errors"
	"regexp"
	"strings"
	"time"

	_ "github.com/go-sql-driver/mysql"

	"github.com/orderd/orderd/internal/testkit/testbed"
)

// mysqlGuard matches the first of a commit's two exchanges, which locks the tenant's row. In a turn that is locked already.
var mysqlGuard = regexp.MustCompile(`(?s)START TRANSACTION;UPDATE .* WHERE tenant = 'default'`)

func mysqlStore(r *run) store {
	server := testbed.MySQL(r.t)
	db, err := sql.Open("mysql", server.DSN)
	r.must(err)
	r.t.Cleanup(func() { db.Close() })
	db.SetMaxIdleConns(0) // The server's restart would break an idle connection.
	return store{
		addr: server.Addr,
		flags: func(addr string) []string {
			return []string{"--backend", "mysql", "--mysql-dsn", strings.Replace(server.DSN, server.Addr, addr, 1)}
		},
		holder: func() string { return rowHolder(db) },
		faults: []fault{
			crash("MySQL", server.Process), freeze("MySQL", server.Process),
			{"a MySQL deadlock", func(r *run) { deadlock(r, db) }},
		},
	}
}

// rowHolder returns the tenant's version if a transaction holds its row.
func rowHolder(db *sql.DB) (version string) {
	const query = "SELECT version FROM orderd_tenants WHERE tenant = 'default'"
	if errors.Is(db.QueryRow(query+" FOR UPDATE SKIP LOCKED").Scan(&version), sql.ErrNoRows) && db.QueryRow(query).Scan(&version) == nil {
		return version
	}
	return ""
}

// deadlock goes on until MySQL has counted one, and has rolled orderd back and not its rival.
func deadlock(r *run, db *sql.DB) {
	_, err := db.Exec("CREATE TABLE IF NOT EXISTS ballast (n INT) ENGINE = InnoDB")
	r.must(err)
	deadlocks := func() (count int) {
		r.must(db.QueryRow("SELECT `count` FROM information_schema.innodb_metrics WHERE name = 'lock_deadlocks'").Scan(&count))
		return count
	}
	r.await("a deadlock", func() error {
		before := deadlocks()
		if err := lockBackwards(db); err != nil {
			return err
		}
		return atLeast("deadlocks", deadlocks()-before, 1)
	})
}

// lockBackwards takes the stock and then the tenant, which a commit takes first.
// It begins with ballast, because MySQL rolls back whoever has written less.
func lockBackwards(db *sql.DB) error {
	tx, err := db.Begin()
	if err != nil {
		return err
	}
	defer func() { _ = tx.Rollback() }()
	_, ballastErr := tx.Exec("INSERT INTO ballast VALUES (0)" + strings.Repeat(",(0)", 1000))
	_, stockErr := tx.Exec("SELECT COUNT(*) FROM orderd_stock FOR UPDATE")
	time.Sleep(2 * outlast)
	_, tenantErr := tx.Exec("SELECT COUNT(*) FROM orderd_tenants FOR UPDATE")
	return errors.Join(ballastErr, stockErr, tenantErr)
}
