package e2e_test

import (
	"database/sql"
	"fmt"
	"net/http"
	"strings"
	"syscall"
	"testing"

	"github.com/orderd/orderd/internal/testkit/testbed"
)

const oneUnitOfA = `{"customer_id": "c", "lines": [{"sku": "A", "quantity": 1}]}`

// A platform is a service with an admin key.
type platform struct {
	*keyedService
	adminKey string
	admin    caller
}

func startPlatform(t *testing.T, args ...string) platform {
	s, _ := startKeyed(t, args...)
	key := s.newKey("--admin", "--name", "operator")
	s.hangUp("read the keys file again")
	return platform{keyedService: s, adminKey: key, admin: s.holder(key)}
}

// storedKey returns a new key's ID and its secret.
func (p platform) storedKey(tenant, body string) (id, secret string) {
	made := p.admin.post("/admin/v1/tenants/"+tenant+"/keys", body).want(201)
	p.keys = append(p.keys, made.field("key"))
	return made.field("id"), made.field("key")
}

// merchant returns a tenant that has some of every kind of record.
func (p platform) merchant(tenant string) caller {
	_, secret := p.storedKey(tenant, `{"name": "till"}`)
	c := p.holder(secret)
	c.put("/v1/locations/north", `{}`).want(200)
	c.put("/v1/stock/A", `{"on_hand": 9, "limit_per_customer": 5, "location": "north"}`).want(200)
	c.keyed("k").post("/v1/orders", oneUnitOfA).want(201)
	return c
}

func (p platform) command(args ...string) string {
	p.t.Helper()
	stdout, stderr, code := testbed.Run(p.t, "", append(args, "--url", p.URL, "--api-key", p.adminKey)...)
	if code != 0 {
		p.t.Fatalf("orderd %q ended with %d: %s", args, code, stderr)
	}
	return stdout
}

func (p platform) awaitDeletion(tenant string) {
	testbed.Until(p.t, "the tenant is gone", func() bool {
		return !strings.Contains(p.admin.get("/admin/v1/tenants").want(200).text, `"`+tenant+`"`)
	})
}

func TestKeysAreManagedThroughAdminRoutesAndCommands(t *testing.T) {
	t.Parallel()
	p := startPlatform(t, "--access-log")
	id, secret := p.storedKey("acme", `{"name": "till"}`)
	till := p.holder(secret)
	till.get("/v1/me").want(200, `"tenant":"acme"`, `"id":"`+id+`"`, `"name":"till"`, `"read_only":false`)
	till.put("/v1/stock/A", `{"on_hand": 1}`).want(200)
	till.keyed("k").post("/v1/orders", `{"customer_id": "c", "hold_seconds": 1, "lines": [{"sku": "A", "quantity": 1}]}`).want(201)
	testbed.Until(t, "the hold lapses", func() bool { return strings.Contains(till.get("/v1/events").text, "order.expired") })
	if events := till.get("/v1/events").text; strings.Count(events, `"actor":{"id":"`+id+`","name":"till"}`) != 2 {
		t.Errorf("want an actor on the two events that the key caused, and not on the expiry: %s", events)
	}

	till.get("/admin/v1/tenants").refused(403, "forbidden")
	p.admin.get("/v1/me").refused(403, "forbidden")
	p.stranger().get("/admin/v1/nothing").refused(401, "unauthenticated")
	p.admin.post("/admin/v1/tenants/@keys/keys", "").refused(422, "invalid_request")
	p.admin.post("/admin/v1/tenants/acme/keys", `{"name": "a\nb"}`).refused(422, "invalid_request")
	p.admin.send(http.MethodDelete, "/admin/v1/tenants/other/keys/"+id, "").refused(404, "not_found")
	p.admin.send(http.MethodDelete, "/admin/v1/tenants/first", "").refused(422, "invalid_request", "keys file")
	p.admin.send(http.MethodDelete, "/admin/v1/tenants/typo", "").refused(404, "not_found")
	next := p.admin.get("/admin/v1/tenants?limit=1").want(200, `"tenant":"acme","events":3,"last_activity":"`).field("next_cursor")
	p.admin.get("/admin/v1/tenants?cursor="+next).want(200, `"items":[{"tenant":"first","events":0,"status":"active"}]`)

	reader := p.holder(strings.TrimSpace(p.command("key", "new", "--tenant", "acme", "--name", "reports", "--read-only")))
	reader.put("/v1/stock/A", `{"on_hand": 1}`).refused(403, "forbidden")
	if list := p.command("key", "list"); strings.Count(list, "\n") != 4 || !strings.Contains(list, id) || strings.Contains(list, secret) {
		t.Errorf("want three keys without their secrets:\n%s", list)
	}
	p.command("key", "revoke", id, "--tenant", "acme")
	till.get("/v1/me").refused(401, "unauthenticated")
	reader.get("/v1/me").want(200)

	p.writeFile("# ours\n" + p.readFile())
	inFile := p.holder(p.keys[0])
	expectExit(t, 0, "", "", "key", "revoke", inFile.get("/v1/me").field("id"), "--keys-file", p.file)
	p.hangUp("read the keys file again")
	inFile.get("/v1/me").refused(401, "unauthenticated")
	if !strings.HasPrefix(p.readFile(), "# ours\n- admin: true") {
		t.Errorf("the keys file is now:\n%s", p.readFile())
	}
	if line := `tenant=acme key_id=` + id + ` key_name=till route="GET /admin/v1/tenants" status=403 code=forbidden seconds=`; !strings.Contains(p.Log(), line) {
		t.Errorf("the log lacks %s:\n%s", line, p.Log())
	}
	serve(t).get("/admin/v1/tenants").refused(401, "unauthenticated")
}

func TestStoredKeysReachOtherInstancesAndOutlastAnOutage(t *testing.T) {
	t.Parallel()
	redis := testbed.Redis(t)
	store := sharedStore("redis", "--redis-url", "redis://"+redis.Addr)
	p := startPlatform(t, store...)
	other := serve(t, append(store, "--keys-file", p.file)...)
	id, secret := p.storedKey("acme", "")
	there := other.with("Authorization: Bearer " + secret)
	testbed.Until(t, "the other instance knows the key", func() bool { return there.get("/v1/me").status == 200 })

	redis.Signal(syscall.SIGSTOP)
	there.get("/v1/me").want(200)
	other.with("Authorization: Bearer wrong").get("/v1/me").refused(401, "unauthenticated")
	redis.Signal(syscall.SIGCONT)

	p.admin.send(http.MethodDelete, "/admin/v1/tenants/acme/keys/"+id, "").want(204)
	testbed.Until(t, "the other instance refuses the key", func() bool { return there.get("/v1/me").status == 401 })
}

func TestATenantIsDeletedAcrossACrashAndRestoredAlone(t *testing.T) {
	t.Parallel()
	testbed.Together(t, []string{"embedded", "redis", "mysql", "postgres", "etcd"}, func(t *testing.T, backend string) {
		store := backends[backend](t)
		adminAddr := testbed.FreeAddr(t)
		p := startPlatform(t, append(store, "--admin-listen", adminAddr)...)
		gone, stays := p.merchant("gone"), p.merchant("gone.too")
		events := gone.get("/v1/events").want(200)
		backup, stderr, _ := testbed.Run(t, "", "dump", "--admin-url", "http://"+adminAddr, "--tenant", "gone")
		if strings.Contains(backup, "gone.too") || !strings.Contains(stderr, "1 keys") {
			t.Fatalf("the dump of one tenant said %s, and is:\n%s", stderr, backup)
		}

		p.command("tenant", "delete", "gone")
		gone.get("/v1/me").refused(401, "unauthenticated")
		p.admin.post("/admin/v1/tenants/gone/keys", "").refused(409, "tenant_deleting")
		p.admit("--tenant", "gone").put("/v1/stock/B", `{"on_hand": 1}`).refused(409, "tenant_deleting")
		p.Kill()
		p.writeFile(p.readFile()[:strings.LastIndex(p.readFile(), "- tenant")])
		p.Restart()
		p.awaitDeletion("gone")

		_, secret := p.storedKey("gone", "")
		heir := p.holder(secret)
		for _, list := range []string{"/v1/orders", "/v1/orders?customer_id=c", "/v1/orders?sku=A", "/v1/stock", "/v1/events"} {
			heir.get(list).want(200, `"items":[]`)
		}
		heir.put("/v1/stock/A", `{"on_hand": 9, "location": "north"}`).refused(422, "unknown_location")
		heir.put("/v1/stock/A", `{"on_hand": 9, "limit_per_customer": 2}`).want(200)
		heir.keyed("k").post("/v1/orders", strings.Replace(oneUnitOfA, "1", "2", 1)).want(201)
		heir.get("/v1/events?cursor="+events.field("next_cursor")).refused(410, "cursor_expired")

		restore := func(status int, text, dump string) {
			if backend == "embedded" {
				p.Kill()
				defer p.Restart()
			}
			expectExit(t, status, text, dump, onStore(store, "restore", "--tenant", "gone")...)
		}
		restore(1, "already has data", backup)
		p.command("tenant", "delete", "gone")
		p.awaitDeletion("gone")
		withoutEnd, _, _ := strings.Cut(backup, `{"end"`)
		restore(1, "cut short", withoutEnd)
		p.admin.get("/admin/v1/tenants").want(200, `"status":"restoring"`)
		restore(0, "1 keys", backup)
		testbed.Until(t, "the old key works", func() bool { return gone.get("/v1/me").status == 200 })
		gone.get("/v1/events").want(200, events.text)
		for _, c := range []caller{gone, stays} {
			if !c.keyed("k").post("/v1/orders", oneUnitOfA).want(201).replayed() {
				t.Error("an order's key was forgotten")
			}
		}
		p.Kill()
		expectExit(t, 0, "", "", onStore(store, "audit")...)
	})
}

func TestARateLimitHoldsOneTenantBack(t *testing.T) {
	s, loud := startKeyed(t, "--rate-limit", "0.01")
	loud.get("/v1/me").want(200)
	for range 3 {
		if wait := loud.get("/v1/me").refused(429, "rate_limited").header.Get("Retry-After"); len(wait) < 2 {
			t.Errorf("Retry-After is %q, want most of 100 seconds", wait)
		}
	}
	s.admit("--tenant", "quiet").get("/v1/me").want(200)
	loud.get("/healthz").want(200)
	loud.get("/metrics").want(200, fmt.Sprintf(`orderd_refusals_total{reason=%q} 3`, "rate_limit"))
	if lines := strings.Count(s.Log(), "passed its share"); lines != 1 {
		t.Errorf("the log has %d lines about refusals, want 1", lines)
	}
}

func TestADeletedTenantLeavesNoRowAndRaisesNoAlarm(t *testing.T) {
	t.Parallel()
	mysql := testbed.MySQL(t)
	db, err := sql.Open("mysql", mysql.DSN)
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	rows := func(tenant string, tables ...string) (total int) {
		for _, table := range tables {
			var count int
			if err := db.QueryRow("SELECT COUNT(*) FROM orderd_"+table+" WHERE tenant = ?", tenant).Scan(&count); err != nil {
				t.Fatal(err)
			}
			total += count
		}
		return total
	}
	p := startPlatform(t, "--backend", "mysql", "--mysql-dsn", mysql.DSN, "--mirror-dsn", mysql.DSN)
	mirrored := func(tenant string) {
		p.merchant(tenant)
		testbed.Until(t, "the order is mirrored", func() bool { return rows(tenant, "mirror_orders") == 1 })
	}
	mirrored("gone")
	mirrored("stays")
	p.command("tenant", "delete", "gone")
	p.awaitDeletion("gone")
	tables := strings.Fields("tenants orders events stock tallies receipts documents mirror_orders mirror_stock mirror_locations mirror_commits")
	if left := rows("gone", tables...); left != 0 || rows("stays", "orders", "mirror_orders") != 2 {
		t.Errorf("the deleted tenant has %d rows, or another has lost some", left)
	}
	mirrored("gone")
	if log := p.Log(); strings.Contains(log, "level=ERROR") {
		t.Errorf("the log has an error:\n%s", log)
	}
}
