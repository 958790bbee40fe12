package postgres_test

import (
	"crypto/tls"
	"errors"
	"strings"
	"testing"

	"golang.org/x/sync/errgroup"

	"github.com/orderd/orderd/adapters/postgres"
	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/testkit/audittest"
	"github.com/orderd/orderd/internal/testkit/testbed"
	"github.com/orderd/orderd/ports"
)

const password = "hunter2"

func urlOf(user string, server *testbed.PostgresServer) string {
	return "postgres://" + user + ":" + password + "@" + server.Addr + "/postgres?sslmode=disable"
}

func TestOpenSaysWhatIsWrong(t *testing.T) {
	t.Parallel()
	server := testbed.Postgres(t)
	server.Exec("CREATE USER plain PASSWORD '" + password + "'")
	server.Exec("CREATE DATABASE latin TEMPLATE template0 ENCODING 'LATIN1'")
	for url, want := range map[string]string{
		"":                                         "malformed",
		"postgres://u:" + password + "%@h/db":      "malformed",
		"mysql://u:" + password + "@h/db":          "malformed",
		urlOf("stranger", server):                  "check the URL's user and password",
		urlOf("plain", server):                     "grant the user CREATE",
		server.URL + "&dbname=missing":             "create the database",
		server.URL + "&dbname=latin":               "ENCODING 'UTF8'",
		testbed.PostgresURLOf(testbed.FreeAddr(t)): "check that it is running",
	} {
		expectError(t, errOf(postgres.Open(t.Context(), postgres.Config{URL: url})), want)
	}
	expectError(t, errOf(postgres.Open(t.Context(), postgres.Config{URL: server.URL, MaxConnections: 1})), "at least 2")
	expectError(t, errOf(postgres.Inspect(t.Context(), postgres.Config{URL: server.URL})), "no store of namespace orderd")
}

func TestInstancesCreateTheTablesAtOnceAndRefuseNewerOnes(t *testing.T) {
	t.Parallel()
	server := testbed.Postgres(t, "default_transaction_isolation = serializable")
	config := postgres.Config{URL: server.URL, Namespace: strings.Repeat("n", 32)}
	var instances errgroup.Group
	for range 4 {
		instances.Go(func() error {
			store, err := postgres.Open(t.Context(), config)
			if err != nil {
				return err
			}
			return store.Close()
		})
	}
	must(t, instances.Wait())

	running := open(t, config)
	var format int
	must(t, server.DB.QueryRow("SELECT max(version_id) FROM "+config.Namespace+"_migrations").Scan(&format))
	if format != domain.Format {
		t.Errorf("new tables are in format %d, want %d", format, domain.Format)
	}
	server.Exec("INSERT INTO " + config.Namespace + "_migrations VALUES (1000)")
	for _, err := range []error{
		errOf(postgres.Open(t.Context(), config)),
		errOf(postgres.Inspect(t.Context(), config)),
		errOf(running.Load(t.Context(), tenant, domain.Keys{})),
	} {
		if !errors.Is(err, ports.ErrNewerFormat) {
			t.Errorf("newer tables gave %v", err)
		}
	}
}

func TestTheDocumentedGrantsAreEnough(t *testing.T) {
	t.Parallel()
	server := testbed.Postgres(t)
	open(t, postgres.Config{URL: server.URL})
	server.Exec("CREATE USER clerk PASSWORD '" + password + "' CONNECTION LIMIT 4; GRANT SELECT ON ALL TABLES IN SCHEMA public TO clerk")
	config := postgres.Config{URL: urlOf("clerk", server)}
	reader, err := postgres.Inspect(t.Context(), config)
	must(t, err)
	must(t, audittest.Verify(t.Context(), reader))
	must(t, reader.Close())

	store := open(t, config)
	expectError(t, store.Ping(t.Context()), "grant the user")
	server.Exec("GRANT INSERT, UPDATE, DELETE ON ALL TABLES IN SCHEMA public TO clerk")
	testbed.Until(t, "only the store is connected", func() bool { return count(t, server, "pg_stat_activity WHERE usename = 'clerk'") <= 1 })
	must(t, store.Ping(t.Context()))
	mustSet(t, store, tenant, 1)

	// These are many more than the user may connect.
	var callers errgroup.Group
	for range 40 {
		callers.Go(func() error { return errors.Join(store.Ping(t.Context()), errOf(store.Now(t.Context()))) })
	}
	must(t, callers.Wait())
}

func count(t testing.TB, server *testbed.PostgresServer, rows string) (n int) {
	t.Helper()
	must(t, server.DB.QueryRow("SELECT count(*) FROM "+rows).Scan(&n))
	return n
}

func TestTLSIsRequiredWhateverTheURLSays(t *testing.T) {
	t.Parallel()
	certs := testbed.Certs(t)
	server := testbed.PostgresWithTLS(t, certs)
	mustSet(t, open(t, postgres.Config{URL: server.URL, TLS: &tls.Config{RootCAs: certs.Pool}}), tenant, 1)
	if plain := count(t, server, "pg_stat_ssl JOIN pg_stat_activity USING (pid) WHERE application_name = 'orderd' AND NOT ssl"); plain > 0 {
		t.Errorf("%d connections are without TLS", plain)
	}
	for want, config := range map[string]postgres.Config{
		"unknown authority": {URL: server.URL + "&sslmode=prefer", TLS: &tls.Config{RootCAs: testbed.Certs(t).Pool}},
		"other.test":        {URL: server.URL, TLS: &tls.Config{RootCAs: certs.Pool, ServerName: "other.test"}},
		"refused TLS":       {URL: testbed.Postgres(t).URL + "&sslmode=prefer", TLS: &tls.Config{RootCAs: certs.Pool}},
	} {
		expectError(t, errOf(postgres.Open(t.Context(), config)), want)
	}
}
