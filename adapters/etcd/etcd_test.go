package etcd_test

import (
	"context"
	"crypto/tls"
	"errors"
	"strconv"
	"strings"
	"testing"
	"time"

	clientv3 "go.etcd.io/etcd/client/v3"
	"go.uber.org/zap"

	"github.com/orderd/orderd/adapters/etcd"
	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/storage/commit"
	"github.com/orderd/orderd/internal/testkit/testbed"
	"github.com/orderd/orderd/ports"
	"github.com/orderd/orderd/test/contract"
)

const tenant domain.Tenant = "shop"

// steadyTTL is for tests in which no lease should lapse, though a busy machine is late with a renewal.
const steadyTTL = 15 * time.Second

func TestContract(t *testing.T) {
	endpoints := testbed.EtcdEndpoints(t)
	admin := adminOf(t, clientv3.Config{Endpoints: endpoints})
	backend := func(t *testing.T) func() (ports.Store, error) {
		config := etcd.Config{Endpoints: endpoints, Namespace: testbed.Namespace(), LockTTL: steadyTTL}
		t.Cleanup(func() {
			_, err := admin.Delete(context.Background(), config.Namespace+"/", clientv3.WithPrefix())
			must(t, err)
		})
		return func() (ports.Store, error) { return etcd.Open(t.Context(), config) }
	}
	contract.Run(t, backend)
}

func TestOpenSaysWhatIsWrong(t *testing.T) {
	nobody := []string{testbed.FreeAddr(t)}
	for want, config := range map[string]etcd.Config{
		"endpoint is missing":  {},
		"cannot hold a user":   {Endpoints: []string{"http://root:hunter2@" + nobody[0]}},
		"would ignore the TLS": {Endpoints: []string{"http://" + nobody[0]}, TLS: &tls.Config{}},
		"or neither":           {Endpoints: nobody, Password: "hunter2"},
		"TTL must be at least": {Endpoints: nobody, LockTTL: -1},
		"namespace":            {Endpoints: nobody, Namespace: "a/b"},
		"connection refused":   {Endpoints: nobody, Username: "root", Password: "hunter2"},
	} {
		_, err := etcd.Open(t.Context(), config)
		if err == nil || !strings.Contains(err.Error(), want) || strings.ContainsAny(err.Error(), "\n") || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("got %v, want one line with %q and no password", err, want)
		}
	}
}

func TestNewerFormatIsRefused(t *testing.T) {
	config := etcd.Config{Endpoints: []string{testbed.Etcd(t).Endpoint}}
	_, err := adminOf(t, clientv3.Config{Endpoints: config.Endpoints}).Put(t.Context(), "orderd/d/m/format", strconv.Itoa(domain.Format+1))
	must(t, err)
	if _, err := etcd.Open(t.Context(), config); !errors.Is(err, ports.ErrNewerFormat) {
		t.Fatalf("got %v, want ErrNewerFormat", err)
	}
}

func TestTLSAndAUserWhoOwnsOnlyTheNamespace(t *testing.T) {
	t.Parallel()
	certs := testbed.Certs(t)
	server := testbed.Etcd(t, "--cert-file="+certs.Cert, "--key-file="+certs.Key, "--bcrypt-cost=4")
	config := etcd.Config{Endpoints: []string{server.Endpoint}, Username: "shop", Password: "hunter2", TLS: &tls.Config{RootCAs: certs.Pool}, LockTTL: steadyTTL}
	admin, ctx := adminOf(t, clientv3.Config{Endpoints: config.Endpoints, TLS: config.TLS}), t.Context()
	for _, name := range []string{"root", "shop"} {
		must(t, errors.Join(errOf(admin.UserAdd(ctx, name, "hunter2")), errOf(admin.RoleAdd(ctx, name)), errOf(admin.UserGrantRole(ctx, name, name))))
	}
	must(t, errOf(admin.RoleGrantPermission(ctx, "shop", "orderd/", "orderd0", clientv3.PermissionType(clientv3.PermReadWrite))))
	must(t, errOf(admin.AuthEnable(ctx)))

	store := open(t, config)
	must(t, store.Ping(ctx))
	takeTurns(t, openLock(t, config), openLock(t, config))
	server.Restart() // That voids every token.
	testbed.Await(t, "a commit after the restart", func() error { return restock(ctx, store, 1) })

	wrongPassword, untrusted, otherNamespace := config, config, config
	wrongPassword.Password, untrusted.TLS, otherNamespace.Namespace = "hunter3", &tls.Config{}, "other"
	for want, config := range map[string]etcd.Config{"authentication failed": wrongPassword, "certificate": untrusted, "permission denied": otherNamespace} {
		if _, err := etcd.Open(ctx, config); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "hunter") {
			t.Errorf("got %v, want %q and no password", err, want)
		}
	}
}

func adminOf(t testing.TB, config clientv3.Config) *clientv3.Client {
	t.Helper()
	config.Logger = zap.NewNop()
	client, err := clientv3.New(config)
	must(t, err)
	t.Cleanup(func() { client.Close() })
	return client
}

func open(t testing.TB, config etcd.Config) ports.Store {
	t.Helper()
	config.LockTTL = steadyTTL
	store, err := etcd.Open(t.Context(), config)
	must(t, err)
	t.Cleanup(func() { must(t, store.Close()) })
	return store
}

// restock adds units to the item "A", and stores whatever other items are given.
func restock(ctx context.Context, store ports.Store, units int64, others ...domain.Item) error {
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	return commit.On(store).Maintain(ctx, tenant, func(ctx context.Context, load commit.Load) (domain.Change, error) {
		found, err := load(ctx, domain.Keys{SKUs: []string{"A"}})
		item := domain.Item{SKU: "A", OnHand: units}
		for _, stored := range found.Items {
			item.OnHand += stored.OnHand
		}
		return domain.Change{Items: append(others, item)}, err
	})
}

func onHand(t *testing.T, reader ports.Reader) int64 {
	t.Helper()
	found, err := reader.Load(t.Context(), tenant, domain.Keys{SKUs: []string{"A"}})
	must(t, err)
	return found.Items[0].OnHand
}

func errOf[T any](_ T, err error) error { return err }

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
