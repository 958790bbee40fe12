package mysql_test

import (
	"context"
	"database/sql"
	"strings"
	"testing"
	"time"

	"github.com/orderd/orderd/adapters/mysql"
	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/storage/commit"
	"github.com/orderd/orderd/internal/testkit/testbed"
	"github.com/orderd/orderd/ports"
	"github.com/orderd/orderd/test/contract"
)

func TestContract(t *testing.T) {
	dsn := testbed.MySQLDSN(t)
	backend := func(t *testing.T) func() (ports.Store, error) {
		config := newSite(t, dsn).Config
		return func() (ports.Store, error) { return mysql.Open(t.Context(), config) }
	}
	contract.Run(t, backend)
}

const tenant = domain.Tenant("shop")

// A site is a fresh namespace, whose tables are dropped when the test ends.
type site struct {
	mysql.Config
	t  testing.TB
	db *sql.DB
}

func newSite(t testing.TB, dsn string) *site {
	db, err := sql.Open("mysql", dsn)
	must(t, err)
	s := &site{Config: mysql.Config{DSN: dsn, Namespace: testbed.Namespace()}, t: t, db: db}
	t.Cleanup(func() {
		s.exec("DROP TABLE IF EXISTS {}_tenants, {}_stock, {}_orders, {}_events, {}_receipts, {}_tallies, {}_marks, {}_documents, {}_migrations")
		must(t, db.Close())
	})
	return s
}

func (s *site) open() ports.Store {
	s.t.Helper()
	store, err := mysql.Open(s.t.Context(), s.Config)
	must(s.t, err)
	s.t.Cleanup(func() { _ = store.Close() })
	return store
}

// named puts the namespace in the place of {}.
func (s *site) named(query string) string { return strings.ReplaceAll(query, "{}", s.Namespace) }

func (s *site) exec(query string) {
	s.t.Helper()
	_, err := s.db.Exec(s.named(query))
	must(s.t, err)
}

func (s *site) text(query string) (text string) {
	s.t.Helper()
	must(s.t, s.db.QueryRow(s.named(query)).Scan(&text))
	return text
}

func (s *site) await(query, want string) {
	s.t.Helper()
	testbed.Until(s.t, query+" gives "+want, func() bool { return s.text(query) == want })
}

// restock adds one unit to item A. It calls between, if not nil, after each load.
func restock(ctx context.Context, store ports.Store, between func()) error {
	const sku = "A"
	return commit.On(store).Maintain(ctx, tenant, func(ctx context.Context, load commit.Load) (domain.Change, error) {
		found, err := load(ctx, domain.Keys{SKUs: []string{sku}})
		if err != nil {
			return domain.Change{}, err
		}
		if between != nil {
			between()
		}
		item := append(found.Items, domain.Item{SKU: sku})[0]
		item.OnHand++
		return domain.Change{Items: []domain.Item{item}}, nil
	})
}

func commitChange(ctx context.Context, store ports.Store, tenant domain.Tenant, change domain.Change) error {
	return commit.On(store).Maintain(ctx, tenant, func(ctx context.Context, load commit.Load) (domain.Change, error) {
		found, err := load(ctx, domain.Keys{})
		change.Feed = found.Feed
		return change, err
	})
}

// apply commits the commands as one change.
func apply(ctx context.Context, store ports.Store, commands ...domain.Command) error {
	return applyFor(ctx, store, tenant, commands...)
}

func applyFor(ctx context.Context, store ports.Store, tenant domain.Tenant, commands ...domain.Command) error {
	return commit.On(store).Maintain(ctx, tenant, func(ctx context.Context, load commit.Load) (domain.Change, error) {
		ledger := domain.NewLedger(1, domain.Policy{}, len(commands))
		for missing := ledger.Missing(commands...); missing.Len() > 0; missing = ledger.Missing(commands...) {
			found, err := load(ctx, missing)
			if err != nil {
				return domain.Change{}, err
			}
			ledger.Fill(found, time.Now())
		}
		for _, c := range commands {
			if _, err := ledger.Apply(c); err != nil {
				return domain.Change{}, err
			}
		}
		return ledger.Change(), nil
	})
}

func stocking(t testing.TB, sku string) domain.Command {
	c, err := domain.StockRequest{SKU: sku, OnHand: new(int64(domain.MaxUnits))}.Command()
	must(t, err)
	return c
}

func placing(t testing.TB, key, sku string) domain.Command {
	c, err := domain.OrderRequest{Key: key, CustomerID: "c-" + key, Lines: []domain.Line{{SKU: sku, Quantity: 2, UnitPrice: 150}}}.Command(tenant)
	must(t, err)
	return c
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
