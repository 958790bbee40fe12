package e2e_test

import (
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/orderd/orderd/adapters/embedded"
	"github.com/orderd/orderd/internal/testkit/archivetest"
	"github.com/orderd/orderd/internal/testkit/testbed"
)

// dumpedRecords leaves out what differs between two dumps of the same data.
func dumpedRecords(dump string) []string {
	lines := strings.Split(strings.TrimSpace(dump), "\n")
	return slices.Sorted(slices.Values(lines[1 : len(lines)-1]))
}

func TestDataMovesThroughEveryDurableBackend(t *testing.T) {
	t.Parallel()
	first := newEmbeddedStore(t)
	seeded, err := embedded.Open(t.Context(), first[1])
	if err != nil {
		t.Fatal(err)
	}
	// The second tenant's holds have a day to run, and it takes several commits to restore.
	(&archivetest.Shop{T: t, Store: seeded, Tenant: "bulk", Age: time.Since(archivetest.Epoch)}).Bulk(1100)
	if err := seeded.Close(); err != nil {
		t.Fatal(err)
	}

	const (
		order      = `{"customer_id": "c1", "lines": [{"sku": "mug", "quantity": 2}], "metadata": {"note": "茶"}}`
		adjustment = `{"delta": -1}`
	)
	api := serve(t, first...)
	api.put("/v1/stock/mug", `{"on_hand": 10, "limit_per_customer": 3}`).want(http.StatusOK)
	api.keyed("k2").post("/v1/stock/mug/adjustments", adjustment).want(http.StatusOK)
	cursor := api.get("/v1/events").want(http.StatusOK).field("next_cursor")
	placed := api.keyed("k1").post("/v1/orders", order).want(http.StatusCreated)
	api.Kill()
	dump := expectExit(t, 0, "dumped 2 tenant(s), 111 items, 1101 orders", "", onStore(first, "dump")...)
	original := dumpedRecords(dump)

	for _, backend := range []string{"redis", "mysql", "postgres", "etcd", "embedded"} {
		store := backends[backend](t)
		expectExit(t, 1, "cut short", dump[:len(dump)*3/4], onStore(store, "restore")...)
		expectExit(t, 1, "half restored", "", onStore(store, "serve", "--listen", testbed.FreeAddr(t))...)
		expectExit(t, 2, "half restored", "", onStore(store, "audit")...)
		expectExit(t, 1, "half restored", "", onStore(store, "dump")...)

		expectExit(t, 0, "restored 2 tenant(s), 111 items, 1101 orders", dump, onStore(store, "restore")...)
		expectExit(t, 1, "already has data", dump, onStore(store, "restore")...)
		expectExit(t, 0, "no breach in 2 tenant(s)", "", onStore(store, "audit")...)

		api := serve(t, store...)
		if again := api.keyed("k1").post("/v1/orders", order).want(http.StatusCreated); !again.replayed() || again.text != placed.text {
			t.Errorf("on %q the retry gave %s, want a replay of %s", store, again.text, placed.text)
		}
		if !api.keyed("k2").post("/v1/stock/mug/adjustments", adjustment).want(http.StatusOK, `"on_hand":9`).replayed() {
			t.Errorf("on %q the adjustment was not replayed", store)
		}
		api.keyed("k3").post("/v1/orders", order).refused(http.StatusConflict, "limit_exceeded")
		api.get("/v1/events?limit=1&cursor="+cursor).want(http.StatusOK, placed.field("id"))
		api.Kill()

		dump = expectExit(t, 0, "dumped", "", onStore(store, "dump")...)
		if !slices.Equal(dumpedRecords(dump), original) {
			t.Fatalf("the data changed on its way through %q", store)
		}
	}
}

func TestARunningEmbeddedStoreIsDumpedWhileOrdersGoOn(t *testing.T) {
	t.Parallel()
	admin := testbed.FreeAddr(t)
	server := serve(t, "--admin-listen", admin)
	placed, stop := keepOrdering(t, server.caller, 600)

	var dump string
	var before int64
	testbed.Until(t, "orders are placed during a dump", func() bool {
		before = placed.Load()
		dump = expectExit(t, 0, "dumped 1 tenant(s)", "", "dump", "--admin-url", "http://"+admin)
		return placed.Load() > before
	})
	stop()
	if orders := strings.Count(dump, `{"order":`); int64(orders) < before {
		t.Errorf("the dump holds %d orders, and %d were acknowledged before it", orders, before)
	}

	file, restored := filepath.Join(t.TempDir(), "backup.jsonl"), newEmbeddedStore(t)
	if err := os.WriteFile(file, []byte(dump), 0o600); err != nil {
		t.Fatal(err)
	}
	expectExit(t, 0, "restored", "", onStore(restored, "restore", file)...)
	expectExit(t, 0, "no breach", "", onStore(restored, "audit")...)

	expectExit(t, 1, "not of its --listen", "", "dump", "--admin-url", server.URL)
	caller{t: t, url: "http://" + admin}.with("Host: shop.example").get("/dump").want(http.StatusForbidden)
}
