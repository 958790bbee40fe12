package postgres_test

import (
	"database/sql"
	"strings"
	"testing"

	"github.com/orderd/orderd/adapters/postgres"
	"github.com/orderd/orderd/internal/testkit/testbed"
	"github.com/orderd/orderd/ports"
	"github.com/orderd/orderd/test/contract"
)

func TestContract(t *testing.T) { contract.Run(t, backendAt(testbed.PostgresURL(t))) }

// The pooler has fewer connections than one handle may open, so sessions change hands all the time.
func TestContractBehindPgBouncerWithAStandby(t *testing.T) {
	primary, _ := testbed.PostgresWithStandby(t)
	contract.RunAgain(t, backendAt(testbed.PgBouncer(t, primary, 12).URL))
}

func backendAt(url string) contract.Backend {
	return func(t *testing.T) func() (ports.Store, error) {
		config := postgres.Config{URL: url, Namespace: testbed.Namespace(), MaxConnections: 16}
		t.Cleanup(func() { dropTables(t, config) })
		return func() (ports.Store, error) { return postgres.Open(t.Context(), config) }
	}
}

func dropTables(t *testing.T, config postgres.Config) {
	db, err := sql.Open("pgx", config.URL)
	must(t, err)
	defer db.Close()
	const drop = "DROP TABLE IF EXISTS {}_tenants, {}_stock, {}_orders, {}_events, {}_receipts, {}_tallies, {}_marks, {}_documents, {}_migrations"
	_, err = db.Exec(strings.ReplaceAll(drop, "{}", config.Namespace))
	must(t, err)
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
