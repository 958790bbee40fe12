package vendure_test

import (
	"errors"
	"fmt"
	"net"
	"net/http"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/orderd/orderd/client"
	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/testkit/httpcall"
	"github.com/orderd/orderd/internal/testkit/testbed"
)

// shop is a Vendure with its database and its payment provider, and an orderd that it may use.
type shop struct {
	dir, addr, key string
	worker         *testbed.Process
	vendure        *testbed.Process
	postgres       *testbed.PostgresServer
	orderd         *testbed.OrderdServer
	provider       *provider
	books          *client.Client
	admin          *session
}

func newShop(t *testing.T) *shop {
	s := &shop{dir: install(t), addr: testbed.FreeAddr(t), provider: newProvider(t)}
	s.postgres = testbed.Postgres(t, "fsync = off")

	keys := filepath.Join(t.TempDir(), "keys.yaml")
	key, stderr, status := testbed.Run(t, "", "key", "new", "--tenant", "shop", "--keys-file", keys)
	expect(t, stderr, status, 0)
	s.key = key // with its newline, as a shop would read it from a file
	s.orderd = testbed.Orderd(t, "--keys-file", keys)
	var err error
	s.books, err = client.New(s.orderd.URL, client.Options{APIKey: strings.TrimSpace(key)})
	must(t, err)

	s.vendure = s.start(t, "ORDERD_URL=", "ROLE=server")
	s.admin = &session{url: "http://" + s.addr + "/admin-api"}
	s.admin.do(t, `mutation { login(username: "superadmin", password: "superadmin") { %s } }`, refusals)
	return s
}

// withPlugin starts Vendure as a "server", a "worker" or "both". It runs until t ends.
func (s *shop) withPlugin(t *testing.T, role string) *testbed.Process {
	return s.start(t, "ORDERD_URL="+s.orderd.URL, "ORDERD_KEY="+s.key, "ROLE="+role)
}

func (s *shop) start(t *testing.T, env ...string) *testbed.Process {
	_, port, err := net.SplitHostPort(s.addr)
	must(t, err)
	env = append(env, "PORT="+port, "DATABASE_URL="+s.postgres.URL, "PROVIDER_URL="+s.provider.URL)
	return testbed.Start(t, testbed.Command{
		Path: testbed.Program(t, "node"), Args: []string{"shop.js"}, Dir: s.dir, Env: nodeEnviron(t, env...),
		Ready: func(log string) error {
			if !strings.Contains(log, "the shop is open") {
				return errors.New("it is not open")
			}
			return nil
		},
	})
}

// variant is the ID of a product's only variant.
type variant string

func (v variant) sku() string { return "variant-" + string(v) }

// create makes a variant with more fields of its input, such as "stockOnHand: 5".
func (s *shop) create(t *testing.T, fields string) variant {
	t.Helper()
	product := s.admin.do(t, `mutation { createProduct(input: {
		translations: [{languageCode: en, name: "Cup", slug: %q, description: ""}]}) { id } }`, testbed.Namespace())
	created := s.admin.do(t, `mutation { createProductVariants(input: [{productId: %q, sku: "CUP", price: 1000,
		translations: [{languageCode: en, name: "Cup"}], %s}]) { id } }`, product.ID, fields)
	return variant(created.Batch[0].ID)
}

// stocked makes a variant, and waits until orderd has it.
func (s *shop) stocked(t *testing.T, units int64) variant {
	t.Helper()
	v := s.create(t, fmt.Sprint("stockOnHand: ", units))
	s.expectStock(t, v, units, 0)
	return v
}

func (s *shop) update(t *testing.T, v variant, fields string) {
	t.Helper()
	s.admin.do(t, `mutation { updateProductVariants(input: [{id: %q, %s}]) { id } }`, v, fields)
}

// shown returns a variant as a new visitor sees it.
func (s *shop) shown(t *testing.T, v variant) reply {
	t.Helper()
	var product string
	must(t, s.postgres.DB.QueryRow(`SELECT "productId" FROM product_variant WHERE id = $1`, v).Scan(&product))
	return s.visitor().do(t, `{ product(id: %q) { variants { stockLevel availability } } }`, product).Variants[0]
}

func (s *shop) visitor() *session { return &session{url: "http://" + s.addr + "/shop-api"} }

// notify tells the shop's webhook of a charge that the provider has made.
func (s *shop) notify(t *testing.T, b *buyer) {
	t.Helper()
	_, err := httpcall.Caller{URL: "http://" + s.addr, Client: web}.Do(t.Context(), http.MethodPost, "/webhook", "", "Order-Code: "+b.code)
	must(t, err)
}

// expectStock waits until orderd has these figures, and Vendure's admin shows them too.
func (s *shop) expectStock(t *testing.T, v variant, onHand, reserved int64) {
	t.Helper()
	want := [2]int64{onHand, reserved}
	await(t, [2][2]int64{want, want}, func() [2][2]int64 {
		var copied [2]int64
		for _, level := range s.admin.do(t, `{ productVariant(id: %q) { stockLevels { stockOnHand stockAllocated } } }`, v).StockLevels {
			copied[0], copied[1] = copied[0]+level.StockOnHand, copied[1]+level.StockAllocated
		}
		item, err := s.books.Item(t.Context(), v.sku())
		if err != nil {
			return [2][2]int64{{-1, -1}, copied}
		}
		return [2][2]int64{{item.OnHand, item.Reserved}, copied}
	})
}

// held returns orderd's order for a buyer's, or an empty one.
func (s *shop) held(t *testing.T, b *buyer) client.Order {
	t.Helper()
	for order, err := range s.books.Orders(t.Context(), client.OrderFilter{ExternalRef: b.reference()}) {
		must(t, err)
		return order
	}
	return client.Order{}
}

func (s *shop) expectStatus(t *testing.T, b *buyer, status domain.Status) {
	t.Helper()
	await(t, status, func() domain.Status { return s.held(t, b).Status })
}

// lapse ends a hold as its deadline would.
func (s *shop) lapse(t *testing.T, b *buyer) {
	t.Helper()
	must(t, s.books.Release(t.Context(), b.reference(), client.AtVersion(s.held(t, b).Version)))
}

// awaitIdle waits until the plugin has no work left.
func (s *shop) awaitIdle(t *testing.T) {
	t.Helper()
	s.awaitTasks(t, "true")
}

// awaitTasks waits until the plugin has done the tasks that meet a condition in SQL.
func (s *shop) awaitTasks(t *testing.T, condition string, args ...any) {
	t.Helper()
	await(t, 0, func() (tasks int) {
		must(t, s.postgres.DB.QueryRow(`SELECT count(*) FROM orderd_task WHERE `+condition, args...).Scan(&tasks))
		return tasks
	})
}

// await polls gently, since each look costs Vendure more than most of the work that it waits for.
func await[T comparable](t *testing.T, want T, look func() T) {
	t.Helper()
	testbed.Await(t, fmt.Sprint(want), func() error {
		if got := look(); got != want {
			time.Sleep(150 * time.Millisecond)
			return fmt.Errorf("it is %v", got)
		}
		return nil
	})
}
