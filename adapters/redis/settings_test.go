package redis_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/orderd/orderd/adapters/redis"
	"github.com/orderd/orderd/internal/storage/durability"
	"github.com/orderd/orderd/internal/testkit/testbed"
	"github.com/orderd/orderd/ports"
)

func TestSettingsThatLoseWritesAreRefusedWithTheirRemedy(t *testing.T) {
	t.Parallel()
	for cause, args := range map[string][]string{
		"appendonly is no and appendfsync is everysec": {"--appendonly", "no", "--appendfsync", "everysec"},
		"appendfsync is no":                            {"--appendfsync", "no"},
		"no-appendfsync-on-rewrite is yes":             {"--no-appendfsync-on-rewrite", "yes"},
		"maxmemory-policy is allkeys-lru":              {"--maxmemory-policy", "allkeys-lru"},
	} {
		t.Run(cause, func(t *testing.T) {
			server := testbed.Redis(t, args...)
			config := redis.Config{URL: server.URL}
			_, refusal := redis.Open(t.Context(), config)
			if !errors.Is(refusal, durability.ErrRefused) || !strings.Contains(refusal.Error(), cause) {
				t.Fatalf("Open gives %v", refusal)
			}
			if keys := server.Do("DBSIZE"); keys != int64(0) {
				t.Errorf("the refused server has %v keys", keys)
			}
			reader, err := redis.Inspect(t.Context(), config)
			if err != nil {
				t.Fatal(err)
			}
			_ = reader.Close()
			cache, err := redis.OpenReplayCache(t.Context(), config)
			if err != nil {
				t.Fatal(err)
			}
			_ = cache.Close()
			mustAddUnit(t, mustOpen(t, redis.Config{URL: server.URL, AcceptDataLoss: true}))

			_, remedy, _ := strings.Cut(refusal.Error(), "with: ")
			var command []any
			for word := range strings.FieldsSeq(remedy) {
				command = append(command, word)
			}
			server.Do(command...)
			mustAddUnit(t, mustOpen(t, config))
		})
	}
}

func TestAServerThatHidesConfigIsJudgedByInfo(t *testing.T) {
	t.Parallel()
	hidden := func(args ...string) redis.Config {
		return redis.Config{URL: testbed.Redis(t, append(args, "--rename-command", "CONFIG", "HIDDEN")...).URL}
	}
	mustAddUnit(t, mustOpen(t, hidden()))
	for name, value := range map[string]string{"appendonly": "no", "maxmemory-policy": "volatile-lru"} {
		_, err := redis.Open(t.Context(), hidden("--"+name, value))
		if !errors.Is(err, durability.ErrRefused) || !strings.Contains(err.Error(), name+" is "+value) {
			t.Errorf("with %s %s, Open gives %v", name, value, err)
		}
	}
}

func TestASettingThatChangesStopsWritesUntilItIsMended(t *testing.T) {
	t.Parallel()
	server := testbed.Redis(t)
	store := mustOpen(t, redis.Config{URL: server.URL})
	mustAddUnit(t, store)

	server.Do("CONFIG", "SET", "maxmemory-policy", "allkeys-lru")
	testbed.Until(t, "Ping fails", func() bool { return errors.Is(store.Ping(t.Context()), durability.ErrRefused) })
	if _, err := addUnit(t, store); !errors.Is(err, durability.ErrRefused) || errors.Is(err, ports.ErrUnknownOutcome) {
		t.Errorf("a write got %v", err)
	}
	if items, err := store.Items(t.Context(), "shop", "", 10); err != nil || len(items) != 1 || items[0].OnHand != 1 {
		t.Errorf("a read got %v, %v", items, err)
	}

	server.Do("CONFIG", "SET", "maxmemory-policy", "noeviction")
	testbed.Until(t, "Ping passes", func() bool { return store.Ping(t.Context()) == nil })
	mustAddUnit(t, store)
}

func TestNoWriteIsAcknowledgedByAServerThatRestartsWithOtherSettings(t *testing.T) {
	t.Parallel()
	server := testbed.Redis(t, "--appendfsync", "no")
	server.Do("CONFIG", "SET", "appendfsync", "always")
	store := mustOpen(t, redis.Config{URL: server.URL})
	mustAddUnit(t, store)
	server.Kill()
	server.Restart()
	testbed.Until(t, "the settings are named", func() bool {
		_, err := addUnit(t, store)
		if err == nil {
			t.Fatal("a write was acknowledged")
		}
		return errors.Is(err, durability.ErrRefused)
	})
}

func TestEveryMasterOfAClusterIsChecked(t *testing.T) {
	t.Parallel()
	group := testbed.RedisCluster(t)
	group.Nodes[2].Do("CONFIG", "SET", "appendfsync", "everysec")
	_, err := redis.Open(t.Context(), redis.Config{URL: group.Nodes[0].URL, Mode: redis.Cluster})
	if !errors.Is(err, durability.ErrRefused) || !strings.Contains(err.Error(), group.Nodes[2].Addr) {
		t.Errorf("Open gives %v", err)
	}
}
