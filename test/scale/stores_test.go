package scale_test

import (
	"database/sql"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"

	_ "github.com/go-sql-driver/mysql"

	"github.com/orderd/orderd/internal/testkit/testbed"
)

// A store is an empty place for orderd's data, on a server of its own.
type store struct {
	flags []string
	bytes func() int64
}

func eachBackend(b *testing.B, measure func(b *testing.B, newStore func() store)) {
	for _, backend := range []struct {
		name string
		open func(*testing.B) store
	}{{"embedded", embedded}, {"redis", redis}, {"mysql", mysql}} {
		b.Run(backend.name, func(b *testing.B) { measure(b, func() store { return backend.open(b) }) })
	}
}

func embedded(b *testing.B) store {
	dir := b.TempDir()
	return store{flags: []string{"--data-dir", dir}, bytes: func() (total int64) {
		tables, err := filepath.Glob(filepath.Join(dir, "*.sst"))
		must(b, err)
		for _, table := range tables {
			info, err := os.Stat(table)
			must(b, err)
			total += info.Size()
		}
		return total
	}}
}

func redis(b *testing.B) store {
	server := testbed.Redis(b)
	return store{flags: []string{"--backend", "redis", "--redis-url", server.URL}, bytes: func() (used int64) {
		_, rest, _ := strings.Cut(fmt.Sprint(server.Do("INFO", "memory")), "used_memory:")
		_, err := fmt.Sscan(rest, &used)
		must(b, err)
		return used
	}}
}

func mysql(b *testing.B) store {
	server := testbed.MySQL(b)
	return store{flags: []string{"--backend", "mysql", "--mysql-dsn", server.DSN}, bytes: func() (total int64) {
		db, err := sql.Open("mysql", server.DSN)
		must(b, err)
		defer db.Close()
		const query = `SELECT COALESCE(SUM(file_size), 0) FROM information_schema.innodb_tablespaces WHERE name LIKE '%/orderd%'`
		must(b, db.QueryRow(query).Scan(&total))
		return total
	}}
}

func postgres(b *testing.B) store {
	url := testbed.Postgres(b).URL
	return store{flags: []string{"--backend", "postgres", "--postgres-url", url}, bytes: func() (total int64) {
		db, err := pgx.Connect(b.Context(), url)
		must(b, err)
		defer db.Close(b.Context())
		must(b, db.QueryRow(b.Context(), "SELECT pg_database_size(current_database())").Scan(&total))
		return total
	}}
}
