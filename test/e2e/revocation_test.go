package e2e_test

import (
	"bufio"
	"fmt"
	"io"
	"net/http"
	"strings"
	"syscall"
	"testing"

	"github.com/orderd/orderd/internal/testkit/testbed"
)

// holdBack sends a request but for its body, and returns once the service has accepted the key and asked for the rest.
func (c caller) holdBack(method, path, body string) (finish func() response) {
	c.t.Helper()
	conn := dial(c.t, strings.TrimPrefix(c.url, "http://"))
	fmt.Fprintf(conn, "%s %s HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\nContent-Length: %d\r\n"+
		"Expect: 100-continue\r\n%s\r\n\r\n", method, path, len(body), strings.Join(c.headers, "\r\n"))
	replies := bufio.NewReader(conn)
	next := func() response {
		reply, err := http.ReadResponse(replies, nil)
		if err != nil {
			c.t.Fatal(err)
		}
		defer reply.Body.Close()
		text, _ := io.ReadAll(reply.Body)
		return response{t: c.t, status: reply.StatusCode, header: reply.Header, text: string(text)}
	}
	next().want(http.StatusContinue)
	return func() response {
		fmt.Fprint(conn, body)
		return next()
	}
}

func (p platform) revoke(tenant, id string) {
	p.admin.send(http.MethodDelete, "/admin/v1/tenants/"+tenant+"/keys/"+id, "").want(204)
}

func TestARequestDoesNotOutliveItsKey(t *testing.T) {
	t.Parallel()
	p := startPlatform(t)
	owner := p.merchant("acme")
	id, secret := p.storedKey("acme", "")
	leaver := p.holder(secret)
	end := leaver.get("/v1/events?cursor=latest").want(200).field("next_cursor")
	polled := make(chan response)
	go func() { polled <- leaver.get("/v1/events?wait=30&cursor=" + end) }()
	write := leaver.holdBack(http.MethodPut, "/v1/stock/B", `{"on_hand": 1}`)
	hook := leaver.holdBack(http.MethodPost, "/v1/webhooks", `{"url": "https://receiver.invalid/", "disabled": true}`)
	mint := p.admin.holdBack(http.MethodPost, "/admin/v1/tenants/acme/keys", `{}`)

	p.revoke("acme", id)
	owner.put("/v1/stock/C", `{"on_hand": 1}`).want(200)
	withoutAdmin, _, _ := strings.Cut(p.readFile(), "- admin")
	p.writeFile(withoutAdmin)
	p.hangUp("read the keys file again")

	for _, late := range []response{write(), hook(), mint(), <-polled} {
		late.refused(401, "unauthenticated")
	}
	owner.get("/v1/stock/B").refused(404, "not_found")
	owner.get("/v1/webhooks").want(200, `"items":[]`)
}

// An instance that is stopped learns nothing, and answers the requests that wait for it before it has read the keys again.
func TestAStaleInstanceLetsNoRevokedKeyIn(t *testing.T) {
	t.Parallel()
	testbed.Together(t, []string{"redis", "mysql", "postgres", "etcd"}, func(t *testing.T, backend string) {
		store := backends[backend](t)
		p := startPlatform(t, store...)
		secrets := make(map[string]string)
		var revokedID string
		for _, tenant := range []string{"renamed", "gone", "stays"} {
			revokedID, secrets[tenant] = p.storedKey(tenant, "")
		}
		stale := serve(t, append(store, "--keys-file", p.file)...)
		for _, secret := range secrets {
			stale.with("Authorization: Bearer "+secret).put("/v1/stock/A", `{"on_hand": 1}`).want(200)
		}

		stale.Pause()
		p.revoke("stays", revokedID)
		for _, tenant := range []string{"renamed", "gone"} {
			p.admin.send(http.MethodDelete, "/admin/v1/tenants/"+tenant, "").want(202)
		}
		p.awaitDeletion("renamed")
		p.awaitDeletion("gone")
		shops := []caller{p.merchant("renamed"), p.merchant("stays")}

		answers := make(chan response)
		requests := [][3]string{
			{http.MethodGet, "/v1/orders"},
			{http.MethodPut, "/v1/stock/B", `{"on_hand": 1}`},
			{http.MethodPost, "/v1/webhooks", `{"url": "https://receiver.invalid/", "disabled": true}`},
		}
		for _, secret := range secrets {
			for _, r := range requests {
				go func() { answers <- stale.with("Authorization: Bearer "+secret).send(r[0], r[1], r[2]) }()
			}
		}
		stale.Signal(syscall.SIGCONT)
		for range len(secrets) * len(requests) {
			(<-answers).refused(401, "unauthenticated")
		}
		for _, shop := range shops {
			shop.get("/v1/stock/B").refused(404, "not_found")
			shop.get("/v1/webhooks").want(200, `"items":[]`)
		}
		if tenants := p.admin.get("/admin/v1/tenants").want(200).text; strings.Contains(tenants, "gone") {
			t.Errorf("a late write brought a tenant back: %s", tenants)
		}
	})
}

const keyRevoked = `"disabled_reason":"key_revoked"`

func (p platform) staff(tenant string) (id string, c caller) {
	id, secret := p.storedKey(tenant, "")
	return id, p.holder(secret)
}

func TestARevocationDisablesTheKeysWebhooks(t *testing.T) {
	t.Parallel()
	for backend, store := range backends {
		t.Run(backend, func(t *testing.T) {
			t.Parallel()
			p := startPlatform(t, append(store(t), "--webhook-allow", "127.0.0.0/8")...)
			_, owner := p.staff("acme")
			leakedID, leaked := p.staff("acme")
			rotatedID, rotated := p.staff("acme")
			thief, honest := newReceiver(t), newReceiver(t)
			made := leaked.hook(thief).through(owner)
			redirected := owner.hook(newReceiver(t))
			leaked.put(redirected.path, `{"url": "`+thief.url+`"}`).want(200)
			kept := rotated.hook(honest).through(owner)
			leaked.put(kept.path, `{"url": "`+honest.url+`"}`).want(200) // It changes nothing.

			p.command("key", "revoke", rotatedID, "--tenant", "acme", "--keep-webhooks")
			p.command("key", "revoke", leakedID, "--tenant", "acme")
			rotated.get("/v1/me").want(401)
			owner.put("/v1/stock/A", `{"on_hand": 1}`).want(200)
			honest.await(1)
			honest.wantEvents(owner.feedIDs())
			for _, h := range []hook{made, redirected} {
				owner.get(h.path).want(200, keyRevoked, `"behind":1`)
			}
			if got := thief.received(); len(got) > 0 {
				t.Fatalf("a revoked key's receiver got %d requests", len(got))
			}

			heirID, heir := p.staff("acme")
			heir.post(made.path+"/resume", "").want(200)
			thief.await(1)
			thief.wantEvents(owner.feedIDs())
			p.revoke("acme", heirID)
			owner.get(made.path).want(200, keyRevoked)
		})
	}
}

func TestAKeyThatLeavesTheFileTakesItsWebhooksAlong(t *testing.T) {
	t.Parallel()
	s, owner := startKeyed(t, append(newEmbeddedStore(t), "--webhook-allow", "127.0.0.0/8")...)
	thief := newReceiver(t)
	hookAndRevoke := func() hook {
		leaked := s.admit("--tenant", "first")
		h := leaked.hook(thief)
		expectExit(t, 0, "", "", "key", "revoke", leaked.get("/v1/me").field("id"), "--keys-file", s.file)
		return h.through(owner)
	}
	onSignal := hookAndRevoke()
	s.hangUp("read the keys file again")
	owner.get(onSignal.path).want(200, keyRevoked)

	onRestart := hookAndRevoke()
	s.Kill()
	s.Restart()
	owner.put("/v1/stock/A", `{"on_hand": 1}`).want(200)
	onRestart.await(keyRevoked)
	if got := thief.received(); len(got) > 0 {
		t.Errorf("a revoked key's receiver got %d requests", len(got))
	}
}

func TestARestoredTenantsRevokedKeysStayRevoked(t *testing.T) {
	t.Parallel()
	store := backends["redis"](t)
	p := startPlatform(t, append(store, "--webhook-allow", "127.0.0.0/8")...)
	_, owner := p.staff("acme")
	leakedID, leaked := p.staff("acme")
	laterID, later := p.staff("acme")
	honest := newReceiver(t)
	owner.hook(honest)
	stolen := leaked.hook(newReceiver(t))
	backup := expectExit(t, 0, "3 keys", "", onStore(store, "dump", "--tenant", "acme")...)
	restore := func(keys string) {
		p.command("tenant", "delete", "acme")
		p.awaitDeletion("acme")
		expectExit(t, 0, keys, backup, onStore(store, "restore", "--tenant", "acme", "--resume-webhooks")...)
		testbed.Until(t, "the good key works", func() bool { return owner.get("/v1/me").status == 200 })
	}

	p.revoke("acme", leakedID)
	restore("2 keys")
	leaked.get("/v1/stock").want(401)
	later.put("/v1/stock/A", `{"on_hand": 1}`).want(200)
	owner.get(stolen.path).want(200, keyRevoked)
	honest.await(1)
	honest.wantEvents(owner.feedIDs())

	p.revoke("acme", laterID)
	restore("1 keys")
	later.get("/v1/stock").want(401)
	expectExit(t, 0, "3 keys", backup, onStore(newEmbeddedStore(t), "restore", "--tenant", "acme")...)
}

func TestAFullEtcdSaysHowToRevokeAKey(t *testing.T) {
	t.Parallel()
	etcd := testbed.Etcd(t, "--quota-backend-bytes=1000000")
	p := startPlatform(t, sharedStore("etcd", "--etcd-endpoints", etcd.Endpoint)...)
	id, till := p.staff("acme")
	gateway := "http://" + strings.TrimPrefix(etcd.Endpoint, "http://")
	filler := `{"key": "AAAA", "value": "` + strings.Repeat("A", 200_000) + `"}`
	testbed.Until(t, "etcd is full", func() bool {
		reply, err := http.Post(gateway+"/v3/kv/put", "application/json", strings.NewReader(filler))
		if err != nil {
			t.Fatal(err)
		}
		defer reply.Body.Close()
		return reply.StatusCode == http.StatusTooManyRequests
	})
	p.admin.send(http.MethodDelete, "/admin/v1/tenants/acme/keys/"+id, "").refused(503, "unavailable", "not revoked", "alarm disarm")
	till.get("/v1/stock").want(200)
}
