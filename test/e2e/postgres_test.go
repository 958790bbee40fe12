package e2e_test

import (
	"database/sql"
	"testing"

	"github.com/orderd/orderd/internal/testkit/testbed"
)

func TestPostgresServesOverTLSWithAMirrorAsItsFollower(t *testing.T) {
	t.Parallel()
	certs, dsn := testbed.CertsNamed(t, "store.test"), testbed.MySQLDSN(t)
	namespace := testbed.Namespace()
	store := []string{
		"--backend", "postgres", "--postgres-url", testbed.PostgresWithTLS(t, certs).URL, "--namespace", namespace,
		"--postgres-max-connections", "4", "--postgres-tls-ca", certs.CA,
	}
	stockAndOrder(serve(t, onStore(store, "--postgres-tls-server-name", "store.test", "--mirror-dsn", dsn)...).caller)

	mirror, err := sql.Open("mysql", dsn)
	if err != nil {
		t.Fatal(err)
	}
	defer mirror.Close()
	testbed.Await(t, "the order to be mirrored", func() error {
		return mirror.QueryRow("SELECT 1 FROM " + namespace + "_mirror_orders WHERE status = 'created'").Scan(new(int))
	})
	expectExit(t, 0, "no breach", "", onStore(store, "audit", "--postgres-tls-any-name")...)
	expectExit(t, 2, "certificate", "", onStore(store, "audit")...)
}

func TestAPostgresThatDoesNotSyncIsWrittenToOnlyIfLossIsAccepted(t *testing.T) {
	t.Parallel()
	store := sharedStore("postgres", "--postgres-url", testbed.Postgres(t, "fsync = off").URL)
	expectExit(t, 1, "ALTER SYSTEM SET fsync = on", "", onStore(store, "serve", "--listen", testbed.FreeAddr(t))...)
	stockAndOrder(serve(t, onStore(store, "--accept-data-loss")...).caller)
	expectExit(t, 0, "no breach", "", onStore(store, "audit")...)
}

func TestBenchComparesPostgresWithItsRecipeAndWithAnotherSetup(t *testing.T) {
	url := testbed.PostgresURL(t)
	for name, yardstick := range map[string][]string{
		"postgres-row-lock": {"--against", "recipe"},
		"memory of orderd":  {"--against", testbed.Binary(t), "--their-setup", "memory"},
	} {
		expectExit(t, 0, name, "", append([]string{"bench", "postgres", "--postgres-url", url,
			"--workloads=hot", "--rounds=1", "--duration=300ms", "--connections=8", "--timeout=5m"}, yardstick...)...)
	}
}
