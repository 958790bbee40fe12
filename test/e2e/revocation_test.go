package e2e_test

import (
	"bufio"
	"fmt"
	"io"
	"net/http"
	"strings"
	"syscall"
	"testing"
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
	p.writeFile(p.readFile()[:strings.Index(p.readFile(), "- admin")])
	p.hangUp("read the keys file again")

	for _, late := range []response{write(), hook(), mint(), <-polled} {
		late.refused(401, "unauthenticated")
	}
	owner.get("/v1/stock/B").refused(404, "not_found")
	owner.get("/v1/webhooks").want(200, `"items":[]`)
}

// An instance that is stopped learns nothing, and answers the requests that wait for it before it has read the keys again.
func TestAStaleInstanceLetsNoRevokedKeyIn(t *testing.T) {
	for _, backend := range []string{"redis", "mysql", "etcd"} {
		t.Run(backend, func(t *testing.T) {
			t.Parallel()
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
}
