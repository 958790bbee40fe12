package formats_test

import (
	"maps"
	"slices"
	"strconv"
	"strings"
	"testing"

	goredis "github.com/redis/go-redis/v9"

	"github.com/orderd/orderd/adapters/redis"
	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/testkit/testbed"
	"github.com/orderd/orderd/ports"
)

// Each line of the fixture is a command, whose key lacks its namespace.
func TestRedis(t *testing.T) {
	t.Parallel()
	url := testbed.RedisURL(t)
	options, err := goredis.ParseURL(url)
	must(t, err)
	client := goredis.NewClient(options)
	defer client.Close()

	pin(t, "redis.txt", func(t *testing.T) rawStore {
		namespace := testbed.Namespace()
		do := func(words []string) {
			args := []any{words[0], namespace + words[1]}
			for _, word := range words[2:] {
				args = append(args, word)
			}
			must(t, client.Do(t.Context(), args...).Err())
		}
		return rawStore{
			open: func() (ports.Store, error) {
				return redis.Open(t.Context(), redis.Config{URL: url, Namespace: namespace})
			},
			load:    func(fixture string) { eachLineOfWords(t, fixture, do) },
			advance: func() { do([]string{"HSET", ":marks", "format", newerFormat}) },
			save: func() string {
				var fixture strings.Builder
				for _, key := range slices.Sorted(slices.Values(client.Keys(t.Context(), namespace+":*").Val())) {
					rebuildKey(t, client, key, func(command string, args ...string) {
						fixture.WriteString(quoteWords(append([]string{command, strings.TrimPrefix(key, namespace)}, args...)...))
					})
				}
				return fixture.String()
			},
			unused: []domain.Kind{sweepKind},
		}
	})
}

func rebuildKey(t *testing.T, client *goredis.Client, key string, add func(command string, args ...string)) {
	ctx := t.Context()
	switch kind := client.Type(ctx, key).Val(); kind {
	case "string":
		add("SET", client.Get(ctx, key).Val())
	case "set":
		add("SADD", slices.Sorted(slices.Values(client.SMembers(ctx, key).Val()))...)
	case "hash":
		fields := client.HGetAll(ctx, key).Val()
		for _, name := range slices.Sorted(maps.Keys(fields)) {
			add("HSET", name, fields[name])
		}
	case "zset":
		for _, entry := range client.ZRangeWithScores(ctx, key, 0, -1).Val() {
			add("ZADD", strconv.FormatFloat(entry.Score, 'f', -1, 64), entry.Member.(string))
		}
	default:
		t.Fatalf("cannot save %q, which is a %s", key, kind)
	}
	// The client's own method returns a Duration, which overflows in the year 2262.
	if at, _ := client.Do(ctx, "PEXPIRETIME", key).Int64(); at > 0 {
		add("PEXPIREAT", strconv.FormatInt(at, 10))
	}
}
