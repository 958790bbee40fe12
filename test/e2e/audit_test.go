package e2e_test

import (
	"context"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	goredis "github.com/redis/go-redis/v9"

	"github.com/orderd/orderd/internal/testkit/testbed"
)

// keepOrdering places orders of one mug until stop is called, and counts those that were acknowledged.
// It returns once there are enough.
func keepOrdering(t *testing.T, api caller, enough int64) (placed *atomic.Int64, stop func()) {
	api.put("/v1/stock/mug", `{"on_hand": 1000000000}`).want(http.StatusOK)
	placed = new(atomic.Int64)
	ctx, cancel := context.WithTimeout(t.Context(), 2*patience)
	var clients sync.WaitGroup
	for client := range 4 {
		clients.Go(func() {
			for i := 0; ctx.Err() == nil; i++ {
				r := api.keyed(fmt.Sprint(client, "-", i)).post("/v1/orders", `{"customer_id": "c1", "lines": [{"sku": "mug", "quantity": 1}]}`)
				if r.status == http.StatusCreated && placed.Add(1) > enough {
					time.Sleep(5 * time.Millisecond) // At full speed the store would grow as fast as a command reads it.
				}
			}
		})
	}
	stop = func() { cancel(); clients.Wait() }
	t.Cleanup(stop)
	testbed.Until(t, "orders are flowing", func() bool { return placed.Load() >= enough })
	return placed, stop
}

// It runs alone, since orders that have to wait for a core leave gaps in which the commands succeed.
func TestAuditOfRedis(t *testing.T) {
	url, namespace := testbed.RedisURL(t), testbed.Namespace()
	store := []string{"--backend", "redis", "--redis-url", url, "--namespace", namespace}
	_, stop := keepOrdering(t, serve(t, store...).caller, 50)

	// A command can fit between two commits, and is then right to succeed.
	for command, status := range map[string]int{"audit": 3, "dump": 1} {
		testbed.Until(t, command+" meets a commit", func() bool {
			stdout, stderr, got := testbed.Run(t, "", onStore(store, command)...)
			if got != 0 && (got != status || !strings.Contains(stderr, "the store changed") || strings.Contains(stdout, "breach") || strings.Contains(stdout, `{"end"`)) {
				t.Fatalf("%s of a busy Redis ended with %d:\n%.500s\n%s", command, got, stdout, stderr)
			}
			return got != 0
		})
	}
	stop()
	expectExit(t, 0, "no breach in 1 tenant(s)", "", onStore(store, "audit")...)

	options, err := goredis.ParseURL(url)
	if err != nil {
		t.Fatal(err)
	}
	client := goredis.NewClient(options)
	defer client.Close()
	// The mug was stocked in a commit of its own, so the first block holds that event alone.
	tenant, firstBlock := namespace+":{default}:", "e/\x00\x00\x00\x00\x00\x00\x00\x01"
	names := client.ZRem(t.Context(), tenant+"document_names", firstBlock)
	values := client.HDel(t.Context(), tenant+"documents", firstBlock)
	if names.Val() != 1 || values.Val() != 1 {
		t.Fatalf("the block was not removed: %q, %q", names, values)
	}
	expectExit(t, 1, "breach: tenant default: feed: event 1 is missing", "", onStore(store, "audit")...)
}

func TestAuditAndDumpNeedAStoppedEmbeddedStore(t *testing.T) {
	t.Parallel()
	store := newEmbeddedStore(t)
	server := serve(t, store...)
	server.put("/v1/stock/mug", `{"on_hand": 1}`).want(http.StatusOK)
	expectExit(t, 2, "locked by a running orderd: stop", "", onStore(store, "audit")...)
	expectExit(t, 1, "locked by a running orderd: stop", "", onStore(store, "dump")...)
	server.Kill()
	expectExit(t, 0, "no breach in 1 tenant(s): 1 items", "", onStore(store, "audit")...)
}

func TestNoStoreIsCreatedByMistake(t *testing.T) {
	t.Parallel()
	empty := t.TempDir()
	for _, dir := range []string{empty, filepath.Join(empty, "typo")} {
		expectExit(t, 2, "there is no store in the data folder", "", "audit", "--data-dir", dir)
		expectExit(t, 1, "there is no store in the data folder", "", "dump", "--data-dir", dir)
		expectExit(t, 1, "not the header of a dump", "sku,on_hand\n", "restore", "--data-dir", dir)
	}
	if created, err := os.ReadDir(empty); err != nil || len(created) > 0 {
		t.Errorf("the folder holds %v, %v", created, err)
	}
}

func TestAMistypedAuditDoesNotLookLikeABreach(t *testing.T) {
	t.Parallel()
	for text, args := range map[string][]string{
		"unknown flag":                {"audit", "--no-such-flag"},
		"--grace must be a duration":  {"audit", "--grace", "soon"},
		"--max-listed is 0":           {"audit", "--max-listed", "0"},
		"takes only flags":            {"audit", "folder"},
		"cannot read the config file": {"--config", filepath.Join(t.TempDir(), "none.yaml"), "audit"},
	} {
		expectExit(t, 2, text, "", args...)
	}
}
