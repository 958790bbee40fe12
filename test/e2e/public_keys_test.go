package e2e_test

import (
	"strings"
	"testing"
)

func TestAPublicKeyStaysPublicInTheFileTheStoreAndADump(t *testing.T) {
	t.Parallel()
	store := newEmbeddedStore(t)
	p := startPlatform(t, store...)
	inFile := p.newKey("--tenant", "acme", "--public")
	p.hangUp("read the keys file again")
	stored := strings.TrimSpace(p.command("key", "new", "--tenant", "acme", "--public"))
	p.admin.post("/admin/v1/tenants/acme/keys", `{"public": true, "read_only": true}`).refused(422, "invalid_request")
	expectExit(t, 1, "cannot be public", "", "key", "new", "--admin", "--public", "--keys-file", p.file)
	if list := p.command("key", "list", "--tenant", "acme"); strings.Count(list, "true") != 2 {
		t.Errorf("want two public keys:\n%s", list)
	}
	p.merchant("acme")
	p.Kill()

	restored := newEmbeddedStore(t)
	dump := expectExit(t, 0, "public_sha256", "", onStore(store, "dump")...)
	expectExit(t, 0, "", dump, onStore(restored, "restore")...)
	s := serve(t, append(restored, "--keys-file", p.file)...)
	for _, key := range []string{inFile, stored} {
		s.with("Authorization: Bearer "+key).get("/v1/stock").refused(403, "forbidden", "public key")
		s.get("/v1/public/availability?sku=A&key="+key).want(200, `"available"`)
	}
}
