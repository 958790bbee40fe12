package testbed

import (
	"os"
	"strings"
	"sync"
	"testing"
)

// These return the address of a server that others may use too, so a test keeps to a [Namespace] there.
// It is that of an ORDERD_TEST_ variable, or else the package's shared one, or else a new one.

// RedisURL returns $ORDERD_TEST_REDIS_URL, or else starts a server, which takes no time.
func RedisURL(t TB) string {
	t.Helper()
	return locate("ORDERD_TEST_REDIS_URL", nil, func() string { return Redis(t).URL })
}

// MySQLDSN returns $ORDERD_TEST_MYSQL_DSN, if that is set.
func MySQLDSN(t TB) string {
	t.Helper()
	return locate("ORDERD_TEST_MYSQL_DSN", shared.mysql, func() string { return MySQL(t).DSN })
}

// PostgresURL returns $ORDERD_TEST_POSTGRES_URL, if that is set.
func PostgresURL(t TB) string {
	t.Helper()
	return locate("ORDERD_TEST_POSTGRES_URL", shared.postgres, func() string { return Postgres(t).URL })
}

// EtcdEndpoints returns the comma-separated $ORDERD_TEST_ETCD_ENDPOINTS, if that is set.
func EtcdEndpoints(t TB) []string {
	t.Helper()
	return strings.Split(locate("ORDERD_TEST_ETCD_ENDPOINTS", shared.etcd, func() string { return Etcd(t).Endpoint }), ",")
}

func locate(variable string, share, start func() string) string {
	if address := os.Getenv(variable); address != "" {
		return address
	}
	if share != nil {
		return share()
	}
	return start()
}

var shared struct{ mysql, postgres, etcd func() string }

// ShareServers is the TestMain of a package whose tests would each start a database. They get one of each
// kind between them, which starts when it is first asked for. That saves seconds a test.
func ShareServers(m *testing.M) {
	host := new(Host)
	shared.mysql = sync.OnceValue(func() string { return MySQL(host, "--max-connections=1000").DSN })
	shared.postgres = sync.OnceValue(func() string { return Postgres(host, "max_connections = 500").URL })
	shared.etcd = sync.OnceValue(func() string { return Etcd(host).Endpoint })
	status := m.Run()
	if status != 0 {
		host.fail()
	}
	host.Exit(status)
}
