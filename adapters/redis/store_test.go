package redis_test

import (
	"context"
	"crypto/tls"
	"errors"
	"strings"
	"testing"

	"github.com/orderd/orderd/adapters/redis"
	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/storage/commit"
	"github.com/orderd/orderd/internal/testkit/testbed"
	"github.com/orderd/orderd/ports"
	"github.com/orderd/orderd/test/contract"
)

func TestContract(t *testing.T) { contract.Run(t, backendOn(redis.Config{URL: testbed.RedisURL(t)})) }

func TestContractOnSentinel(t *testing.T) {
	group := testbed.RedisSentinel(t)
	url := "redis://" + group.SentinelAddrs[0] + "?master_name=" + group.MasterName + "&addr=" + strings.Join(group.SentinelAddrs[1:], "&addr=")
	contract.RunAgain(t, backendOn(redis.Config{URL: url, Mode: redis.Sentinel}))
}

func TestContractOnCluster(t *testing.T) {
	group := testbed.RedisCluster(t)
	if _, err := redis.Open(t.Context(), redis.Config{URL: group.Nodes[0].URL}); err == nil || !strings.Contains(err.Error(), "cluster mode") {
		t.Errorf("with the mode left out: %v", err)
	}
	contract.Run(t, backendOn(redis.Config{URL: group.Nodes[0].URL, Mode: redis.Cluster}))
}

func backendOn(server redis.Config) contract.Backend {
	return func(t *testing.T) func() (ports.Store, error) {
		config := server
		config.Namespace = testbed.Namespace()
		owner := mustOpen(t, config)
		t.Cleanup(func() { _ = owner.Erase(context.Background()) })
		return func() (ports.Store, error) { return redis.Open(context.Background(), config) }
	}
}

func TestReplayCache(t *testing.T) {
	server := testbed.Redis(t)
	contract.RunReceipts(t, func(t *testing.T) ports.IdempotencyStore {
		cache, err := redis.OpenReplayCache(t.Context(), redis.Config{URL: server.URL, Namespace: testbed.Namespace()})
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { _ = cache.Close() })
		return cache
	})
}

func mustOpen(t *testing.T, config redis.Config) ports.Store {
	t.Helper()
	store, err := redis.Open(t.Context(), config)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = store.Close() })
	return store
}

// addUnit commits one more unit of SKU A with an event, and returns the count that it found.
func addUnit(t *testing.T, store ports.Store) (found int64, err error) {
	err = commit.On(store).Maintain(t.Context(), "shop", func(ctx context.Context, load commit.Load) (domain.Change, error) {
		records, err := load(ctx, domain.Keys{SKUs: []string{"A"}})
		if len(records.Items) > 0 {
			found = records.Items[0].OnHand
		}
		event := domain.Event{Position: domain.Position{Seq: records.Feed.Last + 1}, Type: domain.StockSet}
		return domain.Change{Feed: domain.Feed{Last: event.Seq}, Items: []domain.Item{{SKU: "A", OnHand: found + 1}}, Events: []domain.Event{event}}, err
	})
	return found, err
}

func TestACommitThatIsRefusedWritesNothing(t *testing.T) {
	for name, tc := range map[string]struct {
		harm, mend []any
		refused    func(error) bool
	}{
		"memory is full": {
			[]any{"CONFIG", "SET", "maxmemory", "1"}, []any{"CONFIG", "SET", "maxmemory", "0"},
			func(err error) bool { return errors.Is(err, ports.ErrFull) },
		},
		"a command is forbidden": {
			[]any{"ACL", "SETUSER", "default", "-zadd"}, []any{"ACL", "SETUSER", "default", "+zadd"},
			func(err error) bool { return strings.Contains(err.Error(), "may not run ZADD") },
		},
		"a command is forbidden on one key": {
			[]any{"ACL", "SETUSER", "default", "-zadd", "(+zadd ~*:skus)"}, []any{"ACL", "SETUSER", "default", "+zadd"},
			func(err error) bool { return strings.Contains(err.Error(), "may not run ZADD") },
		},
		"a key has the wrong type": {
			[]any{"SET", "orderd:{shop}:events", "x"}, []any{"DEL", "orderd:{shop}:events"},
			func(err error) bool { return strings.Contains(err.Error(), "something else writes") },
		},
	} {
		t.Run(name, func(t *testing.T) {
			server := testbed.Redis(t)
			store := mustOpen(t, redis.Config{URL: server.URL})
			if _, err := addUnit(t, store); err != nil {
				t.Fatal(err)
			}
			server.Do(tc.harm...)
			if found, err := addUnit(t, store); found != 1 || err == nil || !tc.refused(err) || errors.Is(err, ports.ErrUnknownOutcome) {
				t.Fatalf("found %d, and got %v", found, err)
			}
			server.Do(tc.mend...)
			server.Do("SCRIPT", "FLUSH")
			if found, err := addUnit(t, store); found != 1 || err != nil {
				t.Fatalf("afterwards found %d, and got %v", found, err)
			}
		})
	}
}

func TestOnlyACommitThatAppliesListsItsTenantAgain(t *testing.T) {
	server := testbed.Redis(t)
	config := redis.Config{URL: server.URL}
	store := mustOpen(t, config)
	expectListed := func(when string, want int) {
		t.Helper()
		if tenants, err := store.Tenants(t.Context()); err != nil || len(tenants) != want {
			t.Fatalf("%s, the tenants are %v, with the error %v", when, tenants, err)
		}
	}
	mustAddUnit(t, store)
	server.Do("DEL", "orderd:tenants")
	mustAddUnit(t, mustOpen(t, config))
	expectListed("after the list was lost", 1)

	late, err := mustOpen(t, config).Begin(t.Context(), "shop", false)
	if err != nil {
		t.Fatal(err)
	}
	defer late.Close()
	_, stale, loadErr := late.Load(t.Context(), domain.Keys{})
	purgeErr := store.Purge(t.Context(), "shop", domain.DocumentKey{Kind: "last"}, func(context.Context) error { return nil })
	proposal := ports.Proposal{Tenant: "shop", From: stale, To: ports.Version{Number: stale.Number + 1}, Change: new(domain.Change)}
	if err := errors.Join(loadErr, purgeErr, late.Commit(t.Context(), []ports.Proposal{proposal})[0].Err); err != nil {
		t.Fatal(err)
	}
	expectListed("after a commit that came too late", 0)
}

func TestASnapshotEndsAtTheFirstReadAfterACommit(t *testing.T) {
	store := mustOpen(t, redis.Config{URL: testbed.RedisURL(t), Namespace: testbed.Namespace()})
	mustAddUnit(t, store)
	var before, after error
	err := store.Snapshot(t.Context(), "", func(snapshot ports.Snapshot) error {
		_, before = snapshot.Load(t.Context(), "shop", domain.Keys{})
		mustAddUnit(t, store)
		_, after = snapshot.Load(t.Context(), "shop", domain.Keys{})
		return nil
	})
	if before != nil || !errors.Is(after, ports.ErrChanged) || !errors.Is(err, ports.ErrChanged) {
		t.Errorf("the reads gave %v and %v, and the snapshot %v", before, after, err)
	}
}

func TestInspectStoresNothing(t *testing.T) {
	server := testbed.Redis(t)
	store, err := redis.Inspect(t.Context(), redis.Config{URL: server.URL})
	if err != nil {
		t.Fatal(err)
	}
	defer store.Close()
	if keys := server.Do("DBSIZE"); keys != int64(0) {
		t.Errorf("the server has %v keys", keys)
	}
}

func TestWithoutItsReplicasNeitherAWriteNorAReplayIsAcknowledged(t *testing.T) {
	store := mustOpen(t, redis.Config{URL: testbed.Redis(t).URL, WaitReplicas: 1})
	if _, err := addUnit(t, store); !errors.Is(err, ports.ErrUnknownOutcome) {
		t.Errorf("a write got %v", err)
	}
	err := commit.On(store).Maintain(t.Context(), "shop", func(ctx context.Context, load commit.Load) (domain.Change, error) {
		_, err := load(ctx, domain.Keys{})
		return domain.Change{}, err
	})
	if err == nil || store.Ping(t.Context()) == nil {
		t.Errorf("a replay got %v, or Ping passed", err)
	}
}

func TestPasswordAndTLS(t *testing.T) {
	certs, address := testbed.Certs(t), testbed.FreeAddr(t)
	server := testbed.Redis(t, "--tls-port", address[strings.LastIndex(address, ":")+1:], "--tls-auth-clients", "no",
		"--tls-cert-file", certs.Cert, "--tls-key-file", certs.Key)
	server.Do("CONFIG", "SET", "requirepass", "hunter2")

	if _, err := addUnit(t, mustOpen(t, redis.Config{URL: "redis://:hunter2@" + address, TLS: &tls.Config{RootCAs: certs.Pool}})); err != nil {
		t.Fatal(err)
	}
	for url, want := range map[string]string{
		"rediss://:hunter2@" + address:       "certificate",
		"redis://:hunter22@" + server.Addr:   "WRONGPASS",
		"redis://:hunter2%zz@" + server.Addr: "malformed",
	} {
		if _, err := redis.Open(t.Context(), redis.Config{URL: url}); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%s: got %v, want %q", url, err, want)
		}
	}
}
