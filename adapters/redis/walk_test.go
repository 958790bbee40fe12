package redis

import (
	"context"
	"fmt"
	"slices"
	"testing"

	goredis "github.com/redis/go-redis/v9"

	"github.com/orderd/orderd/adapters/kv"
	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/testkit/testbed"
)

// A repeater makes each page of a scan repeat the one before. Redis repeats a few
// names when its table shrinks in the middle of a scan, but not reliably.
type repeater struct {
	previous      []string
	keyspaceScans int
}

func (*repeater) DialHook(next goredis.DialHook) goredis.DialHook { return next }

func (*repeater) ProcessPipelineHook(next goredis.ProcessPipelineHook) goredis.ProcessPipelineHook {
	return next
}

func (r *repeater) ProcessHook(next goredis.ProcessHook) goredis.ProcessHook {
	return func(ctx context.Context, cmd goredis.Cmder) error {
		err := next(ctx, cmd)
		if scan, ok := cmd.(*goredis.ScanCmd); ok {
			page, cursor := scan.Val()
			scan.SetVal(slices.Concat(r.previous, page), cursor)
			r.previous = page
			if cursor == 0 {
				r.previous = nil
			}
			if cursor == 0 && cmd.Name() == "scan" {
				r.keyspaceScans++
			}
		}
		return err
	}
}

func TestAWalkVisitsEachNameOnceAndScansTheKeyspaceOnce(t *testing.T) {
	const names = 3 * kv.PageSize
	ctx, server, tenants := t.Context(), testbed.Redis(t), []domain.Tenant{"a", "b", "c"}
	e, err := openEngine(ctx, Config{URL: server.URL})
	if err != nil {
		t.Fatal(err)
	}
	defer e.Close()
	for _, tenant := range tenants {
		keys := e.keys.of(tenant)
		receipts, fields := []any{"MSET", keys.key(cachedReceipts + "}:r:"), ""}, []any{"HSET", keys.structure(orders)}
		for i := range names {
			name := fmt.Sprintf("%016d", i)
			receipts, fields = append(receipts, keys.receipt(name), "value"), append(fields, name, "value")
		}
		server.Do(receipts...)
		server.Do(fields...)
	}
	scans := &repeater{}
	e.client.AddHook(scans)

	expectEachOnce := func(what string, walk func(visit func([]kv.Entry) error) error) {
		visits, distinct := 0, map[string]bool{}
		err := walk(func(page []kv.Entry) error {
			for _, entry := range page {
				visits++
				distinct[entry.Name] = true
			}
			return nil
		})
		if err != nil || visits != names || len(distinct) != names {
			t.Errorf("%s: %d visits to %d names, want %d: %v", what, visits, len(distinct), names, err)
		}
	}
	err = e.Snapshot(ctx, "", func(source kv.Source) error {
		for _, tenant := range tenants {
			for _, table := range []kv.Table{kv.Orders, kv.Receipts} {
				expectEachOnce(string(table), func(visit func([]kv.Entry) error) error {
					return source.Walk(ctx, tenant, table, visit)
				})
			}
		}
		return nil
	})
	if err != nil || scans.keyspaceScans != 1 {
		t.Errorf("the snapshot scanned the keyspace %d times: %v", scans.keyspaceScans, err)
	}
	expectEachOnce("several passes", func(visit func([]kv.Entry) error) error {
		return e.walkHash(ctx, e.keys.of("a").structure(orders), names/4, visit)
	})
}
