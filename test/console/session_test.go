package console_test

import (
	"net/http"
	"testing"

	"github.com/chromedp/chromedp/kb"
)

func TestSigningInKeepsTheViewAndEndsWithTheKey(t *testing.T) {
	t.Parallel()
	s, keys := openKeyedShop(t)
	s.put("/v1/stock/MUG", `{"on_hand": 10}`)
	p := s.browse("/console/stock/MUG")
	for _, wrong := range []string{"ключ", "not-a-key"} {
		p.reload()
		p.fill("API key", wrong)
		p.press(kb.Enter)
		p.objects("API key", "does not know this key")
	}
	p.look("sign-in")
	p.fill("API key", keys.writer)
	p.press(kb.Enter)
	p.figure("On hand", "10")
	p.reload()
	p.see("acme", "office")
	p.click("Sign out")
	p.see("Sign in to orderd")
	if n := evaluate[int](p, `() => sessionStorage.length + localStorage.length`); n != 0 {
		t.Errorf("the browser keeps %d entries after signing out", n)
	}

	admin := s.withKey(keys.admin)
	made := admin.post("/admin/v1/tenants/acme/keys", `{"name": "temp"}`)
	p.fill("API key", made.field("key"))
	p.click("Sign in")
	p.click("Overview")
	p.figure("To ship", "0")
	admin.call(http.MethodDelete, "/admin/v1/tenants/acme/keys/"+made.field("id"), "")
	p.see("Sign in to orderd", "your key has been revoked")

	p.visit("/console/stock/MUG")
	p.fill("API key", keys.admin)
	p.click("Sign in")
	p.isAt("/console/tenants")
	p.click("Sign out")
	p.fill("API key", keys.writer)
	p.click("Sign in")
	p.isAt("/console")
}

func TestAKeyOutlivesItsTabOnlyIfAskedTo(t *testing.T) {
	t.Parallel()
	s, keys := openKeyedShop(t)
	p := s.browseAs(keys.writer, "/console")
	reopen := func() {
		evaluate[bool](p, `() => { sessionStorage.clear(); return true }`) // as closing a tab does
		p.reload()
	}
	reopen()
	p.fill("API key", keys.writer)
	p.click("Stay signed in on this device")
	p.click("Sign in")
	p.see("Sign out")
	reopen()
	p.click("Sign out")
	reopen()
	p.see("Sign in to orderd")
}

func TestATabNeverTakesUpAnotherTabsKey(t *testing.T) {
	t.Parallel()
	s, keys := openKeyedShop(t)
	bakery := s.withKey(s.withKey(keys.admin).post("/admin/v1/tenants/bakery/keys", `{}`).field("key"))
	bakery.put("/v1/stock/BUN", `{"on_hand": 10}`)
	stayWith := func(p *page, key, tenant string) {
		p.toFront()
		p.fill("API key", key)
		p.click("Stay signed in on this device")
		p.click("Sign in")
		p.see(tenant, "Sign out")
	}
	first := s.browse("/console/locations")
	second := first.besideIt("/console/locations")
	second.see("Sign in to orderd")
	stayWith(first, keys.writer, "acme")
	stayWith(second, bakery.key, "bakery")

	first.toFront()
	first.click("Stock")
	first.see("Sign in to orderd")
	second.toFront()
	second.reload()
	second.click("Stock")
	second.see("bakery", "BUN")
}

func TestAReadOnlyKeySeesNoWriteControls(t *testing.T) {
	t.Parallel()
	s, keys := openKeyedShop(t)
	reader, writer := s.browseAs(keys.reader, "/console"), s.browseAs(keys.writer, "/console")
	const hasWrites = `() => !!document.querySelector("main button:not(.icon)")`
	reader.see("Your shop is empty")
	if evaluate[bool](reader, hasWrites) || reader.offers("Import a file") {
		t.Error("an empty shop offers a write to a read-only key")
	}

	s.put("/v1/locations/store", `{}`)
	s.put("/v1/stock/MUG", `{"on_hand": 10}`)
	id := s.placeOrder("cart-1", "ada", "MUG", 2)
	for path, loaded := range map[string]string{
		"/console/orders":       "cart-1",
		"/console/orders/" + id: "Timeline",
		"/console/stock":        "MUG",
		"/console/stock/MUG":    "Over its last",
		"/console/locations":    "store",
	} {
		writer.visit(path)
		await[bool](writer, "offer a write", hasWrites)
		reader.visit(path)
		reader.see(loaded, "Read-only")
		if evaluate[bool](reader, hasWrites) {
			t.Errorf("%s offers a write to a read-only key", path)
		}
	}
}
