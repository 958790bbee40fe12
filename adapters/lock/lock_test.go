package lock_test

import (
	"context"
	"errors"
	"slices"
	"testing"
	"time"

	"go.opentelemetry.io/otel"
	sdkmetric "go.opentelemetry.io/otel/sdk/metric"
	"go.opentelemetry.io/otel/sdk/metric/metricdata"

	"github.com/orderd/orderd/adapters/etcd"
	"github.com/orderd/orderd/adapters/lock"
	"github.com/orderd/orderd/adapters/memory"
	"github.com/orderd/orderd/adapters/mysql"
	"github.com/orderd/orderd/adapters/redis"
	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/storage/commit"
	"github.com/orderd/orderd/internal/testkit/testbed"
	"github.com/orderd/orderd/ports"
	"github.com/orderd/orderd/test/contract"
)

// steadyTTL keeps a lock from lapsing when a busy machine is late with a renewal.
const steadyTTL = 10 * time.Second

// An opener makes one more handle on a namespace.
type opener[T any] func(ctx context.Context, namespace string) (T, error)

func stores(t *testing.T) map[string]opener[ports.Store] {
	url, dsn := testbed.Redis(t).URL, testbed.MySQL(t).DSN
	return map[string]opener[ports.Store]{
		"redis": func(ctx context.Context, namespace string) (ports.Store, error) {
			return redis.Open(ctx, redis.Config{URL: url, Namespace: namespace})
		},
		"mysql": func(ctx context.Context, namespace string) (ports.Store, error) {
			return mysql.Open(ctx, mysql.Config{DSN: dsn, Namespace: namespace})
		},
	}
}

func redlockOn(nodes []*testbed.RedisServer) opener[ports.Lock] {
	var urls []string
	for _, node := range nodes {
		urls = append(urls, node.URL)
	}
	return func(ctx context.Context, namespace string) (ports.Lock, error) {
		return redis.OpenRedLock(ctx, redis.RedLockConfig{Nodes: urls, Namespace: namespace, TTL: steadyTTL})
	}
}

func etcdLockOn(server *testbed.EtcdServer) opener[ports.Lock] {
	return func(ctx context.Context, namespace string) (ports.Lock, error) {
		return etcd.OpenLock(ctx, etcd.Config{Endpoints: []string{server.Endpoint}, Namespace: namespace, LockTTL: steadyTTL})
	}
}

func backendOf(openStore opener[ports.Store], openLock opener[ports.Lock]) contract.Backend {
	return func(t *testing.T) func() (ports.Store, error) {
		namespace := testbed.Namespace()
		return func() (ports.Store, error) {
			store, err := openStore(t.Context(), namespace)
			if err != nil {
				return nil, err
			}
			l, err := openLock(t.Context(), namespace)
			if err != nil {
				return nil, errors.Join(err, store.Close())
			}
			return lock.Wrap(store, l), nil
		}
	}
}

// A lock knows nothing of its store, so each of either is here once. TestInstances in test/e2e runs every pair.
func TestContract(t *testing.T) {
	stores := stores(t)
	t.Run("redlock over redis", func(t *testing.T) {
		contract.RunAgain(t, backendOf(stores["redis"], redlockOn(testbed.RedlockNodes(t))))
	})
	t.Run("etcd over mysql", func(t *testing.T) {
		contract.RunAgain(t, backendOf(stores["mysql"], etcdLockOn(testbed.Etcd(t))))
	})
}

// A node that restarts empty grants a second holder the lock, and the first cannot know it in time.
func TestHolderThatLostItsLockOverwritesNothing(t *testing.T) {
	node := testbed.RedlockNode(t)
	for name, openStore := range stores(t) {
		t.Run(name, func(t *testing.T) {
			open := backendOf(openStore, func(ctx context.Context, namespace string) (ports.Lock, error) {
				return redis.OpenRedLock(ctx, redis.RedLockConfig{Nodes: []string{node.URL}, Namespace: namespace, TTL: time.Hour})
			})(t)
			first, second := handle(t, open), handle(t, open)
			runs := 0
			must(t, first.Maintain(t.Context(), "shop", func(ctx context.Context, load commit.Load) (domain.Change, error) {
				change, err := adding(1)(ctx, load)
				if runs++; runs == 1 {
					node.RestartEmpty()
					must(t, second.Maintain(ctx, "shop", adding(10)))
				}
				return change, err
			}))
			if got := onHand(t, first); got != 11 || runs != 2 {
				t.Errorf("%d on hand after %d runs, want 11 after 2", got, runs)
			}
		})
	}
}

func TestWithoutTheLockServiceOnlyReadsGoOn(t *testing.T) {
	nodes, server := testbed.RedlockNodes(t), testbed.Etcd(t)
	for name, c := range map[string]struct {
		open   opener[ports.Lock]
		quorum []*testbed.Process
	}{
		"redlock": {redlockOn(nodes), []*testbed.Process{nodes[0].Process, nodes[1].Process, nodes[2].Process}},
		"etcd":    {etcdLockOn(server), []*testbed.Process{server.Process}},
	} {
		t.Run(name, func(t *testing.T) {
			store := handle(t, backendOf(func(context.Context, string) (ports.Store, error) { return memory.New(), nil }, c.open)(t))
			must(t, store.Maintain(t.Context(), "shop", adding(1)))
			must(t, store.Ping(t.Context()))
			for _, process := range c.quorum {
				process.Kill()
			}
			if err := store.Maintain(t.Context(), "shop", adding(1)); err == nil || errors.Is(err, ports.ErrUnknownOutcome) {
				t.Errorf("Update returned %v, want a plain failure", err)
			}
			if store.Ping(t.Context()) == nil {
				t.Error("Ping passes")
			}
			if got := onHand(t, store); got != 1 {
				t.Errorf("%d on hand, want 1", got)
			}
		})
	}
}

// The instruments keep the first provider that a process sets.
var meters = sdkmetric.NewManualReader(sdkmetric.WithTemporalitySelector(func(sdkmetric.InstrumentKind) metricdata.Temporality {
	return metricdata.DeltaTemporality
}))

func init() { otel.SetMeterProvider(sdkmetric.NewMeterProvider(sdkmetric.WithReader(meters))) }

// recorded names the instruments that were used since the last call.
func recorded(t *testing.T) (names []string) {
	var data metricdata.ResourceMetrics
	must(t, meters.Collect(t.Context(), &data))
	for _, scope := range data.ScopeMetrics {
		for _, m := range scope.Metrics {
			names = append(names, m.Name)
		}
	}
	return names
}

func TestRedLockRecordsItsWaitsAndRenewals(t *testing.T) {
	node := testbed.RedlockNode(t)
	l, err := redis.OpenRedLock(t.Context(), redis.RedLockConfig{Nodes: []string{node.URL}})
	must(t, err)
	defer l.Close()
	recorded(t)
	held, release, err := l.Acquire(t.Context(), "shop")
	must(t, err)
	node.Kill()
	<-held.Done()
	release()
	got := recorded(t)
	for _, want := range []string{"orderd.lock.wait", "orderd.lock.renewal.duration", "orderd.lock.renewal.failures"} {
		if !slices.Contains(got, want) {
			t.Errorf("%s is not among %q", want, got)
		}
	}
}

func handle(t *testing.T, open func() (ports.Store, error)) *commit.Store {
	t.Helper()
	store, err := open()
	must(t, err)
	t.Cleanup(func() { must(t, store.Close()) })
	return commit.On(store)
}

func adding(units int64) commit.Decide {
	return func(ctx context.Context, load commit.Load) (domain.Change, error) {
		found, err := load(ctx, domain.Keys{SKUs: []string{"A"}})
		item := domain.Item{SKU: "A", OnHand: units}
		for _, stored := range found.Items {
			item.OnHand += stored.OnHand
		}
		return domain.Change{Items: []domain.Item{item}}, err
	}
}

func onHand(t *testing.T, store ports.Store) int64 {
	t.Helper()
	items, err := store.Items(t.Context(), "shop", "", 1)
	must(t, err)
	return items[0].OnHand
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
