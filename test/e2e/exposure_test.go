package e2e_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/orderd/orderd/internal/testkit/testbed"
)

var signsOfAProxy = []string{"X-Forwarded-For: 203.0.113.7", "Via: 1.1 edge", "Forwarded: for=203.0.113.7", "X-Real-IP: 203.0.113.7"}

func TestWithoutKeysProxiesAreKeptOut(t *testing.T) {
	t.Parallel()
	admin := caller{t: t, url: "http://" + testbed.FreeAddr(t)}
	local := serve(t, "--backend", "memory", "--admin-listen", strings.TrimPrefix(admin.url, "http://")).caller
	for _, header := range signsOfAProxy {
		proxied := local.with(header)
		proxied.put("/v1/stock/A", `{"on_hand": 1}`).refused(403, "forbidden", "proxy")
		proxied.get("/v1/orders").refused(403, "forbidden", "proxy")
		proxied.get("/console/stock-file/export").refused(403, "forbidden", "proxy")
		proxied.awaitReady()
		admin.with(header).get("/dump").want(403)
	}
	local.get("/console/stock-file/export").want(200)
	admin.get("/dump").want(200)
	admin.get("/dump?tenant=").want(400)
}

func TestMetricsNeedAnAdminKeyFromElsewhere(t *testing.T) {
	t.Parallel()
	p := startPlatform(t, "--backend", "memory")
	monitor := p.admit("--admin", "--read-only")
	p.stranger().get("/metrics").want(200)
	for _, header := range append([]string{"Host: orders.example"}, signsOfAProxy...) {
		p.stranger().with(header).get("/metrics").refused(401, "unauthenticated")
		p.holder(p.keys[0]).with(header).get("/metrics").refused(403, "forbidden")
		monitor.with(header).get("/metrics").want(200, "go_goroutines")
	}
}

func TestAReadOnlyKeySeesNoTokenInAWebhooksURL(t *testing.T) {
	t.Parallel()
	s, owner := startKeyed(t, "--backend", "memory")
	reader := s.admit("--tenant", "first", "--read-only")
	const url = "https://receiver.invalid:8443/hooks/s3cret?token=s3cret#s3cret"
	id := owner.post("/v1/webhooks", `{"url": "`+url+`", "disabled": true}`).want(201).field("id")
	for _, path := range []string{"/v1/webhooks", "/v1/webhooks/" + id} {
		owner.get(path).want(200, url)
		if shown := reader.get(path).want(200, `"url":"https://receiver.invalid:8443"`).text; strings.Contains(shown, "s3cret") {
			t.Errorf("a read-only key was shown %s", shown)
		}
	}
}

func storeOfTwoShops(t *testing.T) (store []string, keysFile string) {
	store = newEmbeddedStore(t)
	s, first := startKeyed(t, store...)
	for _, shop := range []caller{first, s.admit("--tenant", "second")} {
		shop.put("/v1/stock/A", `{"on_hand": 1}`).want(200)
	}
	s.Kill()
	return store, s.file
}

func TestOnlyItsOwnerCanReadADump(t *testing.T) {
	t.Parallel()
	store, _ := storeOfTwoShops(t)
	file := filepath.Join(t.TempDir(), "backup.jsonl")
	script := []string{"-c", `umask 022; "$@" > "$0"`, file, testbed.Binary(t), "dump"}
	if output, err := exec.CommandContext(t.Context(), "sh", append(script, store...)...).CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	info, err := os.Stat(file)
	if err != nil {
		t.Fatal(err)
	}
	if info.Mode().Perm() != 0o600 {
		t.Errorf("the dump's mode is %v", info.Mode())
	}
}

func TestOnlyTheCommandLineSaysWhatARunActsOn(t *testing.T) {
	t.Parallel()
	store, keysFile := storeOfTwoShops(t)
	settings := filepath.Join(t.TempDir(), "orderd.yaml")
	if err := os.WriteFile(settings, []byte("tenant: first\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	refuses := func(why, variable string, args ...string) {
		t.Helper()
		stdout, stderr, status := testbed.RunEnv(t, strings.Fields(variable), "", args...)
		if status != 1 || stdout != "" || !strings.Contains(stderr, why) {
			t.Errorf("%s orderd %q ended with %d, want 1 and %q:\n%s%s", variable, args, status, why, stdout, stderr)
		}
	}
	const typeIt = "only from its command line"
	for _, command := range [][]string{onStore(store, "dump"), onStore(store, "restore"), {"key", "list", "--keys-file", keysFile}} {
		refuses(typeIt, "ORDERD_TENANT=first", command...)
		refuses(typeIt, "", append(command, "--config", settings)...)
		refuses("must be 1 to 64", "", append(command, "--tenant", "")...)
	}
	refuses(typeIt, "ORDERD_RESUME_WEBHOOKS=true", onStore(store, "restore")...)
	refuses(typeIt, "ORDERD_KEEP_WEBHOOKS=true", "key", "revoke", "9f86d081884c")

	dump := expectExit(t, 0, "second", "", onStore(store, "dump", "--config", settings, "--tenant", "second")...)
	if strings.Contains(dump, "first") {
		t.Errorf("the settings file won over the command line:\n%s", dump)
	}
}

func TestATypedServiceWinsOverTheKeysFileOfTheSettings(t *testing.T) {
	t.Parallel()
	p := startPlatform(t, "--backend", "memory")
	_, stderr, status := testbed.RunEnv(t, []string{"ORDERD_KEYS_FILE=" + p.file}, "",
		"key", "new", "--tenant", "acme", "--url", p.URL, "--api-key", p.adminKey)
	if status != 0 {
		t.Fatal(stderr)
	}
	p.admin.get("/admin/v1/tenants/acme/keys").want(200, `"source":"store"`)
}

func TestANewTenantTakesNoNameThatIsInUse(t *testing.T) {
	t.Parallel()
	p := startPlatform(t, "--backend", "memory")
	id, keyless := p.staff("keyless")
	keyless.put("/v1/stock/A", `{"on_hand": 1}`).want(200)
	p.revoke("keyless", id)
	p.storedKey("fresh", `{"new_tenant": true}`)
	for _, taken := range []string{"first", "keyless", "fresh"} {
		p.admin.post("/admin/v1/tenants/"+taken+"/keys", `{"new_tenant": true}`).refused(422, "invalid_request", "taken")
	}
}
