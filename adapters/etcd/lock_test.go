package etcd_test

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	clientv3 "go.etcd.io/etcd/client/v3"

	"github.com/orderd/orderd/adapters/etcd"
	"github.com/orderd/orderd/internal/storage/breaker"
	"github.com/orderd/orderd/internal/testkit/testbed"
	"github.com/orderd/orderd/ports"
)

func openLock(t testing.TB, config etcd.Config) ports.Lock {
	t.Helper()
	l, err := etcd.OpenLock(t.Context(), config)
	must(t, err)
	t.Cleanup(func() { must(t, l.Close()) })
	return l
}

func nothing(context.Context) error { return nil }

// takeTurns has the locks compete, and fails if two hold at once.
func takeTurns(t *testing.T, locks ...ports.Lock) {
	t.Helper()
	var (
		holders atomic.Int32
		rivals  sync.WaitGroup
	)
	for _, l := range locks {
		rivals.Go(func() {
			for range 20 {
				err := testbed.Holding(t.Context(), l, tenant, func(context.Context) error {
					defer holders.Add(-1)
					if holders.Add(1) > 1 {
						return errors.New("two hold the lock")
					}
					time.Sleep(time.Millisecond)
					return nil
				})
				if err != nil {
					t.Error(err)
				}
			}
		})
	}
	rivals.Wait()
}

// queue returns once the waiter stands behind the tenant's holder. GiveUp ends its context, and checks that Hold ends with it.
func queue(t *testing.T, waiter ports.Lock, admin *clientv3.Client, namespace string) (giveUp func()) {
	ctx, cancel := context.WithCancel(t.Context())
	result := make(chan error, 1)
	go func() { result <- testbed.Holding(ctx, waiter, tenant, nothing) }()
	testbed.Until(t, "the waiter has a key", func() bool {
		keys, err := admin.Get(ctx, namespace+"/lock/"+string(tenant)+"/", clientv3.WithPrefix())
		return err == nil && keys.Count == 2
	})
	return func() {
		cancel()
		select {
		case err := <-result:
			if !errors.Is(err, context.Canceled) {
				t.Errorf("got %v, want the context's error", err)
			}
		case <-time.After(8 * time.Second): // Any longer, and gRPC's keepalive could end the wait.
			t.Error("Hold outlasted its context")
		}
	}
}

func TestLock(t *testing.T) {
	t.Parallel()
	endpoints := []string{testbed.Etcd(t).Endpoint}
	admin := adminOf(t, clientv3.Config{Endpoints: endpoints})
	fresh := func(ttl time.Duration) etcd.Config {
		return etcd.Config{Endpoints: endpoints, Namespace: testbed.Namespace(), LockTTL: ttl}
	}

	t.Run("HasOneHolder", func(t *testing.T) {
		config := fresh(steadyTTL)
		takeTurns(t, openLock(t, config), openLock(t, config), openLock(t, config))
	})

	t.Run("WaiterThatGivesUpBlocksNobodyAndCostsNoOtherTenant", func(t *testing.T) {
		config := fresh(time.Hour)
		holder, waiter := openLock(t, config), openLock(t, config)
		must(t, testbed.Holding(t.Context(), waiter, "other", func(other context.Context) error {
			return testbed.Holding(t.Context(), holder, tenant, func(context.Context) error {
				giveUp := queue(t, waiter, admin, config.Namespace)
				giveUp()
				return other.Err()
			})
		}))
		ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
		defer cancel()
		must(t, testbed.Holding(ctx, holder, tenant, nothing))
		must(t, testbed.Holding(ctx, waiter, tenant, nothing))
	})

	t.Run("LostLeaseCancelsTheWork", func(t *testing.T) {
		config := fresh(3 * time.Second) // The loss shows at the next renewal.
		l := openLock(t, config)
		ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
		defer cancel()
		err := testbed.Holding(ctx, l, tenant, func(ctx context.Context) error {
			keys, err := admin.Get(ctx, config.Namespace+"/lock/", clientv3.WithPrefix())
			must(t, err)
			must(t, errOf(admin.Revoke(ctx, clientv3.LeaseID(keys.Kvs[0].Lease))))
			<-ctx.Done()
			return ctx.Err()
		})
		if !errors.Is(err, context.Canceled) {
			t.Fatalf("got %v, want cancelled work", err)
		}
		must(t, testbed.Holding(ctx, l, tenant, nothing))
	})
}

func TestDeadLockServiceFailsAtOnceAndRecovers(t *testing.T) {
	t.Parallel()
	proxy := testbed.Proxy(t, testbed.Etcd(t).Endpoint)
	l := openLock(t, etcd.Config{Endpoints: []string{proxy.Addr}})
	must(t, testbed.Holding(t.Context(), l, tenant, nothing))

	proxy.Hang()
	testbed.Await(t, "the breaker to open", func() error {
		ctx, cancel := context.WithTimeout(t.Context(), 200*time.Millisecond)
		defer cancel()
		if err := testbed.Holding(ctx, l, tenant, nothing); !errors.Is(err, breaker.ErrOpen) {
			return errors.Join(errors.New("it is closed"), err)
		}
		return nil
	})
	proxy.Heal()
	testbed.Await(t, "the lock", func() error { return testbed.Holding(t.Context(), l, tenant, nothing) })
}

// When etcd hangs under a queued waiter, concurrency.Mutex outlasts its context.
func TestWaiterEndsWithItsContextWhileEtcdHangs(t *testing.T) {
	t.Parallel()
	server := testbed.Etcd(t)
	proxy := testbed.Proxy(t, server.Endpoint)
	holder := openLock(t, etcd.Config{Endpoints: []string{server.Endpoint}, LockTTL: time.Hour})
	waiter := openLock(t, etcd.Config{Endpoints: []string{proxy.Addr}, LockTTL: time.Hour})
	admin := adminOf(t, clientv3.Config{Endpoints: []string{server.Endpoint}})
	must(t, testbed.Holding(t.Context(), holder, tenant, func(context.Context) error {
		giveUp := queue(t, waiter, admin, "orderd")
		proxy.Hang()
		defer proxy.Heal()
		giveUp()
		return nil
	}))
}

func TestLockThatCouldNotBeGivenBackIsFreedWhenEtcdReturns(t *testing.T) {
	t.Parallel()
	server := testbed.Etcd(t)
	config := etcd.Config{Endpoints: []string{server.Endpoint}, LockTTL: time.Hour}
	must(t, testbed.Holding(t.Context(), openLock(t, config), tenant, func(context.Context) error {
		server.Kill()
		return nil
	}))
	server.Restart()
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	must(t, testbed.Holding(ctx, openLock(t, config), tenant, nothing))
}
