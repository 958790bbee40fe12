package release_test

import (
	"context"
	"testing"

	clientv3 "go.etcd.io/etcd/client/v3"

	"github.com/orderd/orderd/adapters/embedded"
	"github.com/orderd/orderd/adapters/etcd"
	"github.com/orderd/orderd/adapters/mysql"
	"github.com/orderd/orderd/adapters/redis"
	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/storage/index"
	"github.com/orderd/orderd/internal/testkit/testbed"
	"github.com/orderd/orderd/ports"
)

// A backend is an empty store: the flags that name it, and a way to read it without changing it.
type backend struct {
	flags   []string
	inspect func(context.Context) (ports.Store, error)

	// freeLocks, unless it is nil, spares an instance the wait for the lock of one that was killed.
	freeLocks func()
}

func onEmbedded(t *testing.T) backend {
	dir := t.TempDir()
	return backend{
		flags:   []string{"--data-dir", dir},
		inspect: func(ctx context.Context) (ports.Store, error) { return embedded.Inspect(ctx, dir) },
	}
}

func onRedis(t *testing.T) backend {
	c := redis.Config{URL: testbed.RedisURL(t), Namespace: testbed.Namespace()}
	return backend{
		flags:   []string{"--backend", "redis", "--redis-url", c.URL, "--namespace", c.Namespace},
		inspect: func(ctx context.Context) (ports.Store, error) { return redis.Inspect(ctx, c) },
	}
}

func onMySQL(t *testing.T) backend {
	c := mysql.Config{DSN: testbed.MySQLDSN(t), Namespace: testbed.Namespace()}
	return backend{
		flags:   []string{"--backend", "mysql", "--mysql-dsn", c.DSN, "--namespace", c.Namespace},
		inspect: func(ctx context.Context) (ports.Store, error) { return mysql.Inspect(ctx, c) },
	}
}

func onEtcd(t *testing.T) backend {
	c := etcd.Config{Endpoints: testbed.EtcdEndpoints(t), Namespace: testbed.Namespace()}
	admin, err := clientv3.New(clientv3.Config{Endpoints: c.Endpoints})
	must(t, err)
	t.Cleanup(func() { admin.Close() })
	return backend{
		flags:   []string{"--backend", "etcd", "--etcd-endpoints", c.Endpoints[0], "--namespace", c.Namespace},
		inspect: func(ctx context.Context) (ports.Store, error) { return etcd.Inspect(ctx, c) },
		freeLocks: func() {
			_, err := admin.Delete(t.Context(), c.Namespace+"/lock/", clientv3.WithPrefix())
			must(t, err)
		},
	}
}

func (b backend) with(flags ...string) []string { return append(flags, b.flags...) }

// indexState says how far a tenant's upgrade has come. The embedded store must have no instance running.
func (b backend) indexState(t *testing.T, tenant domain.Tenant) index.State {
	t.Helper()
	store, err := b.inspect(t.Context())
	must(t, err)
	defer store.Close()
	found, err := store.Load(t.Context(), tenant, domain.Keys{Documents: []domain.DocumentKey{index.StateKey}})
	must(t, err)
	state, err := index.StateIn(found)
	must(t, err)
	return state
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
