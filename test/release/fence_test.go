package release_test

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/orderd/orderd/internal/testkit/testbed"
)

// The upgrade alone keeps release 2 out, although nothing new has written to any tenant.
func TestARunningRelease2CanWriteNothingAfterTheUpgrade(t *testing.T) {
	for name, newBackend := range map[string]func(*testing.T) backend{"redis": onRedis, "mysql": onMySQL, "etcd": onEtcd} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			b := newBackend(t)
			keysFile := t.TempDir() + "/keys.yaml"
			keys := map[string]string{}
			for _, tenant := range []string{"idle", "unused"} {
				key := runner(testbed.Release2.Run).succeed(t, "", "key new", "--tenant", tenant, "--keys-file", keysFile)
				keys[tenant] = strings.TrimSpace(key)
			}
			old := testbed.Release2.Orderd(t, b.with("--keys-file", keysFile)...)
			idle, unused := client{t, old.URL, keys["idle"]}, client{t, old.URL, keys["unused"]}
			stock := put("/v1/stock/mug", `{"on_hand": 5}`)
			idle.do(stock)

			stop(t, testbed.Orderd(t, b.flags...))
			before := records(today.succeed(t, "", "dump", b.flags...))
			for _, c := range []client{idle, unused} {
				for _, r := range []request{stock, post("/v1/webhooks", "", `{"url": "https://receiver.invalid/orders"}`)} {
					if a := c.send(r); a.status < http.StatusInternalServerError {
						t.Errorf("release 2 answers %s with %d: %v", r.path, a.status, a.body)
					}
				}
			}
			if after := records(today.succeed(t, "", "dump", b.flags...)); after != before {
				t.Errorf("the store held\n%s\nand holds\n%s", before, after)
			}
			logAnswers(idle)
		})
	}
}

// Release 1's tables must be altered, which has to wait for the report. Release 2's need not.
func TestAnOpenReportTakesNoReleaseDown(t *testing.T) {
	t.Parallel()
	eachRelease(t, func(t *testing.T, release testbed.Release) {
		b, mirror := onMySQL(t), testbed.MySQL(t)
		flags := b.with("--mirror-dsn", mirror.DSN)
		old := client{t: t, url: release.Orderd(t, flags...).URL}
		old.do(put("/v1/stock/mug", `{"on_hand": 1000}`))
		storeTables := openTables(t, b.flags[slices.Index(b.flags, "--mysql-dsn")+1], b)
		mirrorTables := openTables(t, mirror.DSN, b)
		placed := 0
		sell := func(c client) {
			placed++
			c.do(post("/v1/orders", fmt.Sprint(placed), `{"customer_id": "ann", "lines": [{"sku": "mug", "quantity": 1}]}`))
			testbed.Until(t, "the order is mirrored", func() bool {
				return slices.Equal(mirrorTables.rows("SELECT COUNT(*) FROM orderd_mirror_orders"), []string{fmt.Sprint(placed)})
			})
		}
		sell(old)
		endMirrorReport := mirrorTables.beginReport("SELECT COUNT(*) FROM orderd_mirror_orders")
		endStoreReport := storeTables.beginReport("SELECT COUNT(*) FROM orderd_orders")

		addr := testbed.FreeAddr(t)
		instance := testbed.Start(t, testbed.Command{
			Path:  testbed.Binary(t),
			Args:  append([]string{"serve", "--listen", addr}, flags...),
			Env:   []string{},
			Ready: func(string) error { return nil },
		})
		fresh := client{t: t, url: "http://" + addr}
		awaitStart := func() {
			testbed.Until(t, "the new instance serves", func() bool { return fresh.send(request{path: "/readyz"}).ok() })
		}
		if release == testbed.Release1 {
			testbed.Until(t, "the upgrade waits", func() bool { return strings.Contains(instance.Log(), "upgrade is waiting") })
			for end := time.Now().Add(5 * time.Second); time.Now().Before(end); { // This spans another try.
				sell(old)
			}
			endStoreReport()
			awaitStart()
			// The mirror's upgrade is still blocked, and has left its tables to release 1.
			const release1Lock = "SELECT tenant FROM orderd_mirror_bookmarks FOR UPDATE"
			if got := mirrorTables.rows(release1Lock); !slices.Equal(got, []string{"default"}) {
				t.Errorf("release 1's lock on the mirror gives %q", got)
			}
			endMirrorReport()
		}
		awaitStart()
		sell(fresh)
		if a := old.send(put("/v1/stock/mug", `{"on_hand": 999}`)); a.status < http.StatusInternalServerError {
			t.Errorf("after the upgrade, the old release answers a write with %d", a.status)
		}
	})
}

// beginReport leaves a transaction open, as a reporting tool does, until end is called or the test ends.
func (m sqlTables) beginReport(query string) (end func()) {
	tx, err := m.db.BeginTx(m.t.Context(), nil)
	must(m.t, err)
	_, err = tx.Exec(strings.ReplaceAll(query, "orderd_", m.namespace+"_"))
	must(m.t, err)
	return func() { must(m.t, tx.Rollback()) }
}
