package e2e_test

import (
	"database/sql"
	"net/http"
	"strings"
	"testing"

	_ "github.com/go-sql-driver/mysql"

	"github.com/orderd/orderd/internal/testkit/testbed"
)

func TestMirrorKeepsTheRecordOfARedisThatLosesItsData(t *testing.T) {
	t.Parallel()
	redis, mysql := testbed.Redis(t), testbed.MySQL(t)
	db, err := sql.Open("mysql", mysql.DSN)
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	mirrorHas := func(query, want string) {
		t.Helper()
		testbed.Until(t, query+" gives "+want, func() bool {
			var got string
			return db.QueryRow(query).Scan(&got) == nil && got == want
		})
	}
	compensation := func(wantStatus int, want string, args ...string) {
		t.Helper()
		expectExit(t, wantStatus, want, "", append([]string{"compensation", "--mirror-dsn", mysql.DSN}, args...)...)
	}

	proxy := testbed.Proxy(t, mysql.Addr)
	proxy.Cut()
	shop := serve(t, "--backend", "redis", "--redis-url", redis.URL, "--compensation-delay", "100ms",
		"--mirror-dsn", strings.Replace(mysql.DSN, mysql.Addr, proxy.Addr, 1))
	sell := func() string {
		shop.put("/v1/stock/A", `{"on_hand": 5}`).want(http.StatusOK)
		return shop.keyed("k").post("/v1/orders", `{"customer_id": "c1", "lines": [{"sku": "A", "quantity": 2}]}`).want(http.StatusCreated).field("id")
	}
	id := sell()
	proxy.Heal()
	mirrorHas("SELECT CONCAT_WS(' ', id, status, reserved) FROM orderd_mirror_orders JOIN orderd_mirror_stock USING (tenant)", id+" created 2")

	redis.RestartEmpty()
	mirrorHas("SELECT CONCAT_WS(' ', biz_id, expected_status, status, retry_count) FROM compensation_task", id+" created FAILED 3")
	testbed.Until(t, "the metrics show the fork and the failed task", func() bool {
		page := scrapeMetrics(shop.caller)
		return page.sum("orderd_mirror_forks_total") == 1 && page.sum(`orderd_compensation_tasks{status="FAILED"}`) == 1
	})
	compensation(0, id, "list")
	compensation(1, "either the IDs", "retry")
	compensation(1, "none was changed", "resolve", "1", "2")

	sell()
	compensation(0, "worker: 1", "retry", "1")
	mirrorHas("SELECT status FROM compensation_task", "SUCCESS")
	mirrorHas("SELECT COUNT(*) FROM orderd_mirror_orders WHERE NOT lost", "1")
}

func TestMalformedMirrorDSNStopsTheStart(t *testing.T) {
	_, stderr, status := testbed.Run(t, "", "serve", "--backend", "memory", "--listen", testbed.FreeAddr(t), "--mirror-dsn", "user:hunter2/orderd")
	if status != 1 || !strings.Contains(stderr, "DSN is malformed") || strings.Contains(stderr, "hunter2") {
		t.Fatalf("serve exits %d: %s", status, stderr)
	}
}
