package e2e_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/orderd/orderd/internal/testkit/testbed"
)

// A service is one running orderd, and a caller of it.
type service struct {
	caller
	*testbed.OrderdServer
}

// serve starts an orderd. Unless args say otherwise its deadline is long, so that a busy machine causes no 503.
func serve(t *testing.T, args ...string) service {
	t.Helper()
	server := testbed.Orderd(t, patiently(args)...)
	return service{caller{t: t, url: server.URL}, server}
}

func patiently(args []string) []string {
	return append([]string{"--request-timeout", patience.String()}, args...)
}

// backends gives the flags that put orderd on an empty store of each kind.
var backends = map[string]func(*testing.T) []string{
	"memory":   func(*testing.T) []string { return []string{"--backend", "memory"} },
	"embedded": newEmbeddedStore,
	"redis":    func(t *testing.T) []string { return sharedStore("redis", "--redis-url", testbed.RedisURL(t)) },
	"mysql":    func(t *testing.T) []string { return sharedStore("mysql", "--mysql-dsn", testbed.MySQLDSN(t)) },
	"postgres": func(t *testing.T) []string { return sharedStore("postgres", "--postgres-url", testbed.PostgresURL(t)) },
	"etcd": func(t *testing.T) []string {
		return sharedStore("etcd", "--etcd-endpoints", strings.Join(testbed.EtcdEndpoints(t), ","))
	},
}

func newEmbeddedStore(t *testing.T) []string {
	return []string{"--data-dir", filepath.Join(t.TempDir(), "data")}
}

func sharedStore(backend, flag, address string) []string {
	return []string{"--backend", backend, flag, address, "--namespace", testbed.Namespace()}
}

// expectExit runs a command, and returns its standard output. The text must be on either of its outputs.
func expectExit(t *testing.T, status int, text, stdin string, args ...string) string {
	t.Helper()
	stdout, stderr, got := testbed.Run(t, stdin, args...)
	if got != status || !strings.Contains(stdout+stderr, text) {
		t.Fatalf("orderd %q ended with %d, want %d and %q:\n%.1000s\n%s", args, got, status, text, stdout, stderr)
	}
	return stdout
}

func onStore(store []string, args ...string) []string { return append(args, store...) }

func refusesToServe(t *testing.T, why string, args ...string) {
	t.Helper()
	expectExit(t, 1, why, "", append([]string{"serve", "--backend", "memory", "--listen", testbed.FreeAddr(t)}, args...)...)
}
