package e2e_test

import (
	"crypto/rand"
	"net/http"
	"strings"
	"testing"

	"github.com/orderd/orderd/internal/testkit/testbed"
)

// joinLine puts an order into the line of the SKU "RARE", which has no units.
func joinLine(c caller) response {
	c.put("/v1/stock/RARE", `{"on_hand": 0, "waiting_limit": 2}`).want(200)
	const order = `{"customer_id": "ann", "wait_seconds": 3600, "lines": [{"sku": "RARE", "quantity": 1}]}`
	return c.keyed(rand.Text()).post("/v1/orders", order).want(201, `"waiting"`)
}

// openToVisitors returns a tenant's own caller, and the path of availability with its public key.
func (p platform) openToVisitors(tenant string) (owner caller, availability string) {
	_, secret := p.storedKey(tenant, `{}`)
	_, public := p.storedKey(tenant, `{"public": true}`)
	return p.holder(secret), "/v1/public/availability?key=" + public
}

func TestAVisitorSeesAvailabilityAndNoMore(t *testing.T) {
	t.Parallel()
	p := startPlatform(t)
	owner, path := p.openToVisitors("acme")
	_, othersPath := p.openToVisitors("other")
	owner.post("/v1/stock/batch", `{"items": [
		{"sku": "FEW", "on_hand": 2, "low_stock_at": 3}, {"sku": "MANY", "on_hand": 9, "sale_starts_at": "2020-01-01T00:00:00Z"},
		{"sku": "HALL", "on_hand": 9, "sale_starts_at": "2099-01-01T00:00:00Z"},
		{"sku": "SEAT", "on_hand": 9, "waiting_limit": 5, "components": [{"sku": "HALL", "quantity": 1}]}]}`).want(200)
	visitor := p.stranger()
	visitor.get(path+"&sku=SEAT&sku=MANY&sku=NONE&sku=FEW&sku=FEW").want(200, `{"items":[`+
		`{"sku":"FEW","availability":"low","line_open":false,"available":2},`+
		`{"sku":"MANY","availability":"available","line_open":false},`+
		`{"sku":"SEAT","availability":"upcoming","line_open":true,"sale_starts_at":"2099-01-01T00:00:00Z"}]}`)
	visitor.get(othersPath+"&sku=FEW").want(200, `{"items":[]}`)
	visitor.get(path).refused(422, "invalid_request", "sku is missing")
	visitor.get(path+strings.Repeat("&sku=A", 101)).refused(422, "invalid_request", "at most 100")

	first := visitor.get(path + "&sku=FEW").want(200)
	again := visitor.with(`If-None-Match: "old", W/` + first.header.Get("ETag"))
	for _, got := range []response{first, again.get(path + "&sku=FEW").want(304)} {
		if h := got.header; h.Get("Access-Control-Allow-Origin") != "*" || h.Get("Cache-Control") != "public, max-age=1" || h.Get("ETag") == "" {
			t.Errorf("a %d has the headers %v", got.status, h)
		}
	}
	owner.put("/v1/stock/FEW", `{"on_hand": 0}`).want(200)
	testbed.Until(t, "the change shows", func() bool { return strings.Contains(again.get(path+"&sku=FEW").text, "sold_out") })
	if got := owner.get("/v1/stock").header.Get("Access-Control-Allow-Origin"); got != "" {
		t.Errorf("another route allows the origin %s", got)
	}
}

func TestAVisitorWatchesAnOrderWithItsToken(t *testing.T) {
	t.Parallel()
	p := startPlatform(t, "--access-log")
	owner := p.merchant("acme")
	keyID, key := p.storedKey("acme", `{"public": true}`)
	_, othersKey := p.storedKey("other", `{"public": true}`)
	watch := func(key, id, token string) response {
		return p.stranger().get("/v1/public/orders/" + id + "?key=" + key + "&token=" + token)
	}
	first, second := joinLine(owner), joinLine(owner)
	id, token := second.field("id"), second.field("token")
	p.keys = append(p.keys, token) // No log may hold it either.
	watch(key, id, token).want(200, `{"status":"waiting","ahead":1,"expires_at":"`+second.field("expires_at")+`"}`)

	neverWaited := owner.keyed("k").post("/v1/orders", oneUnitOfA).want(201).field("id")
	unknown := watch(key, strings.Repeat("0", len(id)), token).refused(404, "not_found")
	for _, got := range []response{watch(key, id, first.field("token")), watch(key, id, ""), watch(key, neverWaited, ""), watch(othersKey, id, token)} {
		got.want(404, unknown.text)
	}
	owner.put("/v1/stock/RARE", `{"on_hand": 2}`).want(200)
	testbed.Until(t, "the admission shows", func() bool { return watch(key, id, token).field("status") == "created" })
	p.admin.send(http.MethodDelete, "/admin/v1/tenants/acme/keys/"+keyID, "").want(204)
	watch(key, id, token).refused(401, "unauthenticated")
}

func TestVisitorsHaveARateLimitOfTheirOwn(t *testing.T) {
	t.Parallel()
	for _, limits := range [][]string{{"--rate-limit", "0.001"}, {"--public-rate-limit", "0.001"}} {
		p := startPlatform(t, limits...)
		owner, path := p.openToVisitors("acme")
		p.stranger().get(path + "&sku=A").want(200)
		p.stranger().get(path+"&sku=A").refused(429, "rate_limited", "visitors")
		owner.get("/v1/stock").want(200)
	}
}
