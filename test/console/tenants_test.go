package console_test

import (
	"net/http"
	"slices"
	"testing"

	"github.com/chromedp/chromedp/kb"

	"github.com/orderd/orderd/internal/testkit/testbed"
)

func TestAnAdminMakesATenantAndRevokesItsKey(t *testing.T) {
	t.Parallel()
	s, keys := openKeyedShop(t)
	s.put("/v1/stock/MUG", `{"on_hand": 10}`)
	p := s.browseAs(keys.admin, "/")
	p.isAt("/console/tenants")
	p.lists("acme")
	p.miss("Orders")

	p.click("New tenant")
	p.fill("Tenant", "two words")
	p.fill("Name of the key", markupText)
	p.choose("It may", "read_only")
	p.click("Make the key")
	p.objects("Tenant", "letters")
	p.holds("Name of the key", markupText)
	p.look("tenants-new")
	p.fill("Tenant", "acme")
	p.click("Make the key")
	p.objects("Tenant", "taken by another shop")
	p.fill("Tenant", "bakery")
	p.doubleClick("Make the key")
	p.see("A new key for bakery")
	p.look("tenants-key")
	bakery := s.withKey(p.takeSecret())
	bakery.get("/v1/me").has(`"tenant":"bakery"`, `"read_only":true`)
	p.lists("acme", "bakery")
	p.look("tenants")

	p.click("bakery")
	p.see(markupText, "Read-only")
	p.reload()
	p.see(markupText)
	p.isAllText()
	p.look("tenant")
	p.click("Revoke")
	p.see("This cannot be undone")
	bakery.get("/v1/me")
	p.click("Revoke")
	p.see("This tenant has no keys") // So the double click made one.
	testbed.Until(t, "the key is refused", func() bool { return bakery.send(http.MethodGet, "/v1/me", "").status == 401 })
	p.back()
	p.isAt("/console/tenants")
}

func TestAnAdminChoosesWhetherAKeysWebhooksGoOn(t *testing.T) {
	t.Parallel()
	s, keys := openKeyedShop(t, "--webhook-allow", "127.0.0.0/8")
	p := s.browseAs(keys.admin, "/console/tenants")
	revoke := func(choices ...string) (hook answer) {
		leaver := s.withKey(s.withKey(keys.admin).post("/admin/v1/tenants/acme/keys", `{}`).field("key"))
		id := leaver.post("/v1/webhooks", `{"url": "`+s.URL+`/healthz"}`).field("id")
		p.visit("/console/tenants/acme")
		for _, control := range slices.Concat([]string{"Revoke"}, choices, []string{"Revoke"}) {
			p.click(control)
		}
		p.miss("Revoke")
		return s.get("/v1/webhooks/" + id)
	}
	revoke("Keep its webhooks running").has(`"status":"active"`)
	revoke().has(`"status":"disabled"`)
	s.browseAs(keys.writer, "/console/webhooks").see("was revoked")
}

func TestDeletingATenantTakesItsName(t *testing.T) {
	t.Parallel()
	s, keys := openKeyedShop(t)
	bakery := s.withKey(s.withKey(keys.admin).post("/admin/v1/tenants/bakery/keys", `{}`).field("key"))
	bakery.put("/v1/stock/BUN", `{"on_hand": 10}`)

	p := s.browseAs(keys.admin, "/console/tenants/acme")
	p.see("office", "In the keys file")
	p.click("Delete tenant")
	p.fill("Type its name to confirm", "acme")
	p.press(kb.Enter)
	await[bool](p, "refuse", `() => document.querySelector("dialog [role=alert]").innerText.includes("keys file")`)
	p.look("tenant-delete")

	p.visit("/console/tenants/bakery")
	p.click("Delete tenant")
	p.fill("Type its name to confirm", "acme")
	p.press(kb.Enter)
	p.objects("Type its name to confirm", "not the tenant's name")
	bakery.get("/v1/stock/BUN")
	p.fill("Type its name to confirm", "bakery")
	p.press(kb.Enter)
	p.isAt("/console/tenants")
	p.lists("acme")
	bakery.send(http.MethodGet, "/v1/stock/BUN", "").is(401)
	p.visit("/console/tenants/bakery")
	p.see("There is no such tenant")
	if p.offers("New key") {
		t.Error("a deleted tenant is offered a key")
	}
}

func TestAReadOnlyAdminKeySeesNoWriteControls(t *testing.T) {
	t.Parallel()
	s, keys := openKeyedShop(t)
	s.withKey(keys.admin).post("/admin/v1/tenants/acme/keys", `{"name": "till"}`)
	p := s.browseAs(keys.auditor, "/console/tenants")
	for path, loaded := range map[string]string{"/console/tenants": "acme", "/console/tenants/acme": "till"} {
		p.visit(path)
		p.see(loaded, "Read-only")
		if evaluate[bool](p, `() => !!document.querySelector("main button")`) {
			t.Errorf("%s offers a write", path)
		}
	}
}

func TestATenantsKeySeesNoTenants(t *testing.T) {
	t.Parallel()
	s, keys := openKeyedShop(t)
	p := s.browseAs(keys.writer, "/console/tenants")
	p.isAt("/console")
	p.miss("Tenants")
}

func TestAPublicKeyIsMadeAndOpensOnlyThePublicRoutes(t *testing.T) {
	t.Parallel()
	s, keys := openKeyedShop(t)
	p := s.browseAs(keys.admin, "/console/tenants/acme")
	p.prepare(form{"New key", typing{"Name of the key": "storefront"}, ""})
	p.choose("It may", "public")
	p.click("Make the key")
	p.see("may be printed in a page")
	key := p.takeSecret()
	p.see("storefront Public")
	s.withKey(keys.admin).get("/admin/v1/tenants/acme/keys").has(`"public":true`)
	s.put("/v1/stock/MUG", `{"on_hand": 10}`)
	s.withKey("").get("/v1/public/availability?sku=MUG&key="+key).has(`"sku":"MUG"`, `"available"`)
	s.withKey(key).send(http.MethodGet, "/v1/stock/MUG", "").is(http.StatusForbidden)

	p.click("Sign out")
	p.fill("API key", key)
	p.click("Sign in")
	p.see("A public key opens only")
}
