package redis

import (
	"bytes"
	"context"
	"fmt"
	"hash/maphash"
	"slices"
	"strings"
	"sync"

	goredis "github.com/redis/go-redis/v9"

	"github.com/orderd/orderd/adapters/kv"
	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/ports"
)

// namesPerPass bounds the memory of a walk over a hash. A larger hash is read in several passes.
const namesPerPass = 2_000_000

// A walker is a [kv.Source] for one snapshot. SCAN and HSCAN can return a name twice, and it visits each once.
type walker struct {
	source
	receipts map[domain.Tenant][]domain.ReceiptKey // nil until the first walk over receipts
}

func (s source) Walk(ctx context.Context, tenant domain.Tenant, table kv.Table, visit func([]kv.Entry) error) error {
	return (&walker{source: s}).Walk(ctx, tenant, table, visit)
}

func (w *walker) Walk(ctx context.Context, tenant domain.Tenant, table kv.Table, visit func([]kv.Entry) error) error {
	if table == kv.Receipts {
		return w.walkReceipts(ctx, tenant, visit)
	}
	return w.walkHash(ctx, w.keys.of(tenant).structure(layouts[table].values), namesPerPass, visit)
}

// walkHash remembers a 128-bit hash of each name that it has visited, for about perPass names at a time.
func (s source) walkHash(ctx context.Context, key string, perPass uint64, visit func([]kv.Entry) error) error {
	size, err := s.client.HLen(ctx, key).Uint64()
	if err != nil {
		return err
	}
	scan := func(cursor uint64) *goredis.ScanCmd { return s.client.HScan(ctx, key, cursor, "", kv.PageSize) }
	high, low := maphash.MakeSeed(), maphash.MakeSeed()
	passes := (size + perPass - 1) / perPass
	for pass := range passes {
		seen := make(map[[2]uint64]struct{}, size/passes)
		err := eachScanPage(scan, func(pairs []string) error {
			var page []kv.Entry
			for _, entry := range pairedEntries(pairs) {
				sum := [2]uint64{maphash.String(high, entry.Name), maphash.String(low, entry.Name)}
				if _, repeated := seen[sum]; !repeated && sum[0]%passes == pass {
					seen[sum] = struct{}{}
					page = append(page, entry)
				}
			}
			return visit(page)
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func (w *walker) walkReceipts(ctx context.Context, tenant domain.Tenant, visit func([]kv.Entry) error) error {
	if w.receipts == nil {
		found, err := w.findReceipts(ctx)
		if err != nil {
			return err
		}
		w.receipts = found
	}
	prefix := w.keys.of(tenant).receipt("")
	for page := range slices.Chunk(w.receipts[tenant], kv.PageSize) {
		entries, err := getReceipts(ctx, w.client, prefix, page)
		if err != nil {
			return err
		}
		if err := visit(entries); err != nil {
			return err
		}
	}
	return nil
}

// findReceipts lists every tenant's receipts at once, in 16 bytes each, because a
// scan costs the server its whole keyspace however few keys match.
func (s source) findReceipts(ctx context.Context) (map[domain.Tenant][]domain.ReceiptKey, error) {
	found := make(map[domain.Tenant][]domain.ReceiptKey)
	var adding sync.Mutex
	err := s.eachKey(ctx, s.keys.of("*").receipt("*"), func(_ *goredis.Client, keys []string) error {
		adding.Lock()
		defer adding.Unlock()
		for _, key := range keys {
			tenant := s.keys.tenantOf(key)
			name, isReceipt := strings.CutPrefix(key, s.keys.of(tenant).receipt(""))
			if !isReceipt {
				continue // The pattern matched within another key's arbitrary bytes.
			}
			if len(name) != len(domain.ReceiptKey{}) {
				return fmt.Errorf("%w: the key %q is not a receipt's", ports.ErrDamaged, key)
			}
			found[tenant] = append(found[tenant], domain.ReceiptKey([]byte(name)))
		}
		return nil
	})
	for tenant, keys := range found {
		slices.SortFunc(keys, func(a, b domain.ReceiptKey) int { return bytes.Compare(a[:], b[:]) })
		found[tenant] = slices.Compact(keys)
	}
	return found, err
}

// eachKey visits the keys that match a pattern, some of them twice. The masters of a Cluster are scanned concurrently.
func (s source) eachKey(ctx context.Context, pattern string, visit func(*goredis.Client, []string) error) error {
	return s.client.whileSlotsStay(ctx, func() error {
		return s.client.eachMaster(ctx, func(ctx context.Context, node *goredis.Client) error {
			scan := func(cursor uint64) *goredis.ScanCmd { return node.Scan(ctx, cursor, pattern, kv.PageSize) }
			return eachScanPage(scan, func(keys []string) error { return visit(node, keys) })
		})
	})
}

func eachScanPage(scan func(cursor uint64) *goredis.ScanCmd, visit func([]string) error) error {
	for cursor := uint64(0); ; {
		page, next, err := scan(cursor).Result()
		if err == nil && len(page) > 0 {
			err = visit(page)
		}
		if err != nil || next == 0 {
			return err
		}
		cursor = next
	}
}

func pairedEntries(pairs []string) []kv.Entry {
	entries := make([]kv.Entry, len(pairs)/2)
	for i := range entries {
		entries[i] = kv.Entry{Name: pairs[2*i], Value: []byte(pairs[2*i+1])}
	}
	return entries
}
