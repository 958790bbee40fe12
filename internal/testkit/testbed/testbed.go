// Package testbed starts real servers for tests and benchmarks: Redis, MySQL, PostgreSQL,
// etcd and orderd itself. Each gets free loopback ports and a temporary folder,
// and is stopped when its test ends. A missing program fails the test.
package testbed

import (
	"crypto/rand"
	"os"
	"strings"
	"time"
)

// TB is the part of testing.TB that the testbed needs, so that a main program
// can start servers too. Fatalf must not return.
type TB interface {
	Helper()
	Fatalf(format string, args ...any)
	Logf(format string, args ...any)
	Cleanup(func())
	TempDir() string
	Failed() bool
}

const (
	// patience bounds every wait. It is long because tests share a few cores.
	patience     = 2 * time.Minute
	pollInterval = 20 * time.Millisecond
)

// Namespace returns a fresh name that matches [a-z][a-z0-9_]{0,31}.
func Namespace() string {
	return "t_" + strings.ToLower(rand.Text()[:16])
}

// RedisURL returns $ORDERD_TEST_REDIS_URL, or else the URL of a new server.
func RedisURL(t TB) string {
	t.Helper()
	if url := os.Getenv("ORDERD_TEST_REDIS_URL"); url != "" {
		return url
	}
	return Redis(t).URL
}

// MySQLDSN returns $ORDERD_TEST_MYSQL_DSN, or else the DSN of a new server.
func MySQLDSN(t TB) string {
	t.Helper()
	if dsn := os.Getenv("ORDERD_TEST_MYSQL_DSN"); dsn != "" {
		return dsn
	}
	return MySQL(t).DSN
}

// PostgresURL returns $ORDERD_TEST_POSTGRES_URL, or else the URL of a new server.
func PostgresURL(t TB) string {
	t.Helper()
	if url := os.Getenv("ORDERD_TEST_POSTGRES_URL"); url != "" {
		return url
	}
	return Postgres(t).URL
}

// EtcdEndpoints returns the comma-separated $ORDERD_TEST_ETCD_ENDPOINTS, or
// else the endpoint of a new server.
func EtcdEndpoints(t TB) []string {
	t.Helper()
	if endpoints := os.Getenv("ORDERD_TEST_ETCD_ENDPOINTS"); endpoints != "" {
		return strings.Split(endpoints, ",")
	}
	return []string{Etcd(t).Endpoint}
}

// Await polls check until it returns nil, and fails the test with its last error if that takes minutes.
func Await(t TB, what string, check func() error) {
	t.Helper()
	deadline := time.Now().Add(patience)
	for err := check(); err != nil; err = check() {
		if time.Now().After(deadline) {
			t.Fatalf("waited %v for %s: %v", patience, what, err)
		}
		time.Sleep(pollInterval)
	}
}

// Until is [Await] for a condition that has nothing to say about why it does not hold.
func Until(t TB, what string, condition func() bool) {
	t.Helper()
	for deadline := time.Now().Add(patience); !condition(); time.Sleep(pollInterval) {
		if time.Now().After(deadline) {
			t.Fatalf("waited %v in vain until %s", patience, what)
		}
	}
}

func must(t TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatalf("testbed: %v", err)
	}
}
